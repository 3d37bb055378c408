import pytest

from essaygrader.formats.archives import File
from essaygrader.formats.errors import FormatError
from essaygrader.formats.essays import essays_in
from essaygrader.formats.reading import Choices
from essaygrader.formats.sheets import ColumnRole
from essaygrader.formats.sources import open_upload
from tests.formats.builders import answers_of, essays_of, ods, xlsx, zipped

A, B = "都市は郊外より暑い。", "舗装が熱をためる。"
CLASS = {"00123": [A], "00124": [B]}
ROWS = [["学籍番号", "解答"], ["00123", A], ["00124", B]]


def table(header, row):
    return "\n".join([header, row.format(id="00123", text=A, n=1), row.format(id="00124", text=B, n=2)])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Student ID , ANSWER", "{id},{text}"),
        ("解　答\t学 籍 番 号", "{text}\t{id}"),
        (";;受験番号;;答案", ";;{id};;{text}"),
        ("sep=;\nｓｔｕｄｅｎｔ＿ｉｄ;Essay", "{id};{text}"),
        ("第3回, 小論文\n\n学生番号（半角7桁）,小論文【必須】", "{id},{text}"),
        ("No.,学籍番号,フリガナ,本文,文字数,備考", "{n},{id},ヤマダ,{text},10,遅れて提出したので、減点すること{n}。"),
        ("ID,text", "{id},{text}"),
        ("学籍番号,問一\n記入例,ここに入力", "{id},{text}"),
        (
            "学籍番号,小論文,志望学部,課題タイトル",
            "{id},{text},人間環境学部環境デザイン学科都市計画コース{n},暑い{n}。",
        ),
        ("ID,完了時刻,ID2,なぜか。", "{n},2026/7/14,{id},{text}"),
        ("Student,Essay", "{id},{text}"),
        ("Student ID number,Essay", "{id},{text}"),
        ("メール,学籍番号を半角数字で。,解答", "{n}@example.org,{id},{text}"),
        ("ID,学籍番号,問1", "{n},{id},{text}"),
        ("学籍番号,志望理由,部活", "{id},{text},野球"),
        ("学籍番号 / Student ID,解答 / Answer", "{id},{text}"),
        ("学籍番号,解答", '="{id}",{text}'),
        ("学籍番号, 解答", '"{id}", "{text}"'),
        (",student_id,text", "{n},{id},{text}"),
        (
            "タイムスタンプ,スコア,1. あなたの学籍番号を半角で入力してください。,お名前を教えてください,"
            "クラスを選んでください,"
            "なぜか。,なぜか。 [スコア],なぜか。 [フィードバック],利用に同意しますか？",
            "2026/7/14 10:00,0 / 5,{id},山田,A,{text},-- / 5,よい。,はい",
        ),
        (
            "Id,Start time,Completion time,Email,Name,Total points,Quiz feedback,Last modified time,"
            "What is your student number?,Points - What is your student number?,Why?,Points - Why?,Feedback - Why?",
            "{n},7/14/26 10:00,7/14/26 10:30,anonymous,,,,,{id},,{text},,Well argued.",
        ),
        (
            "Last name,First name,ID number,Email address,State,Started on,Completed,Time taken,Grade/10.00,"
            "Question 1,Response 1,Right answer 1",
            "Yamada,Taro,{id},a{n}@example.org,Finished,1 July 2026,1 July 2026,3 mins,-,"
            "Explain {n}. 説明せよ。,{text},-",
        ),
        ("ユーザ名,IDナンバー,解答 1", "{id},,{text}"),
    ],
)
def test_columns_are_known_by_their_meaning(header, row):
    assert answers_of(table(header, row)) == CLASS


@pytest.mark.parametrize(
    ("header", "row", "first_id"),
    [
        ("学年,組,番号,氏名,解答", "１年,2組,0{n},山田,{text}", "1-2-1"),
        ("クラス,出席番号,解答", "1年A組,{n},{text}", "1-A-1"),
        ("クラス,番号,解答", "A,{id},{text}", "00123"),
        ("出席番号,解答", "{n},{text}", "1"),
        ("ID,開始時刻,完了時刻,メール,名前,なぜか。", "{n},,,s{id}@example.org,山田,{text}", "s00123@example.org"),
        ("No,メールアドレス,解答", "{n},s{id}@example.org,{text}", "s00123@example.org"),
        ("学籍番号,解答", "　Ａ－{n}\u200b,{text}", "A-1"),
        ("学籍番号,解答", "12{n}.0,{text}", "121"),
    ],
)
def test_ids(header, row, first_id):
    assert answers_of(table(header, row))[first_id] == [A]


def test_family_and_given_names_are_joined_in_their_own_order():
    essays = essays_of("ID number,First name,Surname,Response 1\n1,太郎,山田,a\n2,Ann,Lee,b")
    assert [each.name for each in essays.submissions] == ["山田 太郎", "Ann Lee"]


