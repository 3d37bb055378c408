"""Students' personal links."""

import time

from django.db import transaction
from django.db.models import Case, F, Q, When

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Student
from essaygrader.exams.ordering import natural
from essaygrader.history.models import Action, Event
from essaygrader.term.models import Link, new_token

MOST_PER_MINUTE = 20


def links_of(exam: Exam) -> list[Link]:
    """One for each student, made if need be. That changes no result, so a locked class has them too."""
    missing = [Link(student=student) for student in exam.students.filter(link=None)]
    Link.objects.bulk_create(missing, ignore_conflicts=True)
    links = Link.objects.filter(student__exam=exam).select_related("student")
    return sorted(links, key=lambda link: natural(link.student.code))


@transaction.atomic
def replace_link(student: Student, actor: User) -> None:
    """The old one stops working at once, in a browser that has it open too."""
    Link.objects.update_or_create(student=student, defaults={"token": new_token()})
    Event.objects.create(exam_id=student.exam_id, actor=actor, action=Action.LINK_REPLACED, subject=str(student))


def lend_link(student: Student, actor: User) -> Link:
    """For a teacher who opens a student's page, and can then hand in as them."""
    Event.objects.create(exam_id=student.exam_id, actor=actor, action=Action.LINK_OPENED, subject=str(student))
    return Link.objects.get_or_create(student=student)[0]


def may_send(link: Link) -> bool:
    """Count one more request. The limit is each link's own, since a whole class may share one address."""
    minute = int(time.time() // 60)
    has_room = Link.objects.filter(~Q(minute=minute) | Q(sent__lt=MOST_PER_MINUTE), pk=link.pk)
    return bool(has_room.update(sent=Case(When(minute=minute, then=F("sent") + 1), default=1), minute=minute))
