"""Grade submissions for one assignment, with its tests collected and a server kept warm."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from autograder.course import Assignment
from autograder.course.code import Code
from autograder.runner import questions, recognise, trial
from autograder.runner.start import workers_for
from autograder.runner.suite import Suite, Test
from autograder.runner.trial import Trial
from autograder.sandbox import canary
from autograder.sandbox.isolation import Isolation, for_own_files
from autograder.sandbox.limits import Usage
from autograder.sandbox.processes import Launcher
from autograder.sandbox.session import Session
from autograder.testing.result import Outcome, Result, TaskResult, TestResult

if TYPE_CHECKING:
    from autograder.runner.causes.repair import Bench

Trials = dict[str, list[Trial]]  # by task

_MOST_OUTPUT = 64_000  # characters of prints in one result
_BENCH_SECONDS = 4  # for a batch of edits, of which one may ask for a vast power


class Grader:
    def __init__(
        self,
        assignment: Assignment,
        isolation: Isolation,
        seed: int | None = None,
        *,
        reveal: bool = False,
        examples: bool = False,
        workers: Launcher | None = None,
    ) -> None:
        """Without a seed, run only the visible tests. `reveal` is for staff: it hides nothing.

        With `examples`, a task that fails only hidden tests is given a failing call. It closes
        the `workers`, which `start` gives it already warming up.
        """
        self.assignment = assignment
        self._isolation, self._seed, self._reveal = isolation, seed, reveal
        self._examples = examples
        self._launcher = workers or workers_for(assignment, isolation)
        try:
            if seed is not None:
                _ = assignment.paper.key  # a fault in it stops grading before it starts
            self.parameters = trial.parameters(assignment)
            self._looking = Usage()
            self.causes = self._recogniser()
            self.parameters |= self.causes.parameters
            self._suite = Suite(assignment, hidden=seed is not None)
            if isolation.must_hold:
                canary.prove(self._launcher, assignment.course)
        except BaseException:
            self._launcher.close()
            raise
        self.tests = self._suite.tests
        self._by_reference: Trials = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()
        self._suite.close()

    @property
    def points(self) -> dict[str, float]:
        """What each task is worth, bonus or not, and then each question."""
        tasks, questions = self.assignment.tasks, self.assignment.questions
        points = {task: round(sum(t.points for t in self._tests([task])), 6) for task in tasks}
        return points | {name: question.points for name, question in questions.items()}

    def reseed(self, seed: int) -> None:
        self._seed, self._by_reference = seed, {}
        self.causes = self._recogniser()

    def grade(self, code: Code, tasks: Collection[str] | None = None) -> Result:
        """Return the result of the tasks and questions that are named, or else of all."""
        for name in tasks or ():
            self.assignment.part(name)
        wanted = [name for name in self.assignment.tasks if tasks is None or name in tasks]
        results: dict[str, TaskResult] = {}
        with self._session(code) as session:
            asked = [name for name in self.assignment.questions if tasks is None or name in tasks]
            student_id, answers = questions.answered(
                self.assignment, asked, session, self._seed is not None
            )
            trials = self._run(session, wanted)
            notes = tuple(session.notes)
            # A copy, so that looking for causes has what sleep is left, and changes no score.
            self._looking = Usage(asleep=session.usage.asleep)
            for task in wanted:
                self._settle(task, code, session, trials, results)
        graded = _within_output_limit([results[task] for task in wanted])
        return Result(self.assignment.name, graded, notes, self._seed, answers, student_id)

    def trials(
        self,
        code: Code,
        tasks: Collection[str],
        *,
        until_failure: bool = False,
        only_hidden: bool = False,
    ) -> Trials:
        """Just run the tests, with no follow-through and no comparison with anything."""
        with self._session(code) as session:
            return self._run(session, tasks, until_failure=until_failure, only_hidden=only_hidden)

    def _recogniser(self) -> recognise.Recogniser:
        def run(code: Code, task: str) -> list[Trial]:
            return self.trials(code, [task])[task]

        return recognise.Recogniser(self.assignment, run, self._reference, self._bench)

    @contextmanager
    def _bench(self, code: Code, task: str, replaced: Collection[str]) -> Iterator["Bench"]:
        """Open a worker in which to try edits of a task. Nothing that it says is ever shown."""
        from autograder.runner.causes.finder import WORKBENCH
        from autograder.runner.causes.repair import Bench

        rules = replace(self.assignment.tasks[task], loops=True)  # being watched adds lines
        tasks = self.assignment.tasks | {task: rules, WORKBENCH: replace(rules, name=WORKBENCH)}
        tests = {test.id: test for test in self._tests([task])}
        code = self.assignment.paper.lend(code)
        model = self.assignment.reference_code(answered=False) if replaced else code
        with (
            Session(
                self._launcher, self._isolation, code, tasks, self.parameters, (), self._looking
            ) as session,
            self._session(model) as reference,
        ):

            def begin(seconds: float | None) -> None:
                for each in (session, reference):
                    each.begin(rules.banned, True, seconds)

            def ask(*arguments: Any) -> Any:
                begin(_BENCH_SECONDS)
                return getattr(session.student, WORKBENCH)(*arguments)

            def run(name: str) -> Trial:
                begin(rules.seconds)
                return trial.run(
                    self._suite, tests[name], session, self.parameters, self._seed, True, None
                )

            session.replace({name: reference.stand_in(name) for name in replaced})
            yield Bench(ask, run)

    def _settle(
        self,
        task: str,
        code: Code,
        session: Session,
        trials: Trials,
        results: dict[str, TaskResult],
    ) -> TaskResult:
        """Turn a task's first trials into its result."""
        if task in results:
            return results[task]
        if task not in trials:  # it was not asked for, but one that was calls it
            session.replace({})
            trials |= self._run(session, [task])
        own, waits_for, followed = trials[task], [], False
        unusable = None if _passed(own) else session.why_not(task)
        started = not _passed(own) and not unusable
        order = list(self.assignment.tasks)
        earlier = order[: order.index(task)]
        if started and any(t not in results or not results[t].passed for t in earlier):
            session.replace({})
            called = [name for name in session.reached(task) if name in earlier]
            waits_for = [
                t for t in called if not self._settle(t, code, session, trials, results).passed
            ]
        if waits_for and self.assignment.has_solution:
            again = self._follow_through(task, waits_for, session)
            if _score(again) >= _score(own) or _has_error(again):
                own, followed = again, True
        mistake, failing = recognise.unreadable(unusable) if unusable else None, None
        if started and not _passed(own):
            own = self._blame_tests(task, own)
            if followed or not waits_for:
                mistake = self.causes.find(task, own, code, waits_for)
            # A worker that could keep hidden inputs might hand them back as its result.
            if (
                self._examples
                and self._seed is not None
                and not (waits_for or session.may_remember)
            ):
                from autograder.runner.causes import example

                failing = example.find(own, self._seed, partial(self._on_seed, code))
        tests = _without_skipped([each.result for each in own], graded=self._seed is not None)
        bonus = self.assignment.tasks[task].bonus
        results[task] = TaskResult(task, tests, mistake, tuple(waits_for), followed, bonus, failing)
        return results[task]

    def _on_seed(self, code: Code, names: list[str], seed: int) -> list[Trial]:
        """Run some tests on another seed, hiding nothing, in a worker that has seen no other."""
        trials = []
        with self._session(code, self._looking) as session:
            for test in (test for test in self.tests if test.id in names):
                task = self.assignment.tasks[test.task]
                session.begin(task.banned, False, task.seconds)
                trials.append(
                    trial.run(self._suite, test, session, self.parameters, seed, False, None)
                )
        return trials

    def _follow_through(self, task: str, wrong: list[str], session: Session) -> list[Trial]:
        """Run a task's tests with the reference answering for the wrong tasks that it calls.

        The reference has a worker of its own, since the submission chooses its arguments.
        """
        with self._session(self.assignment.reference_code(answered=False)) as reference:
            session.replace({name: reference.stand_in(name) for name in wrong})
            return self._run(session, [task], reference)[task]

    def _blame_tests(self, task: str, trials: list[Trial]) -> list[Trial]:
        """A test that the reference fails too is broken, and must not count against anyone."""
        if not self.assignment.has_solution or self._reveal:
            return trials
        message = "This test is faulty: the reference solution fails it too."
        return [
            own
            if own.result.passed or model.result.passed or model.is_share
            else Trial(trial.blank(test, Outcome.GRADER_ERROR, message))
            for test, own, model in zip(
                self._tests([task]), trials, self._reference(task), strict=True
            )
        ]

    def _reference(self, task: str) -> list[Trial]:
        if task not in self._by_reference or _has_error(self._by_reference[task]):
            self._by_reference |= self.trials(
                self.assignment.reference_code(answered=False), [task]
            )
        return self._by_reference[task]

    def _run(
        self,
        session: Session,
        tasks: Collection[str],
        helper: Session | None = None,
        until_failure: bool = False,
        only_hidden: bool = False,
    ) -> Trials:
        trials: Trials = {task: [] for task in tasks}
        tests = [test for test in self._tests(tasks) if test.hidden or not only_hidden]
        for test, following in zip_longest(tests, tests[1:]):
            if any(t.result.outcome is Outcome.TIMED_OUT for t in trials[test.task]):
                message = "Not run, because an earlier test of this task timed out."
                trials[test.task].append(
                    Trial(replace(trial.blank(test, Outcome.TIMED_OUT, message), ran=False))
                )
                continue
            task = self.assignment.tasks[test.task]
            secret = (test.hidden or session.may_remember) and not self._reveal
            for each in filter(None, [session, helper]):
                each.begin(task.banned, secret, task.seconds)
            done = trial.run(
                self._suite, test, session, self.parameters, self._seed, secret, following
            )
            trials[test.task].append(done)
            if until_failure and not done.result.passed:
                break
        self._suite.tear_down()
        return trials

    def _tests(self, tasks: Collection[str]) -> list[Test]:
        """All that is visible comes first, so that one worker can serve for both kinds."""
        return sorted((t for t in self.tests if t.task in tasks), key=lambda test: test.hidden)

    def _session(self, code: Code, usage: Usage | None = None) -> Session:
        tasks, variables = self.assignment.tasks, self.assignment.variables
        code = self.assignment.paper.lend(code)
        return Session(
            self._launcher, self._isolation, code, tasks, self.parameters, variables, usage
        )


