"""What admins do with everyone's accounts."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from essaygrader.accounts.changes import LastAdminError, change_access, issue_password_reset
from essaygrader.accounts.models import Invitation, PasswordReset, Role, User
from essaygrader.marking.allocation import reallocate_exams_of
from essaygrader.marking.team import pass_on_exams_of
from essaygrader.pages.admin.forms import AccessForm, RoleForm
from essaygrader.pages.links import keep_link, links_to_share
from essaygrader.pages.request import Request, require_admin
from essaygrader.pages.stale import refuse_if_stale

PER_PAGE = 50


def accounts(request: Request) -> HttpResponse:
    require_admin(request)
    form = RoleForm(request.POST or None)
    if form.is_valid():
        keep_link(request, "welcome", Invitation.issue(role=form.cleaned_data["role"], issuer=request.user))
        return redirect("admin:accounts")
    search = request.GET.get("q", "").replace("\0", "").strip()[:150]
    people = User.objects.filter(Q(username__icontains=search) | Q(name__icontains=search))
    context = {
        "form": form,
        "links": links_to_share(request, Invitation.objects.all()),
        "search": search,
        "page": Paginator(people.order_by("-is_active", "username"), PER_PAGE).get_page(request.GET.get("page")),
        "invitations": Invitation.objects.filter(expires_at__gt=timezone.now()).order_by("-pk"),
    }
    return render(request, "admin/accounts.html", context)


@require_POST
def withdraw_invitation(request: Request, invitation_id: int) -> HttpResponse:
    require_admin(request)
    get_object_or_404(Invitation, pk=invitation_id).delete()
    messages.success(request, _("The invitation was withdrawn."))
    return redirect("admin:accounts")


def account(request: Request, user_id: int) -> HttpResponse:
    require_admin(request)
    person = get_object_or_404(User, pk=user_id)
    current = {"role": Role.ADMIN if person.is_admin else person.role, "is_active": person.is_active}
    form = AccessForm(request.POST or None, initial=current)
    refuse_if_stale(request, form)
    if form.is_valid():
        try:
            change_access(person, **form.cleaned_data)
        except LastAdminError:
            form.add_error(None, _("This is the only administrator. Make someone else an administrator first."))
        else:
            if "is_active" in form.changed_data:
                reallocate_exams_of(person)
            if not (person.is_active and person.can_set_exams) and (count := pass_on_exams_of(person, request.user)):
                told = _("Their exams (%(count)d) have passed to a co-teacher, or where there was none to you.")
                messages.info(request, told % {"count": count})
            messages.success(request, _("The account of %(name)s was changed.") % {"name": person})
            return redirect("home" if person == request.user else "admin:accounts")
    links = links_to_share(request, PasswordReset.objects.filter(user=person))
    return render(request, "admin/account.html", {"person": person, "form": form, "links": links})


@require_POST
def make_reset_link(request: Request, user_id: int) -> HttpResponse:
    require_admin(request)
    person = get_object_or_404(User, pk=user_id, is_active=True)
    keep_link(request, "reset", issue_password_reset(person, request.user))
    return redirect("admin:account", person.pk)
