"""The school's own language model. With none set, these draw nothing and make no query."""

from typing import Any

from django import template

from essaygrader.autoscore.llm.state import class_state, destination
from essaygrader.exams.models import Prompt

register = template.Library()


@register.inclusion_tag("parts/llm_destination.html")
def llm_destination() -> dict[str, Any]:
    return {"destination": destination()}


@register.inclusion_tag("teacher/machine/_llm_progress.html", takes_context=True)
def llm_progress(context: template.Context, prompt: Prompt) -> dict[str, Any]:
    return {"state": None if prompt.exam.locked_at else class_state(prompt), "request": context["request"]}
