"""Form fields for the texts that teachers type, paste or attach."""

import re
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Exam, Student
from essaygrader.formats.cleaning import clean_essay, clean_id
from essaygrader.formats.documents import read_document
from essaygrader.formats.errors import FormatError
from essaygrader.formats.limits import MAX_ESSAY_CHARACTERS, MAX_ID_CHARACTERS, check_upload_size, is_too_long

MOST_ITEMS = 50
TOO_LONG = _("This is longer than the limit of %(limit)s characters.")


def check_length(text: str) -> None:
    if is_too_long(text):
        raise forms.ValidationError(TOO_LONG, params={"limit": f"{MAX_ESSAY_CHARACTERS:,}"})


def check_items(items: list[str], most: int = MOST_ITEMS) -> None:
    if len(items) > most:
        raise forms.ValidationError(_("Give at most %(limit)s."), params={"limit": most})
    for item in items:
        check_length(item)


class WrittenField(forms.CharField):
    """Text kept as written: an ordinary field would strip the full-width space that indents a paragraph."""

    def __init__(self, rows: int, **kwargs: Any) -> None:
        super().__init__(strip=False, widget=forms.Textarea({"rows": rows}), **kwargs)

    def to_python(self, value: Any) -> str:
        return clean_essay(value or "")

    def validate(self, value: str) -> None:
        super().validate(value.strip())


class LinesField(forms.Field):
    """A list of texts, one to a line."""

    widget = forms.Textarea({"rows": 5})

    def prepare_value(self, value: Any) -> str:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> list[Any]:
        return [line.strip() for line in clean_essay(value or "").split("\n") if line.strip()]

    def validate(self, value: list[Any]) -> None:
        check_items(value)


class SynonymsField(LinesField):
    """A group of words to a line."""

    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> str:
        return "\n".join(", ".join(group) for group in value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[Any]:
        # Spaces separate words only where nothing else does, as an English term may hold one.
        lines = (re.split(r"[,，、;；/／=＝\t]", line) for line in super().to_python(value))
        groups = (words if len(words) > 1 else words[0].split() for words in lines)
        return [[word.strip() for word in group if word.strip()] for group in groups]

    def validate(self, value: list[Any]) -> None:
        check_items([" ".join(group) for group in value], most=500)
        for group in value:
            if len(group) < 2:
                message = _("“%(word)s” stands alone. Put words that mean the same on one line, with commas between.")
                raise forms.ValidationError(message, params={"word": "".join(group)})


class Textareas(forms.Widget):
    template_name = "teacher/_textareas.html"
    use_fieldset = True

    def format_value(self, value: Any) -> Any:
        return value or [""]

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return data.getlist(name) if isinstance(data, QueryDict) else data.get(name, [])


class TextsField(forms.Field):
    """A list of texts, each in a box of its own."""

    widget = Textareas

    def to_python(self, value: Any) -> list[str]:
        return [clean_essay(text) for text in value or [] if text.strip()]

    def validate(self, value: list[str]) -> None:
        check_items(value)


class DocumentField(forms.FileField):
    """An attached txt, docx or PDF, which comes out as its text."""

    widget = forms.FileInput({"accept": ".txt,.md,.docx,.pdf"})
    language = "ja"

    def clean(self, data: Any, initial: Any = None) -> str:
        upload: UploadedFile | None = super().clean(data, initial)
        if not upload:
            return ""
        try:
            check_upload_size(upload.size or 0)
            return read_document(upload.name or "", upload.read(), self.language)
        except FormatError as error:
            raise forms.ValidationError(error.render(gettext)) from error


class StudentField(forms.CharField):
    """A student's id as it is typed, which comes out as the student."""

    def __init__(self, exam: Exam, **kwargs: Any) -> None:
        super().__init__(label=exam.id_heading, max_length=MAX_ID_CHARACTERS, **kwargs)
        self.exam = exam

    def clean(self, value: Any) -> Student | None:
        if not (code := clean_id(super().clean(value))):
            return None
        found = self.exam.students.filter(code=code).first() or self.exam.students.filter(code__iexact=code).first()
        if not found:
            raise forms.ValidationError(_("No one has this id."))
        return found
