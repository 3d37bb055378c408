from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from essaygrader.intake.selects import digest
from essaygrader.term.models import Week


class MinuteField(forms.DateTimeField):
    widget = forms.TextInput({"type": "datetime-local", "min": "2000-01-01T00:00", "max": "2099-12-31T23:59"})

    def prepare_value(self, value: Any) -> Any:
        value = super().prepare_value(value)
        return f"{value:%Y-%m-%dT%H:%M}" if isinstance(value, datetime) else value

    def validate(self, value: datetime | None) -> None:
        if value and not 2000 <= value.year < 2100:
            raise forms.ValidationError(self.error_messages["invalid"])


class WeekForm(forms.ModelForm):
    prefix = "week"

    class Meta:
        model = Week
        fields = [
            "deadline",
            "takes_hand_ins",
            "opens_at",
            "takes_late",
            "shows_reference",
            "most_attempts",
            "counted",
            "revise_until",
            "practice_tries",
        ]
        field_classes = dict.fromkeys(("deadline", "opens_at", "revise_until"), MinuteField)
        help_texts = {
            "deadline": _("Work that comes after it, by link or in an import, is shown as late."),
            "opens_at": _("Left empty, it opens as soon as you save."),
            "most_attempts": _(
                "With more than 1, a student can revise an answer once you have returned it, "
                "or you can import revisions."
            ),
            "practice_tries": _(
                "How many times a student may ask for the machine's reading of a draft. "
                "It tells how many key points are there, but not what they are, and never becomes a grade."
            ),
        }

    def __init__(self, *args: Any, key_points: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["counted"].required = False
        # Named by the statement, so that a hint cannot slide to another key point while the form is open.
        self.hinted = {f"hint-{digest(point)}": point for point in key_points}
        for name, point in self.hinted.items():
            hint = self.instance.hints.get(point, "")
            self.fields[name] = forms.CharField(label=point, initial=hint, max_length=300, required=False)

    @property
    def hints(self) -> list[forms.BoundField]:
        return [self[name] for name in self.hinted]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in ("most_attempts", "counted", "practice_tries"):
            if data.get(name) in (None, ""):
                data[name] = getattr(Week(), name)
        if self.hinted:
            data["hints"] = {point: hint for name, point in self.hinted.items() if (hint := data.pop(name, ""))}
        if (opening := data.get("opens_at")) and (deadline := data.get("deadline")) and deadline <= opening:
            self.add_error("deadline", _("The deadline must come after the opening."))
        return data
