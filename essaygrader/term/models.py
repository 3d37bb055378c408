import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import Essay, Exam, Prompt, Student
from essaygrader.jobs.models import Job


def has_passed(deadline: datetime | None, moment: datetime) -> bool:
    """A deadline of 23:59 lasts to the end of that minute."""
    return deadline is not None and moment >= deadline + timedelta(minutes=1)


class Course(models.Model):
    """How a class's weeks add up. Without a row, the defaults hold."""

    exam = models.OneToOneField(Exam, on_delete=models.CASCADE, primary_key=True, related_name="+")
    best_weeks = models.PositiveSmallIntegerField(
        _("Count only the best weeks"), null=True, blank=True, validators=[MinValueValidator(1)]
    )
    share = models.FloatField(
        _("Scale the grade to"), null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(10_000)]
    )

    def __str__(self) -> str:
        return str(self.exam)

    @classmethod
    def of(cls, exam: Exam) -> "Course":
        return cls.objects.filter(exam=exam).first() or cls(exam=exam)


class Week(models.Model):
    """What a prompt has in a class. Without a row, the defaults hold: it is open, and students can reach nothing."""

    class Counted(models.TextChoices):
        LAST = "last", _("The last attempt")
        BEST = "best", _("The best attempt")

    prompt = models.OneToOneField(Prompt, on_delete=models.CASCADE, primary_key=True, related_name="+")
    is_closed = models.BooleanField(_("Closed"), default=False)
    deadline = models.DateTimeField(_("Deadline"), null=True, blank=True)

    takes_hand_ins = models.BooleanField(_("Students hand in by their personal links"), default=False)
    opens_at = models.DateTimeField(_("Opens at"), null=True, blank=True)
    takes_late = models.BooleanField(_("Take late work"), default=False)
    shows_reference = models.BooleanField(_("Show students the reference text"), default=False)

    shows_key = models.BooleanField(_("Show the model answer and key points"), default=False)
    most_attempts = models.PositiveSmallIntegerField(
        _("Attempts in all"), default=1, blank=True, validators=[MinValueValidator(1), MaxValueValidator(10)]
    )
    counted = models.CharField(_("Which attempt counts"), max_length=4, choices=Counted, default=Counted.LAST)
    revise_until = models.DateTimeField(_("Deadline for revising"), null=True, blank=True)

    practice_tries = models.PositiveSmallIntegerField(
        _("Practice tries"), default=0, blank=True, validators=[MaxValueValidator(20)]
    )
    hints = models.JSONField(_("Hints"), default=dict, help_text="By the key point's statement.")

    def __str__(self) -> str:
        return str(self.prompt)

    @classmethod
    def of(cls, prompt: Prompt) -> "Week":
        return load_weeks([prompt])[0]

    def has_opened(self, now: datetime) -> bool:
        """Students can read its question."""
        return self.takes_hand_ins and (self.opens_at is None or self.opens_at <= now)

    def is_set(self, has_essays: bool, now: datetime) -> bool:
        """Until it is, no grade waits for it."""
        return has_essays or self.is_closed or self.has_opened(now)

    def takes_answers(self, now: datetime) -> bool:
        return self.has_opened(now) and not self.is_closed and (self.takes_late or not has_passed(self.deadline, now))


def load_weeks(prompts: Iterable[Prompt]) -> list[Week]:
    prompts = list(prompts)
    stored = Week.objects.in_bulk([prompt.pk for prompt in prompts])
    weeks = [stored.get(prompt.pk) or Week() for prompt in prompts]
    for week, prompt in zip(weeks, prompts, strict=True):
        week.prompt = prompt
    return weeks


class Excuse(models.Model):
    """An excused absence (公欠). That week is left out of the student's grade."""

    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="+")
    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="excuses")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["prompt", "student"], name="one_excuse_per_week")]


def new_token() -> str:
    return secrets.token_hex(16)


class Link(models.Model):
    """A student's key to their page. It is stored as it is, so that a lost slip can be printed again."""

    student = models.OneToOneField(Student, on_delete=models.CASCADE, primary_key=True, related_name="link")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    minute = models.BigIntegerField(default=0, help_text="The last in which it was used to send something.")
    sent = models.PositiveSmallIntegerField(default=0, help_text="How many times in that minute.")


class HandIn(models.Model):
    """When an essay was handed in. Of several, the newest row stands."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="+")
    at = models.DateTimeField()
    receipt = models.CharField(max_length=9, blank=True, help_text="Empty where the time came from an import.")
    noted_at = models.DateTimeField(default=timezone.now)


class ReturnQuerySet(models.QuerySet["Return"]):
    def standing(self) -> Self:
        """Returning a blank does not release the marks of an answer that takes its place."""
        return self.filter(models.Q(was_blank=False) | models.Q(essay__characters=0))


class Return(models.Model):
    """Its student may see this essay's marks, whenever they are final."""

    essay = models.OneToOneField(Essay, on_delete=models.CASCADE, primary_key=True, related_name="+")
    was_blank = models.BooleanField(default=False)

    objects = ReturnQuerySet.as_manager()


class Attempt(models.Model):
    """An answer that its student has since revised, with the marks that it had. The essay is always the latest."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="attempts")
    number = models.PositiveSmallIntegerField()
    text = models.TextField()
    handed_in_at = models.DateTimeField(null=True)
    marking = models.JSONField(help_text="Those fields of its Outcome that people gave it.")
    share = models.FloatField(help_text="Its points over full marks, for when the rubric no longer fits its scores.")
    is_returned = models.BooleanField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["essay", "number"], name="one_attempt_per_number")]


class Practice(models.Model):
    """A draft that a student had the machine read. No grade and no teacher's page uses it."""

    prompt = models.ForeignKey(Prompt, on_delete=models.CASCADE, related_name="+")
    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="+")
    text = models.TextField()
    job = models.OneToOneField(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    reading = models.JSONField(null=True, help_text="Each key point with its verdict, and each slip with its span.")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    @property
    def is_waiting(self) -> bool:
        """For its reading, or for the models to improve on a rough one."""
        return self.job is not None and self.job.state in (Job.State.QUEUED, Job.State.RUNNING)
