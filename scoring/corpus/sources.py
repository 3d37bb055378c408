"""Reading what a corpus is made from, as streams: dumps, JSON Lines, text files and frequency tables."""

import bz2
import csv
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import ParseError

from scoring.decoding import decoded_text
from scoring.jsonlines import json_lines
from scoring.models.wikipedia import articles
from scoring.types import InputError, Progress

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
KINDS = {".xml": "dump", ".jsonl": "lines", ".json": "lines", ".ndjson": "lines", ".txt": "text", ".md": "text"}
TABLES = {".tsv", ".csv"}
TOTAL = "[TOTAL]"
MOST_TITLE_LINES = 20
WHOLE_NUMBER = re.compile(r"(\d+(?:,\d{3})*)(?:\.0)?")


def is_table(path: Path) -> bool:
    return _suffix(path) in TABLES and not path.is_dir()


def text_files(sources: Sequence[Path]) -> list[Path]:
    """The files to read documents from. A folder gives those of a known kind, at any depth."""
    files = []
    for source in sources:
        if source.is_dir():
            files += sorted(
                path
                for path in source.rglob("*")
                if _suffix(path) in KINDS and path.is_file() and not path.name.startswith(".")
            )
        elif _suffix(source) in KINDS:
            files.append(source)
        else:
            raise InputError(
                f"{source} is of no known kind. Give a Wikipedia dump (.xml), JSON Lines (.jsonl), a text (.txt), "
                "a folder of them or a frequency table (.tsv, .csv). Each may be compressed (.gz, .bz2, .xz)."
            )
    return files


def documents(files: Sequence[Path], language: str, progress: Progress) -> Iterator[str]:
    """Each article, line of JSON or text file. Progress is in bytes on disk."""
    done, total = 0, sum(path.stat().st_size for path in files)
    for path in files:
        with _opened(path) as (stream, position):
            kind = KINDS[_suffix(path)]
            if kind == "dump":
                texts = articles(stream)
            elif kind == "lines":
                texts = _json_texts(stream, path)
            else:
                texts = _whole_text(stream, path, language)
            for text in texts:
                yield text
                progress("read", done + position(), total)
        done += path.stat().st_size


def table_rows(path: Path, progress: Progress) -> Iterator[tuple[str, int]]:
    """Each word of a table with the columns `word` and `documents`, and its number of documents."""
    size = path.stat().st_size
    with _opened(path) as (stream, position):
        lines = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
        header_line, header = _header(lines, path)
        delimiter = max("\t,;", key=header.count)
        # Such tables often quote nothing, and list a quotation mark as a word.
        plain = delimiter == "\t" and '"' not in header
        quoting: Any = csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
        columns = _names(header)
        word, count = columns.index("word"), columns.index("documents")
        rows = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True)
        for number, row in enumerate(rows, start=header_line + 1):
            if not "".join(row).strip():
                continue
            if len(row) <= max(word, count) or "".join(row[len(columns) :]).strip():
                raise InputError(f"{path}, line {number}: there are {len(row)} cells for {len(columns)} columns.")
            if not (whole := WHOLE_NUMBER.fullmatch(row[count].strip())):
                raise InputError(f"{path}, line {number}: documents must be a whole number, not {row[count]!r}.")
            yield row[word].strip(), int(whole[1].replace(",", ""))
            if number % 1000 == 0:
                progress("table", position(), size)
    progress("table", size, size)


def _header(lines: Iterator[str], path: Path) -> tuple[int, str]:
    for number, line in enumerate(islice(lines, MOST_TITLE_LINES + 1), start=1):
        if {"word", "documents"} <= set(_names(line)):
            return number, line
    raise InputError(f"{path} must begin with a line that names the columns word and documents.")


def _names(header: str) -> list[str]:
    return [name.strip('" \r\n').lower() for name in re.split("[\t,;]", header)]


def _suffix(path: Path) -> str:
    name = Path(path.stem) if path.suffix.lower() in OPENERS else path
    # A dump in parts is named like jawiki-latest-pages-articles1.xml-p1p114794.bz2.
    return name.suffix.lower().partition("-")[0]


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], Callable[[], int]]]:
    """The file's decompressed bytes, and a function that tells how far into the file on disk they have come."""
    try:
        with path.open("rb") as raw:
            opener = OPENERS.get(path.suffix.lower())
            yield opener(raw) if opener else raw, raw.tell
    except InputError:
        raise
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not in UTF-8. Save it as UTF-8.") from error
    except (OSError, EOFError, ValueError, lzma.LZMAError, ParseError, csv.Error) as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def _json_texts(stream: IO[bytes], path: Path) -> Iterator[str]:
    for number, row in json_lines(stream, path):
        if isinstance(row.get("text"), str):
            yield row["text"]
        elif list(row) != ["index"]:  # Wikipedia's search dumps put such a line before each article.
            raise InputError(f'{path}, line {number}: there is no "text".')


def _whole_text(stream: IO[bytes], path: Path, language: str) -> Iterator[str]:
    if (text := decoded_text(stream.read(), language)) is None:
        raise InputError(f"The encoding of {path} is unknown. Save it as UTF-8.")
    yield text
