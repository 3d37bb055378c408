"""Finding the site's pages as a person would: by links from the home page."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve


class Page(NamedTuple):
    name: str
    url: str
    status: int
    queries: int
    is_download: bool


def crawl(client: Client) -> Iterator[Page]:
    """One page for each view."""
    waiting, seen = deque(["/"]), set()
    while waiting:
        url = waiting.popleft()
        if (name := resolve(urlsplit(url).path).view_name) in seen:
            continue
        seen.add(name)
        with CaptureQueriesContext(connection) as queries:
            response = client.get(url)
        is_download = response.has_header("Content-Disposition")
        yield Page(name, url, response.status_code, len(queries), is_download)
        if response.status_code == 302:
            waiting.append(response["Location"])
        elif not is_download:
            links = (str(link["href"]) for link in BeautifulSoup(response.content, "lxml").select("a[href]"))
            waiting += [urljoin(url, link) for link in links if not urlsplit(link).netloc]
