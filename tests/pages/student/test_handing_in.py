import csv
import io

import pytest
from django.utils import timezone

from essaygrader.autoscore import practice
from essaygrader.autoscore.models import ScoreSheet
from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import save_essays
from essaygrader.jobs.models import Job
from essaygrader.marking.lifecycle import lock_exam
from essaygrader.term import links
from essaygrader.term.models import Practice
from essaygrader.term.weeks import change_week
from scoring import ResourceError
from tests.factories import make_prompt, run_jobs
from tests.marking.helpers import as_posted, url
from tests.term.helpers import Phone, answer_of, in_hours, mark

TEXT = "　都市は暑い。"


@pytest.fixture
def phone(students):
    return Phone(students[0])


def texts(week):
    return list(week.essays.values_list("text", flat=True))


def test_a_week_is_out_of_reach_until_it_opens(course, phone, teacher):
    prompt = make_prompt(course, title="秘密の題")
    for settings in ({}, {"takes_hand_ins": True, "opens_at": in_hours(1)}):
        change_week(prompt, teacher, **settings)
        assert "秘密の題" not in phone.get().text
        statuses = [phone.get(prompt), phone.send(prompt, TEXT), phone.send(prompt, TEXT, practise="")]
        assert ([each.status_code for each in statuses], texts(prompt)) == ([404] * 3, [])
    change_week(prompt, teacher, opens_at=in_hours(-1))
    assert "秘密の題" in phone.get().text


def test_a_link_reaches_no_other_class(phone, prompt):
    assert (phone.get(prompt).status_code, phone.send(prompt, TEXT).status_code, texts(prompt)) == (404, 404, [])


def test_sending_again_gives_the_same_receipt_even_after_the_deadline(week, phone, students, teacher):
    phone.send(week, TEXT + "\r\n")
    receipt = answer_of(week, students[0]).receipt
    change_week(week, teacher, deadline=in_hours(-1))
    again = phone.send(week, TEXT)
    assert (again.status_code, receipt in again.text, texts(week)) == (200, True, [TEXT])


def test_an_answer_can_be_replaced_but_not_from_a_stale_tab_nor_once_it_is_marked(week, phone, students):
    phone.send(week, TEXT)
    stale = phone.send(week, "古いタブの文章。", receipt="")
    assert (stale.status_code, "古いタブの文章。" in stale.text, texts(week)) == (422, True, [TEXT])
    phone.send(week, "新しい文章。", receipt=answer_of(week, students[0]).receipt)
    mark(week, students[0], 3)
    assert phone.send(week, "採点のあと。", receipt=answer_of(week, students[0]).receipt).status_code == 422
    assert texts(week) == ["新しい文章。"]


def test_what_the_teacher_entered_is_not_replaced_unless_it_is_blank(week, students, teacher):
    save_essays(week, {students[0]: "紙の答案。", students[1]: None, students[2]: ""}, teacher)
    assert [Phone(student).send(week, TEXT).status_code for student in students[:3]] == [422, 422, 200]
    assert week.essays.get(student=students[2]).assignments.count() == 1


def test_late_work_is_taken_only_if_the_teacher_says_so_and_until_the_week_is_closed(week, students, teacher, course):
    change_week(week, teacher, deadline=in_hours(-1))
    assert "deadline has passed" in Phone(students[0]).send(week, TEXT).context["problem"]
    change_week(week, teacher, takes_late=True)
    Phone(students[0]).send(week, TEXT)
    assert answer_of(week, students[0]).late_at
    change_week(week, teacher, is_closed=True)
    assert Phone(students[1]).send(week, TEXT).status_code == 422
    change_week(week, teacher, is_closed=False)
    lock_exam(course, teacher)
    assert TEXT in Phone(students[1]).send(week, TEXT).text
    assert len(texts(week)) == 1


def test_size_and_rate_are_limited_for_each_link_alone(week, phone, students, monkeypatch):
    monkeypatch.setattr(links, "time", type("Clock", (), {"time": lambda: 6000}))
    assert [phone.send(week, text).status_code for text in (" \u200b", "あ" * 8001, "あ" * 40_000)] == [422, 422, 413]
    statuses = [phone.send(week, TEXT).status_code for _ in range(links.MOST_PER_MINUTE)]
    assert statuses[-3:] == [200, 429, 429]
    assert Phone(students[1]).send(week, TEXT).status_code == 200
    links.time.time = lambda: 6060
    assert phone.send(week, TEXT).status_code == 200


def test_a_crowd_shares_one_scoring(week, students):
    for student in students:
        Phone(student).send(week, TEXT)
    [job] = Job.objects.queued()
    assert job.due_at > timezone.now()
    run_jobs()
    assert len(ScoreSheet.objects.get().scores) == 4


def test_links_are_given_out_only_at_a_fixed_address_and_can_be_replaced(course, phone, teacher, client_of, settings):
    client, table = client_of(teacher), url("teacher:link_table", course, "csv")
    for address in (table, url("teacher:slips", course)):
        page = client.get(address, follow=True).text
        assert ("cannot reach this site" in page, phone.link.token in page) == (True, False)
    assert "青木 葵" in client.post(url("teacher:try_link", phone.link.pk), follow=True).text

    settings.PRODUCTION = True
    rows = list(csv.reader(io.StringIO(client.get(table, secure=True).content.decode("utf-8-sig"))))
    assert rows[1] == ["0011", "青木 葵", f"https://testserver/s/#{phone.link.token}"]
    slip = client.post(url("teacher:replace_link", phone.link.pk), follow=True).text
    assert (slip.count("<svg"), phone.link.token in slip, phone.get().url) == (1, False, "/s/")
    assert phone.client.post("/s/", {"code": phone.link.token}).status_code == 404


def test_practice_counts_key_points_gives_hints_and_is_no_grade(week, phone, teacher, client_of):
    points = ["舗装が昼の熱をためる。", "工場の排気が多い。"]
    change_prompt(week, teacher, key_points=points, model_answers=["".join(points)])
    run_jobs()
    client = client_of(teacher)
    form = client.get(url("teacher:week", week)).context["form"]
    hints = dict(zip((field.html_name for field in form.hints), ["地面は？", "人の活動は？"], strict=True))
    sent = {name: value for name, value in as_posted(form).items() if value is not False}
    client.post(url("teacher:week", week), sent | hints | {"week-practice_tries": 2})

    draft = "都市では舗装が昼の熱をためる。だからめっちゃ暑いじゃん。"
    for _ in range(2):
        assert "is reading your draft" in phone.send(week, draft, practise="").text
    run_jobs()
    page = phone.get(week).text
    assert all(words in page for words in ("1 of the 2 key points", "人の活動は？", "Spoken form", "Tries left: 1"))
    assert not any(words in page for words in ("地面は？", points[1]))
    phone.send(week, "二度目の下書き。", practise="")
    run_jobs()
    assert phone.send(week, "三度目の下書き。", practise="").status_code == 422
    assert texts(week) == []


def test_a_try_that_the_machine_fails_is_not_spent(week, phone, teacher, monkeypatch):
    def fail(*arguments, **options):
        raise ResourceError("No model.")

    change_week(week, teacher, practice_tries=1)
    with monkeypatch.context() as broken:
        broken.setattr(practice.scoring, "score", fail)
        phone.send(week, TEXT, practise="")
        run_jobs()
    assert "could not read it" in phone.get(week).text
    phone.send(week, TEXT, practise="")
    run_jobs()
    assert Practice.objects.get().reading
