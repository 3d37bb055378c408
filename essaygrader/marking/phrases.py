"""Set phrases: comments that a rater keeps for reuse, or shares with the exam's team."""

from django.db.models import Q

from essaygrader.accounts.models import User
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam
from essaygrader.marking.models import Phrase
from essaygrader.marking.policy import Right, may

MOST_PHRASES = 50
"""For each author."""


def phrases_of(exam: Exam, user: User) -> list[Phrase]:
    """The team's, and then their own."""
    return list(exam.phrases.filter(Q(author=user) | Q(is_shared=True)).order_by("-is_shared", "pk"))


def keep_phrase(exam: Exam, author: User, text: str, share: bool) -> None:
    with changing(exam.pk):
        theirs = exam.phrases.filter(author=author)
        has_room = theirs.count() < MOST_PHRASES or theirs.filter(text=text).exists()
        if text and has_room and not exam.phrases.filter(text=text, is_shared=True).exists():
            exam.phrases.update_or_create(author=author, text=text, defaults={"is_shared": share})


def forget_phrase(exam: Exam, user: User, phrase_id: int) -> None:
    """Their own, or for a teacher any of the team's."""
    with changing(exam.pk):
        removable = Q(author=user) | Q(is_shared=True) if may(user, Right.TEACH, exam) else Q(author=user)
        exam.phrases.filter(removable, pk=phrase_id).delete()
