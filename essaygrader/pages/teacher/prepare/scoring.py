from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from essaygrader.autoscore.inputs import Setup
from essaygrader.autoscore.labels import FAILURES
from essaygrader.autoscore.models import Trial
from essaygrader.autoscore.progress import progress_of
from essaygrader.autoscore.queueing import dismiss_failure, request_trial, retry_failed
from essaygrader.autoscore.reasons import Reasons
from essaygrader.autoscore.scores import MachineScore, add_ticks
from essaygrader.exams.essays import essay_length
from essaygrader.pages.lookups import teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.prepare.forms import TrialForm
from scoring import InputError, get_method


def status(request: Request, prompt_id: int) -> HttpResponse:
    """How far scoring has got. A POST tries failed jobs again, or puts their notice away."""
    prompt = teachers_prompt(request, prompt_id)
    method = request.GET.get("method") or prompt.method
    try:
        get_method(method)
    except InputError:
        raise Http404 from None
    if "dismiss" in request.POST:
        dismiss_failure(prompt, method)
    elif request.method == "POST":
        retry_failed(prompt, method)
    [progress] = progress_of([prompt], method)
    response = render(request, "teacher/machine/_status.html", {"progress": progress})
    return response if request.GET.get("seen") == progress.version else trigger_client_event(response, "scored")


@require_POST
def start_trial(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    form = TrialForm(request.POST)
    if not form.is_valid():
        return render(request, "teacher/prepare/_trial.html", {"errors": form["text"].errors})
    return _show(request, request_trial(prompt, request.user, form.cleaned_data["text"]))


def trial(request: Request, prompt_id: int) -> HttpResponse:
    """The teacher's latest trial answer to this prompt."""
    prompt = teachers_prompt(request, prompt_id)
    return _show(request, get_object_or_404(prompt.trials.order_by("-pk").filter(author=request.user)[:1]))


def _show(request: Request, trial: Trial) -> HttpResponse:
    prompt = trial.prompt
    job = trial.jobs.latest("pk")
    trial.refresh_from_db()  # After the job, so that a job seen as done has its score.
    characters = essay_length(trial.text)
    score, evidence = trial.score and MachineScore(**trial.score), None
    if score and trial.measurement and trial.prompt_revision == prompt.revision:
        if prompt.scheme.key_points:
            add_ticks(score, prompt, prompt.scheme.presets(prompt.length_fault(characters), trial.text))
        evidence = Setup.of(prompt, job.method).explain(trial.text, trial.measurement, score.verdicts)
    context = {
        "prompt": prompt,
        "job": job,
        "failure": FAILURES.get(job.failure),
        "score": score,
        "marks": [(axis, score.scores[axis.key]) for axis in prompt.compared_axes if axis.key in score.scores]
        if score
        else [],
        "reasons": Reasons.of(trial.text, score, evidence),
        "gives_no_reasons": not get_method(job.method).explains,
        "characters": characters,
        "length_fault": prompt.length_fault(characters),
    }
    return render(request, "teacher/prepare/_trial.html", context)
