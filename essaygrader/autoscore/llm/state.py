"""What pages say of the model: where essays go, how far it has got, and what it made of an essay."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from essaygrader.autoscore.labels import COVERAGE, MOVES, STRENGTHS
from essaygrader.autoscore.llm.readings import Consultation, Stored, checks_of
from essaygrader.autoscore.models import LlmReading
from essaygrader.environment import llm_options
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.jobs.models import Job, Queue
from scoring.llm.address import parse
from scoring.llm.failures import Failure, ReadingError
from scoring.llm.reply import Verdict
from scoring.llm.trust import Trust

LANGUAGES = {"ja": _("Japanese"), "en": _("English")}
FAILURES = {
    Failure.MALFORMED: _("Its reply could not be understood."),
    Failure.TOO_LONG: _("The prompt and the essay are too long for it, or its reply was cut short."),
    Failure.UNREACHABLE: _("Its server cannot be reached. It is tried again by itself."),
    Failure.TIMEOUT: _("Its server did not answer in time. It is tried again by itself."),
    Failure.BUSY: _("Its server is busy or failing. It is tried again by itself."),
    Failure.REFUSED: _("Its server refused the request. An administrator should check the settings."),
    Failure.FORBIDDEN: _("Its address or settings are not allowed, so nothing was sent."),
}


class Destination(NamedTuple):
    model: str
    host: str
    may_be_remote: bool


def destination() -> Destination | None:
    if not (options := llm_options()):
        return None
    try:
        host = parse(options.llm_url or "").netloc
    except ReadingError:  # It may hold a password.
        host = "?"
    return Destination(options.llm_model or "?", host, options.llm_remote)


class ClassState(NamedTuple):
    read: int
    total: int
    failures: list[tuple[str, int]]
    is_distrusted: bool

    @property
    def waiting(self) -> int:
        return self.total - self.read - sum(count for _reason, count in self.failures)


def class_state(prompt: Prompt) -> ClassState | None:
    if not (consultation := Consultation.of(prompt)):
        return None
    texts = consultation.texts()
    stored = consultation.stored(texts).values()
    failures = Counter(str(each.failure) for each in stored if each.failure)
    is_distrusted = any(each.is_distrusted for each in stored)
    return ClassState(len(stored) - failures.total(), len(texts), _worded(failures), is_distrusted)


class PointVerdict(NamedTuple):
    point: str
    """A key point, or a move."""
    coverage: str
    """Empty if the verdict is void."""
    label: str
    quotation: str


@dataclass(frozen=True)
class EssayState:
    failure: str = ""
    is_read: bool = False
    is_distrusted: bool = False
    scores: tuple[tuple[Axis, int], ...] = ()
    points: tuple[PointVerdict, ...] = ()
    comment: str = ""
    """A draft, which reaches the student only through a person."""


def essay_state(consultation: Consultation, essay: Essay, stored: Stored | None) -> EssayState:
    if essay.is_unchecked:
        return EssayState(failure=str(_("It is sent a scanned paper only once it is proofread.")))
    if not (stored and (reading := stored.reading)):
        return EssayState(failure=str(FAILURES[stored.failure]) if stored and stored.failure else "")
    if stored.is_distrusted:
        return EssayState(is_read=True, is_distrusted=True)
    scores = [
        (axis, round(axis.low + reading["shares"][axis.key] * (axis.high - axis.low)))
        for axis in consultation.prompt.rubric_axes
        if axis.key in reading["shares"]
    ]
    points = [
        _shown(point, said, COVERAGE, essay.text)
        for point, said in zip(consultation.task.points, reading["points"], strict=True)
    ]
    points += [
        _shown(str(MOVES[move]), reading["moves"][move], STRENGTHS, essay.text) for move in consultation.task.moves
    ]
    return EssayState(is_read=True, scores=tuple(scores), points=tuple(points), comment=reading.get("comment", ""))


def _shown(point: str, said: Verdict | None, labels: Mapping[str, Promise], text: str) -> PointVerdict:
    if not said:
        return PointVerdict(point, "", "", "")
    return PointVerdict(point, said["coverage"], str(labels[said["coverage"]]), text[slice(*said["span"] or (0, 0))])


class ServerState(NamedTuple):
    destination: Destination
    checks: list[tuple[str, Trust, datetime]]
    is_checking: bool
    error: str
    failures: list[tuple[str, int]]


def server_state() -> ServerState | None:
    if not ((options := llm_options()) and (where := destination())):
        return None
    checks = checks_of(options).order_by("-language")
    jobs = Job.objects.filter(queue=Queue.LLM)
    failed = LlmReading.objects.filter(essay__prompt__exam__locked_at=None).exclude(failure="")
    return ServerState(
        destination=where,
        checks=[(str(LANGUAGES[each.language]), Trust(**each.result), each.checked_at) for each in checks],
        is_checking=jobs.unfinished().filter(kind=Job.Kind.CHECK_LLM).exists(),
        error=jobs.failed().order_by("-finished_at").values_list("error", flat=True).first() or "",
        failures=_worded(Counter(dict(failed.values_list("failure").annotate(Count("pk"))))),
    )


def _worded(failures: Counter[str]) -> list[tuple[str, int]]:
    return [(str(FAILURES[Failure(code)]), count) for code, count in failures.most_common()]
