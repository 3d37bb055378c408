import pytest
from django.urls import reverse
from django.utils import timezone

from benchmarks.chat_server import Raw
from essaygrader.autoscore.inputs import resources
from essaygrader.autoscore.models import LlmCheck, LlmReading, ScoreSheet
from essaygrader.autoscore.queueing import request_scoring, request_trial
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.exams.models import Exam
from essaygrader.intake.scans.drafting import proofread
from essaygrader.jobs.models import Job, Queue
from essaygrader.marking.models import Assignment
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.term.weeks import change_week
from essaygrader.workers.housekeeping import Housekeeper
from essaygrader.workers.running import work_through
from tests.factories import add_essays, make_exam, make_prompt, rate, run_jobs
from tests.term.helpers import Phone

DRAFT = "理由を<b>もう一つ</b>書きましょう。"


def commenting(asked):
    points = {
        "1": {"quotation": asked.answer[-8:], "verdict": "covered"},
        "2": {"quotation": "捏造した引用", "verdict": "covered"},
    }
    return asked.scoring(1) | {"points": points, "comment": DRAFT}


@pytest.fixture
def server(llm_server, monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_LLM_URL", llm_server.url)
    monkeypatch.setenv("ESSAYGRADER_LLM_MODEL", "sensei")
    llm_server.reply = commenting
    return llm_server


def values(prompt):
    scores = ScoreSheet.objects.get(prompt=prompt).scores
    return [scores[pk]["values"]["comprehension"] for pk in sorted(scores, key=int)]


def page(client, name, *arguments):
    return client.get(reverse(name, args=arguments)).text


def restart():
    resources.cache_clear()
    Housekeeper().tidy()
    run_jobs()


def test_it_is_off_by_default(essays, prompt, admin, client_of):
    restart()
    assert not Job.objects.filter(queue=Queue.LLM).exists()
    for text in (page(client_of(admin), "admin:status"), page(client_of(admin), "teacher:essays", prompt.pk)):
        assert "s language model" not in text and "are sent" not in text


def test_a_new_model_is_checked_once_before_there_is_any_exam(server, admin, client_of):
    Housekeeper().tidy()
    assert "It is marking the built-in sample" in page(client_of(admin), "admin:status")
    restart()
    restart()
    status = page(client_of(admin), "admin:status")
    assert status.count("24 / 24") == 2 and "85%" in status and "sensei at 127.0.0.1" in status
    assert len(server.asked) == 48


def test_scores_come_first_and_then_take_in_readings_that_are_made_once(
    server, essays, prompt, raters, teacher, monkeypatch
):
    work_through(Queue.QUICK, "test")
    alone = values(prompt)
    assert not server.asked
    run_jobs()
    assert sum(values(prompt)) > sum(alone) + 3
    rate(essays[0], raters[0], 2)
    request_trial(prompt, teacher, "試しの解答である。")
    run_jobs()
    assert sorted(server.essays) == sorted(essay.text for essay in essays)
    assert prompt.axes[0].levels["5"] in server.asked[-1].message


def test_turning_it_off_takes_it_out_of_the_scores(server, essays, prompt, monkeypatch):
    work_through(Queue.QUICK, "test")
    alone = values(prompt)
    run_jobs()
    monkeypatch.setenv("ESSAYGRADER_LLM_URL", "off")
    restart()
    assert values(prompt) == alone


def test_only_what_changed_is_read_again(server, essays, prompt, teacher, monkeypatch):
    run_jobs()
    save_essays(prompt, {essays[0].student: "書き直した答案である。"}, teacher)
    run_jobs()
    assert server.essays[6:] == ["書き直した答案である。"]
    monkeypatch.setenv("ESSAYGRADER_LLM_MODEL", "another")
    restart()
    assert len(server.essays) == 13


def test_names_and_ids_are_masked_and_quotations_keep_their_place(server, prompt, teacher, client_of):
    students = enrol(prompt.exam, {"A1234": "山田 太郎", "A5678": "林 優"})
    texts = ["Ａ１２３４の山田太郎です。格差が世界で広がった。", "林優です。山田太郎さんと同じ考えである。"]
    save_essays(prompt, dict(zip(students.values(), texts, strict=True)), teacher)
    prompt.essays.filter(student=students["A5678"]).update(is_model_answer=True)
    run_jobs()
    sent = server.asked[-1].message
    assert "さんと同じ考え" in sent and not any(secret in sent for secret in ("山田", "林優", "１２３４"))
    essay = prompt.essays.get(student=students["A1234"])
    assert "<q>世界で広がった</q>" in page(client_of(teacher), "teacher:essay", essay.pk)


def test_a_draft_from_a_scan_is_not_sent_until_it_is_proofread(server, essays, prompt, teacher, client_of):
    draft = essays[0]
    prompt.essays.filter(pk=draft.pk).update(is_unchecked=True)
    run_jobs()
    assert sorted(server.essays) == sorted(essay.text for essay in essays[1:])
    assert "only once it is proofread" in page(client_of(teacher), "teacher:essay", draft.pk)
    proofread(draft, "1-unchecked", draft.text, {}, teacher)
    run_jobs()
    assert server.essays[5:] == [draft.text]


def test_the_essays_page_shows_the_reading_but_not_to_one_who_must_mark_it_blind(server, teacher, admin, client_of):
    [essay] = add_essays(make_prompt(make_exam(teacher, [teacher])), 1)
    run_jobs()
    text = page(client_of(admin), "teacher:essay", essay.pk)
    assert "&lt;b&gt;もう一つ" in text and "no quotation that is in the essay" in text and "捏造" not in text
    assert "もう一つ" not in page(client_of(teacher), "teacher:essay", essay.pk)
    assert "もう一つ" not in page(client_of(teacher), "rater:mark", Assignment.objects.get().token)


def test_an_opinion_essays_page_shows_the_moves_that_it_found(server, exam, admin, client_of):
    [essay] = add_essays(make_prompt(exam, is_opinion=True), 1)
    server.reply = lambda asked: {"moves": {"example": {"quotation": asked.answer[:6], "verdict": "weak"}}}
    run_jobs()
    assert f"Gives a concrete example<q>{essay.text[:6]}</q>" in page(client_of(admin), "teacher:essay", essay.pk)


def test_a_model_that_failed_the_sample_offers_no_comment(server, essays, admin, client_of):
    server.reply_to_sample = lambda asked: asked.scoring(1)
    run_jobs()
    text = page(client_of(admin), "teacher:essay", essays[0].pk)
    assert "built-in sample poorly" in text and "もう一つ" not in text
    assert "Not trusted" in page(client_of(admin), "admin:status")


def test_a_failure_costs_one_essay_and_the_pages_say_so(server, essays, prompt, admin, client_of):
    faults = {essays[0].text: "Hmm.", essays[1].text: Raw(429)}
    server.reply = lambda asked: faults.get(asked.answer) or commenting(asked)
    run_jobs()
    client = client_of(admin)
    table = page(client, "teacher:essays", prompt.pk)
    assert "read 4 of 6" in table and "could not be understood" in table and "Machine scoring failed" not in table
    assert "is busy or failing" in page(client, "teacher:essay", essays[1].pk)
    faults.clear()
    request_scoring(prompt)
    run_jobs()
    assert LlmReading.objects.filter(failure="").count() == 4  # A new mark does not cut the pause short.
    restart()
    assert LlmReading.objects.get(data__isnull=True).pk == essays[0].pk
    for _ in range(2):
        client.post(reverse("admin:check_llm"))
    assert Job.objects.queued().count() == 1
    run_jobs()
    assert "read 6 of 6" in page(client, "teacher:essays", prompt.pk)


def test_a_few_essays_that_break_the_server_do_not_block_the_rest(server, essays):
    poison = [essay.text for essay in essays[:4]]
    server.reply = lambda asked: Raw(500) if asked.answer in poison else commenting(asked)
    run_jobs()
    restart()
    assert LlmReading.objects.filter(failure="").count() == 2


def test_an_outage_is_not_held_against_the_model(server, essays, prompt, admin, client_of):
    right, server.reply_to_sample = server.reply_to_sample, lambda asked: Raw(401)
    restart()
    assert len(values(prompt)) == 6 and not LlmCheck.objects.exists() and not server.essays
    assert "ESSAYGRADER_LLM_KEY" in page(client_of(admin), "admin:status")
    assert "refused the request" in page(client_of(admin), "teacher:essays", prompt.pk)
    server.reply_to_sample = right
    restart()
    assert "could not be used" not in page(client_of(admin), "admin:status")
    assert LlmReading.objects.filter(failure="").count() == 6


def test_a_password_in_the_address_is_refused_and_shown_nowhere(server, essays, prompt, admin, client_of, monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_LLM_URL", server.url.replace("//", "//me:hush@"))
    restart()
    text = page(client_of(admin), "admin:status") + page(client_of(admin), "teacher:essays", prompt.pk)
    assert "nothing was sent" in text and "hush" not in text and not server.asked


def test_every_form_that_takes_essays_says_where_they_go(server, prompt, teacher, client_of):
    course = make_exam(teacher, mode=Exam.Mode.WEEKLY)
    week, [student] = make_prompt(course), enrol(course, {"0011": "青木 葵"}, on_roster=True).values()
    change_week(week, teacher, takes_hand_ins=True)
    forms = {"teacher:upload": prompt.exam_id, "teacher:scans": prompt.exam_id, "teacher:add_essay": prompt.pk}
    for text in (Phone(student).get(week).text, *(page(client_of(teacher), *each) for each in forms.items())):
        assert "sensei at 127.0.0.1" in text


def test_the_table_follows_the_reading_until_every_essay_was_tried(server, essays, prompt, admin, client_of):
    server.reply = lambda asked: "Hmm." if asked.answer == essays[0].text else commenting(asked)
    assert "every 10s" in page(client_of(admin), "teacher:essays", prompt.pk)
    run_jobs()
    assert "every 10s" not in page(client_of(admin), "teacher:essays", prompt.pk)


def test_a_locked_exam_is_not_sent(server, essays):
    work_through(Queue.QUICK, "test")
    Exam.objects.update(locked_at=timezone.now())
    restart()
    assert server.essays == []


@pytest.mark.browser
def test_a_draft_reaches_the_student_only_when_a_rater_takes_it(server, teacher, page_of):
    prompt = make_prompt(make_exam(teacher, [teacher], mode=Exam.Mode.WEEKLY, raters_per_essay=1))
    add_essays(prompt, 2)
    run_jobs()
    screen = page_of(teacher)
    screen.goto(reverse("rater:start", args=[prompt.pk]))
    assert screen.input_value("#feedback") == ""
    screen.focus("#comment")
    screen.dblclick("#draft button")
    assert (screen.input_value("#feedback"), screen.input_value("#comment")) == (DRAFT, "")
    with screen.expect_response(lambda response: "confirm" in (response.request.post_data or "")):
        screen.click("[data-command=accept]")
    assert sorted(len(outcome.feedback) for outcome in load_trusted_outcomes([prompt])) == [0, 1]


def test_pages_keep_to_their_queries(server, teacher, admin, client_of, django_assert_max_num_queries):
    prompt = make_prompt(make_exam(teacher, [teacher], mode=Exam.Mode.WEEKLY, raters_per_essay=1))
    essays = add_essays(prompt, 12)
    restart()
    for user, *target in [
        (admin, "admin:status"),
        (admin, "teacher:essays", prompt.pk),
        (admin, "teacher:essay", essays[0].pk),
        (teacher, "rater:mark", Assignment.objects.first().token),
    ]:
        client = client_of(user)
        with django_assert_max_num_queries(30):
            assert "language model" in page(client, *target)
