"""An entrance exam on paper: calibrated, marked from its pictures, and ranked. The workers draft its texts."""

from essaygrader.accounts.models import User
from essaygrader.demo import Line, demo_prompt
from essaygrader.demo.filling import mark_twice, prompt_fields, scores_of
from essaygrader.demo.sheets import draw_sheet
from essaygrader.exams.authoring import add_prompt, add_reference
from essaygrader.exams.essays import keep_id_name
from essaygrader.exams.models import Exam, Prompt, Student
from essaygrader.handwriting.answer_sheet import Label
from essaygrader.handwriting.types import Layout
from essaygrader.intake.scans.areas import draw_for_own_sheets
from essaygrader.intake.scans.importing import Answer, import_papers
from essaygrader.intake.scans.models import Page, Picture, ScanFile, SideFit
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.marking.calibration import add_papers, open_marking
from essaygrader.marking.decisions import decide
from essaygrader.results.cut_offs import set_cut_off

CANDIDATES, LEFT_TO_IMPORT, CALIBRATED, PLACES = 14, 2, 2, 5
DEPARTMENTS = ("環境学科", "建築学科")


def fill_entrance(exam: Exam, teacher: User) -> None:
    line, answers = demo_prompt("heat-2")
    reference = add_reference(exam, "課題文", line["reference_text"])
    prompt = add_prompt(exam, reference=reference, points=100, **prompt_fields(line))
    written = {str(260101 + n): answer for n, answer in enumerate(answers[:CANDIDATES])}
    keep_id_name(exam, "受験番号")
    Student.objects.bulk_create(
        Student(exam=exam, code=code, on_roster=True, details={"志望学科": DEPARTMENTS[n % 2]})
        for n, code in enumerate(written)
    )
    _scan(prompt, written, teacher)

    divisive = [code for code, answer in written.items() if scores_of(answer, 0) != scores_of(answer, 1)]
    papers = list(prompt.essays.filter(student__code__in=divisive[:CALIBRATED]).select_related("student"))
    add_papers(prompt, [paper.pk for paper in papers], teacher)
    mark_twice(prompt, written)
    for paper in papers:
        decide(paper, scores_of(written[paper.student.code], 0), "目合わせで合意した評点", teacher)
    open_marking(exam, teacher)
    mark_twice(prompt, written)
    set_cut_off(exam, "", "", {"by": "rank", "value": PLACES, "margin": 5}, teacher)


def _scan(prompt: Prompt, written: dict[str, Line], teacher: User) -> None:
    """Stored as a worker would have left them, but for the last few, whose ids it has yet to read."""
    label, name = Label(prompt.number, Layout.VERTICAL_GRID, side=0, sides=1), "フォントで描いた解答用紙"
    stack = prompt.exam.stacks.create(title=name)
    read = {"state": ScanFile.State.READ, "page_count": len(written), "pages_read": len(written)}
    file = stack.files.create(name=name, size=0, **read)
    for number, (code, answer) in enumerate(written.items(), 1):
        page = Page.objects.create(stack=stack, file=file, number=number, position=number, label=label)
        Picture.objects.create(page=page, jpeg=draw_sheet(label, code, answer["text"]))
    draw_for_own_sheets(stack)
    stack.refresh_from_db()
    codes = list(written)[:-LEFT_TO_IMPORT]
    stack.pages.filter(number__lte=len(codes)).update(fits=[SideFit(suits=True)])
    confirmed = {paper.key: Answer(code) for paper, code in zip(papers_of(stack), codes, strict=False)}
    import_papers(stack, confirmed, teacher)
