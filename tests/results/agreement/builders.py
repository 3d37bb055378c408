"""Classes with marks and machine scores of a test's own choosing."""

from django.utils import timezone

from essaygrader.autoscore.inputs import resources
from essaygrader.autoscore.models import ScoreSheet
from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.jobs.models import Job
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.marking.visible import load_outcomes
from essaygrader.results.agreement.samples import Sample, load_marked
from tests.factories import add_essays

# The example on which RSMTool 12 gives the figures that the tests expect.
RATER_1 = [1, 2, 2, 5, 5, 1, 2, 5, 3, 4, 4, 3]
RATER_2 = [2, 1, 2, 5, 2, 1, 5, 5, 3, 3, 4, 4]
MACHINE = [1, 2, 3, 4, 4, 2, 3, 5, 3, 3, 5, 2]


def mark(prompt, essays, scores, seat=1):
    """The rater in that seat gives each essay its score on every axis. None leaves an essay unmarked."""
    seats = Assignment.objects.filter(essay__prompt=prompt, seat=seat).select_related("essay__student")
    by_essay = {each.essay_id: each for each in seats}
    new_marks = [
        NewMark(by_essay[essay.pk], {axis.key: score for axis in prompt.axes})
        for essay, score in zip(essays, scores, strict=False)
        if score is not None
    ]
    confirm_marks(prompt, new_marks, prompt.exam.teachers.first())


def store_scores(prompt, essays, values, method=None, uncertainty=0.5, **more):
    """Stands in for scoring, so that the machine's scores are known."""
    prompt.refresh_from_db()
    Job.objects.filter(prompt=prompt).delete()
    scores = {
        essay.pk: {
            "scores": {axis.key: int(value + 0.5) for axis in prompt.axes},
            "values": {axis.key: value for axis in prompt.axes},
            "uncertainties": {axis.key: uncertainty for axis in prompt.axes},
            "essay_revision": essay.revision,
            **more,
        }
        for essay, value in zip(essays, values, strict=False)
    }
    fields = {
        "prompt_revision": prompt.revision,
        "resources": resources(method or prompt.method),
        "snapshot_at": timezone.now(),
    }
    ScoreSheet.objects.update_or_create(
        prompt=prompt, method=method or prompt.method, defaults={**fields, "scores": scores}
    )


def marked_class(prompt, first=RATER_1, second=RATER_2, machine=MACHINE, **more):
    essays = add_essays(prompt, len(first))
    mark(prompt, essays, first)
    mark(prompt, essays, second, seat=2)
    store_scores(prompt, essays, machine, **more)
    return essays


def loaded(prompt, viewer=None):
    """The outcomes and machine scores as they stand now."""
    prompts = [type(prompt).objects.select_related("exam").get(pk=prompt.pk)]
    outcomes = load_outcomes(prompts, viewer) if viewer else load_trusted_outcomes(prompts)
    return outcomes, load_machine_scores(outcomes)


def sample_of(prompt, viewer=None):
    return Sample(prompt.axes[0], load_marked(*loaded(prompt, viewer)))
