"""Who else has a part in an exam. Raters have a page of their own."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from essaygrader.exams.models import Member
from essaygrader.marking import team
from essaygrader.marking.allocation import remove_rater
from essaygrader.marking.models import RaterInvitation
from essaygrader.marking.policy import Right, may
from essaygrader.pages.links import keep_link, links_to_share
from essaygrader.pages.lookups import exam_for, teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.consent import change_or_ask

ROLES = {
    Member.Role.CO_TEACHER: _("Does everything but delete it or hand it over. Their account becomes a teacher's."),
    Member.Role.ASSISTANT: _("Uploads, proofreads and marks. Sees no one else's marks, and no results."),
    Member.Role.OBSERVER: _("Reads the final results in the ranked list, and changes nothing."),
}


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=[(role.value, role.label) for role in ROLES])


@require_http_methods(["GET", "HEAD", "POST"])
def show(request: Request, exam_id: int) -> HttpResponse:
    """A POST makes an invitation link."""
    exam = teachers_exam(request, exam_id)
    form = RoleForm(request.POST)
    if form.is_valid():
        role = form.cleaned_data["role"]
        marks = role == Member.Role.ASSISTANT
        keep_link(
            request, "rater:join", RaterInvitation.issue(exam=exam, inviter=request.user, role=role, marks_essays=marks)
        )
        return redirect(request.path)
    invitations = exam.rater_invitations.exclude(role="").filter(expires_at__gt=timezone.now())
    members = exam.member_set.select_related("user").order_by("pk")
    context = {
        "exam": exam,
        "members": sorted(members, key=lambda member: team.BY_RIGHTS.index(Member.Role(member.role))),
        "raters": set(exam.raters.values_list("user", flat=True)),
        "roles": ROLES.items(),
        "is_owner": may(request.user, Right.OWN, exam),
        "links": links_to_share(request, invitations),
        "invitations": invitations.order_by("-pk"),
    }
    return render(request, "teacher/settings/team.html", context)


@require_POST
def withdraw(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    exam.rater_invitations.filter(token_digest=request.POST.get("link", "").replace("\0", "")).delete()
    messages.success(request, gettext("The invitation was withdrawn."))
    return redirect("teacher:team", exam.pk)


@require_POST
def change(request: Request, exam_id: int, member_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    user = get_object_or_404(exam.member_set.select_related("user"), pk=member_id).user
    form, names = RoleForm(request.POST), {"name": user}

    def remove() -> None:
        team.set_role(exam, user, None, request.user)
        if not exam.locked_at:
            remove_rater(exam, user, request.user)

    try:
        if "remove" in request.POST:
            if exam.locked_at or user == request.user:  # Having left, they could not be shown the consequences.
                remove()
            elif question := change_or_ask(
                request, exam, remove, gettext("Remove %(name)s?") % names, back=reverse("teacher:team", args=[exam.pk])
            ):
                return question
            messages.success(request, gettext("%(name)s is no longer on the team.") % names)
        elif form.is_valid():
            team.set_role(exam, user, form.cleaned_data["role"], request.user)
            messages.success(request, gettext("Saved the role of %(name)s.") % names)
    except team.OwnerError:
        messages.warning(request, gettext("%(name)s is the owner, and must first hand that over.") % names)
    return redirect("teacher:team", exam.pk) if may(request.user, Right.TEACH, exam) else redirect("home")


@require_POST
def hand_over(request: Request, exam_id: int, member_id: int) -> HttpResponse:
    exam = exam_for(request, Right.OWN, exam_id)
    heir = get_object_or_404(exam.member_set.select_related("user"), pk=member_id, user__in=exam.teachers).user
    if heir.is_active and heir.can_set_exams:
        team.hand_over(exam, heir, request.user)
        messages.success(request, gettext("%(name)s is now the owner.") % {"name": heir})
    else:
        messages.warning(request, gettext("An owner needs a teacher's account that can log in."))
    return redirect("teacher:team", exam.pk)
