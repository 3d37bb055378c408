from django.urls import reverse

from essaygrader.exams.authoring import delete_prompt
from essaygrader.exams.essays import enrol, save_essays, use_as_model_answer
from tests.factories import add_essays, make_prompt


def test_deleting_a_prompt_leaves_no_one_behind_as_absent(exam, prompt, teacher):
    add_essays(prompt, 1)
    wrong_class = make_prompt(exam)
    add_essays(wrong_class, 3)
    enrol(exam, {"S0003": ""}, on_roster=True)
    delete_prompt(wrong_class, teacher)
    assert list(exam.students.values_list("code", flat=True)) == ["S0001", "S0003"]


def test_a_model_answer_that_is_corrected_to_blank_stops_being_one(prompt, essays, teacher):
    use_as_model_answer(essays[0], True, teacher)
    prompt.refresh_from_db()
    save_essays(prompt, {essays[0].student: ""}, teacher)
    assert not prompt.essays.filter(is_model_answer=True)
    assert prompt.exam.prompts.get().revision > prompt.revision


def test_a_prompt_that_people_alone_mark_offers_nothing_that_needs_the_machine(client_of, exam, prompt, teacher):
    def offers_a_model_answer(prompt):
        page = client_of(teacher).get(reverse("teacher:essay", args=[add_essays(prompt, 1)[0].pk])).text
        return "Use as a model answer" in page

    assert offers_a_model_answer(prompt)
    assert not offers_a_model_answer(make_prompt(exam, model_answers=[]))
