from typing import Any

from django import template
from django.template import RequestContext

from essaygrader.exams.models import Exam
from essaygrader.pages.teacher.navigation import Link, pages_beside, tabs_of

register = template.Library()


@register.inclusion_tag("teacher/_tabs.html", takes_context=True)
def exam_tabs(context: RequestContext, exam: Exam) -> dict[str, Any]:
    return {"tabs": tabs_of(exam, _view(context))}


@register.simple_tag(takes_context=True)
def stage_pages(context: RequestContext, exam: Exam) -> list[Link]:
    return pages_beside(exam, _view(context))


def _view(context: RequestContext) -> str:
    match = context.request.resolver_match
    return match.view_name if match else ""
