"""Searching and sorting, for any table."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, TypeVar

Item = TypeVar("Item")


def searcher(query: str) -> Callable[..., bool]:
    """Tells whether some texts hold every word of the query, whatever their width, case or spacing."""
    # Decomposing is several times quicker than NFKC, but then か must be kept from matching the start of が.
    words = [re.compile(re.escape(word) + "(?![\u3099\u309a])") for word in set(_folded(query).split())]

    def matches(*texts: str) -> bool:
        searched = "".join(_folded("\0".join(texts)).split())
        return all(word.search(searched) for word in words)

    return matches


def sort_by(items: Iterable[Item], value_of: Callable[[Item], Any], order: str) -> list[Item]:
    """Downwards if `order` starts with a minus. Items that lack the value come last either way."""
    pairs = [(value_of(item), item) for item in items]
    having = sorted((pair for pair in pairs if pair[0] is not None), key=itemgetter(0), reverse=order.startswith("-"))
    return [item for _, item in having] + [item for value, item in pairs if value is None]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold()
