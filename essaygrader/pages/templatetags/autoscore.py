from typing import Any

from django import template

from essaygrader.autoscore.labels import FLAGS
from essaygrader.autoscore.reasons import Reasons
from essaygrader.autoscore.scores import MachineScore
from essaygrader.exams.models import Essay
from scoring import get_method

register = template.Library()


@register.inclusion_tag("teacher/machine/_reasons.html")
def machine_reasons(
    essay: Essay, score: MachineScore | None, reasons: Reasons, for_rater: bool = False
) -> dict[str, Any]:
    gives_no_reasons = score and not get_method(essay.prompt.method).explains
    return {
        "reasons": reasons,
        "prompt": essay.prompt,
        "gives_no_reasons": gives_no_reasons,
        "for_rater": for_rater,
    }


@register.inclusion_tag("teacher/machine/_flags.html")
def flag_badges(score: MachineScore | None) -> dict[str, Any]:
    return {"flags": [FLAGS[flag] for flag in score.flags] if score else []}
