"""Importing essays: whose they are, which prompt they answer, and what they would change."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from essaygrader.accounts.models import User
from essaygrader.exams.authoring import add_prompt
from essaygrader.exams.essays import essay_event, essay_length, keep_id_name, write_essays
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.exams.signals import prompt_changed
from essaygrader.formats import limits
from essaygrader.formats.cleaning import shortened
from essaygrader.formats.essays import essays_in, hand_in_times, unread_prose
from essaygrader.formats.reading import Choices, Reading
from essaygrader.formats.sheets import ColumnRole
from essaygrader.formats.sources import Sources
from essaygrader.history.models import Action, Event
from essaygrader.intake.destinations import Headings, guess_prompts
from essaygrader.intake.identity import Claim, Source
from essaygrader.intake.models import LastImport
from essaygrader.intake.preview import FIRST_ROWS, Preview, roles_named
from essaygrader.intake.seating import seat_or_defer
from essaygrader.intake.selects import NEW, SKIP, Select, digest, listed
from essaygrader.intake.undo import undoable
from essaygrader.term.handing_in import begin_attempt, note_times, revisable

BLANK, KEEP, ATTEMPTS = "blank", "keep", "attempts"


@dataclass
class Destination:
    """One of the upload's prompts, and where its essays go."""

    title: str
    select: Select
    prompt: Prompt | None
    texts: dict[str, str]
    """By student id."""


@dataclass
class Replacement:
    prompt: Prompt
    code: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.prompt.label} {self.code}"


