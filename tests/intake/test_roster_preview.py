from essaygrader.history.models import Action, Event
from essaygrader.intake.models import LastImport
from essaygrader.intake.undo import undo_import


def roster(exam):
    return list(exam.students.filter(on_roster=True).values_list("code", flat=True))


def test_a_second_roster_adds_to_the_first(exam, upload):
    for content in ("学年,組,番号,氏名\n1,1,1,山田", "学年,組,番号,氏名\n1,2,1,鈴木", "学年,組,番号,氏名\n1,2,1,鈴木"):
        upload(content, kind="roster").confirm()
    assert roster(exam) == ["1-1-1", "1-2-1"]
    assert Event.objects.filter(action=Action.ROSTER_IMPORTED).count() == 2


def test_taking_students_off_the_roster_keeps_their_essays(exam, prompt, essays, upload):
    page = upload("学籍番号\nS0001\nS0099", kind="roster").confirm()
    assert "have essays but are not in this roster: S0002" in page.text
    page.confirm(tick=True)
    upload("学籍番号\nS0002", kind="roster").change({"removing": "remove"}).confirm(tick=True)
    assert roster(exam) == ["S0002"]
    assert exam.students.count() == prompt.essays.count() == len(essays)


def details(exam):
    return dict(exam.students.values_list("code", "details"))


def test_further_columns_are_kept_but_personal_ones_only_on_request(exam, upload):
    page = upload(
        "No,受験番号,氏名,志望学科,会場,電話番号\n1,A01,山田,看護,Ａ会場,090\n2,A02,鈴木,,A会場,080", kind="roster"
    )
    assert page.chosen("column-") == ["ignored", "id", "name", "detail", "detail", "ignored"]
    page.confirm()
    assert details(exam) == {"A01": {"志望学科": "看護", "会場": "A会場"}, "A02": {"会場": "A会場"}}


def test_the_class_in_an_id_makes_a_group(exam, upload):
    upload("学年,組,番号,氏名\n1,2,15,山田", kind="roster").confirm()
    assert details(exam) == {"1-2-15": {"学年": "1", "組": "2"}}


def test_a_changed_column_is_asked_about_and_can_be_undone(exam, teacher, upload):
    upload("受験番号,志望学科,会場\nA01,看護,東", kind="roster").confirm()
    page = upload("受験番号,志望学科\nA01,工学", kind="roster").confirm()
    assert "A01 看護 → 工学" in page.text
    page.confirm(tick=True)
    assert details(exam) == {"A01": {"志望学科": "工学", "会場": "東"}}
    undo_import(exam, str(LastImport.objects.get().pk), teacher)
    assert details(exam) == {"A01": {"志望学科": "看護", "会場": "東"}}
