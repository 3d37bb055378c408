"""Whatever users type stays text."""

import csv
import io
import json

import pytest
from bs4 import BeautifulSoup

from tests.pages.access.rules import ALLOWED
from tests.pages.access.world import MARKUP


def intrusions(html):
    """Elements that came from a user's text, and any that the security policy would have to stop."""
    page = BeautifulSoup(html, "lxml")
    return [
        tag.name
        for tag in page.find_all()
        if tag.name in ("intruder", "style")
        or any(name in ("intruder", "style") or name.startswith(("on", "hx-on")) for name in tag.attrs)
        or (tag.name == "script" and not tag.has_attr("src") and tag.get("type") != "application/json")
        or "//" in tag.get("src", "")
    ]


def test_the_check_finds_text_that_was_not_escaped():
    for html in (f"<p>{MARKUP}</p>", f'<a title="{MARKUP.replace("<", "")}">', f"<textarea>{MARKUP}</textarea>"):
        assert intrusions(html)


@pytest.mark.parametrize("who", ["admin", "teacher", "rater", "third_reader", "student", "anonymous"])
def test_on_every_page(world, requests_of, who):
    """Each page is asked for plainly, then with markup in every field of its forms, as a query and as a POST."""
    request, faults, showing_it = requests_of(who), {}, 0
    urls = {world.url(name) for name, people in ALLOWED.items() if who in people}
    pages = {url: request("GET", url) for url in urls}
    fields = {}
    for url, page in pages.items():
        for form in BeautifulSoup(page.text, "lxml").select("form") if is_html(page) else []:
            target = (form.get("action") or form.get("hx-post") or url).partition("?")[0]
            fields.setdefault(target, {}).update({each["name"]: MARKUP for each in form.select("[name]")})
    for url, values in fields.items():
        pages |= {f"{method} {url}": request(method, url, data=values, follow=True) for method in ("GET", "POST")}

    for label, page in pages.items():
        assert "default-src 'self'" in page["Content-Security-Policy"] and "no-store" in page["Cache-Control"]
        if is_html(page):
            showing_it += "&lt;intruder&gt;" in page.text
            if found := intrusions(page.text):
                faults[label] = found
    assert faults == {}
    assert showing_it


def is_html(response):
    return response["Content-Type"].startswith("text/html")


def test_in_the_next_essay_that_the_marking_screen_swaps_in(world, requests_of):
    scores = json.dumps({axis.key: 2 for axis in world.prompt.axes})
    form = {"intent": "confirm", "scores": scores, "comment": MARKUP, "revision": 1, "essay_revision": 1}
    parts = requests_of("rater")("POST", world.url("rater:save"), data=form).json()["next"]["parts"].values()
    assert any("&lt;intruder&gt;" in html for html in parts)
    assert not any(intrusions(html) for html in parts)


@pytest.mark.parametrize("kind", ["full", "gradebook", "ratings", "statistics"])
def test_in_exports_and_their_file_names(world, requests_of, kind):
    download = requests_of("teacher")("GET", world.url("teacher:download").replace("full", kind))
    cells = [cell for row in csv.reader(io.StringIO(download.content.decode("utf-8-sig"))) for cell in row]
    assert any(MARKUP in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)
    assert not set("<>") & set(download["Content-Disposition"])
