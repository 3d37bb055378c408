"""The editor of a prompt's marking scheme: how it is marked, a form for each key point, and one for each penalty."""

import re
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Prompt
from essaygrader.exams.scheme import Rule
from essaygrader.formats.cleaning import clean_essay
from essaygrader.pages.teacher.fields import LinesField, check_items
from scoring.text import is_blank
from scoring.text.splitting import sentences, statements

MOST_KEY_POINTS, MOST_PENALTIES, MOST_WORDINGS, MOST_TERMS = 20, 8, 5, 20
LONGEST_STATEMENT = 500
NOTE_TO_RATERS = re.compile(
    "(可|よい|良い|認める|認めない|問わない|(部分点|[0-9０-９減]点|[○△×])(とする)?|点とする)[。．）)]*$"
)
ENDS_A_QUOTATION = re.compile("と(いう|いった|[思考述書])")
RULES: dict[str, Any] = {Rule.UNDER: _("Too short"), Rule.OVER: _("Too long"), Rule.TERMS: _("Required term missing")}


class PointsField(forms.DecimalField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1000, decimal_places=2, **options)

    def prepare_value(self, value: Any) -> Any:
        return f"{value:g}" if isinstance(value, float) else value

    def clean(self, value: Any) -> float | None:
        points = super().clean(value)
        return None if points is None else float(points)


class MethodForm(forms.Form):
    marked_by = forms.ChoiceField(
        label=_("Marked by"),
        choices={"key_points": _("Key points"), "both": _("Key points and the rubric"), "rubric": _("Rubric")},
        widget=forms.RadioSelect,
    )
    gap = PointsField(label=_("Difference in total that calls a third reader"), required=False)
    min_characters = Prompt._meta.get_field("min_characters").formfield()
    max_characters = Prompt._meta.get_field("max_characters").formfield()

    def clean(self) -> None:
        fewest, most = self.cleaned_data.get("min_characters"), self.cleaned_data.get("max_characters")
        if fewest and most and fewest > most:
            self.add_error("min_characters", _("The lower limit is above the upper limit."))


class KeyPointForm(forms.Form):
    key = forms.CharField(required=False, widget=forms.HiddenInput)
    description = forms.CharField(
        label=_("What the answer must say"), max_length=LONGEST_STATEMENT, widget=forms.Textarea({"rows": 2})
    )
    name = forms.CharField(label=_("Short name (optional)"), max_length=20, required=False)
    points = PointsField(label=_("Points"), initial=1)
    partial = PointsField(label=_("Partial credit"), required=False)
    wordings = LinesField(
        label=_("Other wordings that you accept, one to a line"),
        required=False,
        initial=list,
        widget=forms.Textarea({"rows": 2}),
    )

    def clean_description(self) -> str:
        if is_blank(text := " ".join(clean_essay(self.cleaned_data["description"]).split("\n"))):
            raise forms.ValidationError(self.fields["description"].error_messages["required"])
        return text

    def clean_wordings(self) -> list[str]:
        wordings = [text for text in self.cleaned_data["wordings"] if not is_blank(text)]
        check_items(wordings, MOST_WORDINGS)
        return list(map(forms.CharField(max_length=LONGEST_STATEMENT).clean, wordings))

    def clean(self) -> None:
        points, partial = self.cleaned_data.get("points"), self.cleaned_data.get("partial")
        if points is not None and partial and partial >= points:
            self.add_error("partial", gettext("Partial credit must be less than the key point's points."))

    @property
    def pieces(self) -> list[str]:
        """Its sentences, if it has more than one. A comma is no sign: most often it joins a cause to its effect."""
        written = sentences((self["description"].value() or "")[:LONGEST_STATEMENT])
        found = [piece for piece in written if not NOTE_TO_RATERS.search(piece)]
        return found if len(found) > 1 else []


class PenaltyForm(forms.Form):
    key = forms.CharField(required=False, widget=forms.HiddenInput)
    rule = forms.ChoiceField(label=_("Applies"), choices={"": _("When the rater counts it"), **RULES}, required=False)
    name = forms.CharField(label=_("Name of the deduction"), max_length=20, required=False)
    terms = forms.CharField(label=_("Required terms, with commas between"), max_length=1000, required=False)
    amount = PointsField(label=_("Points off each time"), required=False, initial=1)
    cap = PointsField(label=_("At most"), required=False)
    takes_all = forms.BooleanField(label=_("The essay gets 0 points"), required=False)

    def clean_terms(self) -> list[str]:
        # Spaces separate terms only where nothing else does, as an English term may hold one.
        typed = re.split(r"[,，、;；/／\t「」『』]", self.cleaned_data["terms"])
        terms = list(dict.fromkeys(filter(None, map(str.strip, typed if len(typed) > 1 else typed[0].split("　")))))
        check_items(terms, MOST_TERMS)
        return terms

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        data["name"] = data["name"] or str(RULES.get(data["rule"], ""))
        data["terms"] = data["terms"] if data["rule"] == Rule.TERMS else []
        if not data["name"]:
            self.add_error("name", self.fields["name"].error_messages["required"])
        if data["rule"] == Rule.TERMS and not data["terms"]:
            self.add_error("terms", self.fields["terms"].error_messages["required"])
        if data.pop("takes_all"):
            data["amount"] = data["cap"] = None
        elif not data["amount"]:
            self.add_error("amount", gettext("Give the points to take off, or tick that the essay gets 0 points."))
        elif data["cap"] is not None and data["cap"] < data["amount"]:
            self.add_error("cap", gettext("The cap is less than what is taken off once."))


