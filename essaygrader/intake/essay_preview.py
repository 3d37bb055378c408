"""Importing essays: which prompt and which student each one belongs to, and what it would change."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from essaygrader.accounts.models import User
from essaygrader.exams.authoring import add_prompt
from essaygrader.exams.essays import enrol, essay_length, keep_id_name, save_essays
from essaygrader.exams.models import Essay, Exam, Prompt, Student
from essaygrader.formats.essays import Submission, essays_in
from essaygrader.formats.matching import are_unlike, likely_matches
from essaygrader.formats.reading import Choices, Reading
from essaygrader.formats.sheets import Role
from essaygrader.formats.sources import Sources
from essaygrader.intake.destinations import is_generic, number_in, prompt_worded
from essaygrader.intake.preview import FIRST_ROWS, Preview, Select, digest, listed, respelled, roles_named

NEW, SKIP = "new", "skip"
MAX_ROSTER_OPTIONS = 5000  # In all the lists of one page together.


@dataclass
class Destination:
    """One of the upload's prompts, and where its essays go."""

    title: str
    select: Select
    prompt: Prompt | None
    texts: dict[str, str] = field(default_factory=dict)
    """By student id."""


class Stranger(NamedTuple):
    """Someone in the upload whose id is in doubt."""

    code: str
    name: str
    select: Select


