from copy import copy

import pytest
from django.utils import translation

from essaygrader.exams.models import Essay
from essaygrader.formats.writing import write_csv, write_xlsx
from essaygrader.history.models import Event
from essaygrader.intake import essay_preview
from essaygrader.intake.models import Upload
from essaygrader.results.exports.tables import full_table
from tests.factories import add_essays, make_prompt, rate
from tests.formats.builders import xlsx

A, B = "都市の気温は郊外より高くなる。", "舗装が昼の熱をためて夜に放つ。"
CLASS = f"学籍番号,氏名,解答\n001,山田,{A}\n002,鈴木,{B}\n003,田中,\n"


def stored(exam):
    essays = Essay.objects.filter(prompt__exam=exam).values_list("prompt__number", "student__code", "text")
    return {(number, code): text for number, code, text in essays}


def test_nothing_is_imported_before_the_preview_is_confirmed(exam, upload):
    make_prompt(exam, max_characters=10)
    page = upload(CLASS)
    assert list(page.figures.values()) == [3, 3, 0, 0, 1, 2]
    assert not exam.students.exists()
    page.confirm()
    assert stored(exam) == {(1, "001"): A, (1, "002"): B, (1, "003"): ""}
    assert not Upload.objects.exists()


def test_the_same_file_again_changes_nothing(exam, upload):
    content = f"学籍番号,なぜ暑いのか。,対策を述べよ。\n001,{A},{B}"
    upload(content).confirm()
    assert [prompt.question for prompt in exam.prompts.all()] == ["なぜ暑いのか。", "対策を述べよ。"]
    exam.prompts.update(question="書き直した問題文")
    events = Event.objects.count()
    page = upload(content)
    assert page.figures["Unchanged"] == 2
    page.confirm()
    assert (exam.prompts.count(), Event.objects.count()) == (2, events)


def test_a_correction_keeps_the_marks_and_is_asked_about(exam, essays, raters, upload):
    rate(essays[0], raters[0], 4)
    page = upload(f"学籍番号,解答\nＳ０００１,{A}").confirm()
    assert "already marked would change: Q1 S0001" in page.text
    assert stored(exam)[1, "S0001"] != A
    assert "Their marks are kept" in page.confirm(tick=True).text
    assert stored(exam)[1, "S0001"] == A
    assert essays[0].assignments.get(rater=raters[0]).scores["logic"] == 4


def test_columns_go_to_prompts_by_question_then_by_number(exam, upload):
    first, second = make_prompt(exam, question="原因を述べよ。"), make_prompt(exam, question="対策を述べよ。")
    assert upload(f"id,1. 対策を述べよ,原因を述べよ。\n1,{A},{B}").chosen("prompt-") == [str(second.pk), str(first.pk)]
    assert upload(f"id,解答 2,解答 3,解答 1\n1,{A},{B},").chosen("prompt-") == [str(second.pk), "new", "skip"]
    assert upload(CLASS, prompt=second.pk).chosen("prompt-") == [str(second.pk)]
    assert "Choose below which prompt" in upload(CLASS).confirm(tick=True).text
    assert not stored(exam)


def test_next_weeks_question_does_not_overwrite_this_weeks_essays(essays, upload):
    assert upload(f"学籍番号,光合成とは何か。\nS0001,{A}").chosen("prompt-") == ["new"]


def test_two_columns_cannot_go_to_one_prompt(exam, prompt, upload):
    page = upload(f"id,解答1,解答2\n1,{A},{B}")
    page.change(dict.fromkeys(page.selects("prompt-"), prompt.pk)).confirm(tick=True)
    assert "More than one column goes to Q1" in page.text
    assert not stored(exam)


def test_columns_and_sheets_can_be_changed(exam, prompt, upload):
    book = xlsx({"A": [["学籍番号", "解答"], ["1", A]], "B": [["解答", "学籍番号", "整理番号"], [B, "1", "77"]]})
    upload(book, "a.xlsx").change({"sheet": 1}).change({"column-1": "ignored", "column-2": "id"}).confirm(tick=True)
    assert stored(exam) == {(1, "77"): B}


def test_a_repeated_id_waits_for_an_answer(exam, prompt, upload):
    page = upload(f"{CLASS}001,山田,{B}").confirm()
    assert not stored(exam)
    page.confirm(tick=True)
    assert stored(exam)[1, "001"] == B


def test_a_blank_replaces_an_essay_only_when_asked_to(exam, prompt, upload):
    add_essays(prompt, [A])
    upload(f"id,text\nS0001,\nS0002,{B}").confirm()
    assert stored(exam) == {(1, "S0001"): A, (1, "S0002"): B}
    page = upload("id,text\nS0001,").change({"empty_rows-later": "blank"}).change({"wiping": "replace"})
    page.confirm(tick=True)
    assert stored(exam)[1, "S0001"] == ""


