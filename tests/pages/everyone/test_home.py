from django.urls import reverse
from django.utils import timezone, translation

from essaygrader.exams.models import Exam
from essaygrader.jobs.models import Job
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.models import Assignment, RaterInvitation
from essaygrader.pages.teacher.next_steps import standings
from essaygrader.results.agreement.second_reading import set_second_reader
from tests.factories import add_essays, make_exam, make_prompt, make_user, rate


def next_step(teacher):
    with translation.override("en"):
        return standings([Exam.objects.get()], teacher)[0].next_step


def test_the_teachers_next_step_follows_the_exam(teacher, raters):
    exam = make_exam(teacher)

    def next_view():
        return next_step(teacher).url

    assert next_view() == reverse("teacher:add_prompt", args=[exam.pk])
    prompt = make_prompt(exam)
    assert next_view() == reverse("teacher:upload", args=[exam.pk])
    [essay] = add_essays(prompt, 1)
    assert next_view() == reverse("teacher:raters", args=[exam.pk])
    add_rater(exam, teacher, teacher)
    add_rater(exam, raters[0], teacher)
    rate(essay, raters[0], 1)
    assert next_view() == reverse("rater:start", args=[prompt.pk])
    rate(essay, teacher, 5)
    assert next_view() == reverse("rater:disputes", args=[exam.pk])
    rate(essay, teacher, 2)
    assert next_view() == reverse("teacher:ranking", args=[exam.pk])


def test_an_exam_is_not_called_finished_while_essays_are_missing(client_of, exam, prompt, teacher, raters):
    def add_marked(prompt, count):
        for essay in add_essays(prompt, count):
            for rater in raters:
                rate(essay, rater, 3)

    add_marked(prompt, 2)
    second = make_prompt(exam)
    assert next_step(teacher).url == reverse("teacher:upload", args=[exam.pk], query={"prompt": second.pk})
    add_marked(second, 1)
    client, add = client_of(teacher), reverse("teacher:add_essay", args=[second.pk])
    assert f"{add}?code=S0002" in client.get(next_step(teacher).url).text
    assert "Not uploaded: 1" in client.get(reverse("teacher:settings", args=[exam.pk])).text
    client.post(add, {"code": "S0002", "text": ""})
    assert next_step(teacher).url == reverse("teacher:ranking", args=[exam.pk])


def test_the_teacher_is_told_what_the_marking_waits_for(exam, prompt, teacher, raters):
    [essay] = add_essays(prompt, 1)
    rate(essay, raters[0], 3)
    assert "at work" in next_step(teacher).text
    Assignment.objects.filter(rater=raters[1]).update(is_held=True, opened_at=timezone.now())
    assert next_step(teacher).url.endswith("?only=held")
    add_rater(exam, make_user("third"), teacher)
    raters[1].is_active = False
    raters[1].save()
    assert "can no longer log in" in next_step(teacher).text


def test_a_teacher_can_start_marking_before_an_invited_rater_joins(teacher):
    exam = make_exam(teacher, [teacher])
    [essay] = add_essays(make_prompt(exam), 1)
    RaterInvitation.issue(exam=exam, inviter=teacher)
    assert next_step(teacher).label == "Mark essays"
    Assignment.objects.update(is_held=True)
    assert next_step(teacher).url == reverse("rater:pile", args=[essay.prompt_id])
    rate(essay, teacher, 3)
    assert "yet to join" in next_step(teacher).text


def test_home_shows_a_wait_for_the_machine_and_its_failure(client_of, exam, prompt, teacher):
    set_second_reader(exam, teacher, machine_reads_second=True)
    [essay] = add_essays(Exam.objects.get().prompts.get(), 1)
    rate(essay, Assignment.objects.get().rater, 3)
    assert next_step(teacher).url == reverse("teacher:second_reader", args=[exam.pk])
    assert "Machine scoring failed" not in client_of(teacher).get("/").text
    Job.objects.update(state=Job.State.FAILED)
    assert "Machine scoring failed" in client_of(teacher).get("/").text


def test_each_person_sees_only_their_own_work(client_of, prompt, essays, teacher, raters, outsider, admin):
    overview, marking = reverse("teacher:exam", args=[prompt.exam_id]), reverse("rater:start", args=[prompt.pk])

    def links(user, query=""):
        page = client_of(user).get(f"/{query}").text
        return [url for url in (overview, marking) if f'href="{url}"' in page]

    assert (links(teacher), links(raters[0]), links(outsider, "?show=others")) == ([overview], [marking], [])
    assert (links(admin), links(admin, "?show=others")) == ([], [overview])


def test_home_offers_a_teachers_own_marking_once(client_of, teacher):
    exam = make_exam(teacher, [teacher], raters_per_essay=1)
    add_essays(make_prompt(exam), 1)
    assert "Your marking" not in client_of(teacher).get("/").text
    add_essays(second := make_prompt(exam), 1)
    assert reverse("rater:start", args=[second.pk]) in client_of(teacher).get("/").text


def test_calibration_is_offered_until_an_essay_is_settled(client_of, exam, essays, teacher, raters):
    def is_offered():
        return "can calibrate" in client_of(teacher).get(reverse("teacher:exam", args=[exam.pk])).text

    assert is_offered()
    for rater in raters:
        rate(essays[0], rater, 3)
    assert not is_offered()
