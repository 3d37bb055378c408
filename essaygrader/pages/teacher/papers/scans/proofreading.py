from collections import defaultdict
from itertools import groupby
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from essaygrader.exams.locking import require_unlocked
from essaygrader.exams.models import Essay, Prompt
from essaygrader.handwriting.types import WHY_WITHHELD, Box, Layout, Line, Withheld
from essaygrader.intake.scans.drafting import next_to_proofread, proofread, text_of, to_proofread
from essaygrader.intake.scans.models import Cut
from essaygrader.intake.typing_in import ClashError
from essaygrader.pages.lookups import papers_essay, papers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.fields import check_length
from essaygrader.pages.teacher.papers.scans.forms import LineForm, RowsField
from essaygrader.pages.teacher.papers.texts import onward

WHOLE = Box(0, 0, 0, 0)
"""In place of a line's box: the text is that of the whole picture."""


class Part(NamedTuple):
    """One picture of an essay, with its lines."""

    cut: Cut
    lines: list[Line]

    @property
    def layout(self) -> Layout:
        return Layout(self.cut.area.layout)

    @property
    def is_whole(self) -> bool:
        return self.lines[0].box == WHOLE

    @property
    def looks_unused(self) -> bool:
        return self.cut.withheld == Withheld.EMPTY

    @property
    def why_no_draft(self) -> str:
        if self.cut.stored_lines is None:
            return _("The machine has not read it yet.")
        return _(WHY_WITHHELD[Withheld(self.cut.withheld)]) if self.cut.withheld else ""

    @property
    def rows(self) -> list[tuple[Line, list[tuple[str, bool]]]]:
        """Each line in runs of characters, with whether they are doubtful."""

        def runs(line: Line) -> list[tuple[str, bool]]:
            groups = groupby(enumerate(line.text), key=lambda pair: pair[0] in line.doubtful)
            return [("".join(character for _n, character in group), is_doubtful) for is_doubtful, group in groups]

        return [(line, runs(line)) for line in self.lines]


@require_safe
def start(request: Request, prompt_id: int) -> HttpResponse:
    return _go_on(request, papers_prompt(request, prompt_id))


def check(request: Request, essay_id: int) -> HttpResponse:
    essay = papers_essay(request, essay_id)
    require_unlocked(essay.prompt.exam)
    cuts = list(essay.cuts.select_related("area", "page"))
    if not cuts:
        return redirect("teacher:edit_essay", essay.pk)
    lines, error = _stored_lines(essay, cuts), ""
    if request.method == "POST":
        try:
            lines = _sent_lines(RowsField().clean(request.POST.get("lines")), cuts)
            text = "" if "blank" in request.POST else text_of([line for cut in cuts for line in lines.get(cut, ())])
            check_length(text)
            if not text.strip() and "blank" not in request.POST:
                raise ValidationError(_("There is no text. If nothing was written, record the paper as blank."))
            proofread(essay, request.POST.get("version", ""), text, lines if text else {}, request.user)
        except ValidationError as problem:
            error = problem.messages[0]
        except ClashError as problem:
            error = str(problem)
        else:
            if essay.has_checked_text:
                messages.success(request, _("Saved."))
                return onward(request, essay.prompt.exam, "teacher:essay", essay.pk)
            return _go_on(request, essay.prompt, essay)
    context = {
        "prompt": essay.prompt,
        "essay": essay,
        "parts": [Part(cut, lines.get(cut) or [Line("", [], WHOLE)]) for cut in cuts],
        "error": error,
        "left": to_proofread([essay.prompt]).count(),
        "next": next_to_proofread(essay.prompt, essay),
    }
    return render(request, "teacher/papers/scans/proofread.html", context)


def _go_on(request: Request, prompt: Prompt, after: Essay | None = None) -> HttpResponse:
    if following := next_to_proofread(prompt, after):
        return redirect("teacher:proofread", following.pk)
    messages.success(request, _("Every scanned essay of this prompt has been proofread."))
    return onward(request, prompt.exam, "teacher:essays", prompt.pk)


def _stored_lines(essay: Essay, cuts: list[Cut]) -> dict[Cut, list[Line]]:
    """A text that came from elsewhere has no lines."""
    if essay.is_transcribed and essay.text != text_of([line for cut in cuts for line in cut.lines]):
        return {cuts[0]: [Line(essay.text, [], WHOLE)]}
    return {cut: cut.lines for cut in cuts}


def _sent_lines(rows: list[dict[str, Any]], cuts: list[Cut]) -> dict[Cut, list[Line]]:
    by_token, lines = {cut.token: cut for cut in cuts}, defaultdict(list)
    for form in map(LineForm, rows):
        if not form.is_valid() or form.cleaned_data["cut"] not in by_token:
            raise ValidationError(_("Nothing was saved, because the scan was replaced meanwhile."))
        lines[by_token[form.cleaned_data["cut"]]].append(form.line)
    return lines
