"""The exported tables, as docs/exports.md describes them. Each is a header and then rows; what is missing is None."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from essaygrader.accounts.models import User
from essaygrader.autoscore.scores import MachineScore, load_machine_scores
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.marking.models import Decision, Deduction, MarkRevision
from essaygrader.marking.outcomes import Mark, Outcome, Status
from essaygrader.marking.visible import load_outcomes
from essaygrader.results.agreement.statistics import export_header, export_rows
from essaygrader.results.rows import EssayRow, detail_names, load_records, machine_state, seat_names
from essaygrader.results.working import deducted, working

Table = Iterator[Sequence[object]]

DECIMALS = 4


def full_table(prompts: Sequence[Prompt], viewer: User) -> Table:
    """Everything about each student's answer to each prompt."""
    rows = _rows_by_prompt(prompts, viewer, machine=True)
    texts: dict[int | None, str] = dict(Essay.objects.filter(prompt__in=prompts).values_list("pk", "text"))
    decisions = _decisions(prompts)
    reasons = dict(Deduction.objects.filter(essay__prompt__in=prompts).values_list("essay", "reason"))
    axes = {prompt.pk: _axes_by_heading(prompt.listed_axes) for prompt in prompts}
    headings = list(dict.fromkeys(chain.from_iterable(axes.values())))
    labels = {prompt.pk: prompt.label for prompt in prompts}
    statuses = {status: str(status.label) for status in Status}
    yes, faults = _("Yes"), {"over": _("Too long"), "under": _("Too short")}

    has_unchecked = any(row.outcome and not row.outcome.has_checked_text for row in rows)
    further = seat_names(prompts, rows, fewest=2)
    first, second, details = further.pop(1), further.pop(2), detail_names(row.student for row in rows)
    per_axis = [first, second, _("Final score"), _("Before rounding"), _("Machine score")]
    per_axis += [_("Machine score before rounding"), _("Uncertainty")]
    header = [
        *(_("Exam"), _("Prompt"), _id_heading(prompts), _("Name"), _("Essay"), _("Characters"), _("Length limit")),
        pgettext("of an essay", "Status"),
        *(f"{heading} {column}" for heading in headings for column in per_axis),
        *(_("Points earned"), _("Points")),
        *(f"{seat} {column}" for seat in (first, second) for column in (_("Name"), _("Comment"))),
        *(_("Decided by"), _("Reason for the decision"), _("Decider was a rater")),
        *(_("Deduction"), _("Reason for the deduction")),
        *(_("Set aside"), _("Used as a model answer"), _("Marked with a suggestion in view")),
        *(_("Corrected after marking"), _("Scoring method"), _("State of the machine score"), _("Flags")),
        *(_("How the points add up"), _("Comment for the student"), _("Marked after seeing another mark")),
        *(f"{heading} {seat}" for heading in headings for seat in further.values()),
        *(f"{seat} {column}" for seat in further.values() for column in (_("Name"), _("Comment"))),
        *[_("State of the text")] * has_unchecked,
    ]
    yield [*header, *details]
    for row in rows:
        prompt, outcome, machine = row.prompt, row.outcome, row.machine
        cells: list[object] = [prompt.exam.title, labels[prompt.pk], row.student.code, row.student.name]
        cells += [texts.get(row.essay_id), outcome and outcome.characters, faults.get(row.length_fault)]
        cells.append(statuses[row.status])
        sources = _scores_by_column(row)
        keys = [axis.key if (axis := axes[prompt.pk].get(heading)) else "" for heading in headings]
        cells += [source.get(key) for key in keys for source in sources]
        cells += [rounded(row.points), prompt.full_points]
        if not outcome:
            yield [*cells, *[None] * (len(header) - len(cells)), *map(row.student.details.get, details)]
            continue
        cells += _raters_cells(outcome, (1, 2))
        decision = decisions.get(outcome.essay_id) if outcome.decided else None
        cells += [decision.decider_name, decision.reason, yes * decision.decider_was_rater] if decision else [None] * 3
        cells += [outcome.deduction, reasons.get(outcome.essay_id)]
        facts = (row.is_set_aside, outcome.is_model_answer, outcome.is_assisted, outcome.corrected_since_marked)
        cells += [yes if fact else None for fact in facts]
        cells += [*_machine_cells(prompt, machine), working(outcome)]
        cells += ["\n".join(text for text, _author in outcome.feedback), yes * outcome.saw_marks]
        further_marks = [_signed(prompt, row.marks(seat)) for seat in further]
        cells += [marks.get(key) for key in keys for marks in further_marks]
        cells += [*_raters_cells(outcome, further), *[_text_state(outcome)] * has_unchecked]
        yield [*cells, *map(row.student.details.get, details)]


