"""The job that turns files into pages."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.conf import settings
from django.db.models import Max, QuerySet
from django.utils import translation

from essaygrader.exams.locking import changing
from essaygrader.formats import limits, scans
from essaygrader.formats.errors import FormatError, damaged
from essaygrader.handwriting.aligning import looks_blank
from essaygrader.handwriting.answer_sheet import Label
from essaygrader.handwriting.imaging import from_page, to_jpeg
from essaygrader.handwriting.straightening import straightened
from essaygrader.intake.scans.areas import draw_for_own_sheets
from essaygrader.intake.scans.models import Page, Picture, ScanFile
from essaygrader.intake.scans.receiving import forget_spent_pieces
from essaygrader.intake.scans.work import Turn, take_turn
from essaygrader.jobs.models import Job

PAGES_AT_ONCE = 8


class NewPage(NamedTuple):
    jpeg: bytes
    label: Label | None
    looks_blank: bool

    @classmethod
    def of(cls, page: scans.Page) -> "NewPage":
        image, label = straightened(from_page(page))
        return cls(to_jpeg(image), label, looks_blank(image))


def read_scans(job: Job) -> None:
    take_turn(job, _read_next)


def _read_next(waiting: QuerySet[ScanFile], turn: Turn) -> None:
    for file in waiting.select_related("stack")[:1]:
        try:
            _read(file, turn)
        except FormatError as error:
            _give_up(file, error)
        forget_spent_pieces()


def _read(file: ScanFile, turn: Turn) -> None:
    room = limits.MAX_SCAN_PAGES - file.stack.pages.exclude(file=file).exclude(file=None).count()
    with TemporaryDirectory() as folder:
        path = Path(folder) / "scan"
        with path.open("wb") as whole:
            for data in file.pieces.order_by("pk").values_list("data", flat=True).iterator(16):
                whole.write(data)
        if path.stat().st_size != file.size:
            raise damaged()
        with scans.open_scan(path, skipped=file.pages_read, most=room) as pages:
            file.page_count = pages.total
            while some := list(map(NewPage.of, islice(pages.rest, PAGES_AT_ONCE))):
                if not _store(file, some) or turn.is_over:
                    break


def _store(file: ScanFile, some: list[NewPage]) -> bool:
    """False if the file was deleted meanwhile, or another worker has got further with it."""
    stack = file.stack
    with changing(stack.exam_id):
        if not _as_it_was(file).exists():
            return False
        last = stack.pages.aggregate(number=Max("number", default=0), position=Max("position", default=0))
        pages = Page.objects.bulk_create(
            Page(
                stack=stack,
                file=file,
                number=last["number"] + n,
                position=last["position"] + n,
                label=new.label,
                looks_blank=new.looks_blank,
            )
            for n, new in enumerate(some, 1)
        )
        # By key, as a page and its picture would otherwise keep each other in memory.
        pictures = (Picture(page_id=page.pk, jpeg=new.jpeg) for page, new in zip(pages, some, strict=True))
        Picture.objects.bulk_create(pictures)
        file.pages_read += len(some)
        if file.pages_read == file.page_count:
            file.state = ScanFile.State.READ
        file.save()
        if file.state == ScanFile.State.READ:
            draw_for_own_sheets(stack)
    return True


def _give_up(file: ScanFile, error: FormatError) -> None:
    """None of its pages are kept, so that the mended file can be sent whole."""
    problem = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            problem[language] = error.render(translation.gettext)
    with changing(file.stack.exam_id):
        if _as_it_was(file).update(state=ScanFile.State.FAILED, problem=problem):
            file.pages.all().delete()


def _as_it_was(file: ScanFile) -> QuerySet[ScanFile]:
    return ScanFile.objects.filter(pk=file.pk, state=ScanFile.State.WAITING, pages_read=file.pages_read)
