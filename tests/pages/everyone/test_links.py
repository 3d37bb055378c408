import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from essaygrader.accounts.changes import change_access, issue_password_reset
from essaygrader.accounts.invitations import invite_first_admin
from essaygrader.accounts.models import Invitation, PasswordReset, Role, User
from essaygrader.errors import GoneError
from tests.factories import PASSWORD, make_user

NEW = "purple-kettle-moon"
NEW_PASSWORDS = {"new_password1": NEW, "new_password2": NEW}


def link_in(response):
    return re.search(r'id="link-to-share" value="([^"]+)"', response.client.get(response.url).text)[1]


def sign_up(link, username):
    return Client().post(link, {"username": username, "name": "山田 花子", "password1": NEW, "password2": NEW})


@pytest.mark.parametrize("role", Role.values)
def test_an_invitation_gives_its_role_once(admin, client_of, role):
    link = link_in(client_of(admin).post(reverse("admin:accounts"), {"role": role}))
    assert sign_up(link, "first").status_code == 302
    assert sign_up(link, "second").status_code == 404
    assert [(user.username, user.role) for user in User.objects.exclude(pk=admin.pk)] == [("first", role)]


def test_a_refused_form_keeps_the_invitation(admin):
    link = reverse("welcome", args=[Invitation.issue(role=Role.RATER)])
    assert sign_up(link, "ADMIN").context["form"].has_error("username")
    assert sign_up(link, "hanako").status_code == 302


def test_an_invitation_can_be_withdrawn(admin, client_of):
    link = link_in(client_of(admin).post(reverse("admin:accounts"), {"role": Role.ADMIN}))
    client_of(admin).post(reverse("admin:withdraw_invitation", args=[Invitation.objects.get().pk]))
    assert sign_up(link, "late").status_code == 404


def test_links_expire(admin, teacher, client):
    links = [
        reverse("welcome", args=[Invitation.issue(role=Role.RATER)]),
        reverse("reset", args=[issue_password_reset(teacher, admin)]),
    ]
    assert [client.get(link).status_code for link in links] == [200, 200]
    for model in (Invitation, PasswordReset):
        model.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert [client.get(link).status_code for link in links] == [404, 404]


def test_of_two_who_race_for_a_link_one_wins(db):
    token = Invitation.issue(role=Role.RATER)
    first, second = Invitation.find(token), Invitation.find(token)
    first.use_up()
    with pytest.raises(GoneError):
        second.use_up()


def test_only_the_latest_link_for_the_first_admin_works(db):
    earlier, later = (reverse("welcome", args=[invite_first_admin()]) for _ in range(2))
    assert sign_up(earlier, "one").status_code == 404
    sign_up(later, "two")
    assert User.objects.get().is_admin
    assert invite_first_admin() is None


def test_a_reset_link_works_once_and_ends_logins(admin, teacher, client, client_of):
    old_login = client_of(teacher)
    make_link = reverse("admin:make_reset_link", args=[teacher.pk])
    earlier, link = (link_in(client_of(admin).post(make_link)) for _ in range(2))
    assert client.get(earlier).status_code == 404
    assert get_user(old_login) == teacher

    assert client.post(link, NEW_PASSWORDS).status_code == 302
    assert client.post(link, dict.fromkeys(NEW_PASSWORDS, PASSWORD)).status_code == 404
    teacher.refresh_from_db()
    assert teacher.check_password(NEW)
    assert get_user(old_login).is_anonymous


def test_a_former_admins_links_stop_working(admin, teacher):
    leaver = make_user("leaver", Role.ADMIN)
    invitation, reset = Invitation.issue(role=Role.ADMIN, issuer=leaver), issue_password_reset(admin, leaver)
    kept = issue_password_reset(teacher, admin)
    change_access(leaver, role=Role.TEACHER, is_active=True)
    assert (Invitation.find(invitation), PasswordReset.find(reset)) == (None, None)
    assert PasswordReset.find(kept)


def test_only_the_first_page_of_an_empty_installation_tells_of_restoring(db, client):
    link = reverse("welcome", args=[invite_first_admin()])
    assert "run.py restore" in client.get(link).text
    make_user("someone")
    assert "run.py restore" not in client.get(link).text
