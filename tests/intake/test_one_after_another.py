"""Files in the order in which they reach a teacher: a roster, the class, corrections and late papers."""

import pytest

from essaygrader.exams.models import Essay
from essaygrader.history.models import Action, Event
from tests.factories import make_prompt
from tests.formats.builders import zipped


def essays_of(exam, code):
    return list(Essay.objects.filter(student__exam=exam, student__code=code).values_list("text", flat=True))


def names(exam):
    return dict(exam.students.values_list("code", "name"))


@pytest.fixture
def prompts(exam):
    return [make_prompt(exam, question=question) for question in ("原因は何か。", "影響は何か。", "対策は何か。")]


@pytest.fixture
def the_class(prompts, sample):
    sample("roster.xlsx", kind="roster").confirm()
    sample("class.csv").confirm(tick=True)


@pytest.mark.usefixtures("the_class")
class TestAfterTheClass:
    def test_a_header_goes_where_it_went_before(self, exam, sample):
        page = sample("corrected.csv")
        assert (page.figures["Changed"], page.figures["New essays"]) == (3, 0)
        assert "番号は10である" in page.soup.select_one(".changed del").text
        assert "訂正後" in page.soup.select_one(".changed ins").text
        assert "Nothing has been imported" in page.confirm().text
        page.confirm(tick=True)
        assert "6 new and 0 changed" in sample("late.csv").confirm().text
        assert exam.prompts.count() == 3

    def test_someone_elses_id_is_matched_by_name(self, exam, sample):
        before = essays_of(exam, "026004")
        page = sample("wrong-id.csv")
        assert "026004 田中 美咲 ≠ 太田 蓮" in page.questions[0]
        assert page.chosen("prompt-") == [""] * 3
        page.change(dict(zip(page.selects("prompt-"), exam.prompts.values_list("pk", flat=True), strict=True)))
        page.confirm(tick=True)
        assert (essays_of(exam, "026004"), len(essays_of(exam, "026042"))) == (before, 3)

    def test_a_template_with_one_late_paper_leaves_the_absent_absent(self, exam, sample):
        sample("template-one-late.xlsx").confirm(tick=True)
        assert exam.students.filter(essays=None).exists()
        assert not Essay.objects.filter(characters=0, student__code__gt="026040").exists()

    def test_blank_papers_can_be_turned_back_into_absences(self, exam, sample):
        sample("template-one-late.xlsx").answer("empty_rows", "blank").confirm(tick=True)
        assert not exam.students.filter(essays=None).exists()
        written = Essay.objects.written().count()
        page = sample("template-one-late.xlsx").answer("empty_rows", "skip")
        assert "would become absences" in page.text
        page.confirm(tick=True)
        assert exam.students.filter(essays=None).exists()
        assert Essay.objects.written().count() == written

    def test_a_prompt_is_not_created_beside_others_without_a_tick(self, exam, upload):
        page = upload("学籍番号,光合成とは何か。\n026001,光で糖を作ること。").confirm()
        assert exam.prompts.count() == 3
        page.confirm(tick=True)
        assert exam.prompts.count() == 4

    def test_a_new_question_with_an_old_number_is_for_the_teacher_to_place(self, upload):
        assert upload("学籍番号,問1 光合成とは何か。\n026001,光で糖を作ること。").chosen("prompt-") == [""]


def test_without_a_roster_another_name_is_asked_about_too(exam, prompts, sample):
    sample("class.csv").confirm(tick=True)
    before = essays_of(exam, "026001")
    page = sample("wrong-id-no-roster.csv").confirm(tick=True)
    assert "026001 佐藤 太郎 ≠ 西村 さくら" in page.text
    assert (essays_of(exam, "026001"), names(exam)["026001"]) == (before, "佐藤 太郎")