def test_empty_rows_can_be_absences(exam, prompt, upload):
    upload(CLASS).change({"empty_rows": "skip"}).confirm()
    assert (1, "003") not in stored(exam)
    assert (len(stored(exam)), exam.students.count()) == (2, 3)


@pytest.mark.parametrize("language", ["ja", "en"])
def test_the_full_export_is_read_back_unchanged(exam, teacher, raters, upload, language):
    for texts in (["=1+1 のように始まる。", "　𠮷野\n葛\U000e0100", ""], [B]):
        essays = add_essays(make_prompt(exam), texts)
        rate(essays[0], raters[0], 3, "根拠がもう少しほしい。")
    with translation.override(language):
        rows = list(full_table(list(exam.prompts.all()), teacher))
    for page in (upload(write_csv(rows)), upload(write_xlsx({"A": rows}), "a.xlsx")):
        assert [page.figures[count] for count in ("New essays", "Changed")] == [0, 0]
        assert page.figures["Unchanged"] + page.response.context["preview"].empty_count == 4


def test_what_changed_since_the_preview_is_shown_before_it_is_overwritten(exam, prompt, upload):
    page = upload(f"id,text\nS0001,{A}")
    add_essays(prompt, [B])
    assert page.confirm().figures["Changed"] == 1
    assert stored(exam) == {(1, "S0001"): B}


def test_two_tabs_that_confirm_together_create_a_prompt_once(exam, upload, monkeypatch):
    page, read = upload(CLASS), essay_preview.EssayPreview.read
    other_tab = copy(page).show(page.client.get(page.url))  # Its form has a ticket of its own.

    def let_the_other_tab_finish(*arguments):
        monkeypatch.setattr(essay_preview.EssayPreview, "read", read)
        other_tab.confirm()
        assert exam.prompts.count() == 1
        return read(*arguments)

    monkeypatch.setattr(essay_preview.EssayPreview, "read", let_the_other_tab_finish)
    page.confirm()
    assert exam.prompts.count() == 1


def test_an_import_is_all_or_nothing(exam, upload, monkeypatch):
    def fail_on_the_second(prompt, *arguments, save=essay_preview.write_essays):
        if prompt.number == 2:
            raise OSError("The disk is full.")
        return save(prompt, *arguments)

    monkeypatch.setattr(essay_preview, "write_essays", fail_on_the_second)
    with pytest.raises(OSError, match="disk"):
        upload(f"id,解答1,解答2\n1,{A},{B}").confirm()
    assert not exam.prompts.exists()
    assert not exam.students.exists()


def test_an_id_that_is_not_on_the_roster_is_asked_about(exam, prompt, upload):
    upload("学籍番号,氏名\n00123,山田 太郎\n00124,鈴木 花子", kind="roster").confirm()
    page = upload(f"学籍番号,氏名,解答\n123,やまだ,{A}\n99999,中村,{B}").confirm()
    assert page.chosen("student-") == ["", "new"]
    assert not stored(exam)
    page.answer("student-", "=00123").confirm(tick=True)
    assert "More than one id was matched with 00123" in page.text
    page.change({page.selects("student-")[1]: "skip"}).confirm(tick=True)
    assert stored(exam) == {(1, "00123"): A}
    assert list(map(str, exam.students.all())) == ["00123 山田 太郎", "00124 鈴木 花子"]


def test_someone_elses_id_is_asked_about(exam, prompt, upload):
    upload("学籍番号,氏名\n001,山田\n002,佐藤 葵", kind="roster").confirm()
    assert "002 佐藤 葵 ≠ 鈴木 (1 in all)" in upload(CLASS).text


def test_ids_that_lost_their_zeros_or_case_do_not_become_a_second_class(exam, prompt, upload):
    upload("学籍番号,答案\n00123,最初の答案である。\nAB124,二つ目の答案である。").confirm()
    page = upload("学籍番号,答案\n123,直した答案である。\nab124,二つ目の答案である。\n00125,遅れた答案である。")
    assert "under another id: 123, ab124" in page.text
    page.confirm(tick=True)
    assert list(exam.students.values_list("code", flat=True)) == ["00123", "00125", "AB124"]
    assert prompt.essays.get(student__code="00123").text == "直した答案である。"


def test_an_id_stays_text_in_the_list_of_students_to_choose_from(prompt, upload):
    upload('学籍番号,氏名\n00123,"<b>""山田"', kind="roster").confirm()
    page = upload("学籍番号,答案\n123,答案である。")
    assert page.soup.select_one("select[name^=student-] option").text == '00123 <b>"山田'


def test_whatever_the_preview_cuts_ends_in_an_ellipsis(essays, upload):
    question, answer = "都市が郊外より暑くなるのはなぜか、" * 3 + "説明しなさい。", "緑が少ないからである。" * 10
    page = upload(f"学籍番号,{question}\nS0001,{answer}\nS0002,排熱が多い。\n")
    assert f"{answer[:99]}… ｜ 排熱が多い。" in page.text
    assert any(f"{question[:39]}…" in each for each in page.questions)
