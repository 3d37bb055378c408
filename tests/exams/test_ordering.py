from django.urls import reverse

from essaygrader.exams.authoring import delete_prompt
from tests.factories import add_essays, make_prompt


def test_a_prompt_that_was_added_again_can_be_first_again(exam, teacher, client_of):
    first, second, third = (make_prompt(exam) for _ in range(3))
    add_essays(second, ["都市は暑い。"])
    delete_prompt(first, teacher)
    again = make_prompt(exam)
    for move in (f"{again.pk}:2", f"{again.pk}:2", f"{again.pk}:1", f"{first.pk}:1", "junk"):
        client_of(teacher).post(reverse("teacher:order_prompts", args=[exam.pk]), {"move": move})
    assert list(exam.prompts.values_list("pk", "number")) == [(again.pk, 1), (second.pk, 2), (third.pk, 3)]
    assert second.essays.count() == 1
