import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.exams.essays import enrol
from essaygrader.formats.archives import Budget, File
from essaygrader.formats.filling import fill_column
from essaygrader.formats.tables import read_tables
from essaygrader.term.weeks import change_course
from tests.marking.helpers import url
from tests.term.helpers import mark, write

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"


@pytest.fixture
def fill(course, week, students, teacher, client_of):
    """0011 has 8 of 10, 0012 has 2, 0013 is not marked, and 0014 has 6. It gives the preview and the download."""
    for student, score in zip(students, (4, 1, None, 3), strict=True):
        write(week, student, "都市は暑い。")
        if score:
            mark(week, student, score)
    client = client_of(teacher)

    def send(data, name="成績.csv", **choices):
        def post(fields):
            return client.post(url("teacher:registrar", course), fields | {"file": SimpleUploadedFile(name, data)})

        form = post({}).context.get("form")
        fields = {key: value for key, value in form.data.items() if value is not None} | choices if form else {}
        return BeautifulSoup(post(fields).text, "lxml"), post(fields | {"download": ""}).content

    return send


def left_alone(page):
    return {row.th.text.split()[0]: row.select("td")[-1].text for row in page.select("#left-alone tbody tr")}


@pytest.mark.parametrize(("encoding", "delimiter"), [("cp932", ","), ("utf-8-sig", ";"), ("utf-16", "\t")])
def test_a_text_file_changes_only_in_its_scores(fill, encoding, delimiter):
    def sheet(first, second):
        text = f'成績報告書\r\n\r\nNo,学籍番号,氏名,評点,備考\r\n1,11,青木　葵,{first},"髙\r\n""表"""\r\n'
        text += f'2,"0012",石田 蓮,"{second}",\r\n3,0013,上野 凛,9,\r\n4,0014,別の 人,,\r\n5,0099,大野 翼,,\r\n合計,,,,'
        return text.replace(",", delimiter).encode(encoding).replace(b"\xee\xe0", b"\xfb\xfc")

    page, filled = fill(sheet("", "7"), column=3)
    assert filled == sheet("8", "2")
    assert left_alone(page) == {
        "0013": "Q1 Awaiting marking",
        "0014": "Here this id belongs to 江口 湊",
        "0099": "No student here has this id",
    }
    assert "7 → 2" in page.select_one(".warning").text


def test_a_workbook_keeps_its_other_sheets_charts_and_formulas(fill, course, teacher):
    change_course(course, teacher, share=33)
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        book.add_worksheet("記入要領").write_column(0, 0, ["注意", "整数で記入"])
        sheet = book.add_worksheet("O'Neil & 名簿")
        sheet.set_column(2, 2, 12, book.add_format({"bg_color": "yellow"}))
        for number, row in enumerate([["学籍番号", "氏名", "平常点", "合計"], [11, "青木葵"], ["0012"], ["0014"]], 1):
            sheet.write_row(number, 0, row)
        sheet.write("D3", "=C3+1")
        sheet.write("C4", "未")
        sheet.write("C5", "=1+1")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": [sheet.name, 2, 2, 4, 2]})
        sheet.insert_chart("F1", chart)
    page, filled = fill(output.getvalue(), "成績.xlsx", column=2, decimals=0)
    sheet = openpyxl.load_workbook(io.BytesIO(filled))["O'Neil & 名簿"]
    assert [sheet[cell].value for cell in ("A3", "C3", "D3", "C4", "C5")] == [11, 26, "=C3+1", 7, "=1+1"]
    assert sheet["C3"].fill.fgColor.rgb == "FFFFFF00"
    assert (left_alone(page), page.select_one("#unlisted").text) == (
        {"0014": "The cell holds a formula"},
        "0013 上野 凛",
    )
    before, after = zipfile.ZipFile(output), zipfile.ZipFile(io.BytesIO(filled))
    changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"xl/workbook.xml", "xl/worksheets/sheet2.xml"}


@pytest.mark.parametrize("code", ["26A001", "501"])
def test_moodles_worksheet_needs_no_choice(fill, course, week, code):
    [student] = enrol(course, {code: "霧島 葵"}).values()
    write(week, student, "都市は暑い。")
    mark(week, student, 4)
    worksheet = (SAMPLES / "awkward" / "moodle-worksheet.csv").read_bytes()
    assert fill(worksheet)[1] == worksheet.replace(b"grading,,100.00", b"grading,80,100.00", 1)


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.xls", (SAMPLES / "excel-97.xls").read_bytes(), "Only an xlsx or CSV"),
        ("a.xlsx", b"PK\x03\x04broken", "damaged"),
        ("a.csv", "学籍番号,評点\n".encode(), "lists no students"),
    ],
    ids=["xls", "damaged", "empty"],
)
def test_a_file_that_cannot_be_filled_says_why(fill, name, data, said):
    assert said in fill(data, name)[0].select_one(".error").text


def test_the_ids_are_never_written_over(fill):
    assert "column of ids" in fill("学籍番号,評点\n0011,\n".encode(), column=0)[0].select_one(".errorlist").text


CELL = st.sampled_from(["", "x", "表ソ", " 5 ", '"a,b"', '"a\r\nb"', '"say ""no"""', '"引用"のあと', 'a"b', ' "c" '])


@given(st.lists(st.lists(CELL, max_size=4), max_size=6), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 4))
def test_the_reader_finds_each_number_in_its_row_and_every_other_cell_as_it_was(rows, end, column):
    lines = ["学籍番号,氏名,評点", *(",".join([f"S{n}", *row]) if row else "" for n, row in enumerate(rows))]
    file = File("a.csv", end.join(lines).encode("cp932"))
    [before] = read_tables(file, "ja", Budget())
    numbers = {row.number: str(row.number) for row in before.rows[1::2]}
    [after] = read_tables(File("a.csv", fill_column(file, "", column, numbers).data), "ja", Budget())
    for old, new in zip(before.rows, after.rows, strict=True):
        wanted = [numbers[old.number] if n == column and old.number in numbers else old.cell(n) for n in range(6)]
        assert [new.cell(n) for n in range(6)] == wanted
