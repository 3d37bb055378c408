import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from essaygrader.accounts.models import User
from tests.pages.access.rules import ALLOWED, EVERYONE
from tests.pages.access.world import routes

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def is_sent_to_log_in(response):
    return response.status_code == 302 and response.url.startswith("/login/?next=")


def is_refused(response):
    return response.status_code in (404, 405) or is_sent_to_log_in(response) or response.get("Location") == "/s/"


def test_every_url_has_a_stated_rule():
    assert routes().keys() == ALLOWED.keys()


@pytest.mark.parametrize("who", sorted(EVERYONE))
def test_every_url_and_method_keeps_to_its_rule(world, requests_of, who):
    request, faults = requests_of(who), []
    for name, people in ALLOWED.items():
        url = world.url(name)
        if who in people:
            # This shows that the URL is real, so that the others' 404 is a refusal.
            # The form is too short to pass, but not so empty that a view would overlook it.
            if all(is_refused(request(method, url, data={"x": ""})) for method in ("GET", "POST")):
                faults.append(f"{name} is closed")
            continue
        for method in METHODS:
            with CaptureQueriesContext(connection) as queries:
                response = request(method, url)
            if not is_refused(response):
                faults.append(f"{method} {name} answers {response.status_code}")
            if any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries):
                faults.append(f"{method} {name} writes")
    assert faults == []


def test_a_deactivated_admin_is_no_one(world, requests_of):
    request = requests_of("admin")
    User.objects.filter(username="admin").update(is_active=False)
    open_to_them = {name for name in ALLOWED if not is_sent_to_log_in(request("POST", world.url(name)))}
    open_to_them -= {"student:home", "student:week", "student:picture"}  # These ask for a link instead.
    assert open_to_them == {name for name, people in ALLOWED.items() if people == EVERYONE}


def test_no_url_takes_a_post_from_another_site(world):
    client = Client(enforce_csrf_checks=True)
    client.force_login(world.people["admin"])
    assert {client.post(world.url(name)).status_code for name in ALLOWED} == {403}


def test_a_link_that_was_never_issued_opens_nothing(world, requests_of):
    request = requests_of("anonymous")
    for name, token in world.tokens.items():
        url = world.url(name).replace(token, token.swapcase())
        assert [request(method, url).status_code for method in ("GET", "POST")] == [404, 404]
