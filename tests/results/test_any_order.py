"""Whatever is done to an exam, in whatever order, no mark leaks and its marking can still be finished."""

import random
from dataclasses import replace

import pytest
from django.urls import reverse

from essaygrader.exams.essays import save_essays, use_as_model_answer
from essaygrader.exams.models import Essay, Exam
from essaygrader.exams.rubric import Axis
from essaygrader.marking import allocation, decisions
from essaygrader.marking.drafts import Intent, Save, Showing, note_shown, save_work
from essaygrader.marking.lifecycle import change_settings
from essaygrader.marking.outcomes import Status
from essaygrader.marking.policy import assignments_of
from essaygrader.marking.rubric_changes import change_rubric
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.teacher.next_steps import standings
from essaygrader.results.agreement.second_reading import call_second_raters, set_second_reader
from tests.factories import ANSWERS, add_essays, make_prompt, run_jobs

PAGES = ["rater:disputes", "teacher:history", "teacher:gradebook", "teacher:sheets", "teacher:agreement"]


class Term:
    """The things that happen to one exam. Each reads it afresh, as a request would."""

    def __init__(self, seed, teacher, raters):
        self.draw, self.teacher, self.people = random.Random(seed), teacher, [teacher, *raters]

    def scores(self, prompt):
        return {axis.key: self.draw.randint(axis.low + 1, min(axis.high, 4)) for axis in prompt.axes}

    def mark(self, seat, intent=Intent.CONFIRM):
        save_work(seat, Save(intent, self.scores(seat.essay.prompt), "", seat.revision, seat.essay.revision))

    def happen(self):
        draw, teacher, exam = self.draw, self.teacher, Exam.objects.get()
        essay, person = draw.choice(Essay.objects.order_by("pk")), draw.choice(self.people)
        seats = assignments_of(person).filter(essay=essay)
        axes = [replace(axis, high=draw.choice([3, 5])) for axis in exam.axes[: draw.randint(1, 4)]]
        by_raters = [
            lambda: [self.mark(seat) for seat in assignments_of(person).filter(essay=essay)],
            lambda: [self.mark(seat, draw.choice(list(Intent))) for seat in seats],
            lambda: [note_shown(Showing(seat, False)) for seat in seats],
            run_jobs,
        ]
        by_teacher = [
            lambda: essay.characters and decisions.decide(essay, self.scores(essay.prompt), "理由", teacher),
            lambda: decisions.withdraw_decision(essay, teacher),
            lambda: decisions.send_back(essay, teacher),
            lambda: save_essays(essay.prompt, {essay.student: draw.choice(["", "不明", ANSWERS[9]["text"]])}, teacher),
            lambda: essay.characters and use_as_model_answer(essay, not essay.is_model_answer, teacher),
            lambda: allocation.add_rater(exam, person, teacher),
            lambda: allocation.remove_rater(exam, person, teacher),
            lambda: change_settings(exam, teacher, raters_per_essay=draw.choice([1, 2])),
            lambda: set_second_reader(exam, teacher, machine_reads_second=not exam.machine_reads_second),
            lambda: call_second_raters(exam, teacher, everything=not exam.machine_reads_second),
            lambda: change_rubric(
                exam, None, axes + [Axis(f"new-{draw.random()}", "独自")] * draw.randint(0, 1), teacher
            ),
        ]
        draw.choice(by_raters * 4 + by_teacher)()

    def finish(self):
        for person in self.people[:2]:
            allocation.add_rater(Exam.objects.get(), person, self.teacher)
        for _round in range(3):
            for person in self.people:
                for seat in assignments_of(person).to_do():
                    self.mark(seat)
            run_jobs()
        for outcome in self.outcomes():
            essay = Essay.objects.get(pk=outcome.essay_id)
            if outcome.status is Status.DISPUTED:
                decisions.decide(essay, self.scores(essay.prompt), "理由", self.teacher)
            decisions.keep_marks(essay, self.teacher)

    def outcomes(self):
        return load_outcomes(Exam.objects.get().prompts.all(), self.teacher)


@pytest.mark.parametrize("seed", range(6))
def test_marking_stays_blind_and_can_be_finished(client_of, exam, teacher, raters, seed):
    add_essays(make_prompt(exam, method="wdmidf"), 3)
    term, client = Term(seed, teacher, raters), client_of(teacher)
    for _ in range(50):
        term.happen()
        to_mark = set(assignments_of(teacher).unconfirmed().values_list("essay", flat=True))
        assert all(each.status is Status.HIDDEN for each in term.outcomes() if each.essay_id in to_mark)
    assert {client.get(reverse(view, args=[exam.pk])).status_code for view in PAGES} == {200}
    term.finish()
    assert [each.status for each in term.outcomes() if each.points is None] == []
    assert standings([Exam.objects.get()], teacher)[0].next_step.url == reverse("teacher:ranking", args=[exam.pk])
