"""A term whose weeks are marked by key points."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from essaygrader.autoscore import practice
from essaygrader.exams.authoring import change_prompt
from essaygrader.jobs.models import Job, Queue
from essaygrader.term.grades import load_term
from essaygrader.term.models import Practice, Week
from essaygrader.term.returning import return_essays
from essaygrader.term.weeks import change_week
from essaygrader.workers.running import run_job
from scoring import ResourceError
from tests.factories import run_jobs
from tests.marking.helpers import as_posted, url
from tests.marking.schemes import BOTH, ONLY_A, ONLY_B, SCHEME, B, make_scheme_prompt
from tests.term.helpers import Phone, mark, write


@pytest.fixture
def week(course, students, teacher):
    prompt = make_scheme_prompt(course, SCHEME | {"uses_key_points": True})
    change_week(prompt, teacher, takes_hand_ins=True, practice_tries=3, hints={B: "人の活動は？"}, most_attempts=2)
    return prompt


def fields_of(page):
    """What a browser would send of the scheme's editor."""
    editor = page.context["editor"]
    forms = [editor.method]
    for rows in (editor.key_points, editor.penalties):
        forms += [rows.management_form, *rows]
    sent = {name: value for form in forms for name, value in as_posted(form).items()}
    return {name: value for name, value in sent.items() if value is not False}


def test_ticks_and_deductions_reach_the_term_grade_and_stay_with_their_attempt(
    course, week, students, teacher, client_of
):
    write(week, students[0], ONLY_A)
    mark(week, students[0], {"a": 2, "b": 0, "typo": 1}, remarks=[{"start": 0, "quote": "都市", "text": "どこ？"}])
    assert load_term(course, teacher).grades[0].grade == 3 - 1 - 0.5  # It lacks the required term too.
    return_essays(week, False, teacher)
    write(week, students[0], BOTH)
    mark(week, students[0], {"a": 1, "b": 2})
    assert load_term(course, teacher).grades[0].grade == 1 + 2
    page = BeautifulSoup(client_of(teacher).get(url("teacher:essay", week.essays.get())).text, "lxml")
    [earlier] = (each.text for each in page.select("details") if "Attempt 1 1.5 / 5" in each.text)
    assert all(words in earlier for words in (f"× {B} 0 / 2", "誤字 −1", "どこ？"))


def test_a_hint_stays_with_its_key_point_when_that_is_reworded(week, students, teacher, client_of):
    client, address = client_of(teacher), url("teacher:scheme", week)
    client.post(address, fields_of(client.get(address)) | {"point-1-description": "工場が煙を出す。"})
    phone = Phone(students[0])
    phone.send(week, ONLY_A, practise="")
    run_jobs()
    assert Practice.objects.get().reading["points"][1][0] == "工場が煙を出す。"
    assert "人の活動は？" in phone.get(week).text


def test_practice_names_a_missing_term_only_if_the_question_does(week, students, teacher):
    phone = Phone(students[0])
    phone.send(week, ONLY_A, practise="")
    run_jobs()
    assert "排熱" not in phone.get(week).text
    change_prompt(week, teacher, question="「排熱」を用いて説明しなさい。")
    assert 'Required term missing: <span lang="ja">排熱<' in phone.get(week).text


def test_the_next_week_is_marked_by_key_points_too(course, week, teacher, client_of):
    client, address = client_of(teacher), url("teacher:add_prompt", course)
    page = client.get(address).context
    sent = as_posted(page["form"]) | as_posted(page["week_form"])
    sent |= {"question": "対策は。", "key_points": "木を植える。"}
    editor = client.post(address, sent, follow=True)
    new = course.prompts.last()
    assert client.get(url("teacher:exam", course)).context["standing"].next_step.url == url("teacher:scheme", new)
    client.post(url("teacher:scheme", new), fields_of(editor))
    new = course.prompts.last()
    assert [axis.description or axis.name for axis in new.axes] == ["木を植える。", "誤字", "字数不足"]
    assert Week.of(new).hints == {}


def test_practice_does_not_wait_for_models_that_are_away(week, students, monkeypatch):
    def away(*arguments, **options):
        raise ResourceError("No model.")

    monkeypatch.delenv("ESSAYGRADER_ENTAILMENT")
    Job.objects.all().delete()
    phone = Phone(students[0])
    phone.send(week, ONLY_A, practise="")
    run_job(Job.objects.queued().get(queue=Queue.QUICK).pk, "test")
    Practice.objects.update(at=timezone.now() + timedelta(minutes=1))
    assert "is reading your draft" in phone.get(week).text
    Practice.objects.update(at=timezone.now() - timedelta(seconds=4))
    page = phone.get(week).text
    assert all(words in page for words in ("1 of the 2 key points", "人の活動は？", "A closer one", 'name="practise"'))

    monkeypatch.setattr(practice.scoring, "score", away)
    run_job(Job.objects.queued().get(queue=Queue.MODELS).pk, "test")
    page = phone.get(week).text
    assert ("by your words alone" in page, "A closer one" in page, "Tries left: 2" in page) == (True, False, True)
    assert phone.send(week, ONLY_B, practise="").status_code == 200
