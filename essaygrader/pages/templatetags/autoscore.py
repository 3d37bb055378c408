from typing import Any

from django import template

from essaygrader.autoscore.labels import FLAGS
from essaygrader.autoscore.progress import progress_of
from essaygrader.autoscore.reasons import essay_reasons
from essaygrader.autoscore.scores import MachineScore
from essaygrader.exams.models import Essay, Prompt

register = template.Library()


@register.inclusion_tag("teacher/machine/_status.html")
def scoring_status(prompt: Prompt, method: str | None = None) -> dict[str, Any]:
    """It refreshes itself, and fires the htmx event `scored` whenever new scores were stored."""
    return {"progress": progress_of([prompt], method)[0]}


@register.inclusion_tag("teacher/machine/_reasons.html")
def machine_reasons(essay: Essay, score: MachineScore | None) -> dict[str, Any]:
    return {"reasons": essay_reasons(essay, score), "prompt": essay.prompt}


@register.inclusion_tag("teacher/machine/_flags.html")
def flag_badges(score: MachineScore | None) -> dict[str, Any]:
    return {"flags": [FLAGS[flag] for flag in score.flags] if score else []}
