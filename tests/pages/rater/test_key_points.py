"""The machine's ticks on the rater's screen, one key point at a time, and what the machine learns from both."""

import pytest
from bs4 import BeautifulSoup

from essaygrader.autoscore.models import ScoreSheet
from essaygrader.autoscore.ticks import machine_ticks
from essaygrader.exams.authoring import add_reference, change_prompt
from essaygrader.exams.essays import save_essays
from essaygrader.exams.models import Exam
from essaygrader.exams.scheme import KeyPoint
from essaygrader.marking.decisions import decide
from essaygrader.marking.rubric_changes import change_scheme
from essaygrader.marking.ticking import ticks_to_learn
from essaygrader.results.suggestions import suggestion_for
from tests.factories import add_essays, make_exam, run_jobs
from tests.marking.helpers import outcome_of, save, seat, url
from tests.marking.schemes import BOTH, NEITHER, ONLY_A, SCHEME, TEXTS, make_scheme_prompt, tick


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def prompt(teacher):
    return make_scheme_prompt(make_exam(teacher, [teacher], mode=Exam.Mode.WEEKLY))


@pytest.fixture
def essays(prompt):
    essays = add_essays(prompt, TEXTS)
    run_jobs()
    return essays


class Screenful:
    def __init__(self, client, prompt, **query):
        self.client, self.path = client, url("rater:key_points", prompt)
        self.response = client.get(self.path, query)
        self.rows = {row["seat"].essay.text: row for row in self.response.context.get("rows", ())}

    def send(self, corrections=()):
        ticks = {row["name"]: dict(corrections).get(text, row["tick"]) for text, row in self.rows.items()}
        hidden = BeautifulSoup(self.response.content, "lxml").select("#pass > input[type=hidden]")
        sent = {each["name"]: each["value"] for each in hidden} | {"shown": list(ticks), **ticks}
        return self.client.post(self.path, sent, follow=True)


def screen(client, essay, rater):
    return client.get(url("rater:mark", seat(essay, rater).token))


def test_in_a_class_the_screen_opens_with_the_machines_ticks_and_their_sentences(client, teacher, essays):
    page = screen(client, essays[1], teacher)
    state = page.context["state"]
    assert state["stored"]["scores"] == {"a": 2, "b": 0, "typo": 0, "short": 0, "term": 1}
    assert (state["whys"], state["stored"]["isDraft"]) == ({"term": "By rule: 排熱"}, False)
    assert BeautifulSoup(page.content, "lxml").select_one("mark:has([data-number='1'])").text == ONLY_A
    assert (seat(essays[1], teacher).assisted, outcome_of(essays[1]).points) == (True, None)


def test_each_verdict_on_one_sentence_has_its_own_number_and_red_is_explained(client, teacher, essays):
    assert "Red with ×" not in screen(client, essays[1], teacher).text
    sheet = ScoreSheet.objects.get()
    sheet.scores[str(essays[1].pk)] |= {"coverage": ["covered", "wrong"], "chances": [[1, 0, 0, 0], [0, 0, 0, 1]]}
    sheet.save()
    tick(essays[1], teacher, 2, 0)
    shown = BeautifulSoup(screen(client, essays[1], teacher).content, "lxml").select_one("#essay")
    numbers = [(each["data-number"], each["data-verdict"]) for each in shown.select(".point-number")]
    assert (numbers, shown.select_one(".essay").text) == ([("1", "covered"), ("2", "wrong")], ONLY_A)
    assert "A number marks the sentence" in shown.text
    assert "Red with ×" in shown.text


def test_in_a_formal_exam_both_views_have_nothing_of_the_machines(client_of, exam, raters):
    prompt = make_scheme_prompt(exam)
    essays, rater = add_essays(prompt, TEXTS), client_of(raters[0])
    run_jobs()
    state, rows = screen(rater, essays[0], raters[0]).context["state"], Screenful(rater, prompt)
    assert (set(state["stored"]["scores"].values()), state["unsure"]) == ({0}, [])
    assert [(row["tick"], row["reading"]) for row in rows.rows.values()] == [(0, None)] * 5
    assert [row["seat"] for row in rows.rows.values()] == list(raters[0].assignments.order_by("token"))
    assert "S0001" not in rows.response.text
    rows.send({BOTH: 2})
    assert not raters[0].assignments.filter(assisted=True).exists()


def test_a_class_is_ticked_point_by_point_and_confirmed_at_the_end(client, prompt, essays):
    first = Screenful(client, prompt)
    assert [row["tick"] for row in first.rows.values()] == [2, 2, 0, 0, 0]
    first.send({ONLY_A: 1})
    assert Screenful(client, prompt).send().context["ready"] == 5
    assert outcome_of(essays[0]).points is None
    client.post(first.path, {"confirm": ""})
    assert [outcome_of(essay).points for essay in essays] == [5, 0.5, 2, 0, 0]
    assert all(outcome_of(essay).is_assisted for essay in essays)
    Screenful(client, prompt, point="a", settled="").send({ONLY_A: 2})
    assert outcome_of(essays[1]).points == 2.5


def test_a_stale_screenful_changes_no_essay_that_has_moved_on(client, prompt, essays, teacher):
    old = Screenful(client, prompt)
    tick(essays[0], teacher, 1, 2)
    save_essays(prompt, {essays[1].student: NEITHER + "。"}, teacher)
    assert "changed meanwhile: 2" in old.send().text
    assert (outcome_of(essays[0]).points, seat(essays[1], teacher).draft) == (3, None)


