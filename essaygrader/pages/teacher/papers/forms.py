from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Exam
from essaygrader.formats.cleaning import clean_id, clean_name
from essaygrader.formats.limits import MAX_ID_CHARACTERS, MAX_NAME_CHARACTERS
from essaygrader.intake.identity import Doubt
from essaygrader.intake.selects import SKIP
from essaygrader.pages.teacher.fields import WrittenField, check_length


class EssayForm(forms.Form):
    code = forms.CharField(label=_("Student ID"), max_length=MAX_ID_CHARACTERS)
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_CHARACTERS, required=False)
    text = WrittenField(
        rows=12,
        label=_("Essay"),
        help_text=_(
            "Type it as written, with ● for a character that does not exist. Leave it empty for a blank paper."
        ),
        required=False,
        validators=[check_length],
    )

    def __init__(self, exam: Exam, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].label = exam.id_heading

    def ask_whose(self, doubt: Doubt) -> None:
        """Nothing is chosen beforehand, so that pressing Save again cannot answer it."""
        options = {key: label for key, label in doubt.select.options.items() if key not in ("", SKIP)}
        self.doubt = doubt._replace(select=replace(doubt.select, options={"": _("Choose…")} | options, value=""))

    def clean_code(self) -> str:
        return self.fields["code"].clean(clean_id(self.cleaned_data["code"]))

    def clean_name(self) -> str:
        return clean_name(self.cleaned_data["name"])
