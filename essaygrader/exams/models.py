import math
from functools import cached_property
from typing import Any, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.exams.scheme import TICKS, TOTAL, Scheme
from essaygrader.exams.words import FORMAL, WEEKLY, Words
from essaygrader.formats.limits import MAX_ID_CHARACTERS, MAX_NAME_CHARACTERS

MOST_RATERS = 4


class Exam(models.Model):
    class Mode(models.TextChoices):
        FORMAL = "formal", _("Formal exam")
        WEEKLY = "weekly", _("Weekly class")

    title = models.CharField(_("Title"), max_length=200)
    mode = models.CharField(_("Kind of exam"), max_length=10, choices=Mode, default=Mode.FORMAL)
    language = models.CharField(
        _("Language of the essays"), max_length=2, choices=[("ja", _("Japanese")), ("en", _("English"))], default="ja"
    )
    members: "models.ManyToManyField[User, Member]" = models.ManyToManyField(
        User, through="Member", related_name="exams"
    )
    id_name = models.CharField(_("What the id is called"), max_length=30, blank=True)
    rubric = models.JSONField(default=list)
    blind = models.BooleanField(_("Hide students' names and ids from raters"), default=True)
    raters_per_essay = models.PositiveSmallIntegerField(
        _("Raters per essay"), choices=[(n, str(n)) for n in range(1, MOST_RATERS + 1)], default=2
    )
    dispute_gap = models.PositiveSmallIntegerField(
        _("Gap that calls a third reader"), default=2, validators=[MinValueValidator(1)]
    )
    machine_reads_second = models.BooleanField(default=False)
    machine_gap = models.FloatField(_("Gap that calls a second rater"), default=1, validators=[MinValueValidator(0)])
    audit_percent = models.PositiveSmallIntegerField(
        _("Share read twice at random (percent)"), default=10, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    is_calibrating = models.BooleanField(default=False, help_text="Only calibration papers are shared out.")
    is_demo = models.BooleanField(default=False)
    is_archived = models.BooleanField(default=False)
    locked_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def axes(self) -> list[Axis]:
        return [Axis(**axis) for axis in self.rubric]

    @property
    def words(self) -> Words:
        return WEEKLY if self.is_weekly else FORMAL

    @property
    def id_heading(self) -> str:
        return self.id_name or gettext("Student ID")

    @property
    def is_marked_twice(self) -> bool:
        """Some essays at least are to be read by two people."""
        return self.raters_per_essay > 1 or self.machine_reads_second

    @property
    def is_weekly(self) -> bool:
        return self.mode == self.Mode.WEEKLY

    @property
    def shows_suggestions(self) -> bool:
        return self.is_weekly

    @property
    def teachers(self) -> models.QuerySet[User]:
        return User.objects.filter(member__exam=self, member__role__in=[Member.Role.OWNER, Member.Role.CO_TEACHER])


class Member(models.Model):
    """Someone on an exam's team. Marking is a duty that anyone can have besides: see `marking.models.Rater`."""

    class Role(models.TextChoices):
        OWNER = "owner", _("Owner")
        CO_TEACHER = "co_teacher", _("Co-teacher")
        ASSISTANT = "assistant", _("Assistant")
        OBSERVER = "observer", _("Observer")

    exam = models.ForeignKey(Exam, on_delete=models.CASCADE)
    user = models.ForeignKey(User, on_delete=models.CASCADE)
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        db_table = "exams_exam_teachers"
        unique_together = [("exam", "user")]


class Reference(models.Model):
    """The lecture or reading that prompts are set on."""

    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="references")
    title = models.CharField(_("Title"), max_length=200)
    text = models.TextField(_("Text"))

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title