def test_a_text_corrected_after_its_tick_is_ticked_again(client, prompt, essays, teacher):
    Screenful(client, prompt).send()
    save_essays(prompt, {essays[3].student: f"{BOTH}以上。"}, teacher)
    assert list(Screenful(client, prompt).rows) == [f"{BOTH}以上。"]


def test_a_tick_that_was_drafted_on_an_earlier_text_stands_out(client_of, exam, raters, teacher):
    prompt, rater = make_scheme_prompt(exam), client_of(raters[0])
    [essay] = add_essays(prompt, [NEITHER])
    Screenful(rater, prompt).send()
    assert screen(rater, essay, raters[0]).context["state"]["unsure"] == []
    save_essays(prompt, {essay.student: BOTH}, teacher)
    page = screen(rater, essay, raters[0])
    assert page.context["state"]["unsure"] == ["a"]
    assert "The text has changed since you ticked it." in page.text
    assert "The text has changed since you ticked it." in Screenful(rater, prompt).response.text


def test_looking_again_skips_no_essay_when_a_correction_moves_the_others_up(client, prompt, teacher):
    essays = add_essays(prompt, [f"{BOTH}その{n}。" for n in range(12)])
    for essay in essays:
        tick(essay, teacher, 2, 2)
    query, seen = {"point": "a", "settled": ""}, set()
    for _screenful in range(3):
        rows = Screenful(client, prompt, **query)
        query = rows.send({} if seen else {next(iter(rows.rows)): 0}).wsgi_request.GET.dict()
        seen |= set(rows.rows)
    assert (len(seen), query) == (12, {"point": "a"})


def test_a_marked_essays_page_stays_within_its_queries(client, prompt, essays, teacher, django_assert_max_num_queries):
    change_prompt(prompt, teacher, reference=add_reference(prompt.exam, "講義", BOTH))
    tick(essays[0], teacher, 2, 2)
    run_jobs()
    with django_assert_max_num_queries(30):
        assert "beside_machine" in client.get(url("teacher:essay", essays[0])).text


def test_a_new_key_point_is_the_only_one_to_tick(client, prompt, essays, teacher):
    for essay in essays:
        tick(essay, teacher, 2, 2)
    added = {"key": "c", "description": "緑地が少ない。", "points": 1}
    change_scheme(prompt, SCHEME | {"key_points": [*SCHEME["key_points"], added]}, teacher)
    rows = Screenful(client, prompt)
    assert rows.response.context["point"].key == "c"
    assert rows.send({BOTH: 2}).context["ready"] == 5


def test_accepted_ticks_teach_nothing_until_the_rater_corrects_that_key_point(client, prompt, essays, teacher):
    def confirm(essay, **changes):
        scores = screen(client, essay, teacher).context["state"]["stored"]["scores"]
        save(client, seat(essay, teacher), scores | changes)

    confirm(essays[0])
    assert ticks_to_learn(prompt) == {}
    confirm(essays[1], a=1)
    assert ticks_to_learn(prompt) == {essays[0].pk: [2, None], essays[1].pk: [1, None]}


def test_raters_who_differ_teach_nothing_until_it_is_decided(exam, raters, teacher):
    [essay] = add_essays(make_scheme_prompt(exam), [BOTH])
    tick(essay, raters[0], 2, 2)
    tick(essay, raters[1], 0, 2)
    assert ticks_to_learn(essay.prompt) == {essay.pk: [None, 2]}
    decide(essay, {"a": 1, "b": 2}, "協議", teacher)
    assert ticks_to_learn(essay.prompt) == {essay.pk: [1, 2]}


def test_corrections_change_the_ticks_of_unmarked_essays(client, prompt, teacher):
    essays = add_essays(prompt, [f"{n}つ目に、道路の舗装は日差しで温まりやすい。" for n in range(12)])
    run_jobs()
    first = Screenful(client, prompt)
    [left, _other] = [essay for essay in essays if essay.text not in first.rows]
    assert suggestion_for(teacher, left).scores["a"] == 0
    first.send(dict.fromkeys(first.rows, 2))
    run_jobs()
    assert suggestion_for(teacher, left).scores["a"] == 2


def test_a_wording_that_the_teacher_accepts_earns_the_tick(prompt, teacher):
    [essay] = add_essays(prompt, ["道路の舗装は日差しで温まりやすい。"])
    run_jobs()
    assert suggestion_for(teacher, essay).scores["a"] == 0
    a, b = SCHEME["key_points"]
    change_scheme(prompt, SCHEME | {"key_points": [a | {"wordings": ["舗装は日差しで温まる。"]}, b]}, teacher)
    run_jobs()
    essay.refresh_from_db()
    assert suggestion_for(teacher, essay).scores["a"] == 2


def test_without_partial_credit_the_tick_is_the_likelier_of_all_and_nothing():
    points = [KeyPoint("all", ""), KeyPoint("some", "", partial=0.5)]
    ticks = machine_ticks(points, ["partly"] * 2, [(0.15, 0.6, 0.2, 0.05)] * 2)
    assert [(each.tick, each.is_unsure) for each in ticks.values()] == [(0, False), (1, True)]


def test_words_alone_never_fill_in_partly_but_put_those_essays_first(client, prompt):
    close = "アスファルトは熱いと言われる。"
    add_essays(prompt, [NEITHER, "夏は海へ行きたいと思う。", close, BOTH])
    run_jobs()
    rows = Screenful(client, prompt).rows
    assert [(text, row["tick"]) for text, row in rows.items()][:2] == [(BOTH, 2), (close, 0)]
    assert all(row["reading"].is_unsure for row in rows.values())
