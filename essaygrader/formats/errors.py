"""Messages that the CLI prints in English and the site translates."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from scoring.method import gettext_noop as gettext_noop
from scoring.types import InputError

LISTED = 5


class Message:
    """An English `%(name)s` template and its params, which may be messages, or lists, themselves."""

    def __init__(self, template: str, **params: object) -> None:
        self.template = template
        self.params = params

    def render(self, translate: Callable[[str], str] = str) -> str:
        """The finished sentence. The site passes Django's `gettext`."""

        def show(value: object) -> str:
            if isinstance(value, Message):
                return value.render(translate)
            if isinstance(value, Sequence) and not isinstance(value, str):
                return ", ".join(map(show, value[:LISTED])) + (", …" if len(value) > LISTED else "")
            return str(value)

        return translate(self.template) % {name: show(value) for name, value in self.params.items()}

    def __str__(self) -> str:
        return self.render()


class FormatError(Message, InputError):
    """A file cannot be read. The message says why, and what to do."""


class LimitError(FormatError):
    """An upload is past a limit, so none of it is read."""


class ScanError(FormatError):
    """The file is a picture of pages, with no text."""


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Says which file an error is about."""
    try:
        yield
    except FormatError as error:
        raise type(error)("%(name)s: %(problem)s", name=name, problem=error) from error


def damaged() -> FormatError:
    return FormatError(gettext_noop("The file is damaged or incomplete. Save or download it again."))


def picture(kind: type[FormatError] = FormatError) -> FormatError:
    return kind(gettext_noop("A picture or scan has no text to read. Transcribe it first."))


def locked() -> FormatError:
    return FormatError(gettext_noop("The file is protected by a password. Save a copy without the password."))
