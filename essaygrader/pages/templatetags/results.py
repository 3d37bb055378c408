from typing import Any

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext

from essaygrader.marking.outcomes import Outcome, Status
from essaygrader.results.figures import figure, unrounded
from essaygrader.results.rows import EssayRow, machine_state
from essaygrader.results.working import deducted, working

register = template.Library()
register.filter(figure)
register.filter(machine_state)
register.filter(unrounded)
register.filter(working)
register.filter(deducted)


@register.filter
def of(by_essay: dict[int, object], essay_id: int) -> object:
    return by_essay.get(essay_id, "")


@register.filter
def out_of(outcome: Outcome) -> str:
    return (
        figure(None) if outcome.points is None else f"{figure(outcome.points)} / {figure(outcome.prompt.full_points)}"
    )


@register.simple_tag(takes_context=True)
def sort_header(context: RequestContext, label: str, key: Any, css: str = "") -> str:
    """A column heading that sorts by `key`, and then the other way. The page gives its present `order`."""
    direction = {str(key): "ascending", f"-{key}": "descending"}.get(context["order"], "none")
    query = context.request.GET.copy()
    query.pop("page", None)
    query["sort"] = f"-{key}" if direction == "ascending" else str(key)
    heading = '<th scope="col" class="{}" aria-sort="{}"><a id="sort-{}" href="?{}">{}</a></th>'
    return format_html(heading, css, direction, key, query.urlencode(), label)


@register.simple_tag
def points_cell(row: EssayRow) -> str:
    """An essay's points, or why it has none, as a link to it."""
    status, points = row.status, row.points
    cell = "" if points is None else figure(points)
    if status is not Status.FINAL:
        cell = format_html('<span class="badge {}">{}</span> {}', status, status.label, cell)
    if not row.outcome:
        return cell
    if taken := deducted(row.outcome):
        cell = format_html('<small class="deducted">({} −{})</small> {}', gettext("Deduction"), figure(taken), cell)
    return format_html(
        '<a href="{}" title="{}">{}</a>', reverse("teacher:essay", args=[row.essay_id]), working(row.outcome), cell
    )
