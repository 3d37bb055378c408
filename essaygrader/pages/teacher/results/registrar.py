"""Filling in the registrar's sheet. The file stays in the browser, which sends it again with each choice."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from essaygrader.exams.models import Exam
from essaygrader.formats.archives import File
from essaygrader.formats.cleaning import shortened
from essaygrader.formats.errors import FormatError
from essaygrader.formats.grade_sheets import (
    GradeSheet,
    id_choices,
    likeliest_ids,
    listed_rows,
    read_grade_sheets,
    score_column,
    stated_maximum,
)
from essaygrader.formats.sheets import Column
from essaygrader.formats.tables import column_letter
from essaygrader.intake.selects import digest
from essaygrader.pages.body_limits import takes_files
from essaygrader.pages.downloads import download_of
from essaygrader.pages.lookups import teachers_class
from essaygrader.pages.request import Request
from essaygrader.results.exports.files import CONTENT_TYPES, ExportedFile, record_export
from essaygrader.term.grades import Term, load_term
from essaygrader.term.registrar import fill_sheet, term_score, week_score


class FillingForm(forms.Form):
    """Whatever the teacher has not chosen for this very file is guessed."""

    tab = forms.TypedChoiceField(label=gettext_lazy("Sheet"), coerce=int)
    ids = forms.ChoiceField(label=gettext_lazy("Column of ids"))
    column = forms.TypedChoiceField(
        label=gettext_lazy("Column to fill in"), coerce=int, required=False, empty_value=None
    )
    source = forms.TypedChoiceField(label=gettext_lazy("What to write"), coerce=int, required=False, empty_value=None)
    out_of = forms.FloatField(label=gettext_lazy("Out of"), min_value=1, max_value=10_000, required=False)
    decimals = forms.TypedChoiceField(
        label=gettext_lazy("Decimal places"), coerce=int, choices=[(places, places) for places in (2, 1, 0)]
    )
    trusts_ids = forms.BooleanField(label=gettext_lazy("Go by the id even where the name differs"), required=False)
    read = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, sent: dict[str, Any], file: File, sheets: list[GradeSheet], term: Term) -> None:
        self.names = {grade.student.code: grade.student.name for grade in term.grades}
        guesses = [likeliest_ids(sheet, self.names) for _title, sheet in sheets]
        tabs = {str(index): index for index in range(len(sheets))}
        tab = max(tabs.values(), key=lambda index: guesses[index][0])
        if sent.get("read", "").startswith(fingerprint := digest(file.name, [each.sheet.columns for each in sheets])):
            tab = tabs.get(sent.get("tab", ""), tab)
        self.title, self.sheet = sheets[tab]
        self.id_columns = {_key(columns): columns for columns in id_choices(self.sheet)}
        data = {"tab": tab, "read": f"{fingerprint}:{tab}"}
        if sent.get("read") != data["read"]:
            target = score_column(self.sheet)
            data |= {"ids": _key(guesses[tab][1]), "column": target.index if target else ""}
            data["out_of"] = f"{most:g}" if (most := stated_maximum(self.sheet)) else sent.get("out_of")
        super().__init__({"decimals": 2} | sent | data)
        choices = {
            "tab": [(index, each.title) for index, each in enumerate(sheets)],
            "ids": [(key, " + ".join(map(_label, columns))) for key, columns in self.id_columns.items()],
            "column": [("", _("Choose…")), *((column.index, _label(column)) for column in self.sheet.columns)],
            "source": [("", _("The term's grade")), *((week.pk, str(week)) for week in term.set_weeks)],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("column") in [column.index for column in self.id_columns.get(data.get("ids", ""), ())]:
            self.add_error("column", _("That is the column of ids."))
        return data


def _key(columns: list[Column]) -> str:
    return "+".join(str(column.index) for column in columns)


def _label(column: Column) -> str:
    return f"{column_letter(column.index)}: {shortened(column.header or ''.join(column.sample[:1]), 30)}"


@takes_files
def registrar(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_class(request, exam_id)
    context: dict[str, Any] = {"exam": exam}
    if upload := request.FILES.get("file"):
        file = File(upload.name or "", upload.read())
        try:
            context |= _fill(request, exam, file)
        except FormatError as error:
            context["problem"] = error.render(_)
        if "download" in request.POST and (filling := context.get("filling")):
            record_export([exam], file.name, request.user)
            content_type = CONTENT_TYPES["xlsx"] if file.data.startswith(b"PK") else "text/csv"
            return download_of(ExportedFile(file.name, content_type, filling.data))
    return render(request, f"teacher/results/{'_filling' if request.htmx else 'registrar'}.html", context)


def _fill(request: Request, exam: Exam, file: File) -> dict[str, Any]:
    sheets, term = read_grade_sheets(file, exam.language), load_term(exam, request.user)
    form = FillingForm(request.POST.dict(), file, sheets, term)
    context = {"form": form, "has_tabs": len(sheets) > 1}
    if not form.is_valid() or (chosen := form.cleaned_data)["column"] is None:
        return context
    scores, full = {grade.student: term_score(grade) for grade in term.grades}, term.full
    for index, week in enumerate(term.weeks):
        if week.pk == chosen["source"]:
            scores = {grade.student: week_score(grade.weeks[index]) for grade in term.grades}
            full = week.prompt.full_points
    rows = listed_rows(form.sheet, form.id_columns[chosen["ids"]], form.names)
    out_of = chosen["out_of"] or full
    filling = fill_sheet(
        file,
        form.title,
        rows,
        chosen["column"],
        scores,
        language=exam.language,
        out_of=out_of,
        decimals=chosen["decimals"],
        trusts_ids=chosen["trusts_ids"],
    )
    return context | {"filling": filling, "out_of": out_of, "has_other_names": any(row.has_other_name for row in rows)}
