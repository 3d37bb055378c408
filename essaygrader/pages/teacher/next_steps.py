"""Where an exam stands, and so what its teacher should do next."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, F, Q, prefetch_related_objects
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.autoscore.inputs import can_score
from essaygrader.exams.models import Exam, Prompt, Student
from essaygrader.intake.scans.sorting import pages_waiting
from essaygrader.jobs.models import Job
from essaygrader.marking.models import Assignment, Rater, RaterInvitation
from essaygrader.marking.outcomes import Status, raters_wanted
from essaygrader.marking.piles import piles_of
from essaygrader.marking.visible import load_outcomes
from essaygrader.term.models import Return, load_weeks
from essaygrader.term.weeks import count_awaited

_SEAT_COUNTS = {
    "awaited": Count("pk"),
    "held": Count("pk", filter=Q(is_held=True)),
    "stranded": Count("pk", filter=Q(rater__is_active=False)),
}


class Step(NamedTuple):
    text: str
    label: str
    url: str


class PromptStanding(NamedTuple):
    prompt: Prompt
    counts: Counter[str]
    """Of essays by Status, and of whatever else `standings` counts."""


@dataclass
class Standing:
    exam: Exam
    prompts: list[PromptStanding]
    raters: int
    invited: int
    students: int
    links: int
    scanned_pages: int = 0
    """Those that are not yet imported."""

    @property
    def counts(self) -> Counter[str]:
        return sum((each.counts for each in self.prompts), Counter())

    @property
    def failed(self) -> list[Prompt]:
        """People can mark on without the machine, so its failure stands beside the next step, not in its place."""
        prompts = [each.prompt for each in self.prompts if each.counts["failed"] and not self.exam.locked_at]
        return [prompt for prompt in prompts if can_score(prompt, prompt.method)]

    @property
    def could_calibrate(self) -> bool:
        exam, counts = self.exam, self.counts
        has_begun = counts[Status.FINAL] or counts[Status.DISPUTED] or exam.is_calibrating or exam.locked_at
        return bool(exam.is_marked_twice and self._to_mark and not has_begun)

    @property
    def next_step(self) -> Step:
        if self.exam.locked_at:
            return self._step(_("The results are final."), _("Print and export"), "teacher:exports")
        if not self.prompts:
            return self._step(_("Start by setting a prompt."), _("Add a prompt"), "teacher:add_prompt")
        if self.scanned_pages:
            text = _("Scanned pages are waiting to be imported (%(count)d).") % {"count": self.scanned_pages}
            return self._step(text, _("Handwritten papers"), "teacher:scans")
        if not self.counts["essays"] and not self.counts["by_link"]:
            return self._step(_("Next, upload the students' essays."), _("Upload essays"), "teacher:upload")
        if step := self._setting_up() or self._own_work() or self._missing_essays() or self._work_of_others():
            return step
        if self.exam.is_weekly:
            return self._end_of_week()
        text = _("Every essay is marked. Look over the ranked list, then lock the results under Settings.")
        return self._step(text, _("Ranked list"), "teacher:ranking")

    def _setting_up(self) -> Step | None:
        for prompt, counts in self.prompts:
            if prompt.awaits_key_points and not counts["settled"]:
                text = _("Give the key points of %(prompt)s their points.") % {"prompt": prompt.label}
                return self._step(text, _("Marking scheme"), "teacher:scheme", prompt)
        if self.counts["essays"] or self.links:
            return None
        if not self.students:
            text = _("Students hand in by personal links. To make those, upload the roster.")
            return self._step(text, _("Upload the roster"), "teacher:upload", kind="roster")
        return self._step(_("Next, give the students their personal links."), _("Personal links"), "teacher:links")

    def _end_of_week(self) -> Step:
        for prompt, counts in [each for each in self.prompts if each.counts["essays"]][-1:]:
            if counts["returned"] < counts["settled"]:
                text = _("Every essay is marked. Return them, or add the next week.")
                return self._step(text, _("Return to students"), "teacher:return_week", prompt)
        text = _("Nothing is left to mark. Add the next week, or at the end of term fill in the registrar's sheet.")
        return self._step(text, _("Registrar's sheet"), "teacher:registrar")

    @property
    def _to_mark(self) -> int:
        counts = self.counts
        return counts["essays"] - counts["settled"] - counts["disputed"]

    def _own_work(self) -> Step | None:
        counts = self.counts
        if self._to_mark and self.raters + self.invited < raters_wanted(self.exam):
            return self._step(_("More raters are needed."), _("Add raters"), "teacher:raters")
        if prompt := self._first_with("mine"):
            text = _("You have essays to mark (%(count)d left).") % {"count": counts["mine"] + counts["mine_held"]}
            return self._step(text, _("Mark essays"), "rater:start", prompt)
        if prompt := self._first_with("mine_held"):
            text = _("Only the essays that you put on hold are left.")
            return self._step(text, _("See those on hold"), "rater:pile", prompt)
        if counts["disputed"]:
            text = _("The raters disagree on some essays (%(count)d).") % {"count": counts["disputed"]}
            return self._step(text, _("Decide final scores"), "rater:disputes")
        if counts["corrected"]:
            text = _("Some essays were corrected after they were marked (%(count)d).") % {"count": counts["corrected"]}
            return self._step(text, _("Review them"), "rater:disputes", only="corrected")
        return None

    def _missing_essays(self) -> Step | None:
        if self.exam.is_weekly:
            return self._open_weeks()
        if prompt := next((each.prompt for each in self.prompts if not each.counts["essays"]), None):
            text = _("%(prompt)s has no essays yet.") % {"prompt": prompt.label}
            return self._step(text, _("Upload essays"), "teacher:upload", prompt=prompt.pk)
        if prompt := self._first_with("not_uploaded"):
            text = _("Some students have no total, because their essay for %(prompt)s is not uploaded.")
            text %= {"prompt": prompt.label}
            return self._step(text, _("See who they are"), "teacher:essays", prompt, status="not_uploaded")
        return None

    def _open_weeks(self) -> Step | None:
        for prompt, counts in self.prompts:
            if counts["closed"]:
                continue
            if not (counts["essays"] or counts["by_link"]):
                text = _("%(prompt)s has no essays yet.") % {"prompt": prompt.label}
                return self._step(text, _("Upload essays"), "teacher:upload", prompt=prompt.pk)
            if counts["to_come"]:
                text = _("%(prompt)s is open, and not everyone has handed it in.") % {"prompt": prompt.label}
                return self._step(text, _("See who they are"), "teacher:week", prompt)
        return None

    def _work_of_others(self) -> Step | None:
        if self.exam.is_calibrating:
            text = _("The team is calibrating. Compare the marks, record agreed scores, then open marking.")
            return self._step(text, _("Calibration"), "teacher:calibration")
        counts = self.counts
        if not self._to_mark:
            text = _("Marks on hold, or changed and not confirmed again: %(count)d. The confirmed scores count.")
            count = counts["reconsidered"]
            return self._step(text % {"count": count}, _("See their progress"), "teacher:raters") if count else None
        if self.raters < raters_wanted(self.exam):
            return self._step(_("An invited rater has yet to join."), _("See the raters"), "teacher:raters")
        if counts["stranded"]:
            text = _("A rater who can no longer log in still has essays. Remove them to pass the essays on.")
            return self._step(text, _("See the raters"), "teacher:raters")
        if counts["awaited"] > counts["held"] or not (counts["held"] or self.exam.machine_reads_second):
            text = _("The raters are at work (%(count)d left).") % {"count": self._to_mark}
            return self._step(text, _("See their progress"), "teacher:raters")
        if counts["held"]:
            text = _("The raters have only essays on hold left (%(count)d).") % {"count": counts["held"]}
            return self._step(text, _("See those on hold"), "rater:disputes", only="held")
        text = _("Essays waiting for the machine to decide on a second reading: %(waiting)s.")
        return self._step(text % {"waiting": self._to_mark}, _("Review them"), "teacher:second_reader")

    def _first_with(self, count: str) -> Prompt | None:
        return next((each.prompt for each in self.prompts if each.counts[count]), None)

    def _step(self, text: str, label: str, view: str, of: Prompt | None = None, **query: object) -> Step:
        return Step(text, label, reverse(view, args=[(of or self.exam).pk], query=query))


def standings(exams: Sequence[Exam], teacher: User) -> list[Standing]:
    prefetch_related_objects(exams, "prompts")
    prompts = [prompt for exam in exams for prompt in exam.prompts.all()]
    counts = _count_essays(prompts, teacher)
    for pile in piles_of(teacher, prompts):
        counts[pile.prompt.pk].update(mine=pile.left - pile.held, mine_held=pile.held)
    awaited = Assignment.objects.written().filter(essay__prompt__in=prompts).unconfirmed()
    for row in awaited.filter(essay__decision__scores__isnull=True).values("essay__prompt").annotate(**_SEAT_COUNTS):
        counts[row.pop("essay__prompt")].update(row)
    reconsidered = Assignment.objects.written().filter(essay__prompt__in=prompts).confirmed().to_do()
    for prompt_id in reconsidered.values_list("essay__prompt", flat=True):
        counts[prompt_id]["reconsidered"] += 1
    failed = Job.objects.for_class().failed().filter(prompt__in=prompts, method=F("prompt__method"), is_dismissed=False)
    for prompt_id in failed.values_list("prompt", flat=True):
        counts[prompt_id]["failed"] += 1

    _count_weeks([prompt for prompt in prompts if prompt.exam.is_weekly], counts)

    raters = Counter(Rater.objects.available().filter(exam__in=exams).values_list("exam", flat=True))
    links = RaterInvitation.objects.filter(exam__in=exams, marks_essays=True, expires_at__gt=timezone.now())
    invited = Counter(links.values_list("exam", flat=True))
    scanned = pages_waiting(exams)
    enrolled = Student.objects.filter(exam__in=exams).values_list("exam").annotate(Count("pk"), Count("link"))
    students = {exam_id: (count, linked) for exam_id, count, linked in enrolled}
    return [
        Standing(
            exam,
            [PromptStanding(prompt, counts[prompt.pk]) for prompt in exam.prompts.all()],
            raters[exam.pk],
            invited[exam.pk],
            *students.get(exam.pk, (0, 0)),
            scanned[exam.pk],
        )
        for exam in exams
    ]


def _count_weeks(prompts: Sequence[Prompt], counts: dict[int, Counter[str]]) -> None:
    weeks = load_weeks(prompts)
    awaited = count_awaited(weeks)
    returns = Return.objects.standing().filter(essay__prompt__in=prompts)
    returned = dict(returns.values_list("essay__prompt").annotate(Count("pk")))
    for week in weeks:
        counts[week.pk].update(closed=week.is_closed, by_link=week.takes_hand_ins)
        counts[week.pk].update(to_come=awaited[week.pk], returned=returned.get(week.pk, 0))


def _count_essays(prompts: Sequence[Prompt], teacher: User) -> dict[int, Counter[str]]:
    """By prompt id."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    attended = defaultdict(set)
    for outcome in load_outcomes(prompts, teacher):
        found = counts[outcome.prompt.pk]
        found[outcome.status] += 1
        found["essays"] += 1
        found["settled"] += outcome.is_settled
        found["corrected"] += outcome.corrected_since_marked
        attended[outcome.prompt.exam_id].add(outcome.student_id)
    for prompt in prompts:
        counts[prompt.pk]["not_uploaded"] = len(attended[prompt.exam_id]) - counts[prompt.pk]["essays"]
    return counts