def _text_state(outcome: Outcome) -> str | None:
    if outcome.has_checked_text:
        return None
    return _("Not proofread") if outcome.is_transcribed else _("Not transcribed")


def gradebook_table(prompts: Sequence[Prompt], viewer: User) -> Table:
    """A row per student. Exams share the columns whose headings are the same."""
    status, points = pgettext("of an essay", "Status"), _("Points earned")
    deduction = _("Deduction")
    axes = {prompt.pk: _axes_by_heading([axis for axis in prompt.axes if axis.is_required]) for prompt in prompts}
    columns: dict[tuple[int, str], dict[str, None]] = {}
    labels = {prompt.pk: prompt.label for prompt in prompts}
    for prompt in prompts:
        columns.setdefault((prompt.number, labels[prompt.pk]), {}).update(dict.fromkeys(axes[prompt.pk]))
    groups = [(label, list(headings)) for (_number, label), headings in sorted(columns.items())]
    statuses = {status: str(status.label) for status in Status}
    records = load_records(prompts, viewer, machine=False)
    details = detail_names(record.student for record in records)
    yield [
        *(_("Exam"), _id_heading(prompts), _("Name")),
        *(f"{label} {column}" for label, headings in groups for column in (status, *headings, deduction, points)),
        *(_("Total"), _("Full marks")),
        *(f"{label} {_('How the points add up')}" for label, _headings in groups),
        *details,
    ]
    full = {prompt.pk: prompt.full_points for prompt in prompts}
    for record in records:
        rows = {labels[row.prompt.pk]: row for row in record.rows}
        cells: list[object] = [record.rows[0].prompt.exam.title, record.student.code, record.student.name]
        for label, headings in groups:
            if not (row := rows.get(label)):
                cells += [None] * (len(headings) + 3)
                continue
            final, own = row.final | _earned_on_key_points(row), axes[row.prompt.pk]
            cells.append(statuses[row.status])
            cells += [final.get(own[heading].key) if heading in own else None for heading in headings]
            cells += [rounded((row.outcome and deducted(row.outcome)) or None), rounded(row.points)]
        cells += [rounded(record.total), rounded(sum(full[row.prompt.pk] for row in record.rows))]
        sums = {label: working(row.outcome) for label, row in rows.items() if row.outcome}
        yield [*cells, *(sums.get(label) for label, _headings in groups), *map(record.student.details.get, details)]


def ratings_table(prompts: Sequence[Prompt], viewer: User) -> Table:
    """A row for each score that a person gave, as it stands now."""
    rows = _rows_by_prompt(prompts, viewer, machine=False)
    decisions = _decisions(prompts)
    latest = MarkRevision.objects.filter(essay__prompt__in=prompts).values_list("essay", "rater").annotate(Max("at"))
    times = {(essay_id, rater_id): at for essay_id, rater_id, at in latest}
    labels = {prompt.pk: prompt.label for prompt in prompts}
    yes, seats, decided = _("Yes"), seat_names(prompts, rows), _("Decision")
    zone = timezone.get_current_timezone()
    yield [
        *(_("Exam"), _("Prompt"), _id_heading(prompts), _("Name"), _("Role"), _("Rater"), _("Axis"), _("Score")),
        *(_("Comment"), _("Marked with a suggestion in view"), _("Marked at")),
        *(_("Comment for the student"), _("Marked after seeing another mark")),
    ]
    for row in rows:
        if not (outcome := row.outcome):
            continue
        given = [(seats[mark.seat], mark, times.get((outcome.essay_id, mark.rater_id))) for mark in outcome.marks]
        if outcome.decided and (last := decisions.get(outcome.essay_id)):
            as_mark = Mark(0, last.decider_id, outcome.decided, last.reason, last.assisted, outcome.revision)
            given.append((decided, as_mark._replace(rater_name=last.decider_name, feedback=last.feedback), last.at))
        start = (row.prompt.exam.title, labels[row.prompt.pk], row.student.code, row.student.name)
        for role, mark, at in given:
            when = at and f"{at.astimezone(zone):%Y-%m-%d %H:%M:%S}"
            end = (mark.comment, yes * mark.assisted, when, mark.feedback, yes * mark.saw_marks)
            for axis in row.prompt.axes:
                yield (*start, role, mark.rater_name, axis.name, axis.written(mark.scores[axis.key]), *end)


