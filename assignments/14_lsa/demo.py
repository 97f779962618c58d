"""The experiment: `mlcourse demo 14 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Matrix, Vector
from shared.datasets import speeches

TOPICS = 10

# The index terms of nine titles, from Deerwester and others (1990).
TITLES = {
    "c1": "human interface computer",
    "c2": "survey user computer system response time",
    "c3": "eps user interface system",
    "c4": "system human system eps",
    "c5": "user response time",
    "m1": "trees",
    "m2": "graph trees",
    "m3": "graph minors trees",
    "m4": "graph minors survey",
}


def analyse(student: Any) -> tuple[Vector, list[str], Matrix, Matrix, Matrix]:
    """Return (years, vocabulary, counts, documents, topics) for the speeches since 1934."""
    chosen = [speech for speech in speeches() if speech.year >= 1934]
    vocabulary = sorted({word for speech in chosen for word in speech.words})
    counts = np.asarray(student.count_matrix([s.words for s in chosen], vocabulary), dtype=float)
    A = np.asarray(student.tf_idf(counts))
    # Unit rows, or the few very long written messages would take a topic each.
    documents, topics = student.lsa(A / np.linalg.norm(A, axis=1, keepdims=True), TOPICS)
    years = np.array([speech.year for speech in chosen])
    return years, vocabulary, counts, np.asarray(documents), np.asarray(topics)


@figure("count_matrix", "tf_idf", "lsa", "fold_in", "most_similar")
def search(student: Any) -> Figure:
    """A search by topic finds speeches that never use the word searched for."""
    years, vocabulary, counts, documents, topics = analyse(student)
    fig, axes = plots.panels(2)
    for ax, word in zip(axes, ["depression", "japanese"], strict=True):
        # Weighting a query of one word would change only its length, and so no cosine.
        row = np.asarray(student.count_matrix([[word]], vocabulary), dtype=float)
        found = student.most_similar(np.asarray(student.fold_in(row, topics))[0], documents, 6)
        uses = counts[np.asarray(found, dtype=int), vocabulary.index(word)]
        bars = ax.barh(np.arange(6), uses)
        labels = ax.bar_label(bars, [f"{n:.0f}" if n else "never" for n in uses], padding=4)
        for label, n in zip(labels, uses, strict=True):
            label.set(color="black" if n else plots.RED, weight="normal" if n else "bold")
        ax.set_yticks(np.arange(6), [f"{rank + 1}.  {years[i]}" for rank, i in enumerate(found)])
        ax.set(xlim=(0, 20), xticks=range(0, 21, 5), ylim=(5.6, -0.6), ylabel="rank and year")
        ax.set(xlabel="times the speech uses the word", title=f"Best matches for “{word}”")
    return fig


@figure("count_matrix", "lsa", "fold_in")
def titles(student: Any) -> Figure:
    """With two topics, a query points along all the titles on its subject."""
    texts = [title.split() for title in TITLES.values()]
    vocabulary = sorted({word for text in texts for word in text})
    counts = np.asarray(student.count_matrix([*texts, ["human", "computer"]], vocabulary), float)
    documents, topics = student.lsa(counts[:-1], 2)
    points = np.vstack([documents, student.fold_in(counts[-1:], topics)])
    points *= np.sign(points.sum(axis=0))

    fig, (ax,) = plots.panels(size=(6.4, 4.4))
    subjects = np.array([name.startswith("m") for name in TITLES], dtype=int)
    plots.classes(ax, points[:-1], subjects, {0: "people and computers", 1: "graph theory"}, 60)
    for name, point in zip(TITLES, points, strict=False):
        ax.annotate(name, point, xytext=(6, -7), textcoords="offset points", va="center")
    ax.plot(*points[-1], "*", color=plots.RED, markersize=14, label="query: human computer")
    ax.plot(*np.outer(points[-1], [0, 5]), ":", color=plots.RED, label="its direction")
    ax.set(xlabel="topic 1", ylabel="topic 2", aspect="equal", title="Nine titles")
    ax.legend(loc="upper right")
    return fig


@figure("count_matrix", "tf_idf", "lsa", "top_terms")
def topics(student: Any) -> Figure:
    """Topics 2 to 4: their top terms, and how far along each the speeches lie."""
    years, vocabulary, _, documents, directions = analyse(student)
    fig, axes = plots.panels(3, 2, size=(3.4, 2.8))
    for j, above, below in zip([1, 2, 3], axes[:3], axes[3:], strict=True):
        terms = list(student.top_terms(directions[:, j], vocabulary, 9))
        weights = directions[[vocabulary.index(term) for term in terms], j]
        sign = np.sign(weights[0])
        above.barh(terms, sign * weights, color=colours(sign * weights))
        above.invert_yaxis()
        above.set(xlabel="weight in the topic", title=f"Topic {j + 1}")
        below.bar(years, sign * documents[:, j], width=1, color=colours(sign * documents[:, j]))
        below.set(xlabel="year of the speech", ylabel=f"coordinate along topic {j + 1}")
    return fig


def colours(values: Vector) -> list[str]:
    return [plots.BLUE if value > 0 else plots.ORANGE for value in values]
