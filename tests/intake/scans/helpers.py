"""Stacks of a two-sided form: a heading with the id and the name over a grid, and then a ruled page."""

from functools import cache
from uuid import uuid4

from essaygrader.formats.archives import File
from essaygrader.intake.scans.areas import draw_areas
from essaygrader.intake.scans.importing import Answer, import_papers
from essaygrader.intake.scans.models import Area, Stack
from essaygrader.intake.scans.receiving import receive_whole
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.jobs.models import Job
from essaygrader.workers.running import run_job
from tests.handwriting.sheets import Sheet, saved

CODES = ["240517", "240682", "240839"]
TEXTS = [
    "都市の気温が郊外より高くなる現象である。",
    "緑地が減ると水分の蒸発が少なくなる。",
    "建物が風の通り道をふさいでしまう。",
]
SLIPS = [(0, 0), (35, -30), (-30, 40)]
ID, NAME, ANSWER = [0.58, 0.06, 0.9, 0.12], [0.58, 0.115, 0.9, 0.17], [0.06, 0.17, 0.94, 0.8]


@cache
def front(n):
    sheet = Sheet(seed=n).heading(CODES[n]).grid(TEXTS[n], vertical=True)
    sheet.draw.rectangle((1020 + 60 * n, 300, 1100 + 60 * n, 360), fill=0)  # Its name, and the only black blot.
    return sheet.scanned(skew=n - 1, slip=SLIPS[n])


@cache
def back(n):
    return Sheet(seed=n).ruled(TEXTS[n - 1], at=(150, 520)).scanned(skew=1 - n, slip=SLIPS[n])


@cache
def blank():
    return Sheet().scanned()


def work(*kinds):
    """Only jobs of these kinds, since drafting a text is slow."""
    while job := Job.objects.queued().filter(kind__in=kinds or ["read_scans", "fit_pages"]).first():
        run_job(job.pk, "test")
    assert not Job.objects.failed().values_list("error", flat=True)


def scan(exam, pages, stack=None):
    stack_id = stack.pk if stack else uuid4()
    receive_whole(exam, stack_id, [File("scan.pdf", saved(pages, resolution=200))])
    work()
    return Stack.objects.get(pk=stack_id)


def answer_area(prompt, side=0, box=ANSWER):
    return Area(side=side, kind="answer", prompt=prompt, layout="ruled" if side else "vertical-grid", box=box)


def draw(stack, *areas):
    """The first pages are the samples."""
    samples = [[page.pk, 0] for page in stack.pages.all()[: max(area.side for area in areas) + 1]]
    draw_areas(stack, stack.revision, samples, areas)
    work()
    stack.refresh_from_db()
    return stack


def confirm(stack, codes):
    answers = {paper.key: Answer(code) for paper, code in zip(papers_of(stack), codes, strict=False)}
    return import_papers(stack, answers, stack.exam.teachers.first())


def numbers(stack):
    return [[page.number for page in paper.pages] for paper in papers_of(stack)]


def faults(stack):
    return [len(paper.faults) for paper in papers_of(stack)]
