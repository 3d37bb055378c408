"""Taking in a scan a part at a time, since a whole one may be far larger than a request can be."""

from collections.abc import Sequence
from time import sleep
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db.models import Sum
from django.utils import timezone

from essaygrader.errors import GoneError
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam
from essaygrader.formats import limits
from essaygrader.formats.archives import STRAY, File
from essaygrader.formats.cleaning import clean_name
from essaygrader.formats.scans import in_natural_order, too_many_pages
from essaygrader.intake.models import LIFETIME
from essaygrader.intake.scans.models import Cut, Piece, ScanFile, Stack
from essaygrader.intake.scans.work import request_work
from essaygrader.intake.seating import PAUSE

PIECE_BYTES = 256 * 1024
PIECES_DELETED_AT_ONCE = 200
UNREAD = (ScanFile.State.ARRIVING, ScanFile.State.WAITING)


class Part(NamedTuple):
    key: UUID
    name: str
    size: int
    """Of the whole file."""
    offset: int
    data: bytes


def receive(exam: Exam, stack_id: UUID, part: Part) -> int:
    """Says how much of the file is here, which is where its sender goes on. A part that comes twice counts once."""
    with changing(exam.pk):
        name = clean_name(part.name)
        stack, _is_new = Stack.objects.get_or_create(pk=stack_id, defaults={"exam": exam, "title": name})
        if stack.exam_id != exam.pk or ScanFile.objects.filter(key=part.key).exclude(stack=stack).exists():
            raise GoneError
        file = stack.files.filter(key=part.key).first() or _announce(stack, part.key, name, part.size)
        if file.state == ScanFile.State.ARRIVING and part.offset == file.received:
            data = part.data[: file.size - file.received]
            starts = range(0, len(data), PIECE_BYTES)
            Piece.objects.bulk_create((Piece(file=file, data=data[n : n + PIECE_BYTES]) for n in starts), 16)
            file.received, file.received_at = file.received + len(data), timezone.now()
            if file.received == file.size:
                file.state = ScanFile.State.WAITING
            file.save()
            if file.state == ScanFile.State.WAITING:
                request_work(exam.pk)
        return file.received


def _announce(stack: Stack, key: UUID, name: str, size: int) -> ScanFile:
    stack.files.filter(state=ScanFile.State.ARRIVING, name=name).delete()  # An earlier try that was cut short.
    unread = stack.files.filter(state__in=UNREAD)
    limits.check_scan_size(size + unread.aggregate(size=Sum("size", default=0))["size"])
    if stack.files.exclude(state=ScanFile.State.FAILED).count() >= limits.MAX_SCAN_PAGES:
        raise too_many_pages()
    return stack.files.create(key=key, name=name, size=size)


def receive_whole(exam: Exam, stack_id: UUID, files: Sequence[File]) -> None:
    """Files that came in one request."""
    names = in_natural_order({file.name for file in files})
    with changing(exam.pk):
        for file in sorted(files, key=lambda each: names.index(each.name)):
            if len(files) == 1 or not STRAY.search(file.name):
                receive(exam, stack_id, Part(uuid4(), file.name, len(file.data), 0, file.data))


def forget_spent_pieces() -> None:
    """A few at a time, since SQLite overwrites what it deletes, and other writers wait meanwhile."""
    spent = Piece.objects.exclude(file__state__in=UNREAD).values_list("pk", flat=True)
    while some := list(spent[:PIECES_DELETED_AT_ONCE]):
        Piece.objects.filter(pk__in=some).delete()
        if len(some) == PIECES_DELETED_AT_ONCE:
            sleep(PAUSE)


def forget_unfinished_files() -> None:
    forget_spent_pieces()  # A worker may have stopped before it could.
    ScanFile.objects.filter(state=ScanFile.State.ARRIVING, received_at__lt=timezone.now() - LIFETIME).delete()


def delete_stack(stack: Stack) -> bool:
    """Not while an essay shows one of its pages."""
    with changing(stack.exam_id):
        if Cut.objects.filter(page__stack=stack).exists():
            return False
        stack.delete()
        return True