class EssayPreview(Preview):
    roles = roles_named(Role.TIME, Role.PROMPT) | {Role.VALUE: gettext_lazy("Essay")}
    with_documents = True

    def read(self, sources: Sources, choices: Choices) -> Reading:
        reading, self.titles, self.submissions = essays_in(sources, choices)
        return reading

    def compare(self, exam: Exam) -> None:
        if not self.submissions:
            return
        self.students = {student.code: student for student in exam.students.all()}
        self.stored: dict[int, dict[str, str]] = defaultdict(dict)
        essays = Essay.objects.filter(prompt__exam=exam)
        for prompt_id, code, text in essays.values_list("prompt", "student__code", "text"):
            self.stored[prompt_id][code] = text

        self._check_names()
        self.submissions = self._with_absences(self._on_the_roster(self.submissions))
        self.destinations = self._destinations(list(exam.prompts.all()))
        self.used = [each for each in self.destinations if each.prompt or each.select.value == NEW]
        self._keep_written_essays()
        marked = set(essays.filter(assignments__scores__isnull=False).values_list("prompt", "student__code"))
        self._count(marked)
        self.first_rows = [
            (code, name, [each.texts.get(code) for each in self.destinations if each.select.value != SKIP])
            for code, name, _answers in self.submissions[:FIRST_ROWS]
        ]

    def store(self, exam: Exam, actor: User) -> str:
        keep_id_name(exam, self.id_header)
        kept_names = {code for code, student in self.students.items() if student.on_roster and student.name}
        names = {code: "" if code in kept_names else name for code, name, _answers in self.submissions}
        students = enrol(exam, names)
        added = corrected = 0
        for destination in self.used:
            destination.prompt = destination.prompt or add_prompt(exam, question=destination.title or _("Essay"))
            saved = save_essays(
                destination.prompt, {students[code]: text for code, text in destination.texts.items()}, actor
            )
            added, corrected = added + len(saved.added), corrected + len(saved.corrected)
        if not added + corrected:
            return _("These essays were already here, so none has changed.")
        return _("Imported: %(added)s new and %(corrected)s changed essays.") % {"added": added, "corrected": corrected}

    def _check_names(self) -> None:
        """A mistyped id, or Moodle's participant number, may happen to be someone else's id."""
        unlike = [
            f"{student} ≠ {name}"
            for code, name, _answers in self.submissions
            if (student := self.students.get(code)) and student.on_roster and are_unlike(name, student.name)
        ]
        if unlike:
            self.ask(
                _("The roster has another name for these ids: %(students)s (%(count)s in all).")
                % {"students": listed(unlike), "count": len(unlike)},
                _("They are the same student"),
            )

    def _on_the_roster(self, submissions: list[Submission]) -> list[Submission]:
        """Ask about each id that the roster lacks, and give the submissions under the ids that were chosen.

        Without a roster any id may be new, so only another spelling of a known one is asked about.
        """
        self.strangers: list[Stranger] = []
        unknown = {code: name for code, name, _answers in submissions if code not in self.students}
        uploaded = {submission.student_id for submission in submissions}
        missing = {code: each for code, each in self.students.items() if code not in uploaded}
        matches = respelled(unknown, missing)
        if any(student.on_roster for student in self.students.values()):
            problem = _("These ids are not on the roster: %(ids)s (%(count)s in all).")
            if unmatched := {code: name for code, name in unknown.items() if code not in matches}:
                matches |= likely_matches(unmatched, {code: student.name for code, student in missing.items()})
        else:
            problem = _("These ids differ from known ones only in case or leading zeros: %(ids)s (%(count)s in all).")
            unknown = {code: unknown[code] for code in matches}
        if not unknown:
            return submissions
        others = _as_options(list(missing.values())) if len(missing) * len(unknown) <= MAX_ROSTER_OPTIONS else {}
        standard = {NEW: _("Add as another student"), SKIP: _("Do not import")}
        chosen = {}
        for code, name in unknown.items():
            likely = _as_options([missing[matches[code]]] if code in matches else [])
            select = self.select(f"student-{digest(code)}", likely | standard | others, next(iter(likely), NEW))
            self.strangers.append(Stranger(code, name, select))
            chosen[code] = {NEW: code, SKIP: ""}.get(select.value, select.value[1:])
        self.ask(
            problem % {"ids": listed(list(unknown)), "count": len(unknown)}, _("I have checked below who they are")
        )
        if twice := [code for code, count in Counter(chosen.values()).items() if code and count > 1]:
            self.ask(_("More than one id was matched with %(ids)s.") % {"ids": listed(twice)})
        renamed = [each._replace(student_id=chosen.get(each.student_id, each.student_id)) for each in submissions]
        return [each for each in renamed if each.student_id]

    def _with_absences(self, submissions: list[Submission]) -> list[Submission]:
        """A blank paper scores 0 and an absence has no score, but a table shows both as an empty row."""
        self.empty_count = sum("" in each.answers and not any(each.answers) for each in submissions)
        self.empty_rows = self.select("empty_rows", {"blank": _("Handed in blank"), SKIP: _("Absent")}, "blank")
        if self.empty_rows.value != SKIP:
            return submissions
        return [
            each if any(each.answers) else each._replace(answers=[None] * len(each.answers)) for each in submissions
        ]

    def _destinations(self, prompts: list[Prompt]) -> list[Destination]:
        by_key = {str(prompt.pk): prompt for prompt in prompts}
        options = {"": _("Choose…"), **by_key, NEW: _("A new prompt"), SKIP: _("Do not import")}
        columns = [
            {code: text for code, _name, answers in self.submissions if (text := answers[index]) is not None}
            for index in range(len(self.titles))
        ]
        destinations: list[Destination] = []
        for title, texts, guess in zip(self.titles, columns, self._guess_prompts(prompts, columns), strict=True):
            select = self.select(f"prompt-{digest(len(destinations), title)}", options, guess)
            destinations.append(Destination(title, select, by_key.get(select.value), texts))
        chosen = [destination.select.value for destination in destinations]
        if "" in chosen or set(chosen) == {SKIP}:
            self.ask(_("Choose below which prompt the essays answer."))
        if twice := [prompt.label for key, prompt in by_key.items() if chosen.count(key) > 1]:
            self.ask(_("More than one column goes to %(prompts)s.") % {"prompts": listed(twice)})
        return destinations

    def _guess_prompts(self, prompts: list[Prompt], columns: list[dict[str, str]]) -> list[str]:
        """By the question, by the essays already there, by number, and only then by order."""
        if len(columns) == 1 and self.form.get("prompt") in [str(prompt.pk) for prompt in prompts]:
            return [self.form.get("prompt", "")]
        guesses = []
        for position, (title, texts) in enumerate(zip(self.titles, columns, strict=True)):
            number = number_in(title)
            by_number = [prompt for prompt in prompts if prompt.number == number]
            by_order = [prompts[position]] if len(prompts) == len(columns) and number is None else []
            # A question that is new to a prompt full of essays is more likely next week's than a correction.
            placed = [prompt for prompt in by_number + by_order if is_generic(title) or not self.stored[prompt.pk]]
            holding = [prompt for prompt in by_number + by_order + prompts if self._holds(prompt, texts)]
            worded = None if is_generic(title) and number is None else prompt_worded(title, prompts)
            if not any(texts.values()) and any(any(column.values()) for column in columns):
                guesses.append(SKIP)  # A column of the template that is yet to be filled in.
            elif found := ([worded] if worded else holding + placed):
                guesses.append(str(found[0].pk))
            else:
                is_new = not prompts or (all(self.stored[each.pk] for each in prompts) and not is_generic(title))
                guesses.append(NEW if is_new or (number and not by_number) else "")
        return guesses

    def _holds(self, prompt: Prompt, texts: dict[str, str]) -> bool:
        """Whether the prompt has most of these essays already."""
        stored = self.stored[prompt.pk]
        same = [stored[code] == text for code, text in texts.items() if len(text) > 10 and stored.get(code)]
        return sum(same) * 2 > len(same)

    def _keep_written_essays(self) -> None:
        """A file with only the late submissions filled in must not wipe the others."""
        wiped = [
            (destination, code)
            for destination in self.used
            for code, text in destination.texts.items()
            if not text and destination.prompt and self.stored[destination.prompt.pk].get(code)
        ]
        self.wiped_count = len(wiped)
        options = {"keep": _("Keep the essay that is there"), "replace": _("Make it blank")}
        self.wiping = self.select("wiping", options, "keep")
        if self.wiping.value == "keep":
            for destination, code in wiped:
                del destination.texts[code]

    def _count(self, marked: set[tuple[int, str]]) -> None:
        counts: Counter[str] = Counter()
        self.changed, self.changed_and_marked = [], []
        for destination in self.used:
            prompt = destination.prompt or Prompt()
            stored = self.stored[prompt.pk]
            for code, text in destination.texts.items():
                length = essay_length(text)
                state = "new" if code not in stored else "unchanged" if stored[code] == text else "changed"
                counts.update([state, prompt.length_fault(length) if length else "blank"])
                if state == "changed":
                    self.changed.append(f"{prompt.label} {code}")
                    if (prompt.pk, code) in marked:
                        self.changed_and_marked.append(self.changed[-1])
        self.figures = {
            str(self.upload.exam.words.students): len(self.submissions),
            _("New essays"): counts["new"],
            _("Changed"): counts["changed"],
            _("Unchanged"): counts["unchanged"],
            _("Blank"): counts["blank"],
            _("Over the character limit"): counts["over"],
        }
        if self.changed_and_marked:
            self.ask(
                _("Essays that are already marked would change: %(essays)s (%(count)s in all).")
                % {"essays": listed(self.changed_and_marked), "count": len(self.changed_and_marked)},
                _("Correct them, and keep their marks"),
            )
        names = [submission[:2] for submission in self.submissions]
        self.fingerprint = digest([(each.select.value, each.texts) for each in self.used], names, self.changed)


def _as_options(students: list[Student]) -> dict[str, str]:
    return {f"={student.code}": str(student) for student in students}
