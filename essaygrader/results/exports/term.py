"""A class's term grades as a table."""

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam
from essaygrader.results.exports.tables import DECIMALS, Table
from essaygrader.term.grades import State, load_term


def term_table(exam: Exam, viewer: User) -> Table:
    term, states, yes = load_term(exam, viewer), {state: str(state.label) for state in State}, _("Yes")
    per_week = (pgettext("of an essay", "Status"), _("Points earned"), _("Handed in late at"), _("Not counted"))
    yield [
        *(exam.id_heading, _("Name"), _("Term grade"), _("Full marks"), _("Weeks pending"), _("Handed in")),
        *(_("Running total"), _("Possible so far")),
        *(f"{week.prompt.label} {column}" for week in term.weeks for column in per_week),
    ]
    for each in term.grades:
        cells: list[object] = [each.student.code, each.student.name, None if each.pending else each.grade, term.full]
        cells += [len(each.pending), each.handed_in, each.earned, each.possible]
        for week in each.weeks:
            late_at = week.answer and week.answer.late_at
            time = late_at and f"{timezone.localtime(late_at):%Y-%m-%d %H:%M:%S}"
            cells += [states[week.state], week.points, time, yes if week.is_dropped else None]
        yield [round(cell, DECIMALS) if isinstance(cell, float) else cell for cell in cells]
