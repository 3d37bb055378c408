import pytest
from bs4 import BeautifulSoup

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import save_essays
from tests.factories import run_jobs
from tests.results.helpers import set_machine


def table(response):
    """Each row's text, by student id."""
    rows = BeautifulSoup(response.content, "html.parser").select("#essays tbody tr")
    return {row.th.text: [" ".join(cell.text.split()) for cell in row.select("td")] for row in rows}


def test_every_state_has_a_word_of_its_own(visit, prompt, marked):
    run_jobs()
    rows = table(visit("essays", prompt.pk))
    assert [cells[-1] for cells in rows.values()] == [
        *("Absent", "Final", "Needs a third reading", "Final By decision", "Being marked"),
        *("Unmarked", "Blank", "Unmarked", "Not uploaded"),
    ]
    assert rows["S0001"][3:6] == ["2", "3", "3(2.5)"]
    assert [rows[code][-2] for code in ("S0001", "S0003", "S0005", "S0006")] == [
        "10",
        "(Deduction −1.5) 14.5",
        "–",
        "0",
    ]
    assert (rows["S0006"][6], rows["S0007"][6]) == ("–", "Set aside")


def test_provisional_and_stale_scores_say_so(visit, prompt, marked, teacher):
    run_jobs()
    set_machine(prompt, {marked["agreed"]: {"is_provisional": True}})
    save_essays(prompt, {marked["half"].student: "書き起こしを直した答案である。"}, teacher)
    rows = table(visit("essays", prompt.pk))
    assert "Provisional" in rows["S0001"][6]
    assert "Out of date" in rows["S0004"][6]
    assert list(table(visit("essays", prompt.pk, only="corrected"))) == ["S0004"]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("ｓ０００２", ["S0002"]),
        ("欠席太郎", ["007"]),
        ("co2　ヒートアイランド 𠮷", ["S0001"]),
        ("ヒートアイラント 𠮷", []),
        (".*", []),
    ],
)
def test_search(visit, prompt, marked, words, found):
    assert list(table(visit("essays", prompt.pk, q=words))) == found


def test_rows_without_the_value_come_last_either_way(visit, prompt, marked):
    assert list(table(visit("essays", prompt.pk, sort="final")))[:3] == ["S0001", "S0003", "007"]
    assert list(table(visit("essays", prompt.pk, sort="-final")))[:3] == ["S0003", "S0001", "007"]


def test_filters(visit, prompt, marked, teacher):
    change_prompt(prompt, teacher, min_characters=10, max_characters=marked["agreed"].characters)
    run_jobs()
    key = "comprehension"
    values = {"agreed": 2.6, "disputed": 3, "decided": 2, "half": 5, "unmarked": 1}
    set_machine(
        prompt,
        {
            marked[name]: {"values": {key: value}, "scores": {key: round(value)}, "uncertainties": {key: value}}
            for name, value in values.items()
        },
    )
    set_machine(prompt, {marked["disputed"]: {"flags": ["off_topic"]}})

    def found(**query):
        return list(table(visit("essays", prompt.pk, **query)))

    assert found(status="absent") == ["007"]
    assert found(only="flagged") == ["S0002"]
    assert found(only="unsure") == ["S0004"]
    assert found(only="far") == ["S0003", "S0004"]
    assert found(only="over") == ["S0002", "S0003", "S0004", "S0005"]
    assert found(only="under") == found(only="set_aside") == ["S0007"]
    assert found(axis=key, human=3, machine=3) == ["S0001"]
    marked["agreed"].assignments.update(assisted=True)
    assert found(axis=key, human=3, machine=3) == []


def test_nonsense_in_the_query_is_ignored(visit, prompt, marked):
    junk = dict.fromkeys(["q", "axis", "status", "only", "sort", "human", "machine", "page"], "²\0")
    assert table(visit("essays", prompt.pk, **junk)) == table(visit("essays", prompt.pk))


def test_an_undefined_qwk_is_a_dash_with_its_reason(visit, prompt, marked):
    figures = BeautifulSoup(visit("essays", prompt.pk).content, "html.parser").select("#headline dd")
    raters, machine = (" ".join(figure.text.split()) for figure in figures[1:3])
    assert raters == "-0.08 n = 3"
    assert machine.startswith("– n = 0 No marked essay")


def test_an_empty_prompt_says_what_to_do(visit, prompt):
    assert "Type one in" in visit("essays", prompt.pk).text