class Rows(forms.BaseFormSet):
    """Those that there are, and empty forms that the page reveals one at a time."""

    def add_fields(self, form: forms.Form, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields["DELETE"].label = _("Remove")

    @property
    def rows(self) -> list[dict[str, Any]]:
        unused, rows = {each.get("key") for each in self.initial or ()} - {None}, []
        for form in self.forms:
            fields = dict(form.cleaned_data)
            if fields and not fields.pop("DELETE"):
                # A fresh key, so that no new row inherits the ticks of one that was removed.
                key = fields["key"] if fields["key"] in unused else f"{self.prefix}-{secrets.token_hex(4)}"
                unused.discard(key)
                rows.append(fields | {"key": key})
        return rows


class SchemeEditor:
    def __init__(self, prompt: Prompt, data: QueryDict | None) -> None:
        self.stored, scheme = prompt.own_scheme, prompt.scheme
        marked_by = "both" if self.stored and self.stored.get("uses_rubric", True) else "key_points"
        is_by_rubric = self.stored and not (scheme.key_points or prompt.awaits_key_points)
        initial = {
            "marked_by": "rubric" if is_by_rubric else marked_by,
            "gap": scheme.gap,
            "min_characters": prompt.min_characters,
            "max_characters": prompt.max_characters,
        }
        penalties = [
            each | {"terms": "、".join(each.get("terms", ())), "takes_all": each.get("amount", 1) is None}
            for each in self.stored.get("penalties", ())
        ]
        self.method = MethodForm(data, initial=initial)
        self.key_points = _rows(KeyPointForm, "point", MOST_KEY_POINTS, _first_draft(prompt), data)
        self.penalties = _rows(PenaltyForm, "penalty", MOST_PENALTIES, penalties, data)

    @property
    def parts(self) -> list[Any]:
        return [self.method, self.key_points, self.penalties]

    def is_valid(self) -> bool:
        if not (self.method.is_valid() and self.penalties.is_valid()):
            return False
        if self._uses_key_points and not self.key_points.is_valid():
            return False
        for fault in self._faults():
            self.method.add_error(None, fault)
        return self.method.is_valid()

    @property
    def limits(self) -> dict[str, int | None]:
        return {name: self.method.cleaned_data[name] for name in ("min_characters", "max_characters")}

    @property
    def scheme(self) -> dict[str, Any]:
        """Key points that are not in use stay in store, so that marks given by them can count again."""
        return {
            "uses_key_points": self._uses_key_points,
            "uses_rubric": self.method.cleaned_data["marked_by"] != "key_points",
            "key_points": self.key_points.rows if self._uses_key_points else self.stored.get("key_points", []),
            "penalties": self.penalties.rows,
            "gap": self.method.cleaned_data["gap"] or None,
        }

    @property
    def _uses_key_points(self) -> bool:
        return self.method.cleaned_data["marked_by"] != "rubric"

    def _faults(self) -> list[str]:
        scheme, limits = self.scheme, self.limits
        points = scheme["key_points"] if self._uses_key_points else []
        rules = {each["rule"] for each in scheme["penalties"]}
        names = [each["name"] for each in points + scheme["penalties"] if each["name"]]
        faults = {
            gettext("Give at least one key point."): self._uses_key_points and not points,
            gettext("At least one key point must be worth more than 0."): (
                points and not scheme["uses_rubric"] and not any(each["points"] for each in points)
            ),
            gettext("Two key points are the same."): len({each["description"] for each in points}) < len(points),
            gettext("Each key point and deduction needs a name of its own."): len(set(names)) < len(names),
            gettext("A deduction for being too short needs the fewest characters."): (
                Rule.UNDER in rules and not limits["min_characters"]
            ),
            gettext("A deduction for being too long needs the most characters."): (
                Rule.OVER in rules and not limits["max_characters"]
            ),
        }
        return [text for text, holds in faults.items() if holds]


def _rows(form: type[forms.Form], prefix: str, most: int, initial: Sequence[Mapping], data: QueryDict | None) -> Rows:
    rows: Any = forms.formset_factory(form, Rows, can_delete=True, extra=most, max_num=most, absolute_max=most)
    return rows(data, initial=list(initial[:most]), prefix=prefix)


def _first_draft(prompt: Prompt) -> list[dict[str, Any]]:
    """The prompt's key points with whatever they were given before, or else the model answer's statements."""
    known = {each["description"]: each for each in prompt.own_scheme.get("key_points", ())}
    texts = prompt.key_points or _drafted("".join(prompt.model_answers[:1]))
    return [known.get(text) or {"description": text} for text in texts]


def _drafted(text: str) -> list[str]:
    found: list[str] = []
    for statement in statements(text):
        found.append(found.pop() + statement if found and ENDS_A_QUOTATION.match(statement) else statement)
    return [statement.rstrip("、，,") for statement in found]
