from django import template

from essaygrader.exams.rubric import Axis

register = template.Library()


@register.filter
def levels(axis: Axis) -> list[tuple[int, str]]:
    """Every score on the axis, lowest first, with what earns it."""
    return [(score, axis.levels.get(str(score), "")) for score in axis.scale]
