from essaygrader.history.models import Action, Event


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
