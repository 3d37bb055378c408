from typing import Any

from django import template
from django.utils.translation import gettext

from essaygrader.autoscore.labels import COVERAGE
from essaygrader.autoscore.reasons import Reasons
from essaygrader.autoscore.scores import MachineScore
from essaygrader.autoscore.ticks import COVERAGE_OF
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.exams.scheme import SIGNS, KeyPoint, Penalty
from essaygrader.marking.models import Anchor, Decision, Deduction
from essaygrader.marking.outcomes import Outcome
from essaygrader.pages.rater.forms import DecisionForm
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.marking.forms import AnchorForm, DeductionForm
from essaygrader.results.figures import figure
from essaygrader.results.suggestions import with_sentences

register = template.Library()


@register.filter
def levels(axis: Axis) -> list[tuple[int, str]]:
    """Every score on the axis, lowest first, with what earns it."""
    return [(score, axis.levels.get(str(score), "")) for score in axis.scale]


@register.filter
def level_on(anchor: Anchor, axis: Axis) -> str:
    return f"{axis.name} {axis.written(anchor.level)}"


@register.filter
def by_essay(anchors: list[tuple[Axis, list[Anchor]]]) -> list[tuple[Essay, list[str], list[str]]]:
    """Each essay once, with the levels that it is an example of, and its notes."""
    found: dict[Essay, tuple[list[str], list[str]]] = {}
    for axis, pinned in anchors:
        for anchor in pinned:
            named, notes = found.setdefault(anchor.essay, ([], []))
            named.append(level_on(anchor, axis))
            notes += [anchor.note] if anchor.note and anchor.note not in notes else []
    return [(essay, named, notes) for essay, (named, notes) in found.items()]


@register.filter
def signs(point: KeyPoint) -> list[tuple[int, str, str]]:
    """The ticks that a key point can have, best first, each with its sign and its name."""
    return [(tick, SIGNS[tick], str(COVERAGE[COVERAGE_OF[tick]])) for tick in reversed(point.scale)]


@register.filter
def scheme_rows(prompt: Prompt) -> list[dict[str, Any]]:
    rows = [*prompt.scheme.key_points, *prompt.scheme.penalties]
    return [{"axis": axis, "digit": "1234567890"[index : index + 1]} for index, axis in enumerate(rows)]


@register.filter
def cost(penalty: Penalty) -> str:
    if penalty.amount is None:
        return gettext("The essay gets 0 points")
    cap = gettext("at most −%(points)s") % {"points": figure(penalty.cap)}
    return f"−{figure(penalty.amount)}" + (f" ({cap})" if penalty.cap else "")


@register.inclusion_tag("rater/_ticked_essay.html")
def ticked_essay(essay: Essay, reasons: Reasons) -> dict[str, Any]:
    return {"reasons": reasons, "pieces": with_sentences(reasons), "language": essay.prompt.exam.language}


@register.inclusion_tag("teacher/marking/_essay_controls.html", takes_context=True)
def essay_controls(
    context: template.RequestContext, essay: Essay, outcome: Outcome, score: MachineScore | None
) -> dict[str, Any]:
    """Decide, deduct, pin as an anchor, send back or keep the marks."""
    prompt = outcome.prompt
    deduction = Deduction.objects.filter(essay=essay).values("points", "reason").first()
    deduction_form = DeductionForm(prompt, initial=deduction)
    refuse_if_stale(context.request, deduction_form)
    controls = {
        "essay": essay,
        "outcome": outcome,
        "exam": prompt.exam,
        "deduction": deduction,
        "deduction_form": deduction_form,
    }
    if not outcome.is_markable:
        return controls
    decision = Decision.objects.filter(essay=essay).select_related("decider").first()
    pinned = {anchor.axis: anchor for anchor in essay.anchors.all()}
    final = [(axis.key, outcome.final[axis.key]) for axis in prompt.compared_axes if outcome.final]
    likely = next((f"{key}:{score}" for key, score in final if key not in pinned), None)
    return controls | {
        "is_open": True,
        "decision": decision,
        "decision_form": DecisionForm(outcome, decision),
        "beside_machine": score is not None,
        "anchors": [(axis, pinned[axis.key]) for axis in prompt.reported_axes if axis.key in pinned],
        "anchor_form": AnchorForm(prompt.compared_axes, initial={"level": likely}),
    }
