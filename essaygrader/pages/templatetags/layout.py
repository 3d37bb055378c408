"""What every template may use: navigation tabs, pagination, shared notices and the form layout."""

from typing import Any

from django import template
from django.conf import settings
from django.core.paginator import Page
from django.forms.renderers import TemplatesSetting
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


class FormRenderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, label: str, view: str, *args: Any, also: str = "") -> str:
    """A navigation link, marked as current on its own page and on the views that `also` names."""
    match = context.request.resolver_match
    current = "page" if match and match.view_name in (view, *also.split()) else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', reverse(view, args=args), current, label)


@register.inclusion_tag("parts/pages.html", takes_context=True)
def pages(context: RequestContext, page: Page) -> dict[str, Any]:
    numbers = page.paginator.get_elided_page_range(page.number)
    return {"request": context.request, "page": page, "numbers": numbers}


@register.inclusion_tag("parts/loopback_notice.html")
def loopback_notice() -> dict[str, bool]:
    return {"listens_only_here": not settings.SHARED_HOSTS}
