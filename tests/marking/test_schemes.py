"""Marking by key points: the sums, the rules, and everything downstream of a mark."""

import csv
import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import save_essays
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import Axis, stored
from essaygrader.marking.outcomes import Status
from essaygrader.marking.points import completed, parts_of, worths
from essaygrader.marking.red_pen import place, stretches
from essaygrader.term.reactions import creditable, give_credit
from tests.factories import add_essays, make_exam, make_prompt, rate, run_jobs
from tests.intake.conftest import PreviewPage
from tests.marking.helpers import as_posted, consent, outcome_of, save, seat, url
from tests.marking.schemes import BOTH, SCHEME, TEXTS, A, B, make_scheme_prompt, tick


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def prompt(exam):
    return make_scheme_prompt(exam)


@pytest.fixture
def essays(prompt):
    return add_essays(prompt, TEXTS)


@pytest.fixture
def both_tick(raters):
    return lambda essay, *ticks, **counts: [tick(essay, rater, *ticks, **counts) for rater in raters]


def edit(client, prompt, changes):
    path = url("teacher:scheme", prompt)
    editor = client.get(path).context["editor"]
    forms = [editor.method, *(form for rows in editor.parts[1:] for form in (rows.management_form, *rows))]
    data = {name: value for form in forms for name, value in as_posted(form).items() if value is not False}
    return client.post(path, data | changes)


def table(client, exam, kind):
    content = client.get(url("teacher:download", exam, kind, "csv")).content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("essay", "ticks", "counts", "points"),
    [
        (0, (2, 2), {}, 5),
        (0, (1, 2), {"typo": 1}, 2),
        (0, (2, 2), {"typo": 5}, 3),
        (0, (1, 0), {"typo": 2}, 0),
        (1, (2, 0), {}, 2.5),
        (1, (2, 0), {"term": 0}, 3),
        (4, (0, 2), {}, 0),
        (4, (0, 2), {"short": 0}, 2),
    ],
)
def test_points_follow_the_scheme(essays, both_tick, essay, ticks, counts, points):
    both_tick(essays[essay], *ticks, **counts)
    assert outcome_of(essays[essay]).points == points


def test_a_rule_follows_the_limit_and_the_text_unless_it_was_overruled(prompt, essays, both_tick, teacher):
    both_tick(essays[1], 2, 0, short=0, term=1)
    both_tick(essays[4], 0, 2, short=0)
    save_essays(prompt, {essays[1].student: BOTH}, teacher)
    assert outcome_of(essays[1]).points == 3
    change_prompt(prompt, teacher, min_characters=100)
    assert [outcome_of(essays[n]).points for n in (1, 4)] == [0, 2]


def test_no_rule_applies_to_a_paper_that_is_not_transcribed(prompt, both_tick):
    [essay] = add_essays(prompt, [None])
    both_tick(essay, 2, 2)
    assert outcome_of(essay).points == 5


def test_a_third_reading_is_called_on_the_total(client, essays, raters):
    tick(essays[0], raters[0], 2, 0)
    tick(essays[0], raters[1], 0, 2)
    assert outcome_of(essays[0]).points == 2.5
    tick(essays[0], raters[1], 2, 2)
    assert outcome_of(essays[0]).status is Status.DISPUTED
    path = url("rater:decide", essays[0])
    form = as_posted(client.get(path).context["form"])
    assert (form["score_a"], "score_b" in form) == (2, False)
    client.post(path, form | {"score_b": 2, "score_typo": 1, "reason": "Bも書けている"})
    assert outcome_of(essays[0]).points == 4


@given(
    st.tuples(st.integers(0, 2), st.sampled_from([0, 2]), st.integers(1, 5)),
    st.lists(st.integers(0, 1), min_size=2, max_size=2),
    st.integers(0, 9),
    st.none() | st.integers(0, 60),
)
def test_the_parts_and_the_screens_running_total_add_up_to_the_total(earning, rules, typos, points):
    exam = Exam(rubric=stored([Axis("style", "表現", weight=0.5)]))
    prompt = Prompt(exam=exam, own_scheme=SCHEME | {"uses_rubric": True}, points=points)
    scores = dict(zip(["a", "b", "style", "short", "term", "typo"], [*earning, *rules, typos], strict=True))
    total = completed(prompt, scores, {})["total"]
    running = sum(by_score[min(scores[key], len(by_score) - 1)] for key, by_score in worths(prompt).items())
    assert total == pytest.approx(sum(parts_of(prompt, scores).values())) == pytest.approx(max(0, running))
    assert 0 <= total <= prompt.full_points + 1e-6


def test_the_model_answers_statements_are_the_first_draft(client, exam):
    prompt = make_prompt(exam, model_answers=["アスファルトが昼の熱をため、夜になっても気温が下がらない。排熱も多い。"])
    assert edit(client, prompt, {"point-0-points": 3, "penalty-0-name": "誤字", "penalty-0-cap": 2}).status_code == 302
    prompt = Prompt.objects.get()
    assert prompt.key_points == ["アスファルトが昼の熱をため", "夜になっても気温が下がらない。", "排熱も多い。"]
    assert ([axis.name for axis in prompt.axes][-2:], prompt.full_points) == (["Key point 3", "誤字"], 5)


