"""Reaction papers: credit for handing one in, and how each assistant marks."""

from collections import defaultdict
from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.marking.marks import on_record
from essaygrader.marking.models import Assignment, Decision
from essaygrader.marking.points import earned
from essaygrader.term.grades import Term


class RaterMeans(NamedTuple):
    name: str
    essays: int
    weeks: list[float | None]
    """The mean of the points that they gave, for each of the term's weeks."""
    percent: float | None
    """Of full marks, over all of them."""


def creditable(prompt: Prompt) -> dict[int, str]:
    """By essay id, a key to its present text, for those that are written and that nobody has begun to mark."""
    seats = Assignment.objects.filter(essay__prompt=prompt)
    begun = seats.filter(Q(scores__isnull=False) | Q(draft__isnull=False) | Q(is_held=True)).values("essay")
    essays = prompt.essays.written().filter(decision=None).exclude(pk__in=begun)
    return {pk: f"{pk}.{revision}" for pk, revision in essays.values_list("pk", "revision")}


def credited(prompt: Prompt) -> QuerySet[Decision]:
    return Decision.objects.filter(essay__prompt=prompt, is_credit=True)


def give_credit(prompt: Prompt, keys: Collection[str], actor: User) -> int:
    """Full marks for these essays, but for any that has changed or been marked since. Penalties by rule still apply."""
    with changing(prompt.exam_id) as exam:
        prompt, wanted = still_there(exam.prompts.all(), pk=prompt.pk), set(keys)
        ids = [pk for pk, key in creditable(prompt).items() if key in wanted]
        essays = prompt.essays.filter(pk__in=ids).select_related("student")
        scores, reason = {axis.key: axis.high for axis in prompt.axes if axis.is_required}, _("Credit for handing in")
        given = {"decider": actor, "decider_name": str(actor), "scores": scores, "reason": reason, "is_credit": True}
        Decision.objects.bulk_create(Decision(essay=each, essay_revision=each.revision, **given) for each in essays)
        seats = Assignment.objects.filter(essay__in=ids)
        (seats.untouched() | seats.filter(rater=actor)).delete()
        after = on_record(prompt.axes, scores, reason=reason)
        Event.objects.bulk_create(essay_event(each, actor, Action.DECIDED, after=after) for each in essays)
    return len(ids)


def withdraw_credit(prompt: Prompt, actor: User) -> int:
    with changing(prompt.exam_id):
        decisions = list(credited(prompt).select_related("essay__prompt__exam", "essay__student"))
        Event.objects.bulk_create(
            essay_event(each.essay, actor, Action.DECISION_WITHDRAWN, {"reason": each.reason}) for each in decisions
        )
        credited(prompt).delete()
        if decisions:
            prompt_changed.send(Prompt, prompt=prompt, essays=True)
    return len(decisions)


def rater_means(term: Term) -> list[RaterMeans]:
    """Essays are shared out at random, so raters' means can be compared even where each essay has only one.

    There are none for someone who marks alone.
    """
    given: dict[int, dict[int, list[Scores]]] = defaultdict(lambda: defaultdict(list))
    names = {}
    for grade in term.grades:
        for index, week in enumerate(grade.weeks):
            for mark in week.answer.outcome.marks if week.answer else ():
                given[mark.rater_id][index].append(mark.scores)
                names[mark.rater_id] = mark.rater_name

    def means_of(rater_id: int) -> RaterMeans:
        weeks = {
            index: [earned(term.weeks[index].prompt, scores) for scores in marks]
            for index, marks in given[rater_id].items()
        }
        possible = sum(len(points) * term.weeks[index].prompt.full_points for index, points in weeks.items())
        return RaterMeans(
            names[rater_id],
            sum(map(len, weeks.values())),
            [fmean(weeks[index]) if index in weeks else None for index in range(len(term.weeks))],
            100 * sum(map(sum, weeks.values())) / possible if possible else None,
        )

    return [means_of(rater_id) for rater_id in sorted(given)] if len(given) > 1 else []
