"""PostgreSQL and Redis, started by the tests on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, suppress

import psycopg2
import redis

from tests.programs import require_program

PATIENCE_SECONDS = 120


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, explain=str):
    """The first true result. The deadline is far off: it only keeps a broken build from hanging."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain. {explain()}"
        time.sleep(0.1)
    return result


class Service:
    stop_signal = signal.SIGKILL

    def __init__(self, user=None):
        self.port, self.user, self.process = free_port(), user, None
        self.folder = tempfile.mkdtemp(prefix="essaygrader-service-")
        if user:
            shutil.chown(self.folder, user)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.remove()

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        if not self.process:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            self.process = subprocess.Popen(self.command, cwd=self.folder, user=self.user, **quiet)
            wait_until(lambda: self.process.poll() is not None or self.answers())
            assert self.process.poll() is None, f"{self.command[0]} did not start."

    def stop(self):
        """Without warning, as in a crash."""
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None


class PostgreSQL(Service):
    stop_signal = signal.SIGQUIT

    def __init__(self, is_durable=False):
        initdb, postgres = require_program("initdb"), require_program("postgres")
        super().__init__(user="nobody" if os.geteuid() == 0 else None)  # It refuses to run as root.
        setup = [initdb, "-D", ".", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(setup, cwd=self.folder, user=self.user, check=True, capture_output=True)
        self.command = [postgres, "-D", ".", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.command += ["-c", "jit=off"]  # As the server and workers set it for themselves.
        self.command += [] if is_durable else ["-c", "fsync=off"]

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def answers(self):
        with suppress(psycopg2.OperationalError), closing(psycopg2.connect(self.url())):
            return True

    def create_database(self, name, template="template1"):
        with closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


class Redis(Service):
    """It keeps nothing on disk, so it always restarts empty."""

    def __init__(self):
        program = require_program("redis-server", "valkey-server")
        super().__init__()
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()