@pytest.mark.parametrize(
    "text", ["NA", "-", "'=' assigns", '"熱の島"と呼ぶ', "葛\U000e0100𠮷\u2028●", "　字下げ　", "No"]
)
def test_answers_stay_as_written(text):
    assert answers_of(f"学籍番号\t解答\n00123\t{text}\n") == {"00123": [text]}


def test_footers_staff_and_repeated_headers_are_not_students():
    header = "ロール,学籍番号,解答"
    rows = f"{header}\n担当教員,t1,\n履修生,00123,{A}\n{header}\n履修生,00124,{B}\n,合計,2\n#end,,\n"
    assert answers_of(rows) == CLASS


@pytest.mark.parametrize("header", ["タイムスタンプ,学籍番号,部活,感想,首都", "日付,学籍番号,部活,問1：原因,問2：対策"])
def test_one_word_answers_beside_essays(header):
    assert answers_of(f"{header}\n2026/7/14,001,野球,{A},東京") == {"001": [A, "東京"]}


def test_handing_in_nothing_is_not_a_blank_paper():
    assert answers_of("学籍番号,提出,本文\n001,未提出,\n002,提出済,") == {"001": [None], "002": [""]}


def test_a_row_for_each_essay():
    essays = essays_of(f"学籍番号,設問,解答\n1,問1,{A}\n1,問2,{B}\n2,問2,{A}")
    assert essays.titles == ["問1", "問2"]
    assert [each.answers for each in essays.submissions] == [[A, B], [None, A]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('id,name,text\n1,"a\nb","open\n2,c,d', "line 3"),
        ('id,text\n1,"open\n2,"closed"\n', "line 2"),
        ('id,text\n001,"open\n002,five inches is 5"\n', "row 2 seems to take in"),
        ("id,text\n1,hot, and humid\n", "more cells than headers in row 2"),
        (f"id,text\n001,{A}\n{B}\n002,{A}", "row 3"),
        ("id,text\n001,It is hot\nand humid\n002,b\n003,c", "row 3"),
        (f"id,text\n1,{A}\n,{B}", "row 3"),
        (f"00123,{A}\n学籍番号,解答\n00124,{B}", "row 1"),
        (f"id,text\n１,{A}\n1,{B}", r"1 \(row 2, row 3\)"),
        (f"id,text\n2.02601E+11,{A}", "cell A2"),
        ("id,text\n1,#NAME?", "cell B2"),
        (f"id,name,text\n1,{A}", "in place of the name in row 2"),
        (f"id,text,\n1,{A},{B}", "Column C has text but no header"),
        (f"学籍番号,学籍番号,解答\n1,2,{A}", "More than one column"),
        (f"ID,開始時刻,完了時刻,メール,なぜか。\n1,,,anonymous,{A}", "student ids"),
        (f"氏名,解答\n山田,{A}", "student ids"),
        (f"00123\t山田\t{A}", "student ids"),
        ("学籍番号,氏名\n1,山田", "answers"),
        ("学籍番号,解答\n", "upload.csv has no students.*upload it again"),
        *((text, "upload.csv is empty.*upload it again") for text in ("", ",,\r\n,,\r\n")),
        *((f"id,text\n{date},{A}", "into a date in cell A2") for date in ("1月2日", "2001/2/15", "2-Jan", "Jan-15")),
        ("id,text\n7," + "あ" * 20_001, "20,000"),
        ("id,text\n" + "".join(f"{n},a\n" for n in range(10_001)), "10,000"),
        ("id,text\n" + "1,a\n" * 100_001, "too large"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, cause):
    with pytest.raises(FormatError, match=cause):
        answers_of(text)


def test_an_essay_at_the_limit_is_read():
    text = "葛\U000e0100" + "あ" * 19_999
    assert answers_of(f"id,text\n1,{text}") == {"1": [text]}


def test_a_paste_without_a_header_is_guessed_and_asked_about():
    essays = essays_of(f"1\t00123\t山田 太郎\t{A}\n2\t00124\t髙﨑 花子\t{B}\n", "pasted.tsv")
    assert [question.code for question in essays.reading.questions] == ["guessed"]
    assert essays.submissions == [("00123", "山田 太郎", [A]), ("00124", "髙﨑 花子", [B])]


def test_the_users_choice_of_columns_wins():
    sources = open_upload([File("a.csv", "甲,乙\nあ,い\n".encode())])
    essays = essays_in(sources, Choices(header_row=0, roles={1: ColumnRole.ID, 0: ColumnRole.VALUE}))
    assert essays.submissions == [("乙", "", ["甲"]), ("い", "", ["あ"])]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2026/07/14 1:05:00 午後 GMT+9", "2026/07/14 11:30:00 午前 GMT+9"),
        ("2026年 10月 1日(木曜日) 9:00", "2026年 9月 30日(水曜日) 10:00"),
        ("令和8年7月14日 午後1時5分", "R8.7.14 11:00"),
        ("1 October 2026  9:00 AM", "30 September 2026  9:00 PM"),
        ("10/1/26 9:00:00", "9/30/26 9:00:00"),
        ("2026-07-14T02:00:00Z", "2026-07-14T10:00:00+09:00"),
        ("46218.5", "46218.25"),
        ("2026-07-14 10:00", "-"),
    ],
)
def test_the_latest_submission_is_offered_whatever_the_order_of_rows(later, earlier):
    assert answers_of(f"id,提出日時,text\n1,{later},{A}\n1,{earlier},{B}", accept=["repeats"]) == {"1": [A]}


