"""What every form carries, and what a refused one gives back."""

import re
import secrets
from typing import Any
from urllib.parse import urlencode

from django import template
from django.http import QueryDict
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from essaygrader.pages.stale import began_with

register = template.Library()

WRITTEN = re.compile(r"[^!-~]")  # Tokens, numbers and choices have no space and no Japanese.


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Django's tag, which no form can do without, with the fields of `pages.once` and `pages.stale`."""
    fields = format_html(
        '{}<input type="hidden" name="ticket" value="{}">', CsrfTokenNode().render(context), secrets.token_urlsafe(12)
    )
    if hasattr(context, "request") and (digests := began_with(context.request)):
        return format_html('{}<input type="hidden" name="began_with" value="{}">', fields, urlencode(digests))
    return fields


@register.inclusion_tag("parts/typed_text.html", takes_context=True)
def typed_text(context: template.RequestContext) -> dict[str, Any]:
    """For a page that stands in place of a form which can no longer be saved."""
    sent = vars(context.request).get("sent_form") or QueryDict()
    texts = (text for name, values in sent.lists() if "password" not in name for text in values)
    return {"text": "\n\n".join(text for text in texts if WRITTEN.search(text.strip()))}
