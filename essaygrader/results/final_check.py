"""What to look at before an exam is locked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.autoscore.scores import MachineScore, load_machine_scores
from essaygrader.exams.models import Exam, Prompt
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import Outcome, Status
from essaygrader.marking.visible import load_outcomes
from essaygrader.results.figures import figure
from essaygrader.term.models import load_weeks
from essaygrader.term.weeks import count_awaited

# As shares of an axis's range: 1.6 and 1.2 on a scale of 1 to 5.
FAR_FROM_MACHINE = 0.4
FAR_FROM_USUAL = 0.3


class Item(NamedTuple):
    outcome: Outcome | None
    """None where the essay is missing."""
    note: str = ""
    """It may tell scores."""


class Check(NamedTuple):
    key: str
    label: str
    advice: str
    items: list[Item]
    leaves_work: bool = True
    """Something is unfinished. The other checks only suggest a second look."""
    was_made: bool = True


def final_check(exam: Exam, viewer: User, asks_machine: bool = True) -> list[Check]:
    """No check that leaves work needs the machine."""
    prompts = list(exam.prompts.all())
    outcomes = load_outcomes(prompts, viewer)
    scores = load_machine_scores(outcomes) if asks_machine else {}
    machine = {pk: score for pk, score in scores.items() if not score.is_stale}
    by_id = {each.essay_id: each for each in outcomes}
    seats = Assignment.objects.written().filter(essay__prompt__exam=exam).select_related("rater")
    open_seats = seats.filter(Q(is_held=True) | Q(draft__isnull=False, scores__isnull=False)).order_by("essay", "seat")
    reconsidered = [(seat, by_id[seat.essay_id]) for seat in open_seats if seat.essay_id in by_id]
    unchecked = [each for each in outcomes if not each.has_checked_text]

    def those(*statuses: Status) -> list[Item]:
        return [Item(each) for each in outcomes if each.status in statuses]

    checks = [
        Check(
            "unmarked",
            _("Not fully marked"),
            _("They have no final score."),
            those(Status.UNMARKED, Status.IN_PROGRESS, Status.HIDDEN),
        ),
        Check("disputed", _("Needs a third reading"), _("They have no final score."), those(Status.DISPUTED)),
        Check(
            "held",
            _("On hold"),
            _("A rater meant to come back to them."),
            [Item(outcome, str(seat.rater)) for seat, outcome in reconsidered if seat.is_held],
        ),
        Check(
            "unconfirmed",
            _("Changed, and not confirmed"),
            _("The rater's earlier mark is the one that counts."),
            [Item(outcome, str(seat.rater)) for seat, outcome in reconsidered if seat.scores and seat.draft],
        ),
        Check(
            "corrected",
            _("Corrected after marking"),
            _("Their marks were given to an earlier text."),
            [Item(each) for each in outcomes if each.corrected_since_marked],
        ),
        _open_weeks(prompts) if exam.is_weekly else _not_uploaded(prompts, outcomes),
        Check(
            "untranscribed",
            _("Not transcribed, or not proofread"),
            _("Their marks count. Rules on length and terms wait for a checked text."),
            [Item(each) for each in unchecked],
            leaves_work=any(penalty.rule for each in unchecked for penalty in each.prompt.scheme.penalties),
        ),
        Check(
            "duplicates",
            _("Near duplicates"),
            _("One may be copied, or one paper may have been entered twice."),
            [
                Item(by_id[pk], f"≈ {by_id[score.twin_id].code}")
                for pk, score in machine.items()
                if score.twin_id in by_id and score.twin_id
            ],
            leaves_work=False,
            was_made=bool(machine),
        ),
        Check(
            "slips",
            _("Far from the machine's score"),
            _("A score may have been mistyped, or given to the wrong paper. The machine can be wrong too."),
            _possible_slips(outcomes, machine),
            leaves_work=False,
            was_made=bool(machine),
        ),
    ]
    return [check for check in checks if check.key != "disputed" or check.items or exam.is_marked_twice]


def _not_uploaded(prompts: Sequence[Prompt], outcomes: Sequence[Outcome]) -> Check:
    written = {(each.student_id, each.prompt.pk) for each in outcomes}
    items = [
        Item(None, f"{prompt.label} {code}")
        for student_id, code in {each.student_id: each.code for each in outcomes}.items()
        for prompt in prompts
        if (student_id, prompt.pk) not in written
    ]
    advice = _("They wrote other essays, and without this one they have no total.")
    return Check("missing", _("Not uploaded"), advice, items)


def _open_weeks(prompts: Sequence[Prompt]) -> Check:
    awaited, label = count_awaited(load_weeks(prompts)), _("Not handed in")
    items = [Item(None, f"{each.label} {label} {awaited[each.pk]}") for each in prompts if awaited[each.pk]]
    advice = _("Until you close them, those who have not handed in have no term grade.")
    return Check("missing", _("Weeks that are not closed"), advice, items)


def _possible_slips(outcomes: Sequence[Outcome], machine: Mapping[int, MachineScore]) -> list[Item]:
    """A machine that is strict or lenient with a whole class points to no slip, so its usual gap is allowed for."""
    gaps, usual = [], defaultdict(list)
    for outcome in outcomes:
        score, means, prompt = machine.get(outcome.essay_id), outcome.means, outcome.prompt
        for axis in [*prompt.rubric_axes, *[prompt.total_axis] * bool(prompt.scheme.key_points)]:
            if score and axis.key in score.values and axis.key in means:
                gap = (means[axis.key] - score.values[axis.key]) / (axis.high - axis.low)
                usual[prompt.pk, axis.key].append(gap)
                gaps.append((outcome, axis, gap, means[axis.key], score.scores[axis.key]))
    medians = {key: median(found) if len(found) >= 10 else 0 for key, found in usual.items()}
    notes = defaultdict(list)
    for outcome, axis, gap, final, scored in gaps:
        if abs(gap) >= FAR_FROM_MACHINE and abs(gap - medians[outcome.prompt.pk, axis.key]) >= FAR_FROM_USUAL:
            told = {"axis": axis.name, "final": figure(final), "machine": figure(scored)}
            notes[outcome.essay_id].append(_("%(axis)s %(final)s (machine %(machine)s)") % told)
    return [Item(each, ", ".join(notes[each.essay_id])) for each in outcomes if each.essay_id in notes]
