"""What is done for each kind of job."""

from collections.abc import Callable
from typing import NamedTuple

from essaygrader.autoscore.chunks import give_up_chunks, measure_chunk
from essaygrader.autoscore.class_scoring import score_class
from essaygrader.autoscore.llm.checking import check_model
from essaygrader.autoscore.llm.reading import read_essays
from essaygrader.autoscore.practice import read_practice
from essaygrader.autoscore.trials import score_trial
from essaygrader.intake.scans.drafting import draft_texts
from essaygrader.intake.scans.fitting import fit_pages
from essaygrader.intake.scans.reading import read_scans
from essaygrader.jobs.models import Job


class Handler(NamedTuple):
    run: Callable[[Job], None]
    """Calls `job.finish()` in the transaction that stores its results, or puts the job back. Or it raises."""
    after_failure: Callable[[Job], None] | None = None
    """Called in the transaction that notes the failure."""
    changes_exam: bool = True
    """If so, locking the exam cancels the job."""
    retries: bool = True
    """Whether a ResourceError is tried again later, since a model or a server may come back."""


HANDLERS: dict[str, Handler] = {
    Job.Kind.READ_SCANS: Handler(read_scans),
    Job.Kind.FIT_PAGES: Handler(fit_pages),
    Job.Kind.DRAFT_TEXTS: Handler(draft_texts),
    Job.Kind.SCORE_CLASS: Handler(score_class),
    Job.Kind.MEASURE_CHUNK: Handler(measure_chunk, after_failure=give_up_chunks),
    Job.Kind.SCORE_TRIAL: Handler(score_trial, changes_exam=False, retries=False),
    Job.Kind.READ_PRACTICE: Handler(read_practice, changes_exam=False, retries=False),
    Job.Kind.CHECK_LLM: Handler(check_model, changes_exam=False),
    Job.Kind.READ_WITH_LLM: Handler(read_essays),
}