@pytest.mark.parametrize(
    ("point", "warns"),
    [
        (A + B, True),
        ("建物の密集で風が弱まり、熱が運び去られにくくなる。", False),
        ("直接の原因として、米の買い占めで米価が急騰したことを述べている。", False),
        ("夜になっても気温が下がらない、という点にふれている。「夜も暑い」でも可。", False),
        ("型くずれを防ぐため、平らに干すことを書いている。理由がなければ部分点", False),
    ],
)
def test_only_a_key_point_of_several_sentences_is_said_to_hold_several_statements(client, exam, point, warns):
    page = client.get(url("teacher:scheme", make_prompt(exam, key_points=[point])))
    assert ("more than one statement" in page.text) == warns


def test_a_new_value_recomputes_every_total_after_showing_the_effect(client, prompt, essays, both_tick, exam):
    both_tick(essays[0], 2, 2)
    question = edit(client, prompt, {"point-0-points": 6, "point-0-description": "地面が熱をためる。"})
    assert "5 / 5 → <b>8 / 8" in question.text
    assert outcome_of(essays[0]).points == 5
    consent(client, question)
    assert outcome_of(essays[0]).points == 8
    assert "要素A: Points" in client.get(url("teacher:history", exam)).text


def test_marks_by_the_rubric_count_again_when_key_points_are_given_up(client, exam, raters):
    prompt = make_prompt(exam)
    [essay] = add_essays(prompt, 1)
    for rater in raters:
        rate(essay, rater, 4)
    consent(client, edit(client, prompt, {}))
    assert outcome_of(essay).status is Status.UNMARKED
    consent(client, edit(client, prompt, {"marked_by": "rubric"}))
    assert outcome_of(essay).points == 16


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"point-0-partial": 3}, "less than the key point"),
        ({"point-0-points": "1e308"}, "less than or equal to 1000"),
        ({"point-0-description": "　"}, "required"),
        ({"point-0-description": B}, "are the same"),
        ({"point-0-DELETE": "on", "point-1-DELETE": "on"}, "at least one key point"),
        ({"point-0-points": 0, "point-0-partial": "", "point-1-points": 0}, "worth more than 0"),
        ({"penalty-0-amount": ""}, "Give the points to take off"),
        ({"penalty-0-cap": 0.5}, "The cap is less"),
        ({"penalty-2-terms": "、"}, "required"),
        ({"min_characters": ""}, "needs the fewest characters"),
    ],
)
def test_a_bad_scheme_is_refused(client, prompt, changes, message):
    assert message in edit(client, prompt, changes).text
    assert Prompt.objects.get().own_scheme == SCHEME


def test_ticks_on_paper_are_signs_or_points(client, exam, essays):
    rows = ["学籍番号,採点者,要素A,要素B,誤字", "S0001,rater-1,○,〇,1", "S0001,rater-2,3,2,", "S0003,rater-1,△,×,"]

    def upload(lines):
        file = SimpleUploadedFile("scores.csv", "\n".join(lines).encode())
        return PreviewPage(
            client, client.post(url("teacher:upload", exam) + "?kind=scores", {"files": file}, follow=True)
        )

    assert "is not one of: ○ (2), × (0)" in upload([*rows, "S0004,rater-1,○,△,"]).text
    upload(rows).confirm()
    assert (outcome_of(essays[0]).points, outcome_of(essays[2]).marks[0].scores["a"]) == (4.5, 1)


def test_exports_and_sheets_have_the_ticks_and_their_sum(client, exam, essays, raters):
    tick(essays[0], raters[0], 2, 2, typo=1)
    tick(essays[0], raters[1], 1, 2)
    run_jobs()
    full, grades = table(client, exam, "full")[0], table(client, exam, "gradebook")[0]
    columns = ["要素A Rater 1", "要素A Rater 2", "要素A Before rounding", "要素A Machine score", "Total Rater 1"]
    assert [full[column] for column in columns] == ["○", "△", "2", "○", "4"]
    assert [grades[f"Q1 {column}"] for column in ("要素A", "要素B", "Deduction", "Points earned")] == [
        "2",
        "2",
        "0.5",
        "3.5",
    ]
    assert [row["Score"] for row in table(client, exam, "ratings")[:3]] == ["○", "○", "1"]
    sheet = client.get(url("teacher:sheets", exam)).context["sheets"][0].parts[0]
    assert sheet.key_points == [("partly", "2 / 3", A), ("covered", "2 / 2", B)]
    assert (sheet.penalties, sheet.working) == (["−0.5 誤字"], "2 + 2 − 0.5 = 3.5")
    with zipfile.ZipFile(io.BytesIO(client.get(url("teacher:download", exam, "anonymised", "zip")).content)) as archive:
        [line] = [each for each in map(json.loads, archive.open("answers.jsonl")) if each["ratings"]]
    assert (line["ratings"], line["points"]) == ({"comprehension": [4, 3]}, [2, 2])


