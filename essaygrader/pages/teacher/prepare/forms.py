from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Exam, Prompt
from essaygrader.pages.teacher.fields import (
    MOST_ITEMS,
    TOO_LONG,
    DocumentField,
    LinesField,
    SynonymsField,
    TextsField,
    WrittenField,
    check_items,
    check_length,
)
from scoring.text import sentences

MAX_REFERENCE_CHARACTERS = 100_000
MOST_POINTS = 10_000
FILE_HELP = _("A txt, Word (docx) or PDF file that has text in it.")


class NewExamForm(forms.ModelForm):
    class Meta:
        model = Exam
        fields = ["title", "mode", "language"]


class DocumentForm(forms.BaseForm):
    """A form whose `file` is read in the exam's language."""

    def __init__(self, exam: Exam, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.exam = exam
        for field in self.fields.values():
            if isinstance(field, DocumentField):
                field.language = exam.language


class ReferenceForm(DocumentForm, forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
    text = WrittenField(rows=16, label=_("Text"), required=False)
    file = DocumentField(label=_("Or read the text from a file"), help_text=FILE_HELP, required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if from_file := data.pop("file", ""):
            if data["text"] not in ("", self.initial.get("text")):
                raise forms.ValidationError(_("There is both typed text and a file. Give one of them."))
            data["text"] = from_file
        if len(data["text"]) > MAX_REFERENCE_CHARACTERS:
            raise forms.ValidationError(TOO_LONG, params={"limit": f"{MAX_REFERENCE_CHARACTERS:,}"})
        if not data["text"].strip() and not self.has_error("file"):
            self.add_error("text", _("Paste the text, or choose a file."))
        return data


class PromptForm(DocumentForm, forms.ModelForm):
    question = WrittenField(rows=3, label=_("Question"), validators=[check_length])
    model_answers = TextsField(
        label=_("Model answers"),
        help_text=_(
            "Unless it asks for an opinion, a prompt with no model answer or reference text is marked by people alone."
        ),
        required=False,
    )
    file = DocumentField(label=_("Add a model answer from a file"), help_text=FILE_HELP, required=False)
    key_points = LinesField(
        label=_("Key points"),
        help_text=_(
            "One to a line, each a short statement that stands on its own. "
            "Left empty, they are the sentences of the first model answer."
        ),
        required=False,
    )
    points = forms.FloatField(
        label=_("Points"),
        help_text=_("Left empty, it is the most that the rubric and key points can earn."),
        min_value=0,
        max_value=MOST_POINTS,
        required=False,
    )
    synonyms = SynonymsField(
        label=_("Synonyms"),
        help_text=_("Words that count as one: a group to a line, with commas between."),
        required=False,
    )

    class Meta:
        model = Prompt
        fields = [
            "title",
            "question",
            "is_opinion",
            "reference",
            "min_characters",
            "max_characters",
            "points",
            "model_answers",
            "key_points",
            "synonyms",
            "set_aside_length",
        ]
        help_texts = {
            "is_opinion": _(
                "An opinion essay needs no model answer. The machine reads how it argues, whichever side it takes, "
                "and the reference text is its passage."
            ),
            "title": _("Optional. Shown in lists."),
            "set_aside_length": _(
                "Answers this short get no machine score and stay out of the statistics. "
                "Make it 0 for a one-word question."
            ),
        }

    def __init__(self, exam: Exam, *args: Any, **kwargs: Any) -> None:
        super().__init__(exam, *args, **kwargs)
        reference: Any = self.fields["reference"]
        reference.queryset, reference.empty_label = exam.references.defer("text"), _("No reference text")
        first_answer = "" if self.instance.is_opinion else "".join(self.instance.model_answers[:1])
        self.default_points = sentences(first_answer)
        if len(self.default_points) > MOST_ITEMS:  # Sent back as they are, they would be refused.
            self.default_points = []
        self.initial["key_points"] = self.instance.key_points or self.default_points
        if self.instance.scheme.key_points:
            del self.fields["key_points"]  # Ticks belong to them, so only the scheme's editor changes them.
        if not self.instance.pk:
            self.initial["reference"] = reference.queryset.last()

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if (from_file := data.pop("file", "")) and "model_answers" in data:
            data["model_answers"].append(from_file)
            check_items(data["model_answers"])
        if data.get("key_points") == self.default_points and not self.instance.key_points:
            data["key_points"] = []  # Untouched, so they go on following the model answer.
        fewest, most = data.get("min_characters"), data.get("max_characters")
        if fewest and most and fewest > most:
            self.add_error("min_characters", _("The lower limit is above the upper limit."))
        return data


class TrialForm(forms.Form):
    text = WrittenField(rows=4, label=_("Trial answer"), validators=[check_length])
