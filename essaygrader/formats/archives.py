"""The files in an upload: zips opened, stray files dropped, and each one's kind told from its content."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path, PurePosixPath

from essaygrader.formats import limits
from essaygrader.formats.decoding import decode
from essaygrader.formats.errors import FormatError, ScanError, damaged, gettext_noop, locked, naming, picture

MAX_DEPTH = 3
SCAN_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
WORD_BODY = re.compile(r"word/document\d*\.xml")
MANIFEST = "META-INF/manifest.xml"
STRAY = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|(Thumbs\.db|desktop\.ini|Icon\r)$)", re.IGNORECASE)
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Kind(Enum):
    ZIP = auto()
    WORKBOOK = auto()
    WORD = auto()
    OPENDOCUMENT = auto()
    PDF = auto()
    HTML = auto()
    TEXT = auto()


@dataclass
class File:
    name: str
    data: bytes
    modified: str = ""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_pdf(self) -> bool:
        return self.data[:1024].lstrip().startswith(b"%PDF-")

    @cached_property
    def archive(self) -> zipfile.ZipFile:
        """The file as a zip, checked against the limits before anything is unpacked."""
        limits.check_files(self.data.count(b"PK\x01\x02"), 4 * limits.MAX_FILES)  # Listing them takes memory too.
        try:
            archive = zipfile.ZipFile(io.BytesIO(self.data))
        except ZIP_FAULTS as error:
            raise damaged() from error
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        return archive

    @cached_property
    def kind(self) -> Kind:
        """Raises FormatError for a file that holds no text that can be read."""
        if self.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            names = self.archive.namelist()
            if any(map(WORD_BODY.fullmatch, names)):
                return Kind.WORD
            if "xl/workbook.xml" in names or b"opendocument.spreadsheet" in self.data[:200] or self.suffix == ".ods":
                return Kind.WORKBOOK
            if "content.xml" in names and (b"opendocument.text" in self.data[:200] or self.suffix == ".odt"):
                if any(
                    b"encryption-data" in self.unzip(each)
                    for each in self.archive.infolist()
                    if each.filename == MANIFEST
                ):
                    raise locked()
                return Kind.OPENDOCUMENT
            if self.suffix in ("", ".zip"):
                return Kind.ZIP
        elif self.data.startswith(OLD_OFFICE):
            if "EncryptedPackage".encode("utf-16-le") in self.data:
                raise locked()
            if self.suffix in ("", ".xls", ".xlsx", ".csv"):
                return Kind.WORKBOOK
        elif self.is_pdf:
            return Kind.PDF
        elif self.suffix in (".zip", ".xlsx", ".ods", ".docx", ".odt", ".pdf"):
            raise damaged()
        elif self.suffix in (".html", ".htm"):
            return Kind.HTML
        elif self.suffix in (*SCAN_SUFFIXES, ".heic", ".gif", ".bmp", ".webp"):
            raise picture(ScanError if self.suffix in SCAN_SUFFIXES else FormatError)
        elif self.suffix in ("", ".txt", ".text", ".md", ".csv", ".tsv", ".tab", ".xls"):
            return Kind.TEXT
        raise FormatError(
            gettext_noop("This kind of file cannot be read. Save it as xlsx, CSV, docx or txt, singly or in a zip.")
        )

    def unzip(self, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 0x1:
            raise locked()
        # Only these two methods let the output be bounded, whatever size the zip claims.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FormatError(gettext_noop("The zip is packed in an unusual way. Unpack it, and upload its files."))
        try:
            with self.archive.open(member) as stream:
                return stream.read(member.file_size + 1)
        except ZIP_FAULTS as error:
            raise damaged() from error


class Budget:
    """What one upload has unpacked so far, in all its zips, workbooks and Word files."""

    def __init__(self) -> None:
        self.size = 0
        self.files = 0

    def spend(self, size: int, files: int = 0) -> None:
        self.size += size
        self.files += files
        limits.check_unpacked_size(self.size)
        limits.check_files(self.files)


def unpack(uploads: Iterable[File], budget: Budget) -> list[File]:
    """Every file that was uploaded or zipped. A member's name is its path inside the uploaded zip."""
    uploads = [File(_tidy(upload.name), upload.data) for upload in uploads]
    limits.check_upload_size(sum(len(upload.data) for upload in uploads))
    budget.spend(0, len(uploads))
    files: list[File] = []
    for upload in uploads:
        if len(uploads) == 1 or not STRAY.search(upload.name):
            with naming(upload.name):
                files += _expand(upload, f"{upload.name[:-4]}/" if len(uploads) > 1 else "", budget, depth=0)
    return files


def _expand(file: File, folder: str, budget: Budget, depth: int) -> Iterator[File]:
    if file.suffix not in ("", ".zip") or file.kind is not Kind.ZIP:
        yield file
        return
    if depth == MAX_DEPTH:
        raise FormatError(gettext_noop("The zip holds zips within zips. Unpack it, and upload its files."))
    named = [(folder + member_name(member), member) for member in file.archive.infolist()]
    named = [(name, member) for name, member in named if not name.endswith("/") and not STRAY.search(name)]
    budget.spend(sum(member.file_size for _, member in named), len(named))
    for name, member in sorted(named, key=lambda pair: pair[0]):
        inner = File(name, file.unzip(member), "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*member.date_time))
        if inner.suffix == ".zip":
            with naming(name):
                yield from _expand(inner, f"{name[:-4]}/", budget, depth + 1)
        else:
            yield inner


def member_name(member: zipfile.ZipInfo) -> str:
    """Japanese Windows writes names in Shift_JIS and a Mac in UTF-8, and neither says so."""
    if member.flag_bits & 0x800:
        return _tidy(member.filename)
    try:
        return _tidy(decode(member.orig_filename.encode("cp437")))
    except FormatError:  # Whatever the name's encoding is, an id in it can still be read.
        return _tidy(member.filename)


def _tidy(name: str) -> str:
    """A Mac splits が into か and its mark. Only such pairs are joined, as NFC would also change some kanji."""
    name = name.replace("\\", "/")
    return re.sub(r".[\u0300-\u036f\u3099\u309a]+", lambda pair: unicodedata.normalize("NFC", pair[0]), name)


def load(path: Path) -> list[File]:
    """A file, or all the files in a folder, for the command line."""
    paths = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    limits.check_files(len(paths))
    limits.check_upload_size(sum(each.stat().st_size for each in paths))
    return [File(each.relative_to(path.parent).as_posix(), each.read_bytes()) for each in paths]
