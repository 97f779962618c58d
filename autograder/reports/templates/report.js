"use strict";
// Rows are searched and sorted as data, and only a page of them is drawn, so any class is quick.
const PAGE = 200;
const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const number = (value) => (value == null ? "–" : String(Math.round(value * 100) / 100));
const byText = new Intl.Collator(undefined, { numeric: true }).compare;
const view = { rows: data.rows, mistake: null, shown: PAGE };

for (const row of data.rows) {
  row.made = row.mistakes.map((i) => `${data.mistakes[i][1]} (${data.mistakes[i][0]}).`).join(" ");
  row.tags = [row.review && "review", row.late && "late"].filter(Boolean);
  row.text = fold([row.name, row.student, row.notes, row.made, ...row.tags].join(" "));
}

// What each column is sorted by, in the order of the headings.
const keys = [
  (row) => row.name,
  (row) => row.final,
  ...(data.adjusted ? [(row) => row.raw] : []),
  ...data.points.map((_, i) => (row) => row.tasks[i]),
  (row) => [...row.tags, row.notes, row.made].join("") || null,
];

// Strings are appended as text, never as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function taskCell(score, points) {
  const kind = score == null ? "" : score >= points ? "full" : score > 0 ? "some" : "none";
  return element("td", { className: `task ${kind}` }, number(score));
}

function tableRow(row) {
  const href = `students/${encodeURIComponent(row.student)}/feedback.html`;
  const id = row.name === row.student ? "" : element("div", { className: "soft id" }, row.student);
  const tags = row.tags.map((tag) => element("span", { className: `tag ${tag}` }, tag));
  const code = row.tasks.length ? element("a", { href: `${href}#code` }, "code") : "";
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, element("a", { href, dir: "auto" }, row.name), id),
    element("td", { className: "num final" }, number(row.final)),
    data.adjusted ? element("td", { className: "num soft" }, number(row.raw)) : "",
    ...data.points.map((points, i) => taskCell(row.tasks[i], points)),
    element("td", { className: "notes" }, ...tags, `${row.made} ${row.notes}`.trim()),
    element("td", { className: "links" }, element("a", { href }, "feedback"), " ", code),
  );
}

function draw(shown = PAGE) {
  const words = fold($("#search").value).split(/\s+/);
  const rows = view.rows.filter(
    (row) =>
      words.every((word) => row.text.includes(word)) &&
      (view.mistake === null || row.mistakes.includes(view.mistake)),
  );
  view.shown = shown;
  $("#students tbody").replaceChildren(...rows.slice(0, shown).map(tableRow));
  $("#count").textContent = `${rows.length} of ${data.rows.length}`;
  $("#more").hidden = rows.length <= shown;
  $("#more").textContent = `Show ${Math.min(PAGE, rows.length - shown)} more`;
  $("#filter").hidden = view.mistake === null;
  $("#filter").textContent = view.mistake === null ? "" : `${data.mistakes[view.mistake][1]} ✕`;
}

function sortBy(heading, key) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  $("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  view.rows = data.rows.slice().sort((one, other) => {
    const [a, b] = [key(one), key(other)];
    if (a == null || b == null) return (a == null) - (b == null); // blanks last, either way
    return sign * (typeof a === "string" ? byText(a, b) : a - b);
  });
  draw();
}

function showMistake(mistake) {
  view.mistake = mistake;
  $("#search").value = "";
  draw();
  $("#students").scrollIntoView();
}

document.querySelectorAll("#students thead th").forEach((heading, i) => {
  heading.onclick = () => sortBy(heading, keys[i]);
});
for (const button of document.querySelectorAll("[data-mistake]")) {
  button.onclick = () => showMistake(Number(button.dataset.mistake));
}
$("#filter").onclick = () => showMistake(null);
$("#search").oninput = () => draw();
$("#more").onclick = () => draw(view.shown + PAGE);
draw();