class Prompt(models.Model):
    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="prompts")
    number = models.PositiveIntegerField()
    title = models.CharField(_("Short title"), max_length=200, blank=True)
    question = models.TextField(_("Question"))
    reference = models.ForeignKey(
        Reference, verbose_name=_("Reference text"), null=True, blank=True, on_delete=models.SET_NULL
    )
    is_opinion = models.BooleanField(_("The students argue their own view"), default=False)
    model_answers = models.JSONField(_("Model answers"), default=list, blank=True)
    key_points = models.JSONField(_("Key points"), default=list, blank=True)
    synonyms = models.JSONField(_("Synonyms"), default=list, blank=True)
    min_characters = models.PositiveIntegerField(_("Fewest characters"), null=True, blank=True)
    max_characters = models.PositiveIntegerField(_("Most characters"), null=True, blank=True)
    set_aside_length = models.PositiveSmallIntegerField(_("Set aside answers up to this length"), default=5)
    points = models.FloatField(_("Points"), null=True, blank=True, validators=[MinValueValidator(0)])
    own_rubric = models.JSONField(null=True, blank=True)
    own_scheme = models.JSONField(default=dict, blank=True, help_text="As Scheme.read takes it.")

    method = models.CharField(max_length=20, default="auto")
    method_parameters = models.JSONField(
        default=dict, blank=True, help_text="By name. A method gets those it declares."
    )

    revision = models.PositiveIntegerField(default=1, help_text="Rises whenever machine scores may be outdated.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["exam", "number"], name="one_prompt_per_number")]

    def __str__(self) -> str:
        return f"{self.label} {self.title or Truncator(self.question).chars(24)}"

    @property
    def label(self) -> str:
        return str(self.exam.words.prompt_number) % {"number": self.number}

    @property
    def heading(self) -> str:
        return f"{self.label} {self.title}".strip()

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme.read(self.own_scheme)

    @property
    def awaits_key_points(self) -> bool:
        """It follows a week that was marked by key points, and has none of its own yet."""
        return bool(self.own_scheme.get("uses_key_points")) and not self.scheme.key_points

    @cached_property
    def rubric(self) -> list[Axis]:
        """Whether or not the prompt is marked by it."""
        return [Axis(**axis) for axis in self.own_rubric or self.exam.rubric]

    @cached_property
    def rubric_axes(self) -> list[Axis]:
        return self.rubric if self.scheme.uses_rubric else []

    @cached_property
    def axes(self) -> list[Axis]:
        """All that a rater fills in."""
        return [*self.scheme.key_points, *self.rubric_axes, *self.scheme.penalties]

    @cached_property
    def total_axis(self) -> Axis:
        return Axis(TOTAL, gettext("Total"), low=0, high=max(1, math.ceil(self.full_points)), follows=TICKS)

    @cached_property
    def compared_axes(self) -> list[Axis]:
        """Those on which one scorer is held against another. Key points are compared by the total."""
        return [self.total_axis, *self.rubric_axes] if self.scheme.key_points else self.rubric_axes

    @cached_property
    def reported_axes(self) -> list[Axis]:
        return [*self.compared_axes, *self.scheme.key_points]

    @cached_property
    def listed_axes(self) -> list[Axis]:
        """All that a loaded mark holds."""
        return [*self.axes, self.total_axis] if self.scheme else self.axes

    @cached_property
    def most_earned(self) -> float:
        return sum(axis.worth(axis.high) for axis in self.axes if axis.is_required)

    @cached_property
    def known_parts(self) -> dict[tuple, dict[str, float]]:
        """Where `marking.points` keeps what it has worked out for these axes."""
        return {}

    @property
    def full_points(self) -> float:
        return self.most_earned if self.points is None else self.points

    @property
    def scaling(self) -> float:
        """What turns the points that its axes earn into the prompt's."""
        return self.full_points / self.most_earned

    @property
    def has_scoring_basis(self) -> bool:
        """Without anything to compare essays with, only an opinion can be scored. Else people alone mark it."""
        return bool(self.is_opinion or self.model_answers or self.key_points or self.reference_id)

    def length_fault(self, characters: int | None) -> str:
        """Says "over" or "under" for an essay that breaks a limit."""
        if characters is None:
            return ""
        if self.max_characters and characters > self.max_characters:
            return "over"
        return "under" if 0 < characters < (self.min_characters or 0) else ""


class Student(models.Model):
    """One exam's candidate. A student with no essay at all was absent."""

    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="students")
    code = models.CharField(_("Student ID"), max_length=MAX_ID_CHARACTERS)
    name = models.CharField(_("Name"), max_length=MAX_NAME_CHARACTERS, blank=True)
    on_roster = models.BooleanField(default=False)
    details = models.JSONField(default=dict, help_text="The roster's further columns, by heading. No rater sees them.")

    class Meta:
        ordering = ["code"]
        constraints = [models.UniqueConstraint(fields=["exam", "code"], name="one_student_per_code")]

    def __str__(self) -> str:
        return f"{self.code} {self.name}".strip()


class EssayQuerySet(models.QuerySet["Essay"]):
    def written(self) -> Self:
        """All but the blanks. A paper that is not transcribed is marked like any other."""
        return self.exclude(characters=0)

    def for_machine(self) -> Self:
        """Very short answers are set aside, as in the paper, and a model answer is not scored against itself."""
        return self.filter(characters__gt=models.F("prompt__set_aside_length"), is_model_answer=False)


class TextState:
    """How far an essay's text is known. `characters` alone cannot say: both None and 0 are false."""

    __slots__ = ()
    characters: Any
    is_unchecked: Any

    @property
    def is_blank(self) -> bool:
        return self.characters == 0

    @property
    def is_transcribed(self) -> bool:
        return self.characters is not None

    @property
    def has_checked_text(self) -> bool:
        """No rule about length, terms or wrong characters may apply by itself without it."""
        return self.is_transcribed and not self.is_unchecked

    @property
    def checked_length(self) -> int | None:
        return self.characters if self.has_checked_text else None


class Essay(TextState, models.Model):
    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="essays")
    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="essays")
    characters = models.PositiveIntegerField(null=True, help_text="0 for a blank answer. Null until it is transcribed.")
    is_unchecked = models.BooleanField(default=False, help_text="The machine read it, and no one has proofread it.")
    revision = models.PositiveIntegerField(default=1, help_text="Rises with each correction.")
    is_model_answer = models.BooleanField(default=False)
    text = models.TextField(_("Essay"), blank=True)

    objects = EssayQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["prompt", "student"], name="one_essay_per_student")]

    def __str__(self) -> str:
        return f"{self.prompt.label} {self.student.code}"

    @property
    def checked_text(self) -> str | None:
        return self.text if self.has_checked_text else None

    @property
    def version(self) -> str:
        """Differs whenever the text does, which the revision does not while a paper is being transcribed."""
        return str(self.revision) + ("" if self.has_checked_text else "-unchecked" if self.is_transcribed else "-none")

    @property
    def length_fault(self) -> str:
        return self.prompt.length_fault(self.checked_length)

    @property
    def presets(self) -> Scores:
        scheme = self.prompt.scheme
        return scheme.presets(self.length_fault, self.checked_text if scheme.reads_text else None)
