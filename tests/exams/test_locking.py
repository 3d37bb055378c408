import pytest
from django.urls import reverse

from benchmarks.crawl import crawl
from essaygrader.marking.lifecycle import lock_exam
from essaygrader.marking.models import RaterInvitation
from tests.factories import add_essays, make_prompt


def test_a_locked_exam_says_so_before_a_form_is_filled_in(client_of, exam, prompt, essays, teacher):
    token = RaterInvitation.issue(exam=exam, inviter=teacher)
    lock_exam(exam, teacher)
    forms = {
        "teacher:add_prompt": exam.pk,
        "teacher:edit_prompt": prompt.pk,
        "teacher:delete_prompt": prompt.pk,
        "teacher:add_essay": prompt.pk,
        "teacher:edit_essay": essays[0].pk,
        "rater:join": token,
    }
    client = client_of(teacher)
    assert {client.get(reverse(view, args=[arg])).status_code for view, arg in forms.items()} == {423}


@pytest.mark.parametrize("prompts", [0, 1, 2])
def test_no_link_in_a_locked_exam_is_refused(client_of, exam, teacher, prompts):
    for count in range(prompts):
        add_essays(make_prompt(exam, model_answers=[]), count)
    lock_exam(exam, teacher)
    assert [page.url for page in crawl(client_of(teacher)) if page.status >= 400] == []
