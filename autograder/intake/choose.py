"""Find the file to grade among one student's files, by the functions that each defines."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from autograder.course import Assignment
from autograder.course.code import Code
from autograder.errors import UserError
from autograder.intake.contents import Contents, StudentFile, is_python
from autograder.intake.functions import Functions
from autograder.intake.tree import Node
from autograder.source.files import is_course_file, with_helpers
from autograder.source.limits import MAX_MODULES, TooMuch, Unreadable

_DOCUMENT = re.compile(r"\.(?:pdf|docx?|odt|rtf|pages|html?)$", re.IGNORECASE)


@dataclass(frozen=True)
class Pick:
    code: Code | None
    cause: str = ""  # why there is no code
    notes: tuple[str, ...] = ()
    is_blank: bool = False  # the code is the untouched stub
    folder: tuple[str, ...] = ()  # where the code's file is
    to_staff: str = ""  # what to do about `cause`

    @property
    def review(self) -> str:
        return f"{self.cause} {self.to_staff}".strip()


@dataclass(frozen=True)
class _Candidate:
    file: StudentFile
    code: Code
    functions: Functions
    tasks: frozenset[str]

    @cached_property
    def own_work(self) -> frozenset[str]:
        return self.tasks & self.functions.written

    @cached_property
    def work(self) -> frozenset[str]:
        """The tasks that are written in it or in its helpers."""
        helpers = (Functions(text).written for text in self.code.helpers.values())
        return self.own_work | (self.tasks & set().union(*helpers))

    @property
    def is_blank(self) -> bool:
        # Most files show at a glance that they hold work, and parsing is most of intake's time.
        could_be = "NotImplementedError" in self.code.text or "return " not in self.code.text
        return could_be and not self.work

    def is_copy_of(self, other: "_Candidate") -> bool:
        return self.code.helpers == other.code.helpers and (
            self.code.text == other.code.text or self.functions.meaning == other.functions.meaning
        )


class Chooser:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.questions = frozenset(assignment.questions)
        # What marks a file as this assignment's. Any script might set a question's name.
        self.tasks = frozenset(assignment.tasks) or self.questions

    @cached_property
    def others(self) -> dict[Assignment, frozenset[str]]:
        others = {}
        for other in self.assignment.course.assignments:
            if other.name != self.assignment.name:
                with suppress(UserError):  # an unfinished assignment stops no other's grading
                    others[other] = frozenset(other.tasks or other.questions)
        return others

    def choose(self, nodes: Iterable[Node], beside: Iterable[Node] = ()) -> Pick:
        """Choose among `nodes`. The files `beside` them can only be helpers."""
        try:
            return self.choose_from(Contents(nodes, self.tasks), beside)
        except Unreadable as problem:
            return Pick(None, str(problem))

    def choose_from(self, contents: Contents, beside: Iterable[Node]) -> Pick:
        candidates, rejected = self._candidates(contents, beside)
        problems = contents.problems
        if not candidates:
            if problems:
                return Pick(None, " ".join(map(str, problems[:3])))
            ask = f"Ask for {self.assignment.filename}, or mark it by hand."
            reason = "; ".join(rejected[:3]) or _no_code(contents.files)
            return Pick(None, f"{reason}.", to_staff=ask)
        best, *rivals = self._best(candidates)
        if rivals:
            return Pick(
                None,
                f"{_listed([c.file.path for c in (best, *rivals)])} hold different work on this "
                "assignment.",
                to_staff="Ask which one counts, and grade that file.",
            )
        if problems and not best.work >= self.tasks:
            return Pick(None, f"{problems[0]} It may hold work that {best.file.path} lacks.")
        documents = [file.path for file in contents.files if _DOCUMENT.search(file.node.name)]
        if documents and best.is_blank:
            return Pick(
                None,
                f"{best.file.path} is the untouched stub.",
                to_staff=f"See whether the work is in {_listed(documents)}.",
            )
        notes = [f"passed over a file: {problem.cause}" for problem in problems[:3]]
        passed_over = [
            c.file.path for c in candidates if c is not best and not _is_helper_of(c, best)
        ]
        if passed_over:
            notes.append(f"graded {best.file.path}, not {_listed(passed_over)}")
        notes += self._remarks(best)
        return Pick(best.code, "", tuple(notes), best.is_blank, best.file.folder)

    def _candidates(
        self, contents: Contents, beside: Iterable[Node]
    ) -> tuple[list[_Candidate], list[str]]:
        """Return the files that define a task, and why each other Python file is not one."""
        candidates: list[_Candidate] = []
        rejected = []
        files = [file for file in contents.files if file.may_be_code]
        # Alone, `test_student.py` is somebody's work. Among other code, it is a test.
        if sum(is_python(file.node.name) for file in files) > 1:
            files = [file for file in files if not is_course_file(file.node.name)]
        for file in files:
            try:
                if other := self._folder_of_another(file):
                    rejected.append(f"{file.path} is another assignment, {other}")
                    continue
                code = contents.code(file)
                functions = Functions(code.text, self.questions)
                if not (reason := self._objection(file, functions)):
                    code = with_helpers(code, partial(self._helper, contents, beside, file))
                    candidates.append(
                        _Candidate(file, code, functions, self.tasks | self.questions)
                    )
                elif is_python(file.node.name):
                    rejected.append(f"{file.path} {reason}")
            except TooMuch:
                raise
            except Unreadable as problem:
                if is_python(file.node.name):
                    contents.problems.append(problem)
            if len(candidates) > MAX_MODULES:
                raise TooMuch(
                    f"More than {MAX_MODULES} files define this assignment's functions",
                    "If they are a whole class, give their zip or folder as a PATH of its own",
                )
        return candidates, rejected

    def _folder_of_another(self, file: StudentFile) -> str:
        """Recognise `03_name/name.py`, even where this copy of the course lacks that assignment."""
        folder = file.folder[-1] if file.folder else ""
        is_named_for_it = re.fullmatch(rf"\d+_{re.escape(file.module)}", folder)
        in_course = is_named_for_it and file.folder[-2:-1] == ("assignments",)
        return folder if in_course and file.module != self.assignment.module else ""

    def _objection(self, file: StudentFile, functions: Functions) -> str:
        """Say why a file is not this assignment's, if it isn't."""
        if self.tasks <= functions.at_margin:
            return ""
        if not functions.text.strip():
            return "is empty"
        mentions_one = any(task in functions.text for task in self.tasks)
        defined = functions.defined if mentions_one else functions.at_margin
        by_fit = sorted(self.others.items(), key=lambda item: -len(item[1] & defined))
        for other, tasks in by_fit:
            # Assignments share names such as `gradient`, so only the others tell them apart.
            ours, theirs = defined & self.tasks - tasks, defined & tasks - self.tasks
            if ours and file.module == self.assignment.module:
                continue
            has_its_name = file.module == other.module and defined & tasks
            if len(theirs) > len(ours) or (has_its_name and not ours):
                return f"is another assignment, {other.name}"
        if defined & self.tasks:
            return ""
        names = [*self.assignment.tasks] or [*self.assignment.questions]
        kind = "functions" if self.assignment.tasks else "answers"
        return f"defines none of this assignment's {kind} ({_listed(names)})"

    def _helper(
        self, contents: Contents, beside: Iterable[Node], importer: StudentFile, module: str
    ) -> Code | None:
        def named(files: Iterable[StudentFile]) -> list[StudentFile]:
            return [
                file
                for file in files
                if file.node.name.startswith(module)
                and file.module == module
                and file is not importer
                and is_python(file.node.name)
                and not is_course_file(file.node.name)
                and ".py" in file.node.name.lower()
            ]

        if own := named(contents.files):
            nearest = min(own, key=lambda f: (f.folder != importer.folder, -f.node.upload))
            return contents.code(nearest)
        near = (node for node in beside if node.name.startswith(module))
        for file in named(StudentFile((), n) for n in near if not (n.is_link or n.is_folder)):
            code = contents.code(file)
            # A file with a task in it is a classmate's submission.
            if not self.tasks & Functions(code.text).defined:
                return code
        return None

    def _best(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """Return the candidate to grade, followed by any that have as good a claim."""
        if len(candidates) == 1:
            return candidates
        ranked = sorted(candidates, key=self._preference)
        started = [c for c in ranked if c.own_work]
        best: list[_Candidate] = []
        for candidate in started:
            is_beaten = any(self._beats(other, candidate) for other in started)
            if not is_beaten and not any(candidate.is_copy_of(other) for other in best):
                best.append(candidate)
        return best or started or ranked[:1]

    def _preference(self, candidate: _Candidate) -> tuple[bool, bool, int]:
        file = candidate.file
        is_script = file.node.name.lower().endswith(".py")
        return file.module != self.assignment.module, not is_script, len(file.path)

    def _beats(self, one: _Candidate, other: _Candidate) -> bool:
        a, b = one.file, other.file
        if a.node.upload and b.node.upload and _upload_name(a) == _upload_name(b):
            return a.node.upload > b.node.upload
        if one.work != other.work:
            return one.work > other.work
        if a.module == self.assignment.module != b.module and _is_helper_of(other, one):
            return True
        return (self._is_in_place(a) and not self._is_in_place(b)) or (
            is_python(a.node.name) and not is_python(b.node.name)
        )

    def _is_in_place(self, file: StudentFile) -> bool:
        """Say whether a file is where a student's repository keeps this assignment."""
        in_folder = file.folder[-1:] == (self.assignment.name,)
        names = (self.assignment.filename, f"{self.assignment.module}.ipynb")
        return in_folder and file.node.name in names

    def _remarks(self, best: _Candidate) -> list[str]:
        text, name = best.code.text, best.file.path
        if best.is_blank:
            return [f"{name} is the untouched stub: no task is started"]
        repeated = [
            task
            for task in self.assignment.tasks
            if text.count(f"def {task}(") + text.count(f"class {task}") > 1
            and best.functions.definitions.count((task, True)) > 1
        ]
        if repeated:
            return [f"{name} defines {_listed(repeated)} more than once: the last one counts"]
        return []


def _upload_name(file: StudentFile) -> tuple[str, str]:
    return file.module, file.node.name.rpartition(".")[2]


def _is_helper_of(candidate: _Candidate, importer: _Candidate) -> bool:
    return importer.code.helpers.get(candidate.file.module) == candidate.code.text


def _no_code(files: list[StudentFile]) -> str:
    if not files:
        return "The submission has no files"
    return f"There is no Python file or notebook to grade, only {_listed([f.path for f in files])}"


def _listed(names: list[str]) -> str:
    *first, last = names if len(names) <= 6 else [*names[:5], f"{len(names) - 5:,} more"]
    return f"{', '.join(first)} and {last}" if first else last
