"""A form left open must not undo what was saved meanwhile.

`{% csrf_token %}` sends back a digest of each stored value that the page began with.
"""

import hashlib
import json
from typing import Any

from django.forms import BaseForm, BaseFormSet, BoundField
from django.http import HttpRequest, QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _


def refuse_if_stale(request: HttpRequest, form: BaseForm | BaseFormSet) -> None:
    """Call it on a form whose `initial` is what is stored now, both to show the form and before `is_valid`.

    A stale form is given errors. What was typed stays in it, and a field that was left alone takes the newer value,
    so that saving again loses neither.
    """
    seen = QueryDict(request.POST.get("began_with", "")) if form.is_bound else QueryDict()
    if isinstance(form, BaseFormSet):
        if _has_changed(request, seen, type(form).__name__, json.dumps(form.initial, default=str)):
            form.non_form_errors().append(
                _("Nothing was saved, because this was changed elsewhere meanwhile. Saving again replaces that change.")
            )
        return
    keys = {field: f"{type(form).__name__}.{field.html_name}" for field in form}
    stale = [field for field, key in keys.items() if _has_changed(request, seen, key, _stored(field))]
    clashes = [field for field in stale if _digest(field.data) not in (seen[keys[field]], _digest(_stored(field)))]
    if stale:
        form.data = data = request.POST.copy()
        for field in set(stale) - set(clashes):
            data.setlist(field.html_name, _texts(_stored(field)))
        advice = _(
            "Nothing was saved, because this was changed elsewhere meanwhile: %(fields)s. Check, and save again."
        )
        form.add_error(None, advice % {"fields": ", ".join(str(field.label) for field in stale)})
    for field in clashes:
        form.add_error(field.name, _("Saved meanwhile: %(value)s") % {"value": _readable(field)})


def began_with(request: HttpRequest) -> dict[str, str]:
    """The digests for the page that answers this request."""
    return vars(request).setdefault("began_with", {})


def _has_changed(request: HttpRequest, seen: QueryDict, key: str, stored: Any) -> bool:
    now = began_with(request)[key] = _digest(stored)
    return seen.get(key, now) != now


def _stored(field: BoundField) -> Any:
    return field.field.prepare_value(field.initial)


def _texts(value: Any) -> list[str]:
    """A value as it comes back from a browser."""
    values = value if isinstance(value, list | tuple) else [value]
    texts = (str(each).replace("\r\n", "\n") for each in values if each is not None and each is not False)
    return [text for text in texts if text.strip()]


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(_texts(value)).encode()).hexdigest()[:12]


def _readable(field: BoundField) -> str:
    if field.widget_type == "checkbox":
        return _("Yes") if field.initial else _("No")
    labels = {str(value): str(label) for value, label in getattr(field.field, "choices", [])}
    return Truncator(" / ".join(labels.get(text, text) for text in _texts(_stored(field))) or "–").chars(1000)
