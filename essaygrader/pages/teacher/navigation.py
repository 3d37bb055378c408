"""An exam's tabs: six stages in the order of the job, each with the pages that fit this kind of exam.

A new page joins a stage. It does not get a tab.
"""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from essaygrader.exams.models import Exam


class Link(NamedTuple):
    label: str
    url: str
    is_current: bool


class Page(NamedTuple):
    label: str
    view: str
    beneath: str = ""
    """The views that are reached from it, and keep it marked as current."""

    def holds(self, view: str) -> bool:
        return view == self.view or view.partition(":")[2] in self.beneath.split()


class Stage(NamedTuple):
    label: str
    pages: list[Page]
    """The first is the one that its tab opens."""


def stages_of(exam: Exam) -> list[Stage]:
    of_prompts = "add_prompt order_prompts prompt edit_prompt delete_prompt add_reference edit_reference"
    marking = [
        Page(_("Raters"), "teacher:raters", "invite mark_too add_colleague reassign change_duties remove_rater"),
        # With one rater there are no disputes, but still essays on hold or corrected after marking.
        Page(_("Third readings") if exam.is_marked_twice else _("Essays to look at again"), "rater:disputes"),
    ]
    if not exam.shows_suggestions:
        marking.append(Page(_("The machine as second reader"), "teacher:second_reader", "call_raters"))
    papers = [Page(_("Upload"), "teacher:upload", "preview undo_import essays essay add_essay edit_essay")]
    results = [
        Page(_("Gradebook"), "teacher:gradebook"),
        Page(_("Agreement"), "teacher:agreement", "prompt_agreement methods answer_key"),
    ]
    returning = [Page(_("Print and export"), "teacher:exports", "sheets key_points notes")]
    if exam.is_weekly:
        papers.append(Page(_("Handing in"), "teacher:weeks", "week read_class"))
        papers.append(Page(_("Personal links"), "teacher:links", "slips"))
        results.insert(1, Page(_("Registrar's sheet"), "teacher:registrar"))
        returning.insert(0, Page(_("Return to students"), "teacher:returns", "return_week feedback_files"))
    return [
        Stage(
            pgettext("stage", "Prepare"),
            [Page(_("Overview"), "teacher:exam", of_prompts), Page(_("Rubric"), "teacher:rubric", "prompt_rubric")],
        ),
        Stage(pgettext("stage", "Papers"), papers),
        Stage(pgettext("stage", "Mark"), marking),
        Stage(pgettext("stage", "Results"), results),
        Stage(pgettext("stage", "Return"), returning),
        Stage(
            pgettext("stage", "Settings"),
            [
                Page(_("Settings"), "teacher:settings", "lock unlock copy delete_exam"),
                Page(_("History"), "teacher:history"),
            ],
        ),
    ]


def tabs_of(exam: Exam, view: str) -> list[Link]:
    return [
        Link(label, reverse(pages[0].view, args=[exam.pk]), any(page.holds(view) for page in pages))
        for label, pages in stages_of(exam)
    ]


def pages_beside(exam: Exam, view: str) -> list[Link]:
    """The pages of this view's stage. Beside the upload stands each prompt's table of essays."""
    pages = next((pages for _label, pages in stages_of(exam) if any(page.holds(view) for page in pages)), [])
    links = [Link(page.label, reverse(page.view, args=[exam.pk]), page.holds(view)) for page in pages]
    if view == "teacher:upload":
        links += [Link(each.label, reverse("teacher:essays", args=[each.pk]), False) for each in exam.prompts.all()]
    return links if len(links) > 1 else []
