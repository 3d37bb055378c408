"""Where an exam stands, and so what its teacher should do next."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Count, prefetch_related_objects
from django.urls import reverse
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Prompt
from essaygrader.marking.models import Assignment, Rater
from essaygrader.marking.outcomes import Status, load_outcomes


class Step(NamedTuple):
    text: str
    label: str
    url: str


@dataclass
class PromptStanding:
    prompt: Prompt
    statuses: Counter[Status] = field(default_factory=Counter)
    corrected: int = 0
    mine_to_mark: int = 0

    @property
    def essays(self) -> int:
        return self.statuses.total()

    @property
    def finished(self) -> int:
        return self.statuses[Status.FINAL] + self.statuses[Status.BLANK]

    @property
    def disputed(self) -> int:
        return self.statuses[Status.DISPUTED]


@dataclass
class Standing:
    exam: Exam
    prompts: list[PromptStanding]
    raters: int

    @property
    def essays(self) -> int:
        return sum(each.essays for each in self.prompts)

    @property
    def finished(self) -> int:
        return sum(each.finished for each in self.prompts)

    @property
    def next_step(self) -> Step:
        exam = self.exam

        def step(text: str, label: str, view: str, pk: int = exam.pk) -> Step:
            return Step(text, label, reverse(view, args=[pk]))

        if exam.locked_at:
            return step(_("The results are final."), _("Print and export"), "results:exports")
        if not self.prompts:
            return step(_("Start by setting a prompt."), _("Add a prompt"), "exams:add_prompt")
        if not self.essays:
            return step(_("Next, upload the students' essays."), _("Upload essays"), "uploads:essays")
        unfinished = self.essays - self.finished
        if unfinished and self.raters < (2 if exam.machine_reads_second else exam.raters_per_essay):
            return step(_("This exam needs more raters."), _("Add raters"), "marking:raters")
        if mine := next((each for each in self.prompts if each.mine_to_mark), None):
            text = _("You have essays to mark (%(count)d left).") % {"count": sum(p.mine_to_mark for p in self.prompts)}
            return step(text, _("Mark essays"), "marking:start", mine.prompt.pk)
        if disputed := sum(each.disputed for each in self.prompts):
            text = _("The raters disagree on some essays (%(count)d).") % {"count": disputed}
            return step(text, _("Decide final scores"), "marking:disputes")
        if corrected := sum(each.corrected for each in self.prompts):
            text = _("Some essays were corrected after they were marked (%(count)d).") % {"count": corrected}
            return step(text, _("Review them"), "marking:disputes")
        if unfinished:
            text = _("The raters are at work (%(count)d left).") % {"count": unfinished}
            return step(text, _("See their progress"), "marking:raters")
        text = _("Every essay is marked. Print and export the results, then lock the exam under Settings.")
        return step(text, _("Print and export"), "results:exports")


def standings(exams: Sequence[Exam], teacher: User) -> list[Standing]:
    prefetch_related_objects(exams, "prompts")
    prompts = {prompt.pk: PromptStanding(prompt) for exam in exams for prompt in exam.prompts.all()}
    for outcome in load_outcomes([each.prompt for each in prompts.values()], teacher):
        each = prompts[outcome.prompt.pk]
        each.statuses[outcome.status] += 1
        each.corrected += outcome.corrected_since_marked
    mine = Assignment.objects.open_to(teacher).to_do().filter(essay__prompt__in=prompts)
    for prompt_id, count in mine.values_list("essay__prompt").annotate(Count("pk")):
        prompts[prompt_id].mine_to_mark = count
    raters = Rater.objects.filter(exam__in=exams, marks_essays=True, user__is_active=True)
    counts = defaultdict(int, raters.values_list("exam").annotate(Count("pk")))
    return [Standing(exam, [prompts[prompt.pk] for prompt in exam.prompts.all()], counts[exam.pk]) for exam in exams]
