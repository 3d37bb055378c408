"""Where things are on a stack's form."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from essaygrader.errors import still_there
from essaygrader.exams.locking import changing
from essaygrader.handwriting.answer_sheet import ANSWER_AREA, ID_AREA, Label
from essaygrader.intake.scans.drafting import read_again
from essaygrader.intake.scans.models import Area, Cut, Stack
from essaygrader.intake.scans.work import request_work
from essaygrader.intake.typing_in import ClashError


def draw_areas(stack: Stack, revision: int, samples: list[list[int]], areas: Sequence[Area]) -> None:
    """Replace the stack's areas with these. One that has a key is the stored one, moved or changed."""
    with changing(stack.exam_id):
        stack = still_there(Stack.objects.all(), pk=stack.pk)
        if stack.revision != revision:
            raise ClashError(_("The areas were changed elsewhere meanwhile. Saving again replaces that change."))
        before = stack.areas.in_bulk()
        for area in areas:
            area.stack = stack
            area.pk = area.pk if area.pk in before else None
        if stack.pages.exclude(paper=None).exists():
            _check_fits_imported_papers(stack, samples, areas)
        changed = [area for area in areas if area.pk is None or _shape(area) != _shape(before[area.pk])]
        removed = [area for area in before.values() if area not in [each for each in areas if each.pk]]
        if not (changed or removed or samples != stack.samples):
            return
        stack.areas.filter(pk__in=[area.pk for area in removed]).delete()
        for area in changed:
            area.save()

        stack.pages.filter(paper=None).update(fits=None)
        # What is hidden is painted over before the text is read, so it bears on every answer of its side.
        read_again(Cut.objects.filter(area__stack=stack, area__side__in={area.side for area in changed + removed}))
        stack.samples, stack.revision = samples, stack.revision + 1
        stack.save()
        request_work(stack.exam_id)


def _shape(area: Area) -> tuple[object, ...]:
    return area.side, area.kind, area.prompt_id, area.layout, area.box


def _check_fits_imported_papers(stack: Stack, samples: list[list[int]], areas: Sequence[Area]) -> None:
    stored = {(area.pk, area.side, area.prompt_id) for area in stack.areas.filter(kind=Area.Kind.ANSWER)}
    wanted = {(area.pk, area.side, area.prompt_id) for area in areas if area.kind == Area.Kind.ANSWER}
    if samples != stack.samples or stored != wanted:
        raise ClashError(
            _(
                "Papers have been imported, so the samples and the set of answer areas must stay. "
                "You can move an area, change its layout, and hide more."
            )
        )


def draw_for_own_sheets(stack: Stack) -> None:
    """Our own sheets say what they are. Call it inside `changing`."""
    stack = Stack.objects.get(pk=stack.pk)
    if stack.sides:
        return
    pages = stack.pages.ready().values_list("pk", "label")
    labelled = [(pk, Label(*label)) for pk, label in pages if label]
    sides = labelled[0][1].sides if labelled else 0
    firsts = {label.side: (pk, label) for pk, label in reversed(labelled) if label.sides == sides}
    prompts = {prompt.number: prompt for prompt in stack.exam.prompts.all()}
    if not sides or len(firsts) < sides or any(label.prompt not in prompts for _pk, label in firsts.values()):
        return
    areas = []
    for side, (_pk, label) in sorted(firsts.items()):
        answer = {"prompt": prompts[label.prompt], "layout": label.layout, "box": ANSWER_AREA.as_shares()}
        areas.append(Area(side=side, kind=Area.Kind.ID, box=ID_AREA.as_shares()))
        areas.append(Area(side=side, kind=Area.Kind.ANSWER, **answer))
    draw_areas(stack, stack.revision, [[firsts[side][0], 0] for side in range(sides)], areas)
