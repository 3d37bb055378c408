"""The job that drafts the text of imported papers, and a person's proofreading of it."""

from collections.abc import Mapping, Sequence

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.essays import essay_event, essay_length, revision_after, save_essays
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.signals import prompt_changed
from essaygrader.formats.cleaning import clean_essay
from essaygrader.handwriting.drafts import transcribe
from essaygrader.handwriting.types import Layout, Line, Withheld, join_lines
from essaygrader.history.models import Action
from essaygrader.intake.scans.images import answer_image
from essaygrader.intake.scans.models import Cut
from essaygrader.intake.scans.work import Turn, take_turn
from essaygrader.intake.typing_in import ClashError
from essaygrader.jobs.models import Job

CUTS_AT_ONCE = 12
UNCHECKED = Q(characters=None) | Q(is_unchecked=True)


def draft_texts(job: Job) -> None:
    take_turn(job, _draft_some)


def _draft_some(undrafted: QuerySet[Cut], turn: Turn) -> None:
    cuts = list(undrafted.select_related("page__stack", "area")[:CUTS_AT_ONCE])
    drafts = [transcribe(answer_image(cut), Layout(cut.area.layout)) for cut in cuts]
    with changing(turn.job.exam_pk):
        for cut, draft in zip(cuts, drafts, strict=True):
            as_it_was = undrafted.filter(pk=cut.pk, page__stack__revision=cut.page.stack.revision)
            as_it_was.update(stored_lines=draft.lines, withheld=draft.withheld or "")
        essays = Essay.objects.filter(pk__in=[cut.essay_id for cut in cuts], characters=None)
        drafted = [essay for essay in essays.select_related("prompt__exam").prefetch_related("cuts") if _adopt(essay)]
        for prompt in {essay.prompt for essay in drafted}:
            prompt_changed.send(Prompt, prompt=prompt)


def _adopt(essay: Essay) -> bool:
    """Give it the machine's text, if every page could be read. One that looks empty is for a person to call blank."""
    cuts = essay.cuts.all()
    if any(cut.stored_lines is None or cut.withheld not in ("", Withheld.EMPTY) for cut in cuts):
        return False
    text = text_of([line for cut in cuts for line in cut.lines])
    if length := essay_length(text):
        Essay.objects.filter(pk=essay.pk).update(text=text, characters=length, is_unchecked=True)
    return bool(length)


def text_of(lines: Sequence[Line]) -> str:
    return clean_essay(join_lines(lines)[0])


def read_again(cuts: QuerySet[Cut]) -> None:
    """After their areas changed. What a person has checked stays. Call it inside `changing`."""
    essays = Essay.objects.filter(UNCHECKED, pk__in=cuts.values("essay"))
    prompts = list(Prompt.objects.filter(pk__in=essays.filter(is_unchecked=True).values("prompt")))
    cuts.update(stored_lines=[], withheld="")
    cuts.filter(essay__in=essays).update(stored_lines=None)
    essays.update(text="", characters=None, is_unchecked=False)
    for prompt in prompts:
        prompt_changed.send(Prompt, prompt=prompt)


def to_proofread(prompts: Sequence[Prompt]) -> QuerySet[Essay]:
    scanned = Cut.objects.filter(essay__prompt__in=prompts).values("essay")
    return Essay.objects.filter(UNCHECKED, pk__in=scanned)


def next_to_proofread(prompt: Prompt, after: Essay | None = None) -> Essay | None:
    """Those with a draft come first, as the machine may yet read the others."""
    waiting = to_proofread([prompt]).order_by(F("is_unchecked").desc(), "pk")
    later = waiting.filter(pk__gt=after.pk, is_unchecked=True).first() if after else None
    return later or waiting.exclude(pk=after.pk if after else 0).first()


def proofread(essay: Essay, version: str, text: str, lines: Mapping[Cut, list[Line]], actor: User) -> None:
    """Store the text as checked, even if nothing in it changed. An empty one makes the essay blank."""
    with changing(essay.prompt.exam_id):
        essay = still_there(Essay.objects.select_related("prompt__exam", "student"), pk=essay.pk)
        # A draft that arrived while someone typed is no one's work.
        if version != essay.version and (version, essay.has_checked_text) != (f"{essay.revision}-none", False):
            raise ClashError(_("Someone corrected this essay meanwhile. Saving again will replace their text."))
        for cut in essay.cuts.all():
            essay.cuts.filter(pk=cut.pk).update(stored_lines=lines.get(cut, []))
        if essay.has_checked_text:
            save_essays(essay.prompt, {essay.student: text}, actor)
            return
        length = essay_length(text)
        checked = {"text": text, "characters": length, "is_unchecked": False, "revision": revision_after(essay, length)}
        Essay.objects.filter(pk=essay.pk).update(**checked)
        essay_event(essay, actor, Action.ESSAY_CORRECTED, essay.text, text).save()
        prompt_changed.send(Prompt, prompt=essay.prompt, essays=True)
