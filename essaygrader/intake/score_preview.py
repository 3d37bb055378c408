"""Importing scores marked on paper: which prompt, axis and rater each column is."""

import re
from collections import defaultdict
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Exam
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.exams.scheme import KeyPoint
from essaygrader.formats.errors import FormatError
from essaygrader.formats.headers import fold, simplify
from essaygrader.formats.reading import Choices, Reading, read
from essaygrader.formats.records import Record
from essaygrader.formats.scores import parse_mark, parse_tick, scores_on
from essaygrader.formats.sheets import Column, ColumnRole
from essaygrader.formats.sources import Sources
from essaygrader.formats.tables import TableRow
from essaygrader.intake.destinations import Headings, number_in
from essaygrader.intake.identity import Claim, Source
from essaygrader.intake.preview import FIRST_ROWS, Preview, roles_named
from essaygrader.intake.selects import SKIP, Select, digest, listed
from essaygrader.intake.textless import TextlessPapers
from essaygrader.marking.marks import is_complete, on_record
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import every_seat
from essaygrader.marking.paper_scores import enter_paper_marks, plan_paper_marks

MAX_SERIES = 600
ADD = "add"
SEAT = re.compile(r"(?:採点者|評価者|rater|marker)[ _]?([1-4])(?!\d)")
USUAL_NAMES = {"comprehension": "理解", "logic": "論理", "validity": "妥当", "writing": "文[書章]", "overall": "総合"}


class Series(NamedTuple):
    """One rater's scores on one axis of one prompt: a column, or those of its rows that name the same two."""

    title: str
    column: Column
    records: list[Record]
    axis: Select
    rater: Select


