from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from essaygrader.autoscore.progress import progress_of
from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.exams.models import Prompt
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.lookups import teachers_exam, teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.results.agreement import charts, findings
from essaygrader.results.agreement.report import by_key_point, sections_of
from essaygrader.results.agreement.samples import Sample, load_marked
from essaygrader.results.agreement.second_reading import is_waiting
from essaygrader.results.missed_points import missed_key_points

ESSAYS_PER_PAGE = 25


def exam_report(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    prompts = list(exam.prompts.all())
    context = _report(request, prompts)
    grid = [(prompt, [(each, each.verdicts.get(prompt)) for each in context["sections"]]) for prompt in prompts]
    return render(request, "teacher/results/agreement/exam.html", {**context, "exam": exam, "grid": grid})


def prompt_report(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    [progress] = progress_of([prompt])
    context = _report(request, [prompt]) | {"progress": progress}
    return render(request, "teacher/results/agreement/prompt.html", {**context, "exam": prompt.exam, "prompt": prompt})


def _report(request: Request, prompts: Sequence[Prompt]) -> dict[str, Any]:
    outcomes = load_outcomes(prompts, request.user)
    machine = load_machine_scores(outcomes)
    marked = load_marked(outcomes, machine)
    sections = sections_of(prompts, marked)
    note_seen(request.user, [each.outcome for each in marked], machine)
    context = {
        "sections": sections,
        "counted": len(marked),
        "has_essays": bool(outcomes),
        "hidden": sum(outcome.is_hidden for outcome in outcomes),
        "assisted": sum(outcome.is_assisted for outcome in outcomes),
        "saw_marks": sum(outcome.saw_marks and not outcome.is_assisted for outcome in outcomes),
        "stale": sum(score.is_stale for score in machine.values()),
        "waiting": sum(map(is_waiting, outcomes)),
        "missed": missed_key_points(prompts, outcomes, machine)[: findings.LISTED],
    }
    if marked:
        context["by_point"] = by_key_point(prompts[0], marked) if len(prompts) == 1 else []
        shown = next((each for each in sections if each.slug == request.GET.get("axis")), sections[0])
        context |= {"shown": shown, **_pictures(shown.sample), **_chosen_cell(request, shown.sample)}
    return context


def _pictures(sample: Sample) -> dict[str, Any]:
    return {
        "distribution": charts.distribution(sample),
        "heat_map": charts.heat_map(sample),
        "severity": charts.rater_severity(sample),
        "by_length": charts.error_by_length(sample),
        "machine_disagreements": findings.machine_disagreements(sample),
        "rater_disagreements": findings.rater_disagreements(sample),
    }


def _chosen_cell(request: Request, sample: Sample) -> dict[str, Any]:
    """A prompt's table of essays cannot list a cell that spans prompts or a band of scores, so the report does."""
    scores = {str(score): score for score in sample.axis.scale}
    human, machine = (scores.get(request.GET.get(name, "")) for name in ("human", "machine"))
    if human is None or machine is None:
        return {}
    lines = findings.essay_lines(charts.in_cell(sample, human, machine), sample.axis.key)
    return {"cell": Paginator(lines, ESSAYS_PER_PAGE).get_page(request.GET.get("page"))}
