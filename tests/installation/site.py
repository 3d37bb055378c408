"""An installation of the test's own, and visitors to it."""

import json
import os
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode

from bs4 import BeautifulSoup
from django.conf import settings
from django.test import Client

from tests.services import PATIENCE_SECONDS, free_port, wait_until

CHECKOUT = settings.PACKAGE.parent
CSRF_TOKEN = "x" * 32


class Site:
    def __init__(self, folder, **environment):
        self.folder, self.data, self.log_file = folder, folder / "data", folder / "log"
        self.port, self.processes = free_port(), []
        self.log_file.touch()
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "essaygrader.settings",
            "ESSAYGRADER_DATA": str(self.data),
            "GATES": str(folder),
            **environment,
        }
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)  # Browser tests set it for this process.

    def close(self):
        for process in self.processes:
            kill(process)

    def run(self, *arguments, input=b""):
        command = [sys.executable, "-m", "essaygrader", *map(str, arguments)]
        return subprocess.run(command, cwd=CHECKOUT, env=self.environment, input=input, capture_output=True)

    def start(self, *arguments, module="tests.installation.stand_ins"):
        with self.log_file.open("a") as log:
            command = [sys.executable, "-m", module, *arguments]
            self.processes.append(subprocess.Popen(command, cwd=CHECKOUT, env=self.environment, stdout=log, stderr=log))
        return self.processes[-1]

    def serve(self, **options):
        server = self.start("serve", "--port", str(self.port), **options)
        self.wait_until(lambda: server.poll() is not None or self.health())
        assert server.poll() is None, self.log
        return server

    def health(self):
        with suppress(ConnectionError):
            return Visitor(self).get("/healthz").status

    @property
    def log(self):
        return self.log_file.read_text(encoding="utf-8")

    def wait_until(self, condition):
        return wait_until(condition, explain=lambda: self.log)

    def hold(self, gate, words=""):
        """Until `release`, hold any work at this gate whose texts have these words."""
        (self.folder / gate).write_text(words, encoding="utf-8")

    def release(self, gate):
        (self.folder / gate).unlink()

    def visits(self, gate):
        path = self.folder / f"{gate}.visits"
        lines = path.read_text().splitlines(keepends=True) if path.exists() else []
        return [json.loads(line) for line in lines if line.endswith("\n")]


def kill(process):
    process.kill()
    process.wait()


class Reply(NamedTuple):
    status: int
    headers: dict
    text: str

    def form(self, selector):
        """What a browser would send from a form that is left as it is."""
        form = BeautifulSoup(self.text, "lxml").select_one(selector)
        inputs = form.select("input[name]:not([type=checkbox], [type=radio]), input[name][checked]")
        chosen = {select["name"]: select.select_one("[selected]") for select in form.select("select[name]")}
        return {each["name"]: each.get("value", "") for each in inputs} | {
            name: option["value"] for name, option in chosen.items() if option
        }


class Visitor:
    def __init__(self, site, user=None, headers=None):
        self.port, cookies = site.port, f"csrftoken={CSRF_TOKEN}"
        if user:
            client = Client()
            client.force_login(user)
            cookies += f"; sessionid={client.cookies['sessionid'].value}"
        self.headers = {"Cookie": cookies, "Accept-Language": "en", **(headers or {})}

    def get(self, path):
        return self._request("GET", path)

    def post(self, path, form=None):
        body = urlencode({**(form or {}), "csrfmiddlewaretoken": CSRF_TOKEN})
        return self._request("POST", path, body, {"Content-Type": "application/x-www-form-urlencoded"})

    def _request(self, method, path, body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request(method, path, body, self.headers | (headers or {}))
            response = connection.getresponse()
            return Reply(response.status, dict(response.getheaders()), response.read().decode())
