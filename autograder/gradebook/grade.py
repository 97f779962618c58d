"""From the facts about a student to their grade. Nothing here reads or writes anything."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache

from msgspec.structs import replace

from autograder.gradebook.late import Lateness, Length, Policy, lateness, penalty
from autograder.gradebook.model import (
    Adjustment,
    Attempt,
    Grade,
    Mark,
    Part,
    PartScore,
    RubricItem,
    Setup,
    Step,
    Work,
)
from autograder.lms.systems import system
from autograder.lms.times import instants, later, local
from autograder.wording import listed, moment, number

Rubric = Mapping[int, RubricItem]

_ANY_DAY = datetime(2001, 1, 1)  # to count days_late from, where there is no deadline
_CONFIRM = "Delete that line of adjustments.csv, or reword its reason to confirm it."
_shared = cache(lambda part: part)  # most of a class has the same few, so one copy serves


def grade(work: Work, setup: Setup, rubric: Rubric) -> Grade:
    student, own = work.student, work.student.adjustments
    attempt = counted(work, setup)
    start = Grade(
        student=student.id,
        name=student.name,
        held=any(a.hold for a in own),
        excused=student.excused or any(a.excused for a in own),
    )
    doubts = [student.doubt]
    if attempt:
        start = _earned(start, work, attempt, setup, rubric)
        late, unsure = _lateness(work, attempt, setup.policy)
        start = _penalised(start, late, setup, own)
        doubts += [unsure, *_outdated(work, attempt)]
    elif setup.missing == "zero" and not (start.excused or student.doubt or _told(own, "score")):
        if student.may_have_work:
            doubts.append("Not given 0: they may have work that is unmatched, or not downloaded.")
        else:
            start = replace(start, score=0.0, steps=(Step("Nothing was handed in"),))
    final = _adjusted(start, own)
    if attempt and attempt.lost_score not in (None, final.score) and not _told(own, "score"):
        doubts.append(
            f"Their record was damaged, and their score was {number(attempt.lost_score or 0)}, "
            "perhaps for a file given by hand. Grade the right file again, named for them."
        )
    notes = [
        "excused" * final.excused,
        "held out of the upload" * final.held,
        f"marked LATE by {system(attempt.lms).title}" if attempt and attempt.marked_late else "",
        *student.notes,
        *final.notes,
        *(f"private note: {a.note}" for a in own if a.note),
        "not in the gradebook" * student.is_unlisted,
    ]
    review = " ".join(filter(None, [final.review, *doubts]))
    waits = final.awaits_marker and bool(final.unmarked) and not any(doubts)
    return replace(final, review=review, awaits_marker=waits, notes=tuple(filter(None, notes)))


def candidates(work: Work, policy: Policy) -> Sequence[Attempt]:
    """Return the attempts that may count, which are those that must be tested."""
    told = _told(work.student.adjustments, "attempt")
    choice = (told and told.attempt) or policy.attempt
    if isinstance(choice, int):
        return work.attempts[choice - 1 : choice]
    if len(work.attempts) < 2:
        return work.attempts
    timed = [(one, _lateness(work, one, policy)[0]) for one in work.attempts]
    accepted = [one for one, late in timed if not (late and late.is_too_late)] or work.attempts
    if choice == "best":
        return accepted
    on_time = [one for one, late in timed if not (late.days if late else one.marked_late)]
    return ((choice == "last-on-time" and on_time) or accepted)[-1:]


def counted(work: Work, setup: Setup) -> Attempt | None:
    """Return the attempt that counts. The best is not known until each has been tested."""

    def merit(one: Attempt) -> float:
        if not one.code_id:
            return -1
        if not one.tested or one.tested.error or one.tested.tests != setup.tests:
            return float("inf")
        earned = sum(part.score or 0 for part in one.tested.parts)
        late = _lateness(work, one, setup.policy)[0] or Lateness()
        return round(earned - penalty(setup.policy, late, earned, setup.total or 0)[0], 6)

    among = candidates(work, setup.policy)
    return max(reversed(among), key=merit) if len(among) > 1 else next(iter(among), None)


def points(mark: Mark | None, part: Part, rubric: Rubric) -> float | None:
    """Return what a mark gives, or None if it is no more than a comment."""
    if mark is None or (mark.points is None and not mark.rubric):
        return None
    items = sum(rubric[item].points for item in mark.rubric if item in rubric)
    return round(min(max(items if mark.points is None else mark.points, 0), part.points or 0), 6)


def attempt_notes(work: Work, attempt: Attempt) -> list[str]:
    """Say which attempt was graded, and what was noticed about its files."""
    place, total = work.attempts.index(attempt) + 1, len(work.attempts)
    if attempt.by_hand:
        return ["graded a file that was given by hand, not the one in the download", *attempt.notes]
    which = f"the latest of {total} attempts" if place == total else f"attempt {place} of {total}"
    return [*[f"graded {which}"] * (total > 1), *attempt.notes]


def _earned(start: Grade, work: Work, attempt: Attempt, setup: Setup, rubric: Rubric) -> Grade:
    tested, time = attempt.tested, attempt.time
    start = replace(
        start,
        attempt=attempt.id,
        submitted=time and local(time, setup.policy.zone),
        marked_late=attempt.marked_late,
        notes=(*attempt_notes(work, attempt), *(tested.notes if tested else ())),
    )
    if problem := _problem(work, attempt):
        return replace(start, review=problem)
    if not tested or tested.tests != setup.tests:
        return replace(start, review="Not graded yet. Run `mlcourse grade` again.")
    by_tests = {part.name: part for part in tested.parts}
    parts, blank, changed = [], [], []
    for part in setup.parts:
        mark, found = work.marks.get(part.name), by_tests.get(part.name)
        given = points(mark, part, rubric)
        if found is None:
            found = PartScore(part.name, given)
            blank += [part.name] * (given is None and part.kind == "written")
        elif given and found.score is not None:
            found = replace(found, score=min(found.score + given, part.points or 0))
        matters = given is not None if part.kind == "written" else bool(given)
        if mark and matters and mark.answer != work.answer(attempt, part)[1]:
            changed.append(part.name)
        parts.append(_shared(found))
    review = [
        tested.error or tested.review,
        f"Still to be marked: {listed(blank)}." * bool(blank),
        f"Changed since it was marked, so look again: {listed(changed)}." * bool(changed),
    ]
    raw = None if tested.error or blank else round(sum(p.score or 0 for p in parts), 6)
    return replace(
        start,
        score=raw,
        raw=raw,
        parts=tuple(parts),
        unmarked=(*blank, *changed),
        awaits_marker=not review[0],
        review=" ".join(filter(None, review)),
    )


def _problem(work: Work, attempt: Attempt) -> str:
    """Say why an attempt gives no score. An instructor's own choice is not second-guessed."""
    others = [one for one in work.attempts if one.id != attempt.id]
    if not others or attempt.by_hand or _told(work.student.adjustments, "attempt"):
        return attempt.review
    choose = "To choose one, fill in attempt in adjustments.csv."
    problem = attempt.review or "No task is started." * attempt.is_blank
    if problem and any(one.code_id and not one.is_blank for one in others):
        which = "the latest" if attempt is work.attempts[-1] else "the chosen one"
        return (
            f"In {which} of {len(work.attempts)} attempts: {problem} "
            f"Another attempt has code that could be graded. {choose}"
        )
    return attempt.review


