from typing import Any

from django import template
from django.template.defaultfilters import date
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _

from essaygrader.exams.models import Essay
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.feedback import Feedback, feedback_of
from essaygrader.results.figures import figure, out_of
from essaygrader.term.answers import load_answers
from essaygrader.term.changes import changes_between
from essaygrader.term.grades import State, WeekGrade
from essaygrader.term.models import Attempt, Week

register = template.Library()


@register.simple_tag
def week_cell(grade: WeekGrade) -> str:
    """A week's points, or why it has none, as a link to the essay. It is too slow as a template."""
    answer, state = grade.answer, grade.state
    if state is State.NOT_SET:
        return ""
    cell = "" if grade.points is None else figure(grade.points)
    if grade.is_dropped:
        cell = format_html('<s title="{}">{}</s>', _("Not counted"), cell)
    if state is not State.MARKED:
        cell = format_html('<span class="badge {}">{}</span> {}', state, state.label, cell)
    if not answer:
        return cell
    cell = format_html('<a href="{}">{}</a>', reverse("teacher:essay", args=[answer.outcome.essay_id]), cell)
    if answer.earlier:
        cell += format_html("<small>{}</small>", _("Attempt %(number)s") % {"number": answer.number})
    if at := answer.late_at:
        cell += format_html('<small class="late">{} {}</small>', _("Late"), date(timezone.localtime(at), "n/j H:i"))
    return cell


@register.inclusion_tag("parts/revision.html")
def revision(essay: Essay) -> dict[str, Any]:
    """A revised essay beside the attempt before it. It shows no marks, so a rater may see it."""
    last = essay.attempts.last() if essay.prompt.exam.is_weekly else None
    return {"changes": last and changes_between(last.text, essay.text), "number": last and last.number + 1}


@register.inclusion_tag("teacher/results/_attempts.html")
def attempts(essay: Essay, outcome: Outcome) -> dict[str, Any]:
    """When a class's essay came, and its earlier attempts. Their marks are hidden if the outcome's are."""
    if not essay.prompt.exam.is_weekly:
        return {}
    [answer] = load_answers([Week.of(essay.prompt)], [outcome]).values()

    def with_marks(attempt: Attempt) -> tuple[Attempt, str, Feedback | None]:
        if outcome.is_hidden:
            return attempt, "", None
        marked = answer.outcome_of(attempt)
        feedback = feedback_of(marked, attempt.text, shows_key=True) if marked.is_settled else None
        return attempt, out_of(answer.points_of(attempt), essay.prompt.full_points), feedback

    return {"essay": essay, "answer": answer, "earlier": list(map(with_marks, reversed(answer.earlier)))}