def test_two_classes_may_count_from_the_same_number(exam, sample):
    sample("class-a.csv").confirm()
    first = names(exam)
    sample("class-b.csv").change({"other_names": "new"}).confirm(tick=True)
    assert names(exam).items() > first.items()
    assert names(exam)["10(2)"] == "清水 蓮"
    assert "清水" in essays_of(exam, "10(2)")[0]
    again = sample("class-b.csv")
    assert (again.questions, again.figures["Unchanged"]) == ([], len(first))


def test_two_names_under_one_id_in_one_file_can_both_be_kept(exam, prompt, upload):
    page = upload("学籍番号,氏名,解答\n001,山田,暑い。\n001,鈴木,寒い。").confirm(tick=True)
    assert not exam.students.exists()
    page.answer("student-", "new").confirm(tick=True)
    assert (essays_of(exam, "001"), essays_of(exam, "001(2)")) == (["暑い。"], ["寒い。"])


def test_a_partial_resubmission_keeps_the_other_answers(exam, sample):
    sample("partial-resubmission.csv").confirm(tick=True)
    assert [bool(text) for text in essays_of(exam, "026010")] == [True] * 3


def test_the_word_absent_is_not_an_essay(exam, sample):
    sample("absent-in-cell.xlsx").confirm(tick=True)
    assert Essay.objects.exists()
    assert not Essay.objects.filter(text__in=["欠席", "未提出"]).exists()


def test_a_file_name_renames_nobody(exam, prompt, sample):
    sample("word.zip").confirm(tick=True)
    before = names(exam)
    sample("word-corrected.zip").confirm(tick=True)
    assert Event.objects.filter(action=Action.ESSAY_CORRECTED).count() == 2
    sample("word-siblings.zip").confirm(tick=True)
    assert names(exam) == before | {"00301": "佐藤 太郎", "00302": "佐藤 花子"}
    assert before["00123"] == "山田 太郎"


def test_another_name_in_a_file_name_is_asked_about(exam, prompt, upload):
    upload("学籍番号,氏名\n00123,山田 太郎\n00124,鈴木 花子", kind="roster").confirm()
    assert not upload(zipped({"00123_山田.txt": "暑い。"}), "a.zip").questions
    page = upload(zipped({"00123_鈴木花子.txt": "暑い。"}), "a.zip")
    assert page.chosen("student-") == ["=00124"]
    assert not page.soup.select("option[value=rename]")


def test_the_teacher_can_point_at_the_id(exam, prompt, upload):
    page = upload(zipped({"7001-x_ayamada.txt": "暑い。", "7002-x_bsuzuki.txt": "寒い。"}), "a.zip")
    part = page.soup.select_one("#id_part").find("option", string="ayamada")["value"]
    page.change({"id_part": part}).confirm()
    assert list(names(exam)) == ["ayamada", "bsuzuki"]


def test_a_roster_gives_back_the_zeros_that_excel_dropped(exam, sample):
    sample("ids-without-zero.xlsx").confirm(tick=True)
    authors = set(exam.students.values_list("pk", flat=True))
    page = sample("roster.xlsx", kind="roster")
    assert page.figures["Id changed"] == 5
    page.confirm(tick=True)
    assert not exam.students.filter(on_roster=False).exists()
    assert set(Essay.objects.values_list("student", flat=True)) == authors
    assert Event.objects.filter(action=Action.STUDENT_CHANGED).count() >= 5


def test_a_roster_renames_only_when_told_to_and_counts_it(exam, essays, upload):
    page = upload("学籍番号,氏名\nS0001,山田 太郎", kind="roster").confirm(tick=True)
    assert names(exam)["S0001"] == "受験者0001"
    assert page.answer("student-", "rename").figures["Name changed"] == 1
    page.confirm(tick=True)
    assert Event.objects.get(action=Action.STUDENT_CHANGED).after == "S0001 山田 太郎"


def test_a_column_of_sentences_is_not_dropped_unasked(exam, sample):
    page = sample("comment-header.csv").confirm()
    assert "今日の講義へのコメント" in page.questions[0]
    page.change({"column-5": "value"}).confirm()
    assert exam.prompts.count() == 3
