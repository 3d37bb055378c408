import os

import pytest
from django.test import Client
from django.utils import translation
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from benchmarks.chat_server import serving
from essaygrader.accounts.models import Role
from essaygrader.autoscore.inputs import resources
from tests.factories import add_essays, make_exam, make_prompt, make_user
from tests.programs import require_program

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)  # On a busy computer a page, or a worker, can take far over the usual 5 s.


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and processes that share a run must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def _words_alone(request, monkeypatch):
    """The site and the CLI load pretrained models only in tests that are marked so."""
    if not request.node.get_closest_marker("models"):
        monkeypatch.setenv("ESSAYGRADER_ENCODER", "off")
        monkeypatch.setenv("ESSAYGRADER_ENTAILMENT", "off")
    monkeypatch.delenv("ESSAYGRADER_LLM_URL", raising=False)
    resources.cache_clear()


@pytest.fixture(autouse=True)
def _default_language():
    """A request leaves its language active, and a new exam's rubric is worded in it."""
    translation.deactivate()


@pytest.fixture
def teacher(db):
    return make_user("teacher", Role.TEACHER)


@pytest.fixture
def admin(db):
    return make_user("admin", Role.ADMIN)


@pytest.fixture
def outsider(db):
    return make_user("outsider", Role.TEACHER)


@pytest.fixture
def raters(db):
    return [make_user("rater-1"), make_user("rater-2")]


@pytest.fixture
def exam(teacher, raters):
    return make_exam(teacher, raters)


@pytest.fixture
def prompt(exam):
    return make_prompt(exam)


@pytest.fixture
def essays(prompt):
    return add_essays(prompt)


@pytest.fixture
def client_of():
    """A logged-in client that asks for English."""

    def log_in(user):
        client = Client(headers={"Accept-Language": "en"})
        client.force_login(user)
        return client

    return log_in


@pytest.fixture(scope="module")
def browser():
    chromium = require_program("chromium", "chromium-browser", "google-chrome")
    # Playwright keeps an event loop in this thread, which Django mistakes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Opens a browser window of its own. The test fails on a script error, or a breach of the security policy."""
    contexts, faults = [], []

    def open_window(**options):
        contexts.append(browser.new_context(**{"locale": "ja-JP", **options}))
        contexts[-1].on("weberror", lambda error: faults.append(str(error.error)))
        contexts[-1].on("console", lambda log: "Content Security Policy" in log.text and faults.append(log.text))
        return contexts[-1].new_page()

    yield open_window
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page_of(live_server, new_page, client_of):
    """A window in which this user is logged in to the live server. `page.goto` takes a path."""

    def log_in(user, **options):
        page = new_page(base_url=live_server.url, **options)
        session = client_of(user).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        return page

    return log_in


@pytest.fixture
def llm_server():
    """It marks the built-in sample as labelled, and gives any other answer full marks."""
    with serving(lambda asked: asked.scoring(1)) as server:
        yield server
