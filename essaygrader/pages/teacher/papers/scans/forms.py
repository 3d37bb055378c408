from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Exam, Prompt
from essaygrader.formats.cleaning import clean_essay
from essaygrader.handwriting.answer_sheet import LAYOUTS as PRINTED_LAYOUTS
from essaygrader.handwriting.answer_sheet import MOST_ID_BOXES
from essaygrader.handwriting.types import Box, Layout, Line
from essaygrader.intake.scans.models import LAYOUTS, MOST_SIDES, Area

SMALLEST_AREA = 0.01
MOST_ROWS = 2000


class PartForm(forms.Form):
    stack = forms.UUIDField()
    key = forms.UUIDField()
    name = forms.CharField()
    size = forms.IntegerField(min_value=0)
    offset = forms.IntegerField(min_value=0)
    content = forms.FileField(allow_empty_file=True)


class AreaForm(forms.Form):
    key = forms.IntegerField(required=False)
    side = forms.IntegerField(min_value=0)
    what = forms.ChoiceField()
    layout = forms.ChoiceField(choices=LAYOUTS.items())
    left, top, right, bottom = (forms.FloatField(min_value=0, max_value=1) for _edge in range(4))

    def __init__(self, exam_choices: dict[str, str], data: dict[str, Any]) -> None:
        super().__init__(data)
        self.fields["what"].choices = exam_choices.items()  # type: ignore[attr-defined]

    @property
    def area(self) -> Area:
        data = self.cleaned_data
        area = Area(pk=data["key"], side=data["side"], box=[data[edge] for edge in Box._fields], kind=data["what"])
        if data["what"].isdecimal():
            area.kind, area.prompt_id, area.layout = Area.Kind.ANSWER, int(data["what"]), data["layout"]
        return area


class LineForm(forms.Form):
    cut = forms.UUIDField()
    text = forms.CharField(strip=False, required=False)
    opens = forms.BooleanField(required=False)
    left, top, right, bottom = (forms.IntegerField(min_value=0, max_value=10_000) for _edge in range(4))

    @property
    def line(self) -> Line:
        data = self.cleaned_data
        return Line(clean_essay(data["text"]), [], Box(*(data[edge] for edge in Box._fields)), data["opens"])


class RowsField(forms.JSONField):
    """What a page's script has put together: a list of objects."""

    def validate(self, value: Any) -> None:
        if not isinstance(value, list) or len(value) > MOST_ROWS or not all(isinstance(row, dict) for row in value):
            raise forms.ValidationError(_("This page needs JavaScript."))


class AnswerSheetForm(forms.Form):
    prompts = forms.ModelMultipleChoiceField(
        Prompt.objects.none(), label=_("Prompts"), widget=forms.CheckboxSelectMultiple
    )
    layout = forms.TypedChoiceField(
        label=_("Kind of paper"), choices=[(each.value, LAYOUTS[each]) for each in PRINTED_LAYOUTS], coerce=Layout
    )
    line_length = forms.IntegerField(label=_("Cells in a line"), min_value=5, max_value=30)
    lines = forms.IntegerField(label=_("Lines on a page"), min_value=3, max_value=30)
    pages = forms.IntegerField(
        label=_("Pages for each prompt"),
        help_text=_("Leave it empty for as many as the prompt's length limit needs."),
        min_value=1,
        max_value=MOST_SIDES,
        required=False,
    )
    id_boxes = forms.IntegerField(label=_("Boxes for the id"), min_value=2, max_value=MOST_ID_BOXES)

    def __init__(self, exam: Exam, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["prompts"].queryset = exam.prompts.all()  # type: ignore[attr-defined]
        for field in self.fields.values():
            field.widget.attrs["data-submit-on-change"] = True  # What is printed is what is shown.
