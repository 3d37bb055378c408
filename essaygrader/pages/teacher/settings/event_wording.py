"""An event's before and after, in words."""

from dataclasses import asdict
from os.path import commonprefix
from typing import Any, NamedTuple

from django.db.models import Field
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.autoscore.labels import COVERAGE, method_label
from essaygrader.exams.models import Exam, Member, Prompt, Reference
from essaygrader.exams.rubric import MACHINE_AXES
from essaygrader.exams.scheme import Scheme
from essaygrader.history.models import Action, Event
from essaygrader.pages.teacher.prepare.rubric_forms import AxisForm
from essaygrader.pages.teacher.prepare.scheme_forms import RULES, KeyPointForm, MethodForm, PenaltyForm
from essaygrader.pages.teacher.results.forms import AnswerKeyForm
from essaygrader.results.models import CutOff
from essaygrader.term.models import Course, Week

MODELS = (CutOff, Member, Course, Week, Reference, Prompt, Exam)
FIELDS = {field.name: field for model in MODELS for field in model._meta.fields}
LABELS = {
    "scores": _("Scores"),
    "essays": _("Essays"),
    "comment": _("Private note"),
    "feedback": _("Comment for the student"),
    "remarks": _("Red pen"),
    "saw_marks": _("Marked after seeing another mark"),
    "rater": _("Rater"),
    "reason": _("Reason"),
    "note": _("Note for raters"),
    "assisted": _("The machine's score was in view"),
    "decider_was_rater": _("Decided by one of its raters"),
    "reopened": _("To be marked again"),
    "marks_essays": _("Marks essays"),
    "settles_disputes": _("Third reader"),
    "role": _("Role"),
    "disclosed": _("Disclosed"),
    "copied_from": _("Copied from"),
    "machine_reads_second": _("The machine as second reader"),
    "method": _("Scoring method"),
    **{name: field.label for name, field in AnswerKeyForm.base_fields.items()},
}
LONG_TEXT = 40
CONTEXT = 20  # Characters shown on either side of a difference.


class Change(NamedTuple):
    label: str
    before: str
    after: str
    lead: str = ""
    tail: str = ""


def changes(event: Event) -> list[Change]:
    if event.action == Action.RUBRIC_CHANGED:
        before, after = _rubrics_in_words(event.before or [], event.after or [])
    elif event.action == Action.SCHEME_CHANGED:
        before, after = _scheme_in_words(event.before or {}), _scheme_in_words(event.after or {})
    else:
        before, after = _in_words(event.action, event.before), _in_words(event.action, event.after)
    labels = [label for label in before | after if before.get(label, "") != after.get(label, "")]
    if labels and (rater := gettext("Rater")) in before.keys() & after.keys() - set(labels):
        del before[rater]  # Unchanged, but it says whose marks these are.
        labels.insert(0, rater)
    return [text_change(label, before.get(label, ""), after.get(label, "")) for label in labels]


def _in_words(action: str, value: Any) -> dict[str, str]:
    """One side of an event, by label."""
    if value is None:
        return {}
    if action == Action.POINTS_CONFIRMED:
        return {point: str(COVERAGE[coverage]) for point, coverage in value.items()}
    if isinstance(value, int):
        return {gettext("How many"): str(value)}
    if not isinstance(value, dict):
        return {"": _text(value)}
    value = {name: each for name, each in value.items() if name != "sheet"}  # It has a page of its own.
    value |= value.pop("method_parameters", {})
    labels = LABELS | ({"points": _("Points to deduct")} if action == Action.DEDUCTED else {})
    words = {}
    for name in sorted(value, key=lambda name: name != "scores"):
        field = FIELDS.get(name)
        words[str(labels.get(name, field.verbose_name if field else name))] = _value(name, field, value[name])
    return words


def _value(name: str, field: Field | None, value: Any) -> str:
    if name == "scores":
        return " / ".join(f"{axis} {score}" for axis, score in value)
    if name == "remarks":
        return "\n".join(f"“{remark['quote']}” {remark['text']}" for remark in value)
    if name == "method":
        return method_label(value)
    return _text(dict(field.flatchoices).get(value, value) if field and field.choices else value)


def _rubrics_in_words(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[dict[str, str]]:
    """An axis goes by its newer name on both sides, so that a renaming is one change."""
    names = {axis["key"]: axis["name"] for axis in old + new}
    return [
        {f"{names[axis['key']]}: {label}": _text(value) for axis in axes for label, value in _axis(axis).items()}
        for axes in (old, new)
    ]


def _scheme_in_words(stored: dict[str, Any]) -> dict[str, str]:
    scheme = Scheme.read(stored)
    words = {gettext("Rubric"): _text(scheme.uses_rubric), str(MethodForm.base_fields["gap"].label): _text(scheme.gap)}
    for rows, form in ((scheme.key_points, KeyPointForm), (scheme.penalties, PenaltyForm)):
        for row in rows:
            values = asdict(row) | {"rule": RULES.get(getattr(row, "rule", ""))}
            values["takes_all"] = values.get("amount", 1) is None or None
            fields = {name: field for name, field in form.base_fields.items() if name not in ("key", "name")}
            words |= {f"{row.name}: {field.label}": _text(values[name] or None) for name, field in fields.items()}
    return words


def _axis(axis: dict[str, Any]) -> dict[Any, Any]:
    fields = AxisForm.base_fields
    return {
        fields["name"].label: axis["name"],
        gettext("Scale"): f"{axis['low']}–{axis['high']}",
        fields["weight"].label: axis["weight"],
        fields["description"].label: axis["description"],
        fields["follows"].label: MACHINE_AXES.get(axis["follows"]),
        **dict(sorted(axis["levels"].items(), key=lambda level: -int(level[0]))),
    }


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_text(each)}" for key, each in value.items())
    if isinstance(value, list):
        return "\n".join(", ".join(item) if isinstance(item, list) else _text(item) for item in value)
    return "" if value is None else str(value)


def text_change(label: str, before: str, after: str) -> Change:
    """Of two long texts, only the stretch that differs counts as before and after."""
    if min(len(before), len(after)) > LONG_TEXT and label != LABELS["scores"]:
        start = _shared_start(before, after)
        before, after = before.removeprefix(start), after.removeprefix(start)
        end = _shared_start(before[::-1], after[::-1])[::-1]
        lead = "…" * (len(start) > CONTEXT) + start[-CONTEXT:]
        return Change(label, before.removesuffix(end), after.removesuffix(end), lead, Truncator(end).chars(CONTEXT))
    return Change(label, before, after)


def _shared_start(one: str, other: str) -> str:
    return commonprefix([one, other])  # noqa: RUF071 (these are texts, not paths)
