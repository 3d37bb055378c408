"""What the domain raises when the thing that it was asked to change is no longer there."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet

Stored = TypeVar("Stored", bound=Model)


class GoneError(Exception):
    """It was deleted, or used up, after the caller fetched it."""


def still_there(rows: QuerySet[Stored], **lookup: Any) -> Stored:
    """Fetch afresh a row that was there a moment ago."""
    try:
        return rows.get(**lookup)
    except rows.model.DoesNotExist:  # type: ignore[attr-defined]
        raise GoneError from None
