"""An exam's team. Changing it changes no mark, so it can be done while the exam is locked."""

from essaygrader.accounts.models import Role, User, active_admins
from essaygrader.exams.locking import holding
from essaygrader.exams.models import Exam, Member
from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.models import RaterInvitation

BY_RIGHTS = [Member.Role.OWNER, Member.Role.CO_TEACHER, Member.Role.ASSISTANT, Member.Role.OBSERVER]


class OwnerError(Exception):
    """An owner's role changes only when ownership is handed over, so that an exam always has one."""


def set_role(exam: Exam, user: User, role: str | None, actor: User) -> None:
    """None takes them off the team. Their duties as a rater are another matter, and stay."""
    with holding(exam.pk):
        if Member.Role.OWNER in (role, _role_of(exam, user)):
            raise OwnerError
        _store(exam, user, role, actor)


def hand_over(exam: Exam, heir: User, actor: User) -> None:
    """Whoever owned it stays as a co-teacher."""
    with holding(exam.pk):
        for owner in exam.member_set.filter(role=Member.Role.OWNER).exclude(user=heir).select_related("user"):
            _store(exam, owner.user, Member.Role.CO_TEACHER, actor)
        _store(exam, heir, Member.Role.OWNER, actor)


def pass_on_exams_of(leaver: User, admin: User) -> int:
    """Give each exam of someone who can no longer teach to its first co-teacher, else to an admin. Say how many."""
    owned = list(Exam.objects.filter(member__user=leaver, member__role=Member.Role.OWNER))
    for exam in owned:
        others = exam.member_set.filter(role__in=BY_RIGHTS[:2], user__is_active=True).select_related("user")
        able = sorted((each for each in others if each.user.can_set_exams), key=_seniority)
        standing_in = active_admins().earliest("pk") if admin == leaver else admin
        hand_over(exam, able[0].user if able else standing_in, admin)
    return len(owned)


def take_up(link: RaterInvitation, user: User) -> None:
    """Give someone what a link offers. It takes away no role that they have."""
    with holding(link.exam_id) as exam:
        if link.role:
            roles = [role for role in BY_RIGHTS if role in (link.role, _role_of(exam, user))]
            _store(exam, user, roles[0], link.inviter)
        if link.has_duties:
            add_rater(exam, user, link.inviter, marks_essays=link.marks_essays, settles_disputes=link.settles_disputes)


def _seniority(member: Member) -> tuple[bool, int]:
    return member.role != Member.Role.OWNER, member.pk


def _role_of(exam: Exam, user: User) -> str | None:
    return exam.member_set.filter(user=user).values_list("role", flat=True).first()


def _store(exam: Exam, user: User, role: str | None, actor: User) -> None:
    before = _role_of(exam, user)
    if before == role:
        return
    if role:
        Member.objects.update_or_create(exam=exam, user=user, defaults={"role": role})
    else:
        exam.member_set.filter(user=user).delete()
    if role in BY_RIGHTS[:2] and before not in BY_RIGHTS[:2] and not user.can_set_exams:
        user.role = Role.TEACHER
        user.save(update_fields=["role"])
    was, now = ({"role": each} if each else None for each in (before, role))
    Event.objects.create(
        exam_id=exam.pk, actor=actor, action=Action.TEAM_CHANGED, subject=str(user), before=was, after=now
    )
