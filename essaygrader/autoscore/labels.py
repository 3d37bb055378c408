"""The library's codes, in words that a teacher understands."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from essaygrader.jobs.models import Job
from scoring import Coverage, Flag, Habit, Move, Slip, Strength, get_method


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
    Flag.NO_OPINION: Wording(_("No opinion"), _("It summarises or describes, and takes no position of its own.")),
    Flag.EMPTY_FRAME: Wording(
        _("Empty frame"), _("It has the set phrases of an argument, but no real reason, example or reply in them.")
    ),
    Flag.NEAR_DUPLICATE: Wording(
        _("Like another essay"),
        _("It closely matches another student's essay, beyond what both took from the lecture."),
    ),
    Flag.ADDRESSES_MARKER: Wording(
        _("Speaks to the marker"), _("It seems to tell the marker what to do. That earns it nothing from the machine.")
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
    Slip.WRONG_CHARACTER: _("Likely wrong character"),
}

HABITS: dict[str, Promise] = {
    Habit.TOO_SHORT: _("It is very short."),
    Habit.TOO_LONG: _("It is longer than the question allows."),
    Habit.UNFINISHED: _("Its last sentence is not closed."),
    Habit.LONG_SENTENCES: _("A sentence runs rather long."),
    Habit.FRAGMENTS: _("Some sentences have no predicate."),
    Habit.FEW_KANJI: _("It uses few kanji."),
    Habit.POLITE: _("It is in the polite style."),
}

MOVES: dict[str, Promise] = {
    Move.ANSWERS_QUESTION: _("Answers this question"),
    Move.PASSAGE: _("Takes in the passage without copying it"),
    Move.POSITION: _("Takes a position"),
    Move.REASONS: _("Gives reasons"),
    Move.EXAMPLE: _("Gives a concrete example"),
    Move.COUNTERARGUMENT: _("Answers an objection"),
    Move.CONCLUSION: _("Concludes what it began with"),
}

STRENGTHS: dict[str, Promise] = {
    Strength.FOUND: pgettext_lazy("move", "Found"),
    Strength.WEAK: pgettext_lazy("move", "Weak"),
    Strength.MISSING: pgettext_lazy("move", "Missing"),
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
