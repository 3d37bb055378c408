"""What holds for every page and download of the app."""

import io
import re
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from essaygrader.exams.authoring import add_member, change_prompt
from essaygrader.exams.models import Member
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.models import Assignment
from essaygrader.results.exports.files import EXPORTS
from essaygrader.results.sheets import SheetOptions
from tests.factories import add_essays, make_prompt, rate, run_jobs
from tests.results.helpers import set_machine

VARYING = re.compile(
    r"ticket. value=.[\w-]+|[A-Za-z0-9]{64}|hx-get=\S+"
)  # CSRF tokens, and the time of the last scoring.


def urls_of(essay):
    prompt, exam_id = essay.prompt, essay.prompt.exam_id
    return [
        *(reverse(f"teacher:{name}", args=[exam_id]) for name in ("gradebook", "exports")),
        reverse("teacher:sheets", args=[exam_id], query=[("show", name) for name in SheetOptions._fields]),
        reverse("teacher:essays", args=[prompt.pk]),
        reverse("teacher:notes", args=[prompt.exam_id]),
        reverse("teacher:essay", args=[essay.pk]),
        *(reverse("teacher:download", args=[exam_id, kind, each.extensions[0]]) for kind, each in EXPORTS.items()),
    ]


def test_only_the_exams_teachers_and_admins_get_in(client_of, marked, exam, admin, outsider, raters):
    def statuses(user):
        client = client_of(user)
        return {client.get(url).status_code for url in urls_of(marked["decided"])}

    assert (statuses(outsider), statuses(raters[0]), statuses(admin)) == ({404}, {404}, {200})
    assert client_of(outsider).post(reverse("teacher:scheme", args=[marked["decided"].prompt_id])).status_code == 404
    add_member(exam, outsider, Member.Role.CO_TEACHER)
    assert statuses(outsider) == {200}


@pytest.mark.parametrize("url", ["/exports/", "/exports/full.csv"])
def test_only_admins_export_across_exams(client_of, exam, teacher, admin, url):
    assert [client_of(user).get(url).status_code for user in (teacher, admin)] == [404, 200]


def test_an_unknown_export_is_not_found(client_of, exam, teacher):
    for args in (["secrets", "csv"], ["full", "zip"]):
        assert client_of(teacher).get(reverse("teacher:download", args=[exam.pk, *args])).status_code == 404


def test_nothing_that_a_teacher_sees_depends_on_marks_hidden_from_them(client_of, exam, prompt, teacher, raters):
    change_prompt(prompt, teacher, method="wdmidf")
    [essay] = add_essays(prompt, 1)
    rate(essay, raters[0], 1, "最初の所見")
    add_rater(exam, teacher, teacher)
    Assignment.objects.filter(seat=2).update(rater=teacher)
    client = client_of(teacher)

    def everything():
        run_jobs()
        seen = []
        for url in urls_of(essay):
            response = client.get(url)
            if url.endswith(".zip"):
                seen.append(zipfile.ZipFile(io.BytesIO(response.content)).read("answers.jsonl"))
            else:
                seen.append(VARYING.sub("", response.text))
        return seen

    before = everything()
    rate(essay, raters[0], 5, "次の所見")
    run_jobs()
    set_machine(prompt, {essay: {"scores": {"comprehension": 0}, "flags": ["off_topic"]}})
    assert everything() == before
    rate(essay, teacher, 5)
    assert sum("次の所見" in str(page) for page in everything()) == 4


def test_queries_grow_with_neither_essays_nor_prompts(client_of, exam, prompt, teacher, raters):
    change_prompt(prompt, teacher, method="wdmidf")
    client = client_of(teacher)

    def counts(prompts, size):
        for each in prompts:
            essays = add_essays(each, size)
            for essay in essays:
                rate(essay, raters[0], 3)
        run_jobs()
        found = []
        for url in urls_of(essays[0]):
            with CaptureQueriesContext(connection) as queries:
                client.get(url)
            found.append(len(queries))
        return found

    few = counts([prompt], 2)
    assert counts([make_prompt(exam, method="wdmidf"), prompt], 12) == few
    assert max(few) <= 30
