"""What things are called. A formal exam has candidates and questions, where a class has students and weeks."""

import re
import unicodedata
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy, pgettext_lazy


class Words(NamedTuple):
    exam: Promise
    """To stand inside a sentence."""
    students: Promise
    prompt_number: Promise


FORMAL = Words(
    exam=gettext_lazy("exam"),
    students=pgettext_lazy("of a formal exam", "Students"),
    prompt_number=pgettext_lazy("of a formal exam", "Q%(number)d"),
)
WEEKLY = Words(
    exam=gettext_lazy("class"),
    students=pgettext_lazy("of a weekly class", "Students"),
    prompt_number=pgettext_lazy("of a weekly class", "Q%(number)d"),
)

_ID_NAME = re.compile(r"[一-鿿]{1,5}(番号|ID|コード)|^[A-Z]{1,15} (number|no\.?|ID|code)$", re.IGNORECASE)


def id_name_in(header: str) -> str:
    """The 受験番号 of あなたの受験番号（半角）.

    Empty for the usual name, which is translated, and for a program's name such as student_id.
    """
    found = _ID_NAME.search(unicodedata.normalize("NFKC", header).strip())
    return found[0] if found and found[0].lower() not in ("学籍番号", "student id") else ""