def _lateness(work: Work, attempt: Attempt, policy: Policy) -> tuple[Lateness | None, str]:
    """Return how late an attempt is, or None if nothing tells, and any doubt about that."""
    own = work.student.adjustments
    extensions = [a.extension for a in own if a.extension is not None]
    told = _told(own, "days_late")
    if told and not _is_before(work, attempt, told):
        if policy.due is None and any(isinstance(each, datetime) for each in extensions):
            return None, "They have days_late and an extension to a date. Give --due too."
        due = policy.due or _ANY_DAY
        time = later(due, policy.zone, told.days_late or 0)
        return lateness(replace(policy, due=due), time, extensions), ""
    if not (attempt.time and policy.due):
        return None, ""
    first, *rest = (lateness(policy, t, extensions) for t in instants(attempt.time, policy.zone))
    if any(penalty(policy, other, 100, 100) != penalty(policy, first, 100, 100) for other in rest):
        return first, (
            f"Handed in at {attempt.time:%H:%M}, which the clocks showed twice that night. "
            "Fill in days_late in adjustments.csv."
        )
    return first, ""


def _is_before(work: Work, attempt: Attempt, line: Adjustment) -> bool:
    """Whether an attempt is older than the one that a line about lateness was written for."""
    known = [one for one in work.attempts if one.id <= line.made_at]
    if attempt not in known or _told(work.student.adjustments, "attempt"):
        return False
    return (attempt.order, attempt.time) != (known[-1].order, known[-1].time)


def _outdated(work: Work, attempt: Attempt) -> list[str]:
    """Flag a score or a lateness that was set before this work arrived."""
    own, flags = work.student.adjustments, []
    if (line := _told(own, "score")) and attempt.id > line.made_at:
        flags.append(f"Their score was set by hand before this work arrived. {_CONFIRM}")
    if (line := _told(own, "days_late")) and attempt.id > line.made_at and not attempt.by_hand:
        flags.append(f"Their days_late was set before this work arrived. {_CONFIRM}")
    return flags


def _penalised(
    start: Grade, late: Lateness | None, setup: Setup, own: Sequence[Adjustment]
) -> Grade:
    start = replace(start, days_late=late and late.days)
    if not (late and late.days):
        return start
    if start.raw is None or _told(own, "score"):
        free = replace(setup.policy, percent=0, last_day=None)
        return replace(start, steps=(Step(penalty(free, late, 0, 0)[1]),))
    cost, reason = penalty(setup.policy, late, start.raw, setup.total or 0)
    return replace(start, score=start.raw - cost, penalty=cost, steps=(Step(reason, -cost),))


def _adjusted(start: Grade, own: Sequence[Adjustment]) -> Grade:
    """Apply the instructor's changes. No step takes a score below zero."""
    steps = [*(step for line in own for step in _about_time(line)), *start.steps]
    score = start.score
    if line := _told(own, "score"):
        score = line.score
        steps.append(Step("Score set by hand", (score or 0) - (start.raw or 0), line.reason))
        start = replace(start, review="", unmarked=(), notes=(*start.notes, start.review))
    # Bonuses first, so that the order of the lines changes no score.
    for line in sorted(own, key=lambda a: (a.points or 0) < 0):
        if line.points is not None and score is not None:
            step = max(line.points, -score)
            steps.append(Step("Adjusted", step, line.reason))
            score += step
    if start.excused and start.review:  # nothing hangs on it
        start = replace(start, review="", unmarked=(), notes=(*start.notes, start.review))
        score = None
    return replace(start, score=None if score is None else round(score, 6), steps=tuple(steps))


def _about_time(line: Adjustment) -> list[Step]:
    said = []
    if isinstance(line.extension, Length):
        said.append(f"Extension of {line.extension}")
    elif line.extension:
        said.append(f"Extension to {moment(line.extension)}")
    if line.days_late is not None:
        said.append("Lateness set by hand")
    return [Step(what, why=line.reason) for what in said]


def _told(own: Sequence[Adjustment], column: str) -> Adjustment | None:
    return next((line for line in own if getattr(line, column) is not None), None)
