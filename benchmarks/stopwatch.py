"""What requests cost inside this process. It counts CPU time, which other programs hardly disturb."""

import time
from statistics import median
from typing import Any, NamedTuple

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.crawl import crawl

REPEATS = 3


class Cost(NamedTuple):
    milliseconds: float
    queries: int


class Stopwatch:
    def __init__(self) -> None:
        self.costs: dict[str, Cost] = {}

    def once(self, name: str, client: Client, url: str, form: dict[str, Any] | None = None) -> Any:
        """Open a page or send a form, and give the response."""
        with CaptureQueriesContext(connection) as queries:
            start = time.process_time()
            response = client.get(url) if form is None else client.post(url, form)
            self.costs[name] = Cost(1000 * (time.process_time() - start), len(queries))
        if response.status_code >= 400:
            raise RuntimeError(f"{name} was refused.")
        return response

    def page(self, name: str, client: Client, url: str) -> None:
        costs = []
        for _ in range(REPEATS):
            self.once(name, client, url)
            costs.append(self.costs[name])
        self.costs[name] = Cost(median(each.milliseconds for each in costs), max(each.queries for each in costs))

    def every_page(self, client: Client) -> None:
        for page in crawl(client):
            if page.is_download:
                self.once(f"{page.name} (a file)", client, page.url)
            elif page.name not in self.costs:
                self.page(page.name, client, page.url)
