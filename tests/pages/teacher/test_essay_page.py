from bs4 import BeautifulSoup
from django.urls import reverse

from essaygrader.exams.essays import save_essays
from tests.factories import run_jobs
from tests.results.helpers import set_machine


def test_it_shows_who_decided_what_and_why(visit, marked):
    run_jobs()
    page = visit("essay", marked["decided"].pk).text
    for part in (
        "decidedへの所見1",
        "decidedへの所見4",
        "根拠が十分",
        "Decided by one of its raters",
        "提出遅れ",
        "14.5",
    ):
        assert part in page


def test_an_essay_in_any_state_has_a_page_and_its_text_stays_text(visit, marked):
    run_jobs()
    pages = {name: visit("essay", essay.pk).text for name, essay in marked.items()}
    assert "&lt;b&gt;" in pages["agreed"]
    assert "left this blank" in pages["blank"]
    assert "Set aside" in pages["short"]


def test_it_links_to_the_near_duplicate(visit, prompt, marked):
    run_jobs()
    set_machine(prompt, {marked["agreed"]: {"twin_id": marked["unmarked"].pk, "flags": ["near_duplicate"]}})
    assert (
        f'href="{reverse("teacher:essay", args=[marked["unmarked"].pk])}"' in visit("essay", marked["agreed"].pk).text
    )


def test_previous_and_next_follow_the_table(visit, marked):
    def neighbours(name, **query):
        page = BeautifulSoup(visit("essay", marked[name].pk, **query).content, "html.parser")
        return {link["rel"][0]: link["href"] for link in page.select("a[rel]")}

    def url(name, **query):
        return reverse("teacher:essay", args=[marked[name].pk], query=query)

    assert neighbours("agreed") == {"next": url("disputed")}
    query = {"status": "final", "sort": "-id"}
    assert neighbours("disputed", **query) == {"prev": url("decided", **query), "next": url("agreed", **query)}


def test_a_stale_score_is_fetched_again_when_it_is_redone(
    client_of, prompt, essays, teacher, django_assert_max_num_queries
):
    client, url = client_of(teacher), reverse("teacher:essay", args=[essays[0].pk])
    run_jobs()
    save_essays(prompt, {essays[0].student: "書き起こしを直した答案である。"}, teacher)
    with django_assert_max_num_queries(30):
        assert "scored from:body" in client.get(url).text
    run_jobs()
    assert "scored from:body" not in client.get(url).text