def known_mistakes(assignment: Assignment) -> str:
    """Return the text of a release's record of what each mistake does on the visible tests."""
    with Grader(assignment, for_own_files(assignment.course)) as grader:
        return grader.causes.shippable(grader.parameters)


def _without_skipped(tests: list[TestResult], graded: bool) -> tuple[TestResult, ...]:
    """Share the points of a task's skipped tests among its others, so that its total stays."""
    if not any(test.skipped for test in tests):
        return tuple(tests)
    counted = sum(test.points for test in tests if not test.skipped)
    if graded and not counted:
        message = "Every test of this task was skipped, so nothing says whether it is right."
        error = {"outcome": Outcome.GRADER_ERROR, "message": message, "skipped": False}
        return tuple(replace(test, **error) for test in tests)
    total = sum(test.points for test in tests)
    return tuple(replace(t, points=0.0 if t.skipped else t.points * total / counted) for t in tests)


def _passed(trials: list[Trial]) -> bool:
    return all(each.result.passed for each in trials)


def _score(trials: list[Trial]) -> float:
    return sum(each.result.score for each in trials)


def _has_error(trials: list[Trial]) -> bool:
    return any(each.result.outcome is Outcome.GRADER_ERROR for each in trials)


def _within_output_limit(tasks: list[TaskResult]) -> tuple[TaskResult, ...]:
    count = sum(bool(test.output) for task in tasks for test in task.tests)
    share = _MOST_OUTPUT // max(count, 1)
    return tuple(
        replace(task, tests=tuple(replace(t, output=t.output[:share]) for t in task.tests))
        if count
        else task
        for task in tasks
    )
