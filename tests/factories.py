"""Build exams the way the product does, in a line or two."""

from itertools import cycle, islice

from essaygrader.accounts.models import Role, User
from essaygrader.demo import demo_lines
from essaygrader.exams.authoring import add_prompt, create_exam
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.jobs.models import Job
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment
from essaygrader.workers.running import run_job

PASSWORD = "correct-horse-staple"


[SAMPLE], ANSWERS = (
    [line for line in demo_lines(name) if line["prompt_id"] == "heat-1"] for name in ("prompts", "answers")
)


def make_user(username, role=Role.RATER):
    return User.objects.create_user(username, password=PASSWORD, role=role)


def make_exam(teacher, raters=(), **fields):
    exam = create_exam(teacher, **{"title": "小論文試験", **fields})
    for rater in raters:
        add_rater(exam, rater, teacher)
    return exam


def make_prompt(exam, **fields):
    return add_prompt(exam, **{"question": SAMPLE["question"], "model_answers": SAMPLE["model_answers"], **fields})


def add_essays(prompt, texts=6):
    """These texts (None is not transcribed), or this many sample answers, from the students S0001, S0002 and so on."""
    if isinstance(texts, int):
        texts = [answer["text"] for answer in islice(cycle(ANSWERS), texts)]
    students = enrol(prompt.exam, {f"S{n:04}": f"受験者{n:04}" for n in range(1, len(texts) + 1)})
    save_essays(prompt, dict(zip(students.values(), texts, strict=True)), prompt.exam.teachers.first())
    return list(prompt.essays.select_related("student").order_by("student__code"))


def rate(essay, rater, scores, comment=""):
    """`scores` is one number for every axis, or one for each."""
    keys = [axis.key for axis in essay.prompt.axes]
    scores = [scores] * len(keys) if isinstance(scores, int) else scores
    mark = NewMark(Assignment.objects.get(essay=essay, rater=rater), dict(zip(keys, scores, strict=True)), comment)
    confirm_marks(essay.prompt, [mark], rater)


def run_jobs():
    """Do here and now what a worker would do with everything that is queued."""
    while job := Job.objects.queued().in_turn().first():
        run_job(job.pk, "test")
