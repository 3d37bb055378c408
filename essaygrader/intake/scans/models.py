import uuid
from collections import defaultdict
from typing import NamedTuple, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.handwriting.types import Box, Layout, Line

MOST_SIDES = 20
LAYOUTS = {
    Layout.VERTICAL_GRID: _("Grid, vertical writing"),
    Layout.HORIZONTAL_GRID: _("Grid, horizontal writing"),
    Layout.RULED: _("Ruled, horizontal writing"),
    Layout.VERTICAL: _("Plain or ruled, vertical writing"),
    Layout.HORIZONTAL: _("Plain, horizontal writing"),
}


class Stack(models.Model):
    """Papers that were written on the same printed form."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="stacks")
    title = models.TextField()
    samples = models.JSONField(default=list, help_text="For each of a student's pages, a page's id and its turn.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises when the samples or the areas change.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    @property
    def sides(self) -> int:
        """How many pages each student has. 0 until the areas are drawn."""
        return len(self.samples)


class ScanFile(models.Model):
    class State(models.TextChoices):
        ARRIVING = "arriving"
        WAITING = "waiting"
        READ = "read"
        FAILED = "failed"

    key = models.UUIDField(default=uuid.uuid4, unique=True, help_text="Chosen by the sender, which may repeat itself.")
    stack = models.ForeignKey(Stack, on_delete=models.CASCADE, related_name="files")
    name = models.TextField()
    size = models.BigIntegerField()
    received = models.BigIntegerField(default=0)
    received_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.ARRIVING)
    page_count = models.PositiveIntegerField(default=0)
    pages_read = models.PositiveIntegerField(default=0)
    problem = models.JSONField(default=dict, help_text="Why it failed, by language.")

    class Meta:
        ordering = ["id"]

    @property
    def trouble(self) -> str:
        """Of one that has failed, or is not all here."""
        return self.problem.get(get_language()) or gettext(
            "Its upload has not finished. If it has stopped, send it again."
        )


class Piece(models.Model):
    """Part of a file that is yet to be read. Workers share no disk, and no row should take much memory."""

    file = models.ForeignKey(ScanFile, on_delete=models.CASCADE, related_name="pieces")
    data = models.BinaryField()


class SideFit(NamedTuple):
    """A page, taken as one particular side of the form."""

    suits: bool
    right: float = 0
    down: float = 0
    code: str = ""
    """The id, as the machine reads it."""
    is_sure: bool = False


class PageQuerySet(models.QuerySet["Page"]):
    def ready(self) -> Self:
        """A file that is still being read may yet prove to be damaged."""
        return self.filter(models.Q(file__state=ScanFile.State.READ) | models.Q(file=None))

    def unsorted(self) -> Self:
        return self.ready().filter(paper=None, is_left_out=False)

    def unfitted(self) -> Self:
        return self.unsorted().filter(fits__isnull=True, file__isnull=False).exclude(stack__revision=0)


class Page(models.Model):
    """One side of a sheet. Without a file, it only keeps the place of a page that is missing."""

    stack = models.ForeignKey(Stack, on_delete=models.CASCADE, related_name="pages")
    file = models.ForeignKey(ScanFile, null=True, on_delete=models.CASCADE, related_name="pages")
    number = models.PositiveIntegerField(null=True, help_text="In the order of scanning.")
    position = models.PositiveIntegerField(help_text="In the order that the teacher has put them in.")
    label = models.JSONField(null=True, help_text="What one of our own sheets says of itself.")
    looks_blank = models.BooleanField(default=False)
    is_left_out = models.BooleanField(default=False)
    turn = models.PositiveSmallIntegerField(default=0, help_text="Quarter turns to the left that make it upright.")
    is_turned_by_hand = models.BooleanField(default=False)
    fits = models.JSONField(null=True, help_text="A SideFit for each side.")
    paper = models.BigIntegerField(null=True, help_text="Once imported, the id of its paper's first page.")

    objects = PageQuerySet.as_manager()

    class Meta:
        ordering = ["position", "id"]

    @property
    def is_missing(self) -> bool:
        return self.file_id is None

    @property
    def sides_suited(self) -> list[int]:
        return [side for side in range(len(self.fits or ())) if self.as_side(side).suits]

    def as_side(self, side: int) -> SideFit:
        return SideFit(*self.fits[side]) if self.fits else SideFit(suits=False)


class Picture(models.Model):
    """Apart from its page, whose row would otherwise be slow to change."""

    page = models.OneToOneField(Page, on_delete=models.CASCADE, primary_key=True)
    jpeg = models.BinaryField()


class Area(models.Model):
    class Kind(models.TextChoices):
        ID = "id"
        HIDDEN = "hidden"
        ANSWER = "answer"

    stack = models.ForeignKey(Stack, on_delete=models.CASCADE, related_name="areas")
    side = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    prompt = models.ForeignKey(Prompt, null=True, on_delete=models.CASCADE, related_name="+")
    layout = models.CharField(max_length=20, blank=True)
    box = models.JSONField(help_text="Its left, top, right and bottom, as shares of the sample.")

    class Meta:
        ordering = ["side", "id"]


class CutQuerySet(models.QuerySet["Cut"]):
    def undrafted(self) -> Self:
        return self.filter(stored_lines__isnull=True)


class Cut(models.Model):
    """An answer area of one page: the only part of a scan that a rater is sent."""

    token = models.UUIDField(default=uuid.uuid4, unique=True, help_text="An id would give away the order of students.")
    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="cuts")
    page = models.ForeignKey(Page, on_delete=models.CASCADE, related_name="cuts")
    area = models.ForeignKey(Area, on_delete=models.CASCADE, related_name="cuts")
    stored_lines = models.JSONField(null=True, help_text="Null until the machine has tried to read it.")
    withheld = models.CharField(max_length=20, blank=True)

    objects = CutQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    @property
    def lines(self) -> list[Line]:
        return [Line(text, doubtful, Box(*box), opens) for text, doubtful, box, opens in self.stored_lines or ()]


def tokens_by_essay(essays: models.QuerySet[Essay]) -> dict[int, list[uuid.UUID]]:
    found = defaultdict(list)
    for essay_id, token in Cut.objects.filter(essay__in=essays).values_list("essay", "token"):
        found[essay_id].append(token)
    return dict(found)
