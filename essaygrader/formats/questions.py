"""What is ambiguous in an upload. The preview asks it, and the CLI refuses it."""

from dataclasses import dataclass

from essaygrader.formats.errors import FormatError, Message


@dataclass(frozen=True)
class Ambiguity:
    code: str
    problem: FormatError
    offer: Message | None = None
    """What the import would do about it. Without one, the file or its columns must be changed."""