class ScorePreview(Preview):
    roles = roles_named(ColumnRole.TIME, ColumnRole.PROMPT, ColumnRole.RATER) | {
        ColumnRole.VALUE: gettext_lazy("Score")
    }

    def read(self, sources: Sources, choices: Choices) -> Reading:
        names = [axis.name for prompt in self.upload.exam.prompts.all() for axis in prompt.axes]
        return read(sources, scores_on(names), choices)

    def compare(self, exam: Exam) -> None:
        self.headings = Headings(exam)
        self.prompts = {prompt.pk: prompt for prompt in self.headings.prompts}
        self.raters = {rater.user_id: rater.user for rater in exam.raters.select_related("user")}
        if not (self.prompts and self.raters):
            self.ask(_("Add the prompts and the raters first: each score is entered in a rater's name."))
        elif self.reading.records:
            self.targets = {f"{p.pk}:{axis.key}": (p, axis) for p in self.prompts.values() for axis in p.axes}
            self.series = self._series()
            used = [series for series in self.series if series.axis.value != SKIP]
            if self._is_mapped(used):
                self._plan(exam, self._marks(exam, used))

    def store(self, exam: Exam, actor: User) -> str:
        self.textless.store(self.register, self.plan.added, actor)
        enter_paper_marks(exam, self.plan, actor)
        self.textless.seat_other_raters()
        counts = {"added": len(self.plan.added), "replaced": len(self.plan.replaced)}
        return _("Imported: %(added)s new and %(replaced)s replaced marks.") % counts

    def _series(self) -> list[Series]:
        groups = defaultdict(list)
        for record in self.reading.records:
            groups[record.prompt, record.rater].append(record)
        found = [
            (prompt, rater, column, records)
            for (prompt, rater), records in groups.items()
            for position, column in enumerate(self.reading.columns(ColumnRole.VALUE))
            if any(record.values[position] for record in records)
        ]
        if len(found) > MAX_SERIES:
            self.ask(_("There are too many different prompts and raters. Check the columns, or split the file."))
            return []
        axes = {key: f"{prompt.label} {axis.name}" for key, (prompt, axis) in self.targets.items()}
        axes = {"": _("Choose…"), **axes, SKIP: _("Do not import")}
        seats = {
            f"seat-{seat}": _("Each essay's rater %(seat)s") % {"seat": seat} for seat in every_seat(self.upload.exam)
        }
        raters = {"": _("Choose…"), **{str(pk): str(user) for pk, user in self.raters.items()}, **seats}
        series = []
        for prompt, rater, column, records in found:
            key = digest(prompt, rater, column.index, column.header)
            axis = self.select(f"axis-{key}", axes, self._guess_axis(prompt, column.header))
            who = self.select(f"rater-{key}", raters, self._guess_rater(rater, column.header))
            series.append(Series(f"{prompt} {rater} {column.header}".strip(), column, records, axis, who))
        return series

    def _guess_axis(self, label: str, header: str) -> str:
        prompts, number = list(self.prompts.values()), number_in(label or header)
        prompt = self.headings.named(label) or self.headings.numbered(label or header)
        if not prompt and not label and number is None:
            chosen = [each for each in prompts if len(prompts) == 1 or str(each.pk) == self.form.get("prompt")]
            prompt = next(iter(chosen), None)
        axis = _axis_named(header, prompt.axes) if prompt else None
        return f"{prompt.pk}:{axis.key}" if prompt and axis else ""

    def _guess_rater(self, label: str, header: str) -> str:
        text = label or header
        for spell in (str, lambda user: user.username, lambda user: next(iter(str(user).split()), "")):
            named = [pk for pk, user in self.raters.items() if _mentions(text, spell(user))]
            if len(named) == 1:
                return str(named[0])
        if seat := SEAT.search(fold(text)):
            return f"seat-{seat[1]}"
        if len(self.raters) == 1 and not label:
            return str(next(iter(self.raters)))
        # Once the teacher has named one column's rater, the rest of the file is most likely theirs too.
        picked = {value for name, value in self.form.dict().items() if name.startswith("rater-") and value}
        return str(picked.pop()) if len(picked) == 1 and not label else ""

    def _is_mapped(self, used: list[Series]) -> bool:
        if not used or not all(series.axis.value and series.rater.value for series in used):
            self.ask(_("Choose below the axis and the rater of each set of scores."))
            return False
        return True

    def _marks(self, exam: Exam, used: list[Series]) -> dict[Essay, dict[int, Scores]]:
        """Each essay's scores by rater id. What cannot be entered is asked about."""
        essays, owners = self._essays(exam), self._owners(exam)
        options = {ADD: _("Add papers that are not transcribed"), SKIP: _("Do not import")}
        self.without_essays, self.textless = self.select("without_essays", options, ADD), TextlessPapers(exam)
        assignments = Assignment.objects.filter(essay__prompt__exam=exam).values_list("essay", "seat", "rater")
        seated = {(essay_id, f"seat-{seat}"): rater_id for essay_id, seat, rater_id in assignments}
        given: dict[tuple[int, int], Scores] = defaultdict(dict)
        faults, twice, no_essay, no_rater = [], [], {}, {}
        for series in used:
            prompt, axis = self.targets[series.axis.value]
            who, index = series.rater.value, series.column.index
            parsed: dict[str, int | None] = {}  # Thousands of cells hold only a few different scores.
            for record in series.records:
                if (cell := record.row.cell(index)) not in parsed:
                    try:
                        parsed[cell] = _parse(record.row, index, axis)
                    except FormatError as error:
                        faults.append(error)
                if (score := parsed.get(cell)) is None:
                    continue
                place = prompt.id, owners.get(Claim(record.student_id, record.name), "")
                if place not in essays and (paper := self.textless.stand_in(prompt, place[1])):
                    if self.without_essays.value == SKIP:
                        continue
                    essays[place] = paper
                if not (essay := essays.get(place)):
                    no_essay[prompt.id, record.student_id] = f"{prompt.label} {record.student_id}"
                elif not (rater_id := int(who) if who.isdecimal() else seated.get((essay.id, who))):
                    no_rater[essay] = essay
                elif axis.key in (scores := given[essay.id, rater_id]):
                    twice.append(record.row.place(index))
                else:
                    scores[axis.key] = score

        for fault in faults[:10]:
            self.ask(fault.render(_))
        if len(faults) > 10:
            self.ask(_("More cells that are wrong: %(count)s.") % {"count": len(faults) - 10})
        if twice:
            self.ask(_("One rater gives an axis a second score in %(places)s.") % {"places": listed(twice)})
        self._leave_out(
            _("There are scores but no written essay for %(essays)s (%(count)s in all)."), [*no_essay.values()]
        )
        self._leave_out(_("No such rater is assigned to %(essays)s (%(count)s in all)."), [*no_rater])
        by_id = {essay.id: essay for essay in essays.values()}
        marks: dict[Essay, dict[int, Scores]] = defaultdict(dict)
        partial = []
        for (essay_id, rater_id), scores in given.items():
            essay = by_id[essay_id]
            if not is_complete(essay.prompt.axes, scores):
                partial.append(essay)
            else:
                marks[essay][rater_id] = scores
        if not faults:
            self._leave_out(
                _("A rater must score every axis. Some are missing for %(essays)s (%(count)s in all)."), partial
            )
        return marks

    def _essays(self, exam: Exam) -> dict[tuple[int, str], Essay]:
        """The written essays, by prompt id and student id."""
        essays = {}
        written = Essay.objects.filter(prompt__exam=exam).written().select_related("student")
        for essay in (
            written if any(each.scheme.reads_text for each in self.prompts.values()) else written.defer("text")
        ):
            essay.prompt = self.prompts[essay.prompt_id]
            essays[essay.prompt_id, essay.student.code] = essay
        return essays

    def _owners(self, exam: Exam) -> dict[Claim, str]:
        claims = [Claim(record.student_id, record.name) for record in self.reading.records]
        # Where there is no list of students at all, the scores are the first to name them.
        self.identify(exam, claims, Source.SCORES if exam.students.exists() else Source.PAPERS)
        return self.register.owners

    def _plan(self, exam: Exam, marks: dict[Essay, dict[int, Scores]]) -> None:
        plan = self.plan = plan_paper_marks(exam, marks, self.upload.user)
        self._leave_out(_("Two other raters have already marked %(essays)s (%(count)s in all)."), plan.seatless)
        self.ask_about(
            self.textless.among(plan.added),
            _("There are scores but no essay yet for %(items)s (%(count)s in all)."),
            _("Add them as papers that are not transcribed"),
        )
        if replaced := [entry.assignment.essay for entry in plan.replaced]:
            self.ask(
                _("The rater has already entered marks for %(essays)s (%(count)s in all).")
                % {"essays": listed(replaced), "count": len(replaced)},
                _("Replace them with the marks in this file"),
            )
        self.figures = {_("New marks"): len(plan.added), _("Changed"): len(replaced), _("Unchanged"): plan.unchanged}
        given = [(essay, pk, scores) for essay, by_rater in marks.items() for pk, scores in by_rater.items()]
        self.first_rows = [
            (essay, self.raters.get(pk, ""), on_record(essay.prompt.axes, scores)["scores"])
            for essay, pk, scores in given[:FIRST_ROWS]
        ]
        self.fingerprint = digest([(essay.pk, pk, scores) for essay, pk, scores in given], len(replaced))

    def _leave_out(self, problem: str, essays: list) -> None:
        if essays:
            self.ask(problem % {"essays": listed(essays), "count": len(essays)}, _("Leave these out"))


def _parse(row: TableRow, index: int, axis: Axis) -> int | None:
    if isinstance(axis, KeyPoint):
        return parse_tick(row, index, {tick: axis.worth(tick) for tick in axis.scale})
    return parse_mark(row, index, axis.low, axis.high)


def _axis_named(header: str, axes: list[Axis]) -> Axis | None:
    named = sorted((axis for axis in axes if _mentions(header, axis.name)), key=lambda axis: -len(axis.name))
    usual = [
        axis
        for axis in axes
        if axis.key in USUAL_NAMES and re.search(f"{axis.key}|{USUAL_NAMES[axis.key]}", fold(header))
    ]
    return next(iter(named + usual), axes[0] if len(axes) == 1 else None)


def _mentions(text: str, name: str) -> bool:
    """Whether the name stands in the text, and not merely inside a longer number or Latin word."""
    letters = r"[\W_]*".join(map(re.escape, simplify(name)))
    return bool(letters and re.search(rf"(?<![a-z]){letters}(?![a-z\d])", fold(text)))
