"""A typed exam on two lectures, large enough for the agreement report."""

from essaygrader.accounts.models import User
from essaygrader.demo import demo_lines
from essaygrader.demo.filling import mark_twice, prompt_fields
from essaygrader.exams.authoring import add_prompt, add_reference
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.exams.models import Exam

LECTURES = {"heat": "講義：ヒートアイランド現象", "commons": "講義：公共財と共有地の悲劇"}
LEFT_TO_MARK = 3


def fill_lectures(exam: Exam, teacher: User) -> None:
    references, answers = {}, demo_lines("answers")
    for line in demo_lines("prompts"):
        lecture = line["prompt_id"].rpartition("-")[0]
        if lecture not in references:
            references[lecture] = add_reference(exam, LECTURES[lecture], line["reference_text"])
        prompt = add_prompt(exam, reference=references[lecture], **prompt_fields(line))
        own = (answer for answer in answers if answer["prompt_id"] == line["prompt_id"])
        by_code = {f"D{number:04}": answer for number, answer in enumerate(own, 1)}
        students = enrol(exam, dict.fromkeys(by_code, ""))
        save_essays(prompt, {students[code]: answer["text"] for code, answer in by_code.items()}, teacher)
        mark_twice(prompt, dict(list(by_code.items())[:-LEFT_TO_MARK]))
