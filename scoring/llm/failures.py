"""The ways in which a reading fails. Each costs only that reading."""

from enum import StrEnum

from scoring.types import ResourceError


class Failure(StrEnum):
    """Its value is the note on the answer's result."""

    MALFORMED = "llm_malformed"
    TOO_LONG = "llm_too_long"
    UNREACHABLE = "llm_unreachable"
    TIMEOUT = "llm_timeout"
    BUSY = "llm_busy"
    REFUSED = "llm_refused"
    FORBIDDEN = "llm_forbidden"
    """The settings name a server that essays may not go to, or name it wrongly."""

    @property
    def may_pass(self) -> bool:
        """Whether the fault is the server's, so that the same request may succeed later."""
        return self not in (Failure.MALFORMED, Failure.TOO_LONG)


class ReadingError(ResourceError):
    """Its message never quotes the server, which may have quoted an essay."""

    def __init__(self, failure: Failure, message: str, was_sent: bool = True) -> None:
        super().__init__(message)
        self.failure, self.was_sent = failure, was_sent
