import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scoring import ResourceError
from scoring.models import encoder
from scoring.models.loading import identify, load, locate

FILES = {
    "config.json": b"{}",
    "tokenizer.json": b"{ }",
    "model.safetensors": bytes(range(250)) * 200,
    "pytorch_model.bin": b"a pickle",
    "modeling.py": b"remote code",
}


def ignore(*report):
    pass


class Hub(BaseHTTPRequestHandler):
    """Serves the model `school/tiny`."""

    def do_GET(self):
        self.server.requests.append(self.path)
        listing = json.dumps({"id": "school/tiny", "siblings": [{"rfilename": name} for name in FILES]}).encode()
        body = FILES.get(self.path.rpartition("/")[2], listing)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.takes_ranges else 0
        headers = {"Content-Length": len(body) - start, "ETag": sha256(body).hexdigest(), "X-Repo-Commit": "a" * 40}
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        self.send_response(404 if "school/tiny" not in self.path else 206 if start else 200)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.server.sent += len(body) - start if body is not listing else 0
            self.wfile.write(body[start:])

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.sent, server.takes_ranges = [], 0, True
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield server
        server.shutdown()


@pytest.fixture
def locate_on(hub, tmp_path):
    """In a new process, because the hub's client reads its settings when it is imported."""
    settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
    settings |= {"HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}

    def run(model, killed_at=None, call="locate"):
        script = f"""
import os, scoring.models.loading, huggingface_hub.constants
huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE = 10_000
def report(stage, done, total):
    print(stage, done, total, flush=True)
    if done == {killed_at}:
        os._exit(9)
scoring.models.loading.{call}({model!r}, report)
"""
        return subprocess.run([sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True)

    return run


def test_a_model_is_downloaded_once_with_progress_and_only_its_safe_files(hub, locate_on, tmp_path):
    first = locate_on("school/tiny")
    reports = first.stdout.splitlines()
    assert (reports[0], reports[-1], first.stderr) == ("download 0 50005", "download 50005 50005", "")
    kept = {path.name for path in tmp_path.glob("*/snapshots/*/*")}
    assert kept == {"config.json", "tokenizer.json", "model.safetensors"}

    hub.requests.clear()
    second = locate_on("school/tiny")
    assert (second.returncode, second.stdout, hub.requests) == (0, "", [])


def counts(result):
    return [int(line.split()[1]) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(("takes_ranges", "sent_again"), [(True, 20_000), (False, 50_000)])
def test_a_download_that_was_killed_goes_on_and_leaves_no_part(hub, locate_on, tmp_path, takes_ranges, sent_again):
    assert locate_on("school/tiny", killed_at=40_005).returncode == 9
    hub.sent, hub.takes_ranges = 0, takes_ranges
    done = counts(locate_on("school/tiny"))
    assert (done[0], done[-1], sorted(done), hub.sent) == (30_005, 50_005, done, sent_again)
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*/snapshots/*/*")}.items() < FILES.items()


def test_a_damaged_part_is_never_taken_for_the_model(locate_on, tmp_path):
    locate_on("school/tiny", killed_at=40_005)
    [part] = tmp_path.rglob("*.part")
    part.write_bytes(bytes(30_000))
    assert "arrived damaged" in locate_on("school/tiny").stderr
    assert locate_on("school/tiny").returncode == 0


def test_two_models_share_one_count(locate_on):
    done = counts(locate_on(["school/tiny", None, "school/tiny-2"], call="fetch"))
    assert (done[-1], sorted(done)) == (100_010, done)


def test_a_failed_download_names_the_model(locate_on):
    assert "ResourceError: The model school/absent cannot be downloaded" in locate_on("school/absent").stderr


@pytest.mark.parametrize(
    ("lacking", "reason"),
    [("config.json", "config.json"), ("tokenizer.json", "a tokenizer"), ("model.safetensors", "safetensors")],
)
def test_an_incomplete_folder_says_what_it_lacks(tmp_path, lacking, reason):
    for name in FILES.keys() - {lacking}:
        (tmp_path / name).write_bytes(FILES[name])
    with pytest.raises(ResourceError, match=f"it lacks .*{reason}"):
        locate(str(tmp_path), ignore)


def test_a_missing_folder_is_not_looked_for_on_the_hub(tmp_path):
    for model in (tmp_path / "absent", str(tmp_path / "absent"), "./models/absent"):
        with pytest.raises(ResourceError, match="does not exist"):
            locate(model, ignore)


def test_replacing_a_models_files_changes_its_identity(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    before = identify(tmp_path, ignore)
    (tmp_path / "model.safetensors").write_bytes(bytes(10))
    assert identify(tmp_path, ignore) != before


@pytest.mark.models
def test_a_folder_loads_offline_and_a_wrong_or_damaged_one_is_refused(tmp_path, monkeypatch):
    folder = shutil.copytree(locate(encoder.DEFAULTS["en"], ignore), tmp_path / "model")
    damaged = shutil.copytree(folder, tmp_path / "damaged")
    (damaged / "model.safetensors").write_bytes(b"cut short")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It used the network."))
    assert load(folder, ignore).network.config.hidden_size == 384
    with pytest.raises(ResourceError, match="wrong kind"):
        load(folder, ignore, "AutoModelForSequenceClassification")
    with pytest.raises(ResourceError, match="cannot be loaded"):
        load(damaged, ignore)
