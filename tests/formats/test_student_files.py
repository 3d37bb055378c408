import unicodedata

import pytest

from essaygrader.formats.archives import File
from essaygrader.formats.errors import FormatError
from essaygrader.formats.file_names import label_files, part_like, parts_of
from tests.formats.builders import answers_of, docx, essays_of, pdf, read_essays, run, xlsx, zipped


@pytest.mark.parametrize(
    "pattern",
    [
        "{id}_{name}.txt",
        "{name}_{id}.docx",
        "{id}{name}.txt",
        "{name}（{id}）.txt",
        "第3回 小論文_{id}　{name} (1).docx",
        "ENV101/2026-07-14_{id}-{name}_v2.txt",
        "20260714_{name}_{id}.txt",
        "2026/{id}_{name}/レポート1.docx",
        "環境学_{id}_{name}_修正版.docx",
        "7月14日{name}{id}.txt",
    ],
)
def test_id_and_name_are_found_in_the_path(pattern):
    students = [("00123", "山田 太郎"), ("00124", "髙﨑 花子")]
    labels = label_files([pattern.format(id=code, name=name) for code, name in students])
    assert [label[:2] for label in labels.values()] == students


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("２６Ａ００１.txt", "26A001"),
        ("s1234567_Ann Lee.txt", "s1234567"),
        ("1年2組05番 山田.txt", "1-2-5"),
        ("2組/05_山田.txt", "2-5"),
        ("1-2-15_山田.txt", "1-2-15"),
        ("report00123.txt", "00123"),
        ("1A260123-4_山田.txt", "1A260123-4"),
        ("00123-20260714.txt", "00123"),
        ("AB-123 山田.txt", "AB-123"),
        ("15月岡.txt", "15"),
        ("環境学1101_第5回演習1_261010001霧島葵.txt", "261010001"),
        ("7月提出_12日高.txt", "12"),
        ("ann.lee@example.org.txt", "ann.lee@example.org"),
    ],
)
def test_kinds_of_id(path, expected):
    assert label_files([path])[path].student_id == expected


def test_a_title_is_not_a_name_and_a_shared_family_name_is():
    def names(*paths):
        return [label.name for label in label_files(list(paths)).values()]

    assert names("001_修正版.docx", "002_ヒートアイランドについて.docx") == ["", ""]
    assert names("001_佐藤 太郎.docx", "002_佐藤 花子.docx") == ["佐藤 太郎", "佐藤 花子"]


def test_a_known_id_is_preferred():
    paths = ["550121_26001.txt", "550187_26002.txt"]
    assert [label.student_id for label in label_files(paths, {"26001", "26002"}).values()] == ["26001", "26002"]


@pytest.mark.parametrize(
    ("pointed", "path", "expected"),
    [
        ("987", "Bo van Dam_1042_550187_v2.docx", "1042"),
        ("550121", "Cy_7_550187.docx", "550187"),
        ("987", "Cy.docx", ""),
    ],
)
def test_pointing_at_the_id_in_one_name_finds_it_in_the_others(pointed, path, expected):
    example = "Ann Lee_987_550121.docx"
    assert part_like(path, example, parts_of(example).index(pointed)) == expected


def test_a_macs_zip():
    name = unicodedata.normalize("NFD", "00123_すずき.txt")
    placeholder = "x" * len(name.encode())
    data = zipped({placeholder: "暑い。", "__MACOSX/._a.txt": "\0", ".DS_Store": "\0", "~$123.docx": "\0"})
    essays = essays_of(data.replace(placeholder.encode(), name.encode()), "a.zip")
    assert (essays.submissions, essays.reading.questions) == ([("00123", "すずき", ["暑い。"])], [])


def test_files_dropped_at_once():
    files = [
        File("00123.txt", "学籍番号\t氏名\n暑い。".encode()),
        File("00124.docx", docx(f"<w:p>{run('寒い。')}</w:p>")),
    ]
    essays = read_essays([*files, File("Thumbs.db", b"\0")])
    assert essays.submissions == [("00123", "", ["学籍番号\t氏名\n暑い。"]), ("00124", "", ["寒い。"])]


def test_tables_saved_as_txt_are_not_taken_for_essays():
    data = zipped({f"2026_{n}組.txt": f"学籍番号\t解答\n00{n}\t暑い。".encode("utf-16") for n in (1, 2)})
    assert answers_of(data, "a.zip") == {"001": ["暑い。"], "002": ["暑い。"]}


def test_a_folder_for_each_prompt():
    data = zipped({"問2/001.txt": "b", "問1/001.txt": "a", "問2/002.txt": "c"})
    assert answers_of(data, "a.zip") == {"001": ["a", "b"], "002": [None, "c"]}


def test_manabas_download_takes_names_from_its_list():
    listed = xlsx({"A": [["# 学籍番号", "# 氏名", "# フォルダ"], ["26B001", "山田", "開く"], ["#end"]]})
    essays = essays_of(zipped({"reportlist.xlsx": listed, "26B001@u1/a.txt": "暑い。"}), "a.zip")
    assert (essays.submissions, essays.reading.questions) == ([("26B001", "山田", ["暑い。"])], [])


def test_moodles_empty_online_text_is_not_a_second_submission():
    folder = "Ann_7_assignsubmission_"
    data = zipped({f"{folder}file/a.pdf": pdf("Hot."), f"{folder}onlinetext/onlinetext.html": "<body></body>"})
    assert answers_of(data, "a.zip") == {"7": ["Hot."]}


@pytest.mark.parametrize(
    ("other", "content", "cause"),
    [
        ("002.jpg", "x", "002.jpg.*Transcribe"),
        ("002.pdf", pdf(""), "002.pdf.*Transcribe"),
        ("002.docx", "x", "002.docx.*damaged"),
        ("002.pages", zipped({"a": "b"}), "002.pages"),
        ("002.xlsx", xlsx({"A": [["暑い。"]]}), "002.xlsx"),
        ("山田.txt", "x", "No student id was found for 山田.txt"),
        ("001_again.txt", "x", "more than once: 001"),
    ],
)
def test_no_students_file_is_dropped_in_silence(other, content, cause):
    with pytest.raises(FormatError, match=cause):
        answers_of(zipped({"001.txt": "暑い。", other: content}), "a.zip")


def test_a_number_in_the_class_folder_is_no_ones_id():
    with pytest.raises(FormatError, match="file names"):
        answers_of(zipped({"ENV101/山田.txt": "a", "ENV101/鈴木.txt": "b"}), "a.zip")
