"""Fetching files into the hub's cache. Its own client starts again after an interruption, and leaves parts behind."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from scoring.types import Progress, ResourceError


class HubFile(NamedTuple):
    model: str
    commit: str
    name: str
    size: int
    sha256: str | None
    """The hub gives it for large files."""

    @property
    def path(self) -> Path:
        return _folder(self.model) / "snapshots" / self.commit / self.name


def _folder(model: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE) / f"models--{model.replace('/', '--')}"


def describe(model: str, revision: str | None, names: Iterable[str]) -> list[HubFile]:
    """All of one commit. With no revision, that is the newest, which the cache then remembers as such."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    files: list[HubFile] = []
    for name in names:
        about = get_hf_file_metadata(hf_hub_url(model, name, revision=files[0].commit if files else revision))
        sha256 = about.etag if len(about.etag or "") == 64 else None
        files.append(HubFile(model, revision or about.commit_hash, name, about.size, sha256))
    if not revision:
        (_folder(model) / "refs").mkdir(parents=True, exist_ok=True)
        (_folder(model) / "refs/main").write_text(files[0].commit)
    return files


def download(files: Sequence[HubFile], progress: Progress) -> None:
    """In order, with one count of bytes for them all, which begins at what is already there and never falls."""
    have = {file: file.size if file.path.exists() else _size(_partial(file)) for file in files}
    total = sum(file.size for file in files)

    def report(file: HubFile, received: int) -> None:
        have[file] = min(max(have[file], received), file.size)
        progress("download", sum(have.values()), total)

    report(files[0], 0)
    for file in files:
        _fetch(file, report)
        report(file, file.size)


def _partial(file: HubFile) -> Path:
    return file.path.with_name(f"{file.name}.part")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _fetch(file: HubFile, report: Callable[[HubFile, int], None]) -> None:
    from huggingface_hub import hf_hub_url
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers

    partial = _partial(file)
    partial.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(_folder(file.model) / "download.lock"):  # Workers may share the cache.
        if file.path.exists():
            return
        with partial.open("ab") as output:
            if output.tell() < file.size:
                http_get(
                    hf_hub_url(file.model, file.name, revision=file.commit),
                    output,
                    resume_size=output.tell(),
                    headers=build_hf_headers(),
                    expected_size=file.size,
                    tqdm_class=_bar(lambda received: report(file, received)),
                )
        if not _is_whole(partial, file):
            partial.unlink()
            raise ResourceError(f"The model {file.model} arrived damaged. The next try fetches {file.name} afresh.")
        partial.replace(file.path)


def _is_whole(path: Path, file: HubFile) -> bool:
    with path.open("rb") as content:
        return _size(path) == file.size and file.sha256 in (None, hashlib.file_digest(content, "sha256").hexdigest())


def _bar(report: Callable[[int], None]) -> type:
    """A progress bar that draws nothing, and reports the bytes received so far."""
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(disable=True, initial=kwargs.get("initial", 0), total=kwargs.get("total"))

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(int(self.n))

    return Bar
