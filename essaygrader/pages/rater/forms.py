import hashlib
import json
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.rubric import Axis, Scores
from essaygrader.exams.scheme import KeyPoint, Penalty
from essaygrader.marking.drafts import MAX_COMMENT_CHARACTERS, Intent, Save
from essaygrader.marking.models import Decision
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.red_pen import MAX_REMARK_CHARACTERS, MOST_REMARKS
from essaygrader.results.figures import figure

NO_SURROGATES = r"\A[^\ud800-\udfff]*\Z"
"""JSON can spell half a character, which no database stores."""


class PostedJSONField(forms.JSONField):
    def to_python(self, value: Any) -> Any:
        try:
            return super().to_python(value)
        except (RecursionError, ValueError):  # Nested too deeply, or a number too long, for the parser.
            raise forms.ValidationError(self.error_messages["invalid"]) from None


class ScoresField(PostedJSONField):
    def to_python(self, value: Any) -> Any:
        scores = super().to_python(value) or {}
        if not isinstance(scores, dict) or any(type(score) is not int for score in scores.values()):
            raise forms.ValidationError(gettext("Scores are whole numbers."))
        return scores


class RemarkForm(forms.Form):
    start = forms.IntegerField(min_value=0, max_value=2**31)
    quote = forms.RegexField(NO_SURROGATES, max_length=MAX_REMARK_CHARACTERS)
    text = forms.RegexField(NO_SURROGATES, max_length=MAX_REMARK_CHARACTERS, required=False)


class RemarksField(PostedJSONField):
    def to_python(self, value: Any) -> Any:
        remarks = super().to_python(value) or []
        if isinstance(remarks, list) and len(remarks) <= MOST_REMARKS:
            checked = [RemarkForm(remark if isinstance(remark, dict) else {}) for remark in remarks]
            if all(form.is_valid() for form in checked):
                return [form.cleaned_data for form in checked]
        raise forms.ValidationError(self.error_messages["invalid"])


class CommentField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, strip=False, max_length=MAX_COMMENT_CHARACTERS, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class SaveForm(forms.Form):
    intent = forms.TypedChoiceField(choices=[(each, each) for each in Intent], coerce=Intent)
    scores = ScoresField(required=False)
    comment = CommentField()
    feedback = CommentField()
    remarks = RemarksField(required=False)
    revision = forms.IntegerField()
    essay_revision = forms.IntegerField()
    presets = ScoresField(required=False)

    @property
    def save(self) -> Save:
        return Save(**self.cleaned_data)


class PhraseForm(forms.Form):
    comment = CommentField()
    share = forms.BooleanField(required=False)
    forget = forms.IntegerField(required=False)


class DecisionForm(forms.Form):
    """`seen` stands for the text and marks that were on the page, so that a decision never rests on older ones."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    reason = forms.CharField(label=_("Reason"), max_length=2000, widget=forms.Textarea({"rows": 2}))
    feedback = CommentField(
        label=_("Comment for the student"),
        help_text=_("The student gets this in place of the raters' comments, and never sees the reason."),
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, outcome: Outcome, decision: Decision | None, data: QueryDict | None = None) -> None:
        shown = outcome.revision, [mark.scores for mark in outcome.marks], outcome.decided
        self.current = hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()
        self.axes = outcome.prompt.axes
        initial = {
            "seen": self.current,
            "reason": decision and decision.reason,
            "feedback": decision and decision.feedback,
        }
        super().__init__(data, initial=initial, auto_id="decision_%s")
        scores = outcome.presets | (decision.scores or decision.draft or {}) if decision else _agreed(outcome)
        for axis in self.axes:
            self.fields[f"score_{axis.key}"] = _score_field(axis, scores.get(axis.key))
        self.fields |= {name: self.fields.pop(name) for name in ("reason", "feedback")}

    def clean(self) -> None:
        if self.cleaned_data.get("seen") != self.current:
            self.data = {**dict(self.data.items()), "seen": self.current}
            raise forms.ValidationError(gettext("The essay or its marks changed meanwhile. Look again, then decide."))

    @property
    def scores(self) -> Scores:
        return {axis.key: self.cleaned_data[f"score_{axis.key}"] for axis in self.axes}


def _score_field(axis: Axis, initial: int | None) -> forms.Field:
    if isinstance(axis, Penalty):
        label = gettext("%(name)s (times)") % {"name": axis.name}
        return forms.IntegerField(label=label, min_value=axis.low, max_value=axis.high, initial=initial)
    if isinstance(axis, KeyPoint):
        return forms.TypedChoiceField(
            label=f"{axis.name} {axis.description}",
            choices=[(tick, f"{axis.written(tick)} {figure(axis.worth(tick))}") for tick in reversed(axis.scale)],
            coerce=int,
            initial=initial,
            widget=forms.RadioSelect({"class": "ticks"}),
        )
    choices = [(score, score) for score in axis.scale]
    return forms.TypedChoiceField(
        label=axis.name, choices=choices, coerce=int, initial=initial, widget=forms.RadioSelect
    )


def _agreed(outcome: Outcome) -> Scores:
    """The axes on which every mark is the same."""
    first, *others = [mark.scores for mark in outcome.marks or outcome.trial_marks] or [outcome.presets]
    return {key: score for key, score in first.items() if all(score == each[key] for each in others)}
