"""Two weekly classes: one near the end of its term, and one whose students practise against a marking scheme."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from essaygrader.accounts.models import User
from essaygrader.demo import Line, demo_prompt
from essaygrader.demo.filling import prompt_fields, seats_of
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.exams.models import Exam, Prompt, Student
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.rubric_changes import change_scheme
from essaygrader.term.handing_in import hand_in, note_times
from essaygrader.term.returning import return_essays
from essaygrader.term.weeks import WEEK, add_week, change_course, change_week, excuse

TERM = ("heat-1", "commons-1", "commons-2")
LEFT_TO_MARK = 4
COMMENTS = {
    1: "問われていることを、講義の資料で確かめてみましょう。",
    2: "大事な点がいくつか抜けています。資料を読み直しましょう。",
    3: "おおむね合っています。もう一歩くわしく説明しましょう。",
    4: "よく理解できています。",
    5: "要点をおさえた、わかりやすい説明です。",
}
RED_PEN = {
    "heat-1-02": ("温室効果ガスが都市の上空にたまり", "これは地球温暖化の説明です。都市だけが暑くなる原因は？"),
    "geography-1-01": ("上の水と下の水が混ざらない", "よい着眼です。いつもの冬は、なぜ混ざるのでしょう。"),
}


def fill_term(exam: Exam, teacher: User) -> None:
    """It has a revised, a late, an excused and a missing answer."""
    students = _enrol(exam, 20)
    reviser, latecomer, excused, absentee = students[:4]
    change_course(exam, teacher, share=30)
    for number, prompt_id in enumerate(TERM, 1):
        (line, answers), deadline = demo_prompt(prompt_id), _tonight() - (len(TERM) + 1 - number) * WEEK
        terms = {"deadline": deadline, "takes_hand_ins": True, "takes_late": True, "most_attempts": 2}
        prompt = add_week(exam, prompt_fields(line) | {"points": 10}, terms)
        written = dict(zip(students, answers[1:], strict=False))
        if number == 2:
            del written[excused], written[absentee]
            excuse(prompt, excused.pk, True, teacher)
        times = {each: deadline + timedelta(days=1 if each == latecomer and number == 2 else -1) for each in written}
        _take_in(prompt, written, times, teacher)
        is_last = number == len(TERM)
        _mark(prompt, dict(list(written.items())[: -LEFT_TO_MARK if is_last else None]), teacher)
        change_week(prompt, teacher, is_closed=True)
        if not is_last:
            return_essays(prompt, False, teacher)
        if number == 1:
            revision = max(answers[len(students) + 1 :], key=_level)
            hand_in(prompt, reviser, revision["text"], "")
            _mark(prompt, {reviser: revision}, teacher)
            return_essays(prompt, False, teacher)


def fill_practice(exam: Exam, teacher: User) -> None:
    """The first week is returned, and can be revised. The first student has yet to write the second."""
    students = _enrol(exam, 12)
    first, answers = _week_by_key_points(exam, "geography-1", _tonight() - WEEK, teacher)
    written = dict(zip(students, answers, strict=True))
    _take_in(first, written, dict.fromkeys(students, _tonight() - WEEK - timedelta(days=1)), teacher)
    _mark(first, written, teacher)
    change_week(first, teacher, is_closed=True)
    return_essays(first, False, teacher)

    second, answers = _week_by_key_points(exam, "history-2", _tonight() + WEEK, teacher)
    _take_in(second, dict(zip(students[1:], answers, strict=False)), dict.fromkeys(students, timezone.now()), teacher)


def _week_by_key_points(exam: Exam, prompt_id: str, deadline: datetime, teacher: User) -> tuple[Prompt, list[Line]]:
    line, answers = demo_prompt(prompt_id, "schemes/")
    terms = {"deadline": deadline, "takes_hand_ins": True, "takes_late": True, "most_attempts": 3, "practice_tries": 10}
    hints = dict(zip(line["key_points"], line["hints"], strict=True))
    prompt = add_week(exam, prompt_fields(line), terms | {"hints": hints})
    penalties: list[dict[str, Any]] = [{"key": "spelling", "name": "誤字", "amount": 1, "cap": 2}]
    if "terms" in line:
        penalties.append({"key": "terms", "name": "指定語句", "amount": 1, "rule": "terms", "terms": line["terms"]})
    points = [
        {"key": f"point-{number}", "description": text, "points": 2, "partial": 1}
        for number, text in enumerate(line["key_points"], 1)
    ]
    scheme = {"uses_key_points": True, "uses_rubric": False, "key_points": points, "penalties": penalties}
    change_scheme(prompt, scheme, teacher)
    return exam.prompts.get(pk=prompt.pk), answers


def _enrol(exam: Exam, count: int) -> list[Student]:
    """As static/demo/registrar.csv lists them."""
    return list(enrol(exam, {f"S{n:03}": f"学生{n:02}" for n in range(1, count + 1)}, on_roster=True).values())


def _take_in(prompt: Prompt, answers: Mapping[Student, Line], times: Mapping[Student, datetime], teacher: User) -> None:
    texts = {student: answer["text"] for student, answer in answers.items()}
    save_essays(prompt, texts, teacher)
    by_code = {student.code: text for student, text in texts.items()}
    note_times(prompt, by_code, {(student.code, text): times[student] for student, text in texts.items()})


def _mark(prompt: Prompt, answers: Mapping[Student, Line], teacher: User) -> None:
    marks = []
    for seat in seats_of(prompt):
        if not (answer := answers.get(seat.essay.student)):
            continue
        if points := prompt.scheme.key_points:
            mark = NewMark(seat, {each.key: max(0, tick) for each, tick in zip(points, answer["points"], strict=True)})
        else:
            mark = NewMark(seat, {prompt.axes[0].key: _level(answer)}, feedback=COMMENTS[_level(answer)])
        if answer["answer_id"] in RED_PEN:
            quote, text = RED_PEN[answer["answer_id"]]
            mark = mark._replace(remarks=[{"start": answer["text"].index(quote), "quote": quote, "text": text}])
        marks.append(mark)
    confirm_marks(prompt, marks, teacher)


def _level(answer: Line) -> int:
    return answer["ratings"]["comprehension"][0]


def _tonight() -> datetime:
    return timezone.localtime().replace(hour=23, minute=59, second=0, microsecond=0)
