import hashlib
import json
from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.marking.drafts import MAX_COMMENT_CHARACTERS, Intent, Save
from essaygrader.marking.models import Decision
from essaygrader.marking.outcomes import Outcome, full_points


class SaveForm(forms.Form):
    intent = forms.TypedChoiceField(choices=[(each, each) for each in Intent], coerce=Intent)
    scores = forms.JSONField(required=False)
    comment = forms.CharField(required=False, strip=False)
    revision = forms.IntegerField()
    essay_revision = forms.IntegerField()

    def clean_scores(self) -> Scores:
        scores = self.cleaned_data["scores"] or {}
        if not isinstance(scores, dict) or any(type(score) is not int for score in scores.values()):
            raise forms.ValidationError(gettext("Scores are whole numbers."))
        return scores

    def clean_comment(self) -> str:
        comment = self.cleaned_data["comment"].replace("\r\n", "\n")
        return forms.CharField(required=False, strip=False, max_length=MAX_COMMENT_CHARACTERS).clean(comment)

    @property
    def save(self) -> Save:
        return Save(**self.cleaned_data)


class PhraseForm(forms.Form):
    comment = forms.CharField(required=False, max_length=2 * MAX_COMMENT_CHARACTERS)  # A line break arrives as two.
    forget = forms.IntegerField(required=False)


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


class DecisionForm(forms.Form):
    """`seen` stands for the text and marks that were on the page, so that a decision never rests on older ones."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    reason = forms.CharField(label=_("Reason"), max_length=2000, widget=forms.Textarea({"rows": 2}))

    def __init__(self, outcome: Outcome, decision: Decision | None, data: QueryDict | None = None) -> None:
        shown = outcome.revision, [mark.scores for mark in outcome.marks], outcome.decided
        self.current = hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()
        self.axes = outcome.prompt.axes
        initial = {"seen": self.current, "reason": decision and decision.reason}
        super().__init__(data, initial=initial, auto_id="decision_%s")
        scores = (decision.scores or decision.draft or {}) if decision else _agreed(outcome)
        for axis in self.axes:
            self.fields[f"score_{axis.key}"] = forms.TypedChoiceField(
                label=axis.name,
                choices=[(score, score) for score in axis.scale],
                coerce=int,
                initial=scores.get(axis.key),
                widget=forms.RadioSelect,
            )
        self.fields["reason"] = self.fields.pop("reason")

    def clean(self) -> None:
        if self.cleaned_data.get("seen") != self.current:
            self.data = {**dict(self.data.items()), "seen": self.current}
            raise forms.ValidationError(gettext("The essay or its marks changed meanwhile. Look again, then decide."))

    @property
    def scores(self) -> Scores:
        return {axis.key: self.cleaned_data[f"score_{axis.key}"] for axis in self.axes}


def _agreed(outcome: Outcome) -> Scores:
    """The axes on which every mark is the same."""
    first, last = (outcome.marks[0].scores, outcome.marks[-1].scores) if outcome.marks else ({}, {})
    return {key: score for key, score in first.items() if score == last[key]}


class DeductionForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=200, required=False)

    def __init__(self, prompt: Prompt, data: QueryDict | None = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial, auto_id="deduction_%s")
        self.fields["points"] = forms.FloatField(
            label=_("Points to deduct"), min_value=0, max_value=full_points(prompt), required=False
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


class SettingsForm(forms.ModelForm):
    dispute_gap = forms.IntegerField(
        label=_("Gap that calls a third reader"),
        help_text=_("Raters who differ by this much or more on any axis send the essay to a third reading."),
        min_value=1,
        max_value=100,
    )

    class Meta:
        model = Exam
        fields = ["title", "language", "blind", "raters_per_essay", "dispute_gap"]
        help_texts = {"raters_per_essay": _("Marks that were already given stay, whichever you choose.")}


class UnlockForm(forms.Form):
    reason = forms.CharField(label=_("Reason for unlocking"), max_length=200)


class CopyForm(forms.Form):
    title = forms.CharField(label=_("Title of the copy"), max_length=200)
    with_roster = forms.BooleanField(label=_("Copy the list of students"), required=False)
    with_raters = forms.BooleanField(label=_("Copy the raters"), required=False, initial=True)


class DeleteForm(forms.Form):
    understood = forms.BooleanField(label=_("I understand that this cannot be undone."))