class EssayPreview(Preview):
    roles = roles_named(ColumnRole.TIME, ColumnRole.PROMPT) | {ColumnRole.VALUE: gettext_lazy("Essay")}
    with_documents = True

    def read(self, sources: Sources, choices: Choices) -> Reading:
        essays = essays_in(sources, choices, limits.MAX_ESSAYS)
        reading, self.titles, self.submissions = essays.reading, essays.titles, essays.submissions
        self.times = hand_in_times(essays, sources) if self.upload.exam.is_weekly else {}
        # Counted now, as other writers wait while `compare` and `store` run.
        self.lengths = {text: essay_length(text) for each in self.submissions for text in each.answers if text}
        self.lengths[""] = 0
        self.changed: list[Replacement] = []
        # `identify` asks about each of them.
        reading.questions = [question for question in reading.questions if question.code != "strangers"]
        return reading

    def compare(self, exam: Exam) -> None:
        if not self.submissions:
            return
        self.essays = Essay.objects.filter(prompt__exam=exam)
        self.stored: dict[int, dict[str, str]] = defaultdict(dict)
        for prompt_id, code, text in self.essays.values_list("prompt", "student__code", "text"):
            self.stored[prompt_id][code] = text
        self.headings = Headings(exam)

        self.papers = self._papers(exam)
        self.destinations = self._destinations()
        self.used = [each for each in self.destinations if each.prompt or each.select.value == NEW]
        self._settle_empty_rows()
        self._keep_written_essays()
        self._count()
        self._find_attempts(exam)
        self._ask_about_losses()
        shown = [each for each in self.destinations if each.select.value != SKIP]
        self.first_rows = [
            (code, self.register.names[code], [each.texts.get(code) for each in shown])
            for code in list(self.papers)[:FIRST_ROWS]
        ]
        self.fingerprint = digest(
            [(each.select.value, each.texts) for each in self.used],
            self.register.outcome,
            [(each.code, each.old) for each in self.changed],
            [essay.pk for essay in self.withdrawn],
            list(self.attempts),
        )

    def store(self, exam: Exam, actor: User) -> str:
        added, corrected = len(self.attempts), 0
        touched = {essay.prompt_id: essay.prompt for essay in self.withdrawn}
        for answer, text in self.attempts.values():
            essay = begin_attempt(answer, text)
            touched[essay.prompt_id] = essay.prompt
        with undoable(exam, self.upload):
            keep_id_name(exam, self.id_header)
            students = self.register.save(actor)
            Event.objects.bulk_create(essay_event(each, actor, Action.ESSAY_DELETED) for each in self.withdrawn)
            self.essays.filter(pk__in=[essay.pk for essay in self.withdrawn]).delete()
            for destination in self.used:
                prompt = destination.prompt or add_prompt(exam, question=destination.title or _("Essay"))
                destination.prompt = prompt
                texts = {students[code]: text for code, text in destination.texts.items()}
                saved = write_essays(prompt, texts, actor, self.lengths.__getitem__)
                added, corrected = added + len(saved.added), corrected + len(saved.corrected)
                if saved.added or saved.corrected:
                    touched[prompt.pk] = prompt
            self.headings.remember({each.title: each.prompt for each in self.used if each.prompt})
        if self.attempts:
            LastImport.objects.filter(exam=exam).delete()
        for destination in self.used:
            if destination.prompt and self.handed_in_at:
                note_times(destination.prompt, destination.texts, self.handed_in_at)
        for prompt in touched.values():
            prompt_changed.send(Prompt, prompt=prompt)
        seat_or_defer(list(touched.values()), added + corrected)
        if not touched:
            return _("These essays were already here, so none has changed.")
        counts = {"added": added, "corrected": corrected + len(self.withdrawn)}
        return _("Imported: %(added)s new and %(corrected)s changed essays.") % counts

    def _papers(self, exam: Exam) -> dict[str, list[str | None]]:
        """Each student's answers, under the id that the exam has for them."""
        claims = [Claim(each.student_id, each.name) for each in self.submissions]
        self.identify(exam, claims, Source.PAPERS if self.reading.sheet.name else Source.FILE_NAMES)
        papers: dict[str, list[str | None]] = {}
        twice = []
        self.handed_in_at: dict[tuple[str, str], datetime] = {}
        first_claims: dict[str, Claim] = {}
        for claim, submission in zip(claims, self.submissions, strict=True):
            if code := self.register.owners.get(claim):
                pairs = list(zip(papers.get(code, submission.answers), submission.answers, strict=True))
                # Rows with one id come in order of time, but nothing says which of two ids was the later.
                if first_claims.setdefault(code, claim).code != claim.code and any(map(all, pairs)):
                    twice.append(code)
                papers[code] = [old if new is None else new or old or "" for old, new in pairs]
                for text in filter(None, submission.answers):
                    if at := self.times.get((claim.code, text)):
                        self.handed_in_at[code, text] = at
        if twice:
            self.ask(_("More than one id was matched with %(ids)s.") % {"ids": listed(twice)})
        return papers

    def _destinations(self) -> list[Destination]:
        by_key = {str(prompt.pk): prompt for prompt in self.headings.prompts}
        options = {"": _("Choose…"), **by_key, NEW: _("A new prompt"), SKIP: _("Do not import")}
        columns = [
            {code: text for code, answers in self.papers.items() if (text := answers[index]) is not None}
            for index in range(len(self.titles))
        ]
        guesses = guess_prompts(self.headings, self.titles, columns, self.stored)
        if len(columns) == 1 and self.form.get("prompt") in by_key:
            guesses = [self.form.get("prompt", "")]
        destinations: list[Destination] = []
        for title, texts, guess in zip(self.titles, columns, guesses, strict=True):
            select = self.select(f"prompt-{digest(len(destinations), title)}", options, guess)
            destinations.append(Destination(title, select, by_key.get(select.value), texts))
        chosen = [destination.select.value for destination in destinations]
        if "" in chosen or set(chosen) == {SKIP}:
            self.ask(_("Choose below which prompt the essays answer."))
        if twice := [prompt.label for key, prompt in by_key.items() if chosen.count(key) > 1]:
            self.ask(_("More than one column goes to %(prompts)s.") % {"prompts": listed(twice)})
        new = [shortened(each.title, 40) or _("Essay") for each in destinations if each.select.value == NEW]
        if by_key and new:
            problem = _("These would be new prompts, beside those that there are: %(titles)s.")
            self.ask(problem % {"titles": listed(new)}, _("Create them"))
        return destinations

    def _settle_empty_rows(self) -> None:
        """A blank paper scores 0 and an absence has no score, but a table shows both as an empty row."""
        empty = {code for code, answers in self.papers.items() if "" in answers and not any(answers)}
        self.empty_count = len(empty)
        prompts = [each.prompt for each in self.used if each.prompt and self.stored[each.prompt.pk]]
        # Once the class is in, a list with one late paper filled in says nothing of the others.
        were_handed_in = not self.reading.sheet.name or self.reading.columns(ColumnRole.TIME)
        options = {BLANK: _("Handed in blank"), SKIP: _("Absent"), KEEP: _("Leave them as they are")}
        name = f"empty_rows{'-later' * bool(prompts)}"
        self.empty_rows = self.select(name, options, KEEP if prompts and not were_handed_in else BLANK)
        self.withdrawn: list[Essay] = []
        if self.empty_rows.value != BLANK:
            for destination in self.destinations:
                destination.texts = {code: text for code, text in destination.texts.items() if code not in empty}
        if self.empty_rows.value == SKIP:
            blanks = self.essays.filter(
                prompt__in=prompts, characters=0, assignments=None, mark_revisions=None, decision=None, deduction=None
            )
            self.withdrawn = [each for each in blanks.select_related("prompt", "student") if each.student.code in empty]

    def _keep_written_essays(self) -> None:
        """A file with only the late submissions filled in must not wipe the others."""
        wiped = [
            (destination, code)
            for destination in self.used
            for code, text in destination.texts.items()
            if not self.lengths[text]
            and destination.prompt
            and self.stored[destination.prompt.pk].get(code, "").strip()
        ]
        self.wiped_count = len(wiped)
        options = {KEEP: _("Keep the essay that is there"), "replace": _("Make it blank")}
        self.wiping = self.select("wiping", options, KEEP)
        if self.wiping.value == KEEP:
            for destination, code in wiped:
                del destination.texts[code]

    def _count(self) -> None:
        counts: Counter[str] = Counter()
        self.changed = []
        for destination in self.used:
            prompt = destination.prompt or Prompt()
            stored = self.stored[prompt.pk]
            for code, text in destination.texts.items():
                length = self.lengths[text]
                state = "new" if code not in stored else "unchanged" if stored[code] == text else "changed"
                counts[state] += 1
                counts[prompt.length_fault(length) if length else "blank"] += 1
                if state == "changed":
                    self.changed.append(Replacement(prompt, code, stored[code], text))
        self.figures = {
            str(self.upload.exam.words.students): len(self.papers),
            _("New essays"): counts["new"],
            _("Changed"): counts["changed"],
            _("Unchanged"): counts["unchanged"],
            _("Blank"): counts["blank"],
            _("Over the character limit"): counts["over"],
        }

    def _find_attempts(self, exam: Exam) -> None:
        """Where revising is allowed, only the teacher knows whether another text is a new attempt or a correction."""
        answers = revisable({each.prompt for each in self.changed}) if exam.is_weekly else {}
        revised = {
            key: (answers[key], each.new)
            for each in self.changed
            if (key := (each.prompt.pk, each.code)) in answers and self.lengths[each.new]
        }
        self.revised_count = len(revised)
        options = {"": _("Choose…"), ATTEMPTS: _("New attempts (this cannot be undone)"), KEEP: _("Corrections")}
        self.revising = self.select("revising", options, "")
        self.attempts = {} if self.revising.value == KEEP else revised
        if revised and not self.revising.value:
            self.ask(_("Choose below whether the texts that differ are new attempts or corrections."))

    def _ask_about_losses(self) -> None:
        replaced = [each for each in self.changed if each.old and (each.prompt.pk, each.code) not in self.attempts]
        is_marked = Q(assignments__scores__isnull=False) | Q(decision__scores__isnull=False)
        marked = set(self.essays.filter(is_marked).values_list("prompt", "student__code")) if replaced else set()
        self.changed_and_marked = [each for each in replaced if (each.prompt.pk, each.code) in marked]
        self.ask_about(
            self.changed_and_marked,
            _("Essays that are already marked would change: %(items)s (%(count)s in all)."),
            _("Correct them, and keep their marks"),
        )
        self.ask_about(
            [each for each in replaced if (each.prompt.pk, each.code) not in marked],
            _("The text of these essays would be replaced: %(items)s (%(count)s in all)."),
            _("Replace it, as shown below"),
        )
        self.ask_about(
            self.withdrawn,
            _("These blank papers would become absences: %(items)s (%(count)s in all)."),
            _("They handed nothing in"),
        )
        self.ask_about(
            [shortened(column.header, 40) for column in unread_prose(self.reading)],
            _(
                "These columns hold sentences, but would not be imported: %(items)s. "
                "If they are answers, set them to Essay below."
            ),
            _("Leave these out"),
        )
