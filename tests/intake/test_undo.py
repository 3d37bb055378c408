import random

import pytest
from bs4 import BeautifulSoup
from django.db.models import F
from django.urls import reverse

from essaygrader.exams.essays import save_essays
from essaygrader.exams.models import Essay
from essaygrader.intake.models import Heading, LastImport
from essaygrader.intake.undo import undo_import
from essaygrader.marking.models import Assignment
from tests.factories import add_essays, rate

A, B = "都市の気温は郊外より高くなる。", "舗装が昼の熱をためて夜に放つ。"


def contents(exam):
    return (
        set(exam.students.values_list("code", "name", "on_roster")),
        set(exam.prompts.values_list("pk", "number", "question")),
        set(Essay.objects.values_list("prompt", "student__code", "text", "characters")),
        set(Heading.objects.values_list("prompt", "wording")),
    )


@pytest.fixture
def undo(exam, teacher, client_of):
    client, url = client_of(teacher), reverse("teacher:undo_import", args=[exam.pk])

    def press(import_id=None):
        response = client.post(url, {"import": import_id or LastImport.objects.get().pk}, follow=True)
        return BeautifulSoup(response.content, "lxml").get_text(" ")

    return press


def test_undoing_the_first_import_leaves_the_exam_empty(exam, upload, undo):
    upload(f"受験番号,なぜ暑いのか。\n001,{A}").confirm()
    last = LastImport.objects.get().pk
    assert "was undone" in undo()
    assert not any(contents(exam))
    assert "already been undone" in undo(last)


def test_marks_given_before_the_import_count_again(exam, essays, raters, upload, undo):
    rate(essays[0], raters[0], 4)
    before = contents(exam)
    upload(f"学籍番号,解答\nS0001,{A}\nS0099,{B}").confirm(tick=True)
    undo()
    assert contents(exam) == before
    assert Assignment.objects.confirmed().filter(essay_revision=F("essay__revision")).count() == 1


@pytest.mark.parametrize("code", ["S0001", "S0099"])
def test_marking_an_essay_that_it_touched_ends_it(exam, prompt, essays, raters, upload, undo, code):
    upload(f"学籍番号,解答\nS0001,{A}\nS0099,{B}").confirm(tick=True)
    rate(prompt.essays.get(student__code=code), raters[0], 4)
    before = contents(exam)
    assert f"marking has begun: Q1 {code}" in undo()
    assert contents(exam) == before


def test_marking_another_essay_does_not(essays, raters, upload, undo):
    upload(f"学籍番号,解答\nS0099,{B}").confirm()
    rate(essays[0], raters[0], 4)
    assert "was undone" in undo()


def test_a_later_correction_is_not_thrown_away(exam, prompt, teacher, upload, undo):
    upload(f"学籍番号,解答\n001,{A}").confirm()
    save_essays(prompt, {exam.students.get(): B}, teacher)
    assert "edited since" in undo()
    assert prompt.essays.get().text == B


def test_a_prompt_that_the_teacher_has_worked_on_stays(exam, upload, undo):
    upload(f"学籍番号,なぜ暑いのか。\n001,{A}").confirm()
    exam.prompts.update(model_answers=[B])
    undo()
    assert (exam.prompts.count(), Essay.objects.count()) == (1, 0)


def test_a_stale_page_does_not_undo_a_later_import(prompt, upload, undo):
    upload(f"学籍番号,解答\n001,{A}").confirm()
    first = LastImport.objects.get().pk
    upload(f"学籍番号,解答\n002,{B}").confirm()
    undo(first)
    assert prompt.essays.count() == 2


@pytest.mark.parametrize("seed", range(4))
def test_whatever_was_imported_and_answered_undoing_restores_what_was_there(exam, upload, undo, seed):
    draw, undone = random.Random(seed), 0
    for _ in range(8):
        kind = draw.choice(["essays", "essays", "roster"])
        rows = [f"学籍番号,氏名,{','.join(draw.sample(['なぜか。', 'どうするか。', '何が起こるか。'], 2))}"] + [
            f"{draw.choice(['', '0'])}{n},{draw.choice(['山田', '鈴木', ''])},{draw.choice([A, B, ''])},"
            for n in draw.sample(range(1, 6), 3)
        ]
        before, page = contents(exam), upload("\n".join(rows), kind=kind)
        for prefix in ("student-", "prompt-", "empty_rows", "wiping", "removing"):
            options = {name: page.soup.select(f"[name='{name}'] option") for name in page.selects(prefix)}
            if options:
                page.change({name: draw.choice(each)["value"] for name, each in options.items()})
        page.confirm(tick=True)
        if contents(exam)[:3] != before[:3]:
            undone += 1
            undo()
            assert contents(exam) == before
            upload("\n".join(rows), kind=kind).confirm(tick=True)
    assert undone


def test_a_paper_whose_first_text_is_undone_is_not_transcribed_again(exam, prompt, teacher, upload):
    add_essays(prompt, [None])
    upload("学籍番号,回答\nS0001,都市の気温が郊外より高くなる。", prompt=prompt.pk).confirm(tick=True)
    assert prompt.essays.get().has_checked_text
    undo_import(exam, str(LastImport.objects.get().pk), teacher)
    assert prompt.essays.get().characters is None
