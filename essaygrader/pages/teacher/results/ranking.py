"""The committee's table: ranked lists, their cut-offs, and further readings for those near the line."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from essaygrader.exams.models import Exam
from essaygrader.marking import referrals
from essaygrader.marking.policy import Right, may
from essaygrader.pages.downloads import download_of
from essaygrader.pages.lookups import exam_for, teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.results.cut_offs import SETTINGS, Line, draw, set_cut_off
from essaygrader.results.exports.files import recorded_file
from essaygrader.results.exports.ranked_lists import ranked_workbook
from essaygrader.results.figures import figure
from essaygrader.results.models import CutOff
from essaygrader.results.ranking import Place, Ranking, rankings, totals_of
from essaygrader.results.rows import grouping_columns, load_records

CELLS_PER_PAGE = 12_000
USUAL_MARGIN = 0.02


class CutOffForm(forms.Form):
    by = forms.ChoiceField(label=_("Draw the line by"), choices=CutOff.By.choices)
    value = forms.FloatField(label=_("Last rank, or lowest total"), min_value=0, max_value=10**7)
    margin = forms.FloatField(label=_("Points that count as near"), min_value=0, max_value=10**7)

    def clean_value(self) -> float:
        value = self.cleaned_data["value"]
        if self.cleaned_data.get("by") == CutOff.By.RANK and (value < 1 or value % 1):
            raise forms.ValidationError(gettext("A rank is a whole number from 1."))
        return value


@dataclass
class Table:
    """The ranked lists that a query string asks for: `by` a column of the roster, and of one `group` or of all."""

    exam: Exam
    request: Request

    def __post_init__(self) -> None:
        self.prompts = list(self.exam.prompts.all())
        records = load_records(self.prompts, self.request.user, machine=False)
        self.totals = totals_of(self.exam, self.prompts, records)
        self.columns = grouping_columns(record.student for record in records)
        self.column = self.request.GET.get("by", "")
        self.every_list = rankings(self.totals.places, self.column)
        group = self.request.GET.get("group")
        self.lists = [each for each in self.every_list if group in (None, each.group)]
        if self.column not in ("", *self.columns) or (self.every_list and not self.lists):
            raise Http404
        self.cut_offs = {each.group: each for each in self.exam.cut_offs.filter(column=self.column)}
        self.with_names = "names" in self.request.GET

    def title(self, ranking: Ranking) -> str:
        return ranking.group or (gettext("Not given") if self.column else gettext("Everyone"))

    def line(self, ranking: Ranking) -> Line | None:
        return draw(ranking, self.cut_offs[ranking.group]) if ranking.group in self.cut_offs else None


@require_safe
def ranking(request: Request, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.READ_FINAL_SCORES, exam_id)
    table = Table(exam, request)
    seats = table.totals.seats if len(table.totals.seats) > 1 else {}
    listed = [(each.group, place) for each in table.lists for place in each.places]
    page = Paginator(listed, CELLS_PER_PAGE // (len(table.prompts) + 8)).get_page(request.GET.get("page"))
    sections = [
        _section(table, each, places, seats)
        for each in table.lists
        if (places := [place for group, place in page if group == each.group])
    ]
    context = {
        "exam": exam,
        "table": table,
        "groups": [(each.group, table.title(each)) for each in table.every_list] if table.column else [],
        "seats": seats.values(),
        "page": page,
        "sections": sections,
        "teaches": may(request.user, Right.TEACH, exam),
    }
    return render(request, "teacher/results/ranking.html", context)


def _section(table: Table, ranking: Ranking, places: list[Place], seats: dict[int, str]) -> dict[str, Any]:
    line, bands = table.line(ranking), ranking.bands(table.totals.full)
    last_above = ranking.places[line.above - 1] if line and line.above else None
    several = len(table.prompts) > 1
    rows = [
        (
            place,
            str(place.rank or "–"),  # Texts, as a template is slow to write a thousand numbers.
            place.record.student,
            figure(place.total),
            [*map(figure, place.points if several else ())],
            [figure(place.total_by(seat)) for seat in seats],
        )
        for place in places
    ]
    tallest = max(band.students for band in bands) or 1
    columns = [
        (band, 100 * n / len(bands), 100 * band.students / tallest, 100 - 100 * band.students / tallest)
        for n, band in enumerate(bands)
    ]
    return {
        "title": table.title(ranking),
        "ranking": ranking,
        "line": line,
        "last_above": last_above,
        "rows": rows,
        "columns": columns,
        "column_width": 100 / len(bands),
    }


@require_safe
def download(request: Request, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.READ_FINAL_SCORES, exam_id)
    table = Table(exam, request)
    if not table.lists:
        raise Http404
    lists = {table.title(each): (each, table.line(each)) for each in table.lists}
    content = ranked_workbook(exam, table.prompts, table.totals, lists, table.with_names)
    return download_of(recorded_file([exam], gettext("Ranked list"), "xlsx", content, request.user))


@require_http_methods(["GET", "HEAD", "POST"])
def cut_off(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    table = Table(exam, request)
    if len(table.lists) != 1:
        return redirect("teacher:ranking", exam.pk)
    [ranking] = table.lists
    stored = table.cut_offs.get(ranking.group)
    unset = {"by": CutOff.By.RANK, "margin": figure(table.totals.full * USUAL_MARGIN)}
    initial = {"by": stored.by, **{name: f"{getattr(stored, name):.10g}" for name in SETTINGS[1:]}} if stored else unset
    form = CutOffForm(request.POST if request.method == "POST" else None, initial=initial)
    refuse_if_stale(request, form)
    if "remove" in request.POST or form.is_valid():
        settings = None if "remove" in request.POST else form.cleaned_data
        set_cut_off(exam, table.column, ranking.group, settings, request.user)
        return redirect(request.get_full_path())
    line = table.line(ranking)
    borderline = line.borderline if line else []
    context = {
        "exam": exam,
        "table": table,
        "title": table.title(ranking),
        "ranking": ranking,
        "form": form,
        "stored": stored,
        "line": line,
        "can_refer": any(each.place.can_be_referred for each in borderline),
        "waiting": [place for place in ranking.places if place.awaits_reading],
        "has_third_reader": exam.raters.filter(settles_disputes=True).exists(),
    }
    return render(request, "teacher/results/cut_off.html", context)


@require_POST
def refer(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    students = {int(pk) for pk in request.POST.getlist("student") if pk.isdecimal() and len(pk) < 20}
    if "call_off" in request.POST:
        count = referrals.call_off(exam, students, request.user)
        text = ngettext(
            "%(count)d further reading was called off.", "%(count)d further readings were called off.", count
        )
    else:
        count = referrals.refer(exam, students, request.user)
        text = ngettext(
            "%(count)d essay was sent to a further reading.", "%(count)d essays were sent to a further reading.", count
        )
    messages.add_message(request, messages.SUCCESS if count else messages.WARNING, text % {"count": count})
    return redirect(reverse("teacher:cut_off", args=[exam.pk], query=request.GET))