def test_a_blank_resubmission_does_not_replace_an_essay():
    assert answers_of(f"id,text\n1,{A}\n1,{B}\n1,", accept=["repeats"]) == {"1": [B]}


def test_two_names_under_one_id_are_a_question_of_their_own():
    with pytest.raises(FormatError, match="山田, 鈴木"):
        answers_of(f"id,name,text\n1,山田,{A}\n1,鈴木,{B}", accept=["repeats"])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.ods",
            ods(ROWS, '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'),
        ),
        ("a.XLSX", xlsx({"説明": [["B列に解答を入力"]], "記入例": [ROWS[0], ["99999", A]], "答案": ROWS})),
        ("a.xlsx", xlsx({"1組": ROWS[:2], "2組": ROWS[::2]})),
        ("a.xlsx", xlsx({"名簿": [["学籍番号", "氏名"], ["00125", "山田"]], "答案": ROWS})),
        ("a.xlsx", xlsx({"答案": ROWS, "古い": ROWS}, lambda _, sheet: sheet.hide())),
        ("a.xls", table("学籍番号\t解答", "{id}\t{text}").encode("cp932")),
        ("a.zip", zipped({"b.zip": zipped({"c/d.xlsx": xlsx({"A": ROWS})}), "readme.txt": "説明", ".DS_Store": "x"})),
    ],
    ids=["ods", "instructions", "classes", "roster", "hidden", "misnamed", "zipped"],
)
def test_workbooks(name, data):
    assert answers_of(data, name) == CLASS


def test_sheets_that_share_students_are_not_read_as_one():
    data = xlsx({"問1": ROWS, "問2": [ROWS[0], ["00123", B]]})
    with pytest.raises(FormatError, match=r"問1.*問2"):
        answers_of(data, "a.xlsx")
    assert answers_of(data, "a.xlsx", accept=["sheets"], sheet=1) == {"00123": [B]}


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [
        ("00000", "00123"),
        ('"26B"000', "26B123"),
        ("00-000", "00-123"),
        ("\\S0000_ ", "S0123"),
        ('0"点"', "123"),
        ("0.00", "123"),
    ],
)
def test_an_id_is_read_as_its_format_shows_it(number_format, shown):
    def add(workbook, sheet):
        sheet.write_number(1, 0, 123, workbook.add_format({"num_format": number_format}))

    assert answers_of(xlsx({"A": ROWS[:2]}, add), "a.xlsx") == {shown: [A]}


def test_an_id_in_an_ods_keeps_the_zeros_that_it_shows():
    cell = "<table:table-cell office:value-type={}><text:p>{}</text:p></table:table-cell>".format
    row = "<table:table-row>" + cell('"float" office:value="124"', "00124") + cell('"string"', B) + "</table:table-row>"
    assert answers_of(ods(ROWS[:2], row), "a.ods") == CLASS


def test_a_resubmission_replaces_only_what_it_answers():
    assert answers_of(f"id,問1,問2\n1,{A},{A}\n1,,{B}", accept=["repeats"]) == {"1": [A, B]}


def test_a_cell_that_says_absent_is_no_paper():
    rows = f"id,問1,問2\n1,欠席,\n2,{A},（未提出）\n3,absent,{B}"
    assert answers_of(rows) == {"1": [None, None], "2": [A, None], "3": ["absent", B]}


def test_cells_are_named_as_the_spreadsheet_names_them():
    with pytest.raises(FormatError, match="cell C4"):
        answers_of(xlsx({"A": [[], [], [None, None, "id", "text"], [None, None, 1e20, A]]}), "a.xlsx")


def test_a_stray_cell_in_the_far_corner_is_refused():
    with pytest.raises(FormatError, match="stray cell"):
        answers_of(xlsx({"A": ROWS}, lambda _, sheet: sheet.write(1_048_575, 16_383, "x")), "a.xlsx")


def test_windows_1252_for_an_english_exam():
    assert answers_of("id,text\n1,It’s hot".encode("cp1252"), language="en") == {"1": ["It’s hot"]}
