import csv
import io
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from essaygrader.formats.archives import Budget, File
from essaygrader.formats.cleaning import clean_essay
from essaygrader.formats.tables import read_tables
from essaygrader.formats.writing import write_csv, write_xlsx
from tests.formats.builders import answers_of

AWKWARD = ["=", "+", "-", "@", "＝", "'", '"', ",", ";", "\t", "\n", "\r\n", " ", "　", "𠮷", "_x0041_", "<r>", "</r>"]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(exclude_categories=["Cs", "Cc", "Cn"]), max_size=8).map(
    "".join
)
classes = st.dictionaries(
    st.from_regex(r"[A-Z]?[0-9]{1,8}", fullmatch=True),
    st.lists(texts.map(clean_essay), min_size=2, max_size=2),
    min_size=1,
)


def rows_of(students):
    return [["学籍番号", "解答1", "解答2"], *([code, *answers] for code, answers in students.items())]


@given(classes)
@example({"001": ["'=1", "''-"], "002": ["=1", "a\n003,b"]})
def test_csv_is_read_back_the_same(students):
    assert answers_of(write_csv(rows_of(students))) == students


@settings(max_examples=15)
@given(classes)
@example({"001": ["<r>a & b</r>", "_x000D_"], "002": ["=1", "a\x01b"], "003": ["<r>_x0041_</r>", "_x0041_"]})
def test_xlsx_is_read_back_the_same(students):
    assert answers_of(write_xlsx({"A": rows_of(students)}), "a.xlsx") == students


@given(texts)
def test_no_csv_cell_begins_as_a_formula(text):
    [[cell]] = csv.reader(io.StringIO(write_csv([[text]]).decode("utf-8-sig"), newline=""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@", "＝"))


def test_csv_leaves_numbers_alone():
    assert write_csv([[-1, -0.25, 3.0, None, float("nan"), "-1"]]) == '\ufeff"-1","-0.25","3","","","\'-1"\r\n'.encode()


def test_xlsx_has_numbers_and_text_but_no_formulas_or_links():
    sheet = zipfile.ZipFile(io.BytesIO(write_xlsx({"A": [[-1.5, "=1+1", "https://example.org", None]]})))
    markup = sheet.read("xl/worksheets/sheet1.xml").decode()
    assert '<c r="A1"><v>-1.5</v>' in markup
    assert not any(part in markup for part in ("<f>", "hyperlink", 'r="D1"'))


@pytest.mark.parametrize("names", [["a/b", "a:b", "A?B"], ["あ" * 40, "あ" * 41], ["", "'"]])
def test_any_title_can_name_a_sheet(names):
    data = write_xlsx({name: [[number]] for number, name in enumerate(names)})
    tables = read_tables(File("a.xlsx", data), "ja", Budget())
    assert [table.rows[0].cells for table in tables] == [[str(number)] for number in range(len(names))]
