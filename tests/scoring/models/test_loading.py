import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scoring import ResourceError
from scoring.models import encoder
from scoring.models.loading import identify, load, locate

FILES = {
    "config.json": b"{}",
    "tokenizer.json": b"{ }",
    "model.safetensors": bytes(5000),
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
        self.send_response(200 if "school/tiny" in self.path else 404)
        for header in {"Content-Length": len(body), "ETag": f'"{len(body)}"', "X-Repo-Commit": "a" * 40}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield server
        server.shutdown()


@pytest.fixture
def locate_on(hub, tmp_path):
    """In a new process, because the hub's client reads its settings when it is imported."""
    settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
    settings |= {"HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}

    def run(model):
        script = f"from scoring.models.loading import locate; locate({model!r}, print)"
        return subprocess.run([sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True)

    return run


def test_a_model_is_downloaded_once_with_progress_and_only_its_safe_files(hub, locate_on, tmp_path):
    first = locate_on("school/tiny")
    reports = first.stdout.splitlines()
    assert (reports[0], reports[-1], first.stderr) == ("download 0 5005", "download 5005 5005", "")
    kept = {path.name for path in tmp_path.glob("*/snapshots/*/*")}
    assert kept == {"config.json", "tokenizer.json", "model.safetensors"}

    hub.requests.clear()
    second = locate_on("school/tiny")
    assert (second.returncode, second.stdout, hub.requests) == (0, "", [])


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
