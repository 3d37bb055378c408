import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from essaygrader.exams.models import Exam
from essaygrader.history.models import Action, Event
from tests.factories import make_prompt, rate

FORM = {"question": "なぜか。", "set_aside_length": 5}


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


def test_a_weekly_class_is_marked_by_its_teacher_on_one_axis(client, teacher):
    client.post(reverse("teacher:new_exam"), {"title": "第3回", "mode": "weekly", "language": "ja"})
    exam = Exam.objects.get()
    assert [axis.follows for axis in exam.axes] == ["comprehension"]
    assert [rater.user for rater in exam.raters.all()] == [teacher]
    assert (exam.blind, exam.raters_per_essay) == (False, 1)


def test_a_rater_cannot_start_an_exam(client_of, raters):
    assert client_of(raters[0]).get(reverse("teacher:new_exam")).status_code == 404


def test_a_prompt_is_stored_as_typed(client, exam):
    client.post(
        reverse("teacher:add_prompt", args=[exam.pk]),
        {
            **FORM,
            "model_answers": ["　一つ目。\r\n続き。", "", "二つ目。"],
            "file": SimpleUploadedFile("答え.txt", "三つ目。".encode("cp932")),
            "key_points": "要点一\r\n\r\n 要点二 ",
            "synonyms": "車、自動車\n都市　都会\ncarbon dioxide, CO2",
        },
    )
    prompt = exam.prompts.get()
    assert prompt.model_answers == ["　一つ目。\n続き。", "二つ目。", "三つ目。"]
    assert prompt.key_points == ["要点一", "要点二"]
    assert prompt.synonyms == [["車", "自動車"], ["都市", "都会"], ["carbon dioxide", "CO2"]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"min_characters": 200, "max_characters": 100}, "lower limit is above"),
        ({"synonyms": "車"}, "stands alone"),
        ({"model_answers": ["あ" * 20_001]}, "longer than the limit"),
        ({"points": "nan"}, "Enter a number"),
        ({"file": SimpleUploadedFile("a.docx", b"PK\x03\x04broken")}, "damaged"),
    ],
)
def test_a_bad_prompt_is_refused_with_its_reason(client, exam, fields, message):
    response = client.post(reverse("teacher:add_prompt", args=[exam.pk]), {**FORM, **fields})
    assert message in response.text
    assert not exam.prompts.exists()


def test_untouched_key_points_follow_the_model_answer(client, exam):
    prompt = make_prompt(exam, model_answers=["暑い。風がない。"])
    url = reverse("teacher:edit_prompt", args=[prompt.pk])
    assert "暑い。\n風がない。" in client.get(url).text
    client.post(url, {**FORM, "model_answers": ["寒い。"], "key_points": "暑い。\r\n風がない。"})
    prompt.refresh_from_db()
    assert (prompt.model_answers, prompt.key_points) == (["寒い。"], [])
    assert Event.objects.get(action=Action.PROMPT_CHANGED).before["model_answers"] == ["暑い。風がない。"]


def test_a_model_answer_of_many_sentences_does_not_block_later_edits(client, exam):
    prompt = make_prompt(exam, model_answers=["".join(f"これは{n}番目の文である。" for n in range(60))])
    url = reverse("teacher:edit_prompt", args=[prompt.pk])
    shown = client.get(url).context["form"]["key_points"].value()
    client.post(url, {**FORM, "model_answers": prompt.model_answers, "key_points": shown, "title": "改題"})
    prompt.refresh_from_db()
    assert (prompt.title, prompt.key_points) == ("改題", [])


def test_a_reference_text_comes_from_a_file_and_outdates_its_prompts(client, exam):
    upload = SimpleUploadedFile("講義.txt", "都市は暑い。".encode())
    client.post(reverse("teacher:add_reference", args=[exam.pk]), {"title": "講義", "file": upload})
    reference = exam.references.get()
    assert reference.text == "都市は暑い。"
    prompt = make_prompt(exam, reference=reference)
    client.post(reverse("teacher:edit_reference", args=[reference.pk]), {"title": "講義", "text": "都市は寒い。"})
    client.post(reverse("teacher:delete_reference", args=[reference.pk]))
    prompt.refresh_from_db()
    assert (prompt.revision, prompt.reference) == (3, None)


def test_deleting_a_prompt_first_says_what_goes(client, prompt, essays, raters):
    rate(essays[0], raters[0], 3)
    url = reverse("teacher:delete_prompt", args=[prompt.pk])
    page = client.get(url)
    assert (page.context["essays"], page.context["marks"]) == (6, 1)
    client.post(url)
    assert not prompt.exam.prompts.exists()


def test_a_locked_exam_refuses_changes(client, exam):
    Exam.objects.update(locked_at=timezone.now())
    assert client.post(reverse("teacher:add_prompt", args=[exam.pk]), FORM).status_code == 423
    assert not exam.prompts.exists()
