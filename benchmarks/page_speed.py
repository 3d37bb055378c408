"""Every page of an entrance exam and of a term's class, and the forms that do most, at two sizes."""

from collections.abc import Callable

from bs4 import BeautifulSoup
from django.test import Client
from django.urls import reverse

from benchmarks.essays import class_csv, new_essays
from benchmarks.exams import (
    client_of,
    confirmation,
    mark_by_key_points,
    new_class,
    new_exam,
    rate_all,
    run_jobs,
    upload,
)
from benchmarks.stopwatch import Stopwatch
from essaygrader.accounts.models import Role, User
from essaygrader.exams.models import Prompt
from essaygrader.marking.calibration import remove_paper
from essaygrader.term.links import links_of
from essaygrader.term.returning import return_essays
from essaygrader.term.weeks import change_week

WEEKS = 15


def measure() -> list[tuple[str, str]]:
    scenes = [("Exam", entrance_exam, 3_000), ("Pile", by_key_points, 3_000), ("Class", term, 300)]
    return [line for scene in scenes for line in _compare(*scene)]


def _compare(title: str, scene: Callable[[Stopwatch, int], None], students: int) -> list[tuple[str, str]]:
    small, large = Stopwatch(), Stopwatch()
    scene(small, students // 10)
    scene(large, students)
    lines = []
    for name, cost in sorted(large.costs.items(), key=lambda item: item[1], reverse=True):
        before = small.costs.get(name, cost)
        time = f"{cost.milliseconds:.0f} ms, {cost.milliseconds / before.milliseconds:.1f}× a tenth of them"
        lines.append((f"{title} of {students:,}, {name}", f"{time}; {cost.queries} queries, against {before.queries}"))
    return lines


def entrance_exam(watch: Stopwatch, students: int) -> None:
    """One prompt, from calibration to the cut-off, with two marks for each essay."""
    exam = new_exam(role=Role.ADMIN)
    upload(exam, class_csv(students, seed=students))
    run_jobs()
    prompt, owner, rater = exam.prompts.get(), exam.teachers.get(), exam.raters.earliest("pk").user
    teacher = client_of(owner)

    papers = reverse("teacher:calibration_papers", args=[prompt.pk])
    watch.page("teacher:calibration_papers", teacher, papers)
    watch.once("starting a calibration", teacher, papers, {"suggest": ""})
    rate_all(exam)
    watch.page("the calibration's grid", teacher, reverse("teacher:calibration", args=[exam.pk]))
    for essay in prompt.essays.filter(calibration__is_in_use=True):
        remove_paper(essay, owner)
    watch.once("opening the marking", teacher, reverse("teacher:open_marking", args=[exam.pk]), {})

    _mark_one(watch, rater, prompt)
    rate_all(exam)
    run_jobs()
    cut_off = {"by": "rank", "value": students // 3, "margin": 0.5}
    watch.once("drawing a cut-off", teacher, reverse("teacher:cut_off", args=[exam.pk]), cut_off)
    watch.every_page(client_of(rater))
    watch.every_page(teacher)


def by_key_points(watch: Stopwatch, students: int) -> None:
    """One rater has every essay."""
    exam = new_exam()
    mark_by_key_points(exam.prompts.get())
    upload(exam, class_csv(students, seed=students))
    exam.prompts.get().jobs.all().delete()  # An exam's raters are shown nothing of the machine's.
    _tick_a_screenful(watch, client_of(exam.raters.earliest("pk").user), exam.prompts.get())


def term(watch: Stopwatch, students: int) -> None:
    """The last week of a class that is marked by key points. The other weeks have been returned."""
    exam = new_class(WEEKS)
    owner = exam.teachers.get()
    for prompt in exam.prompts.all():
        mark_by_key_points(prompt)
        change_week(prompt, owner, takes_hand_ins=True, practice_tries=1)
    upload(exam, class_csv(students, WEEKS, seed=students))
    *earlier, last = exam.prompts.all()
    rate_all(exam, earlier)
    for prompt in earlier:
        return_essays(prompt, True, owner)
    run_jobs()

    link, student, [text] = links_of(exam)[0], Client(headers={"host": "localhost"}), new_essays(1)
    last.essays.filter(student=link.pk).delete()
    student.post(reverse("student:enter"), {"code": link.token})
    this_week = reverse("student:week", args=[link.pk, last.pk])
    watch.page("student:home", student, reverse("student:home", args=[link.pk]))
    watch.page("student:week", student, reverse("student:week", args=[link.pk, earlier[0].pk]))
    watch.once("asking for practice", student, this_week, {"text": text, "practise": ""})
    run_jobs()
    watch.page("a practice's reading", student, this_week)
    watch.once("handing in", student, this_week, {"text": text})

    teacher = client_of(owner)
    _tick_a_screenful(watch, teacher, last)
    _mark_one(watch, owner, last)
    rate_all(exam, [last])
    run_jobs()
    watch.once("returning a week", teacher, reverse("teacher:return_week", args=[last.pk]), {"return": ""})
    watch.once("a PDF for each student", teacher, reverse("teacher:feedback_files", args=[last.pk]), {})
    watch.every_page(teacher)


def _tick_a_screenful(watch: Stopwatch, client: Client, prompt: Prompt) -> None:
    url = reverse("rater:key_points", args=[prompt.pk])
    watch.page("rater:key_points", client, url)
    shown = [str(each["value"]) for each in BeautifulSoup(client.get(url).content, "lxml").select("[name=shown]")]
    watch.once(
        "ticking a screenful", client, url, {"point": prompt.axes[0].key, "shown": shown} | dict.fromkeys(shown, 2)
    )


def _mark_one(watch: Stopwatch, rater: User, prompt: Prompt) -> None:
    client = client_of(rater)
    opened = client.get(reverse("rater:start", args=[prompt.pk]), follow=True, HTTP_ACCEPT="application/json")
    state = opened.json()["next"]["state"]
    watch.page("rater:mark", client, state["url"])
    watch.once("saving a mark", client, state["url"] + "save/", confirmation(state, prompt.axes, 2))