def test_the_third_readings_page_names_the_schemes_own_gap(client, exam):
    make_scheme_prompt(exam, SCHEME | {"gap": 3.5})
    text = client.get(url("rater:disputes", exam)).text
    assert ("totals differ by 3.5" in text, "on any axis" in text) == (True, False)


def test_credit_for_handing_in_is_never_exported_as_ticks(client, exam, prompt, essays, teacher):
    give_credit(prompt, creditable(prompt).values(), teacher)
    assert table(client, exam, "full")[0]["Points earned"] == "5"
    with zipfile.ZipFile(io.BytesIO(client.get(url("teacher:download", exam, "anonymised", "zip")).content)) as archive:
        lines = list(map(json.loads, archive.open("answers.jsonl")))
    assert [set(line) for line in lines] == [{"prompt_id", "answer_id", "text", "ratings"}] * 5


def test_agreement_is_reported_in_total_and_for_each_key_point(client, exam, prompt, essays, raters):
    for essay, first, second in zip(
        essays, [(2, 2), (2, 0), (0, 2), (0, 0)], [(2, 2), (1, 0), (0, 2), (0, 0)], strict=False
    ):
        tick(essay, raters[0], *first)
        tick(essay, raters[1], *second)
    run_jobs()
    report = client.get(url("teacher:prompt_agreement", prompt)).context
    assert [section.label for section in report["sections"]] == ["Total"]
    assert [rows[1].statistics.exact for _point, rows in report["by_point"]] == [0.75, 1]
    assert report["by_point"][1][1][0].figure.n == 4
    assert {row["Axis"] for row in table(client, exam, "statistics")} == {"Total", "要素A", "要素B"}
    for page in ("teacher:essays", "teacher:prompt", "teacher:methods", "teacher:edit_prompt"):
        assert client.get(url(page, prompt), {"axis": "a"}).status_code == 200


def test_the_teacher_first_sees_what_the_class_missed(client, prompt, essays, both_tick):
    for essay, ticks in zip(essays, [(2, 2), (2, 0), (0, 2), (0, 0), (0, 2)], strict=True):
        both_tick(essay, *ticks)
    page = client.get(url("teacher:essays", prompt))
    first = page.context["missed"][0]
    assert (first.text, first.missing, [each.code for each in first.examples]) == (A, 3, ["S0003", "S0005"])


def test_the_machine_can_read_second_on_the_total(teacher, raters):
    exam = make_exam(teacher, raters, machine_reads_second=True, audit_percent=0)
    essays = add_essays(make_scheme_prompt(exam), TEXTS[:2])
    for essay in essays:
        tick(essay, essay.assignments.get().rater, 2, 2)
    run_jobs()
    assert [outcome_of(essay).status for essay in essays] == [Status.FINAL, Status.IN_PROGRESS]


def test_red_pen_is_printed_at_its_phrase_after_a_correction(client, client_of, exam, prompt, essays, raters, teacher):
    remarks = json.dumps([{"start": BOTH.index("排熱"), "quote": "排熱", "text": "<よい語>"}])
    save(client_of(raters[0]), seat(essays[0], raters[0]), {"a": 2, "b": 2}, remarks=remarks)
    tick(essays[0], raters[1], 2, 2)
    save_essays(prompt, {essays[0].student: f"まず、{BOTH}"}, teacher)
    page = client.get(url("teacher:sheets", exam)).text
    assert "自動車の<u>排熱</u><sup>(1)</sup>" in page
    assert "(1) &lt;よい語&gt;" in page


@pytest.mark.parametrize(
    "remarks", ["{}1", "[1]", '[{"start": -1, "quote": "a"}]', '[{"start": 0, "quote": "\\ud800"}]']
)
def test_malformed_red_pen_is_refused(client_of, essays, raters, remarks):
    assert save(client_of(raters[0]), seat(essays[0], raters[0]), {}, "draft", remarks=remarks).status_code == 400


@given(
    st.text("あい𠮷.", max_size=12), st.lists(st.tuples(st.integers(0, 12), st.text("あい𠮷.", min_size=1, max_size=3)))
)
def test_red_pen_never_alters_the_text_or_marks_another_phrase(text, phrases):
    remarks = place(text, [{"start": start, "quote": quote, "text": ""} for start, quote in phrases])
    assert "".join(stretch.text for stretch in stretches(text, remarks)) == text
    assert all(text[slice(*each.span)] == each.quote if each.span else each.quote not in text for each in remarks)


def test_a_phrase_can_be_shared_and_only_its_author_or_a_teacher_removes_it(client, client_of, prompt, raters, exam):
    author, other, path = client_of(raters[0]), client_of(raters[1]), url("rater:phrases", prompt)
    author.post(path, {"comment": "根拠が弱い"})
    author.post(path, {"comment": "主語がない", "share": "on"})
    shared = exam.phrases.get(is_shared=True)
    assert other.post(path, {"forget": shared.pk}).context["phrases"] == [shared]
    assert client.post(path, {"forget": shared.pk}).context["phrases"] == []
