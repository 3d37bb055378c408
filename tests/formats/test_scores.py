import pytest

from essaygrader.formats.archives import File
from essaygrader.formats.errors import FormatError
from essaygrader.formats.reading import Choices, read
from essaygrader.formats.scores import parse_mark, read_agreement_table, scores_on
from essaygrader.formats.sheets import ColumnRole
from essaygrader.formats.sources import open_upload
from essaygrader.formats.tables import TableRow


@pytest.mark.parametrize(("text", "mark"), [("４", 4), (" 3.0 ", 3), ("5点", 5), ("③", 3), ("", None), ("－", None)])
def test_marks(text, mark):
    assert parse_mark(TableRow(7, ["", text]), 1, 1, 5) == mark


@pytest.mark.parametrize("text", ["6", "0", "2.5", "良", "1,000", "3/5", "inf"])
def test_a_bad_mark_names_its_cell(text):
    with pytest.raises(FormatError, match="cell B7"):
        parse_mark(TableRow(7, ["", text]), 1, 1, 5)


@pytest.mark.parametrize(
    "header",
    [
        ",佐藤,,鈴木,,\n学籍番号,理解力,論理性,理解力,論理性,合計",
        "学籍番号,佐藤,,鈴木,,合計\n,理解力,論理性,理解力,論理性,",
    ],
)
def test_merged_headers_are_read_as_one(header):
    reading = read(open_upload([File("a.csv", f"{header}\n001,1,2,3,4,10".encode())]), scores_on([]), Choices())
    headers = [column.header for column in reading.columns(ColumnRole.VALUE)]
    assert headers == ["佐藤 理解力", "佐藤 論理性", "鈴木 理解力", "鈴木 論理性"]
    assert [record.values for record in reading.records] == [["1", "2", "3", "4"]]


@pytest.mark.parametrize(
    "text",
    [
        "rater1,rater2,machine\n1,,2.5\n3,4,5",
        "Title\n\nMachine;id;Rater 2;RATER_1\n2,5;a;NA;１\n;;;\n5;b;4;3\nAverage;;4;2",
        "採点者1\t採点者2\t機械採点\n1\t-\t2.5\n3\t4\t5",
    ],
)
def test_agreement_table(text):
    expected = {"rater1": [1, 3], "rater2": [None, 4], "machine": [2.5, 5]}
    assert read_agreement_table([File("a.csv", text.encode())]) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2", "rater1"),
        ("rater1,rater2,machin\n1,2,3", "machine"),
        ("rater1,rater2,rater2,machine\n1,2,3,4", "More than one"),
        ("rater1,rater2,machine\n1,2,3,5", "row 2"),
        ("rater1,rater2,machine\n1,x,3", "cell B2"),
        ("rater1,rater2,machine\n#REF!,1,3", "cell A2"),
        ("rater1,rater2,machine\n", "no scores"),
    ],
)
def test_agreement_refusals(text, cause):
    with pytest.raises(FormatError, match=cause):
        read_agreement_table([File("a.csv", text.encode())])
