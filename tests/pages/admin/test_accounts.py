import pytest
from django.contrib.auth import get_user
from django.urls import reverse

from essaygrader.accounts.models import Role
from essaygrader.marking.allocation import add_rater
from tests.factories import PASSWORD, make_user, rate


def change(client, user, role, is_active=True):
    response = client.post(reverse("admin:account", args=[user.pk]), {"role": role, "is_active": is_active})
    user.refresh_from_db()
    return response


def test_an_admin_changes_a_role(admin, raters, client_of):
    change(client_of(admin), raters[0], Role.TEACHER)
    assert raters[0].can_set_exams
    assert change(client_of(admin), raters[0], "king").context["form"].has_error("role")


def test_a_teacher_who_is_made_a_rater_loses_their_exams(admin, teacher, exam, client_of):
    change(client_of(admin), teacher, Role.RATER)
    assert client_of(teacher).get(reverse("teacher:exam", args=[exam.pk])).status_code == 404


def test_deactivating_ends_logins_for_good(admin, teacher, client_of):
    theirs, mine = client_of(teacher), client_of(admin)
    change(mine, teacher, Role.TEACHER, is_active=False)
    login = theirs.post(reverse("login"), {"username": "teacher", "password": PASSWORD})
    assert login.context["form"].errors
    change(mine, teacher, Role.TEACHER)
    assert teacher.is_active
    assert get_user(theirs).is_anonymous


def test_a_deactivated_raters_marks_stay_and_the_rest_goes_to_others(admin, exam, essays, raters, client_of):
    rate(essays[0], raters[0], 4)
    add_rater(exam, make_user("rater-3"), admin)
    change(client_of(admin), raters[0], Role.RATER, is_active=False)
    assert [assignment.essay for assignment in raters[0].assignments.all()] == [essays[0]]
    assert {essay.assignments.count() for essay in essays} == {2}


@pytest.mark.parametrize(("role", "is_active"), [(Role.TEACHER, True), (Role.ADMIN, False)])
def test_the_last_admin_stays(admin, client_of, role, is_active):
    assert "only administrator" in change(client_of(admin), admin, role, is_active).text
    assert admin.is_admin and admin.is_active
    make_user("successor", Role.ADMIN)
    change(client_of(admin), admin, role, is_active)
    assert (admin.role, admin.is_active) == (role, is_active)


def test_accounts_are_searched_and_paged(admin, raters, client_of):
    def listed(**query):
        return [user.username for user in client_of(admin).get(reverse("admin:accounts"), query).context["page"]]

    assert listed(q="ER-2") == ["rater-2"]
    assert listed(q="\0", page="x") == ["admin", "rater-1", "rater-2"]


def test_people_change_their_own_name_but_not_their_role(raters, client_of):
    client_of(raters[0]).post(reverse("account"), {"name": "髙橋 一郎", "role": Role.ADMIN})
    raters[0].refresh_from_db()
    assert (raters[0].name, raters[0].role) == ("髙橋 一郎", Role.RATER)


def test_changing_a_password_needs_the_old_one_and_ends_other_logins(teacher, client_of):
    here, elsewhere = client_of(teacher), client_of(teacher)
    new = dict.fromkeys(["new_password1", "new_password2"], "purple-kettle-moon")
    refused = here.post(reverse("account"), {"old_password": "wrong", **new})
    assert refused.context["password_form"].has_error("old_password")
    here.post(reverse("account"), {"old_password": PASSWORD, **new})
    assert get_user(here).check_password("purple-kettle-moon")
    assert get_user(elsewhere).is_anonymous
