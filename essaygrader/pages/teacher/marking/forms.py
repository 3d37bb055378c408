from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import Axis


class DutiesForm(forms.Form):
    DUTIES = {"mark": _("Marks essays"), "settle": _("Third reader"), "both": _("Marks essays, and third reader")}

    duties = forms.ChoiceField(label=_("Duties"), choices=DUTIES)

    @property
    def flags(self) -> dict[str, bool]:
        chosen = self.cleaned_data["duties"]
        return {"marks_essays": chosen != "settle", "settles_disputes": chosen != "mark"}


class ColleagueForm(DutiesForm):
    user = forms.ModelChoiceField(User.objects.none(), label=_("Colleague"), empty_label=None)
    field_order = ["user"]

    def __init__(self, people: QuerySet[User], data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="colleague_%s")
        _offer(self, "user", people)


class ReassignForm(forms.Form):
    giver = forms.ModelChoiceField(User.objects.none(), label=_("From rater"))
    taker = forms.ModelChoiceField(User.objects.none(), label=_("To rater"))
    prompt = forms.ModelChoiceField(
        Prompt.objects.none(), label=_("Prompt"), required=False, empty_label=_("All prompts")
    )
    most = forms.IntegerField(label=_("How many (empty for all)"), required=False, min_value=1, max_value=1_000_000)

    def __init__(self, exam: Exam, data: QueryDict | None = None) -> None:
        super().__init__(data)
        marking = User.objects.filter(pk__in=exam.raters.filter(marks_essays=True).values("user")).order_by("pk")
        _offer(self, "giver", marking)
        _offer(self, "taker", marking.filter(is_active=True))
        _offer(self, "prompt", exam.prompts.all())

    def clean_taker(self) -> User:
        if self.cleaned_data["taker"] == self.cleaned_data.get("giver"):
            raise forms.ValidationError(gettext("Choose two different raters."))
        return self.cleaned_data["taker"]


def _offer(form: forms.Form, name: str, choices: QuerySet) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ModelChoiceField)
    field.queryset = choices


class DeductionForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=200, required=False)

    def __init__(self, prompt: Prompt, data: QueryDict | None = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial, auto_id="deduction_%s")
        self.fields["points"] = forms.FloatField(
            label=_("Points to deduct"), min_value=0, max_value=prompt.full_points, required=False
        )
        self.order_fields(["points"])

    def clean_reason(self) -> str:
        if self.cleaned_data.get("points") and not self.cleaned_data["reason"]:
            raise forms.ValidationError(gettext("A deduction needs a reason."))
        return self.cleaned_data["reason"]


class AnchorForm(forms.Form):
    note = forms.CharField(label=_("Note for raters"), max_length=200, required=False)

    def __init__(self, axes: Sequence[Axis], data: QueryDict | None = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial, auto_id="anchor_%s")
        self.levels = {f"{axis.key}:{level}": (axis, level) for axis in axes for level in reversed(axis.scale)}
        choices = [(value, f"{axis.name} {level}") for value, (axis, level) in self.levels.items()]
        self.fields["level"] = forms.ChoiceField(label=_("It is an example of"), choices=choices)
        self.order_fields(["level"])
