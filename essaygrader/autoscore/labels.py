"""The library's codes, in words that a teacher understands."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.jobs.models import Job
from scoring import Coverage, Flag, Slip, get_method


class Wording(NamedTuple):
    label: Promise
    explanation: Promise


FLAGS: dict[str, Wording] = {
    Flag.KEYWORD_LIST: Wording(_("List of keywords"), _("It strings terms together without making statements.")),
    Flag.REPETITION: Wording(_("Repetition"), _("Much of it repeats the same wording.")),
    Flag.COPIED_QUESTION: Wording(_("Copied question"), _("It mostly repeats the question.")),
    Flag.LIFTED_PASSAGE: Wording(_("Lifted passage"), _("It mostly copies the reference text word for word.")),
    Flag.OFF_TOPIC: Wording(_("Off topic"), _("It has little to do with the question.")),
    Flag.REVERSED_MEANING: Wording(
        _("Reversed meaning"), _("It uses the model answer's words, but seems to say the opposite.")
    ),
    Flag.NEAR_DUPLICATE: Wording(
        _("Like another essay"),
        _("It closely matches another student's essay, beyond what both took from the lecture."),
    ),
}

COVERAGE: dict[str, Promise] = {
    Coverage.COVERED: _("Covered"),
    Coverage.PARTLY: _("Partly covered"),
    Coverage.MISSING: _("Missing"),
    Coverage.WRONG: _("Stated wrongly"),
}

SLIPS: dict[str, Promise] = {
    Slip.MIXED_STYLE: _("Mixed polite and plain style"),
    Slip.SPOKEN_FORM: _("Spoken form"),
    Slip.LONG_SENTENCE: _("Overlong sentence"),
    Slip.ILLEGIBLE: _("Character that does not exist"),
}

NOTES: dict[str, Promise] = {
    "no_corpus": _("No corpus is set, so it was fitted on this prompt's own texts."),
    "no_vectors": _("No word vectors are set, so the sentence encoder's own were used."),
}

FAILURES: dict[str, Promise] = {
    Job.Failure.RESOURCE: _("A model or dictionary could not be loaded."),
    Job.Failure.INPUT: _("This method cannot score this prompt as it is set."),
    Job.Failure.WORKER_LOST: _("The worker stopped three times on the same essays. It may be short of memory."),
    Job.Failure.UNEXPECTED: _("Scoring ended with an unexpected error."),
}


def method_label(name: str) -> str:
    return gettext("%(title)s (%(name)s)") % {"title": gettext(get_method(name).title), "name": name}
