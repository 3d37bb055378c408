"""An exam's tabs: six stages in the order of the job, each with the pages that fit this kind of exam.

A new page joins a stage. It does not get a tab.
"""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from essaygrader.exams.models import Exam
from essaygrader.marking.policy import Right


class Link(NamedTuple):
    label: str
    url: str
    is_current: bool


class Page(NamedTuple):
    label: str
    view: str
    beneath: str = ""
    """The views that are reached from it, and keep it marked as current."""
    needs: Right = Right.TEACH

    def holds(self, view: str) -> bool:
        return view == self.view or view.partition(":")[2] in self.beneath.split()


class Stage(NamedTuple):
    label: str
    pages: list[Page]
    """The first is the one that its tab opens."""


def stages_of(exam: Exam, rights: frozenset[Right]) -> list[Stage]:
    """With only the pages that these rights open."""
    of_prompts = "add_prompt order_prompts prompt edit_prompt delete_prompt add_reference edit_reference"
    marking = [
        Page(_("Raters"), "teacher:raters", "invite mark_too add_colleague reassign change_duties remove_rater"),
        # With one rater there are no disputes, but still essays on hold or corrected after marking.
        Page(_("Third readings") if exam.is_marked_twice else _("Essays to look at again"), "rater:disputes"),
    ]
    results = [
        Page(_("Gradebook"), "teacher:gradebook"),
        Page(_("Agreement"), "teacher:agreement", "prompt_agreement methods answer_key"),
    ]
    returning = [Page(_("Print and export"), "teacher:exports", "sheets notes")]
    papers = [
        Page(
            _("Upload"), "teacher:upload", "preview undo_import essays essay add_essay edit_essay", Right.HANDLE_PAPERS
        )
    ]
    of_scans = "stack scan_areas scan_pages imported_scans answer_sheets proofread"
    papers.append(Page(_("Handwritten papers"), "teacher:scans", of_scans, Right.HANDLE_PAPERS))
    if exam.is_marked_twice or exam.is_calibrating:
        marking.insert(1, Page(_("Calibration"), "teacher:calibration", "calibration_papers"))
    if not exam.is_weekly or Right.TEACH not in rights:
        results.insert(1, Page(_("Ranked list"), "teacher:ranking", "cut_off", Right.READ_FINAL_SCORES))
        papers.append(Page(_("Proofread"), "teacher:texts", needs=Right.HANDLE_PAPERS))
    if not exam.is_weekly:
        returning.append(Page(_("Disclosure"), "teacher:disclosure", "disclosed"))
        marking.append(Page(_("The machine as second reader"), "teacher:second_reader", "call_raters"))
    if exam.is_weekly:
        papers.append(Page(_("Handing in"), "teacher:weeks", "week read_class"))
        papers.append(Page(_("Personal links"), "teacher:links", "slips"))
        results.insert(1, Page(_("Registrar's sheet"), "teacher:registrar"))
        returning.insert(0, Page(_("Return to students"), "teacher:returns", "return_week feedback_files"))
    stages = [
        Stage(
            pgettext("stage", "Prepare"),
            [
                Page(_("Overview"), "teacher:exam", of_prompts),
                Page(_("Rubric"), "teacher:rubric", "prompt_rubric scheme"),
            ],
        ),
        Stage(pgettext("stage", "Papers"), papers),
        Stage(pgettext("stage", "Mark"), marking),
        Stage(pgettext("stage", "Results"), results),
        Stage(pgettext("stage", "Return"), returning),
        Stage(
            pgettext("stage", "Settings"),
            [
                Page(_("Settings"), "teacher:settings", "lock unlock copy delete_exam final_check"),
                Page(_("Team"), "teacher:team", "change_member"),
                Page(_("History"), "teacher:history"),
            ],
        ),
    ]
    kept = [Stage(label, [page for page in pages if page.needs in rights]) for label, pages in stages]
    return [stage for stage in kept if stage.pages]


def tabs_of(exam: Exam, view: str, rights: frozenset[Right]) -> list[Link]:
    return [
        Link(label, reverse(pages[0].view, args=[exam.pk]), any(page.holds(view) for page in pages))
        for label, pages in stages_of(exam, rights)
    ]


def pages_beside(exam: Exam, view: str, rights: frozenset[Right]) -> list[Link]:
    """The pages of this view's stage. Beside the upload stands each prompt's table of essays."""
    stages = stages_of(exam, rights)
    pages = next((pages for _label, pages in stages if any(page.holds(view) for page in pages)), [])
    links = [Link(page.label, reverse(page.view, args=[exam.pk]), page.holds(view)) for page in pages]
    if view in ("teacher:upload", "teacher:texts") and Right.TEACH in rights:
        links += [Link(each.label, reverse("teacher:essays", args=[each.pk]), False) for each in exam.prompts.all()]
    return links if len(links) > 1 else []