def statistics_table(prompts: Sequence[Prompt], viewer: User) -> Table:
    outcomes = load_outcomes(prompts, viewer)
    yield export_header()
    yield from export_rows(prompts, outcomes, load_machine_scores(outcomes))


def _id_heading(prompts: Sequence[Prompt]) -> str:
    """The exams' own name for the id, if they agree on one."""
    headings = {prompt.exam.id_heading for prompt in prompts}
    return headings.pop() if len(headings) == 1 else _("Student ID")


def _rows_by_prompt(prompts: Sequence[Prompt], viewer: User, machine: bool) -> list[EssayRow]:
    rows = [row for record in load_records(prompts, viewer, machine=machine) for row in record.rows]
    return sorted(rows, key=lambda row: (row.prompt.exam_id, row.prompt.number))


def _axes_by_heading(listed: Sequence[Axis]) -> dict[str, Axis]:
    """Prompts share a column where their axes share a name. Within one prompt, a repeated name is numbered."""
    seen: Counter[str] = Counter()
    axes = {}
    for axis in listed:
        seen[axis.name] += 1
        axes[axis.name if seen[axis.name] == 1 else f"{axis.name} ({seen[axis.name]})"] = axis
    return axes


def _scores_by_column(row: EssayRow) -> list[Mapping[str, Any]]:
    """A key point has a sign where an axis has a score, and its points where an axis has its mean."""
    means, machine = row.outcome.means if row.outcome else {}, row.machine
    human = [_signed(row.prompt, row.marks(seat)) for seat in (1, 2)]
    human += [_signed(row.prompt, row.final, means), {**means, **_earned_on_key_points(row)}]
    if not machine:
        return [*human, {}, {}, {}]
    ticked = {point.key for point in row.prompt.scheme.key_points}
    values = {key: value for key, value in machine.values.items() if key not in ticked}
    return [*human, _signed(row.prompt, machine.scores), values, machine.likely_errors]


def _signed(prompt: Prompt, scores: Mapping[str, int], means: Mapping[str, float] | None = None) -> Mapping[str, Any]:
    ticks = means or scores
    points = (point for point in prompt.scheme.key_points if point.key in ticks)
    return {**scores, **{point.key: point.written(ticks[point.key]) for point in points}}


def _earned_on_key_points(row: EssayRow) -> dict[str, float]:
    if not (row.outcome and row.outcome.means):
        return {}
    return {point.key: row.outcome.earned_on(point) for point in row.prompt.scheme.key_points}


def _raters_cells(outcome: Outcome, seats: Iterable[int]) -> list[object]:
    marks = map(outcome.mark, seats)
    return [cell for mark in marks for cell in ((mark.rater_name, mark.comment) if mark else (None, None))]


def _machine_cells(prompt: Prompt, score: MachineScore | None) -> list[object]:
    return [prompt.method, machine_state(score), " ".join(score.flags)] if score else [None] * 3


def _decisions(prompts: Sequence[Prompt]) -> dict[int, Decision]:
    """By essay id. Show one only where the viewer's outcome has it."""
    decisions = Decision.objects.filter(essay__prompt__in=prompts).select_related("decider")
    return {decision.essay_id: decision for decision in decisions}


def rounded(points: float | None) -> float | None:
    return None if points is None else round(points, DECIMALS)
