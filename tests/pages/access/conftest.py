import pytest
from django.db import transaction

from tests.pages.access.world import World


@pytest.fixture
def world(db):
    return World()


@pytest.fixture
def requests_of(world, client_of, client):
    """Makes requests as one of the world's people. Each is undone, so that the next finds the same world."""

    def log_in(who):
        browser = client_of(world.people[who]) if who in world.people else client
        if who in world.links:
            browser.cookies["link"] = world.links[who].token
        cookies = {name: cookie.value for name, cookie in browser.cookies.items()}

        def request(method, url, **options):
            browser.cookies.clear()
            browser.cookies.load(cookies)
            with transaction.atomic():
                response = getattr(browser, method.lower())(url, **options)
                transaction.set_rollback(True)
            return response

        return request

    return log_in
