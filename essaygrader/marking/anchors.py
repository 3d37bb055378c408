"""Essays that show raters what each level looks like."""

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.history.models import Action
from essaygrader.marking.marks import on_record
from essaygrader.marking.models import Anchor
from essaygrader.marking.policy import Viewer
from essaygrader.marking.sightings import note_levels_seen
from essaygrader.marking.visible import essays_where


def pin_anchor(essay: Essay, axis: Axis, level: int, note: str, actor: User) -> None:
    with changing(essay.prompt.exam_id):
        old = essay.anchors.filter(axis=axis.key).first()
        Anchor.objects.update_or_create(essay=essay, axis=axis.key, defaults={"level": level, "note": note})
        before = old and on_record([axis], {axis.key: old.level}, note=old.note)
        essay_event(essay, actor, Action.ANCHOR_CHANGED, before, on_record([axis], {axis.key: level}, note=note)).save()


def unpin_anchor(essay: Essay, axis: Axis, actor: User) -> None:
    with changing(essay.prompt.exam_id):
        if old := essay.anchors.filter(axis=axis.key).first():
            before = on_record([axis], {axis.key: old.level}, note=old.note)
            essay_event(essay, actor, Action.ANCHOR_CHANGED, before).save()
            old.delete()


def anchors_for(rater: User, prompt: Prompt) -> list[tuple[Axis, list[Anchor]]]:
    """By axis, best first. An essay that this rater has yet to mark, or may still be given, is left out."""
    anchors = list(Anchor.objects.filter(essay__prompt=prompt).select_related("essay").order_by("-level", "pk"))
    if not anchors:
        return []
    known = essays_where(Viewer.sees_as_anchor, [prompt], rater, only=[anchor.essay_id for anchor in anchors])
    note_levels_seen(rater, prompt, known)
    shown = [anchor for anchor in anchors if anchor.essay_id in known]
    by_axis = [
        (axis, [each for each in shown if each.axis == axis.key and each.level in axis.scale])
        for axis in prompt.reported_axes
    ]
    return [(axis, found) for axis, found in by_axis if found]
