from typing import Any, cast

from django import template
from django.template import RequestContext

from essaygrader.exams.models import Exam
from essaygrader.marking.policy import Right
from essaygrader.pages.lookups import rights_in
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.navigation import Link, pages_beside, tabs_of

register = template.Library()


@register.inclusion_tag("teacher/_tabs.html", takes_context=True)
def exam_tabs(context: RequestContext, exam: Exam) -> dict[str, Any]:
    return {"tabs": tabs_of(exam, _view(context), rights_in(cast(Request, context.request), exam))}


@register.simple_tag(takes_context=True)
def stage_pages(context: RequestContext, exam: Exam) -> list[Link]:
    return pages_beside(exam, _view(context), rights_in(cast(Request, context.request), exam))


@register.filter
def teaches(request: Request, exam: Exam) -> bool:
    return Right.TEACH in rights_in(request, exam)


def _view(context: RequestContext) -> str:
    match = context.request.resolver_match
    return match.view_name if match else ""
