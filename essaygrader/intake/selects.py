"""The choices that a preview offers, and how its form answers them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext

from essaygrader.formats.errors import Message

NEW, SKIP = "new", "skip"


@dataclass
class Select:
    """A drop-down list. Django's own widget takes seconds to draw the thousands that a large class may need."""

    name: str
    options: Mapping[str, Any]
    value: str

    def markup(self) -> str:
        options = (
            f'<option value="{escape(key)}"{" selected" * (key == self.value)}>{escape(str(label))}</option>'
            for key, label in self.options.items()
        )
        return SafeString("".join(options))


def choose(form: Mapping[str, Any], name: str, options: Mapping[str, Any], default: str) -> Select:
    chosen = form.get(name, "")
    return Select(name, options, chosen if chosen and chosen in options else default if default in options else "")


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def listed(items: list[Any]) -> str:
    """The first few of what may be thousands."""
    return Message("%(items)s", items=items).render(gettext)
