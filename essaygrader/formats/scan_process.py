"""A script that writes out the pages of a scan: a line of JSON that counts them, then each one's size and pixels.

It runs in a process of its own, as PDFium is not safe in threads, and a small picture can unpack to gigabytes.
"""

import faulthandler
import json
import shutil
import sys
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pypdfium2 as pdfium
from PIL import Image, ImageOps, UnidentifiedImageError

from essaygrader.formats import limits
from essaygrader.formats.archives import STRAY, member_name
from essaygrader.formats.isolation import limit_memory
from essaygrader.formats.scans import LONGEST_SIDE, in_natural_order

MEMORY = 700 * limits.MEGABYTE
SECONDS_PER_PAGE = 120
PAGES_PER_OPENING = 20  # PDFium keeps all that it has parsed until the document is closed.
PICTURES = ("JPEG", "PNG", "TIFF")
PICTURE_STARTS = (b"\xff\xd8", b"\x89PNG", b"II*", b"MM\x00*")


class RefusedError(Exception):
    """Its argument is the name of the fault."""


def count_pages(file: IO[bytes]) -> int:
    if _is_pdf(file):
        with pdfium.PdfDocument(file) as document:
            return len(document)
    picture = _open_picture(file)
    return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1  # A JPEG's other frames are previews.


def read_pages(file: IO[bytes], numbers: range) -> Iterator[Image.Image]:
    if _is_pdf(file):
        for start in range(0, len(numbers), PAGES_PER_OPENING):
            with pdfium.PdfDocument(file) as document:
                for number in numbers[start : start + PAGES_PER_OPENING]:
                    yield _rendered(document[number])
    else:
        picture = _open_picture(file)
        for number in numbers:
            picture.seek(number)
            yield _in_grey(picture)


def _is_pdf(file: IO[bytes]) -> bool:
    return _start_of(file).lstrip().startswith(b"%PDF-")


def _start_of(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(1024)
    file.seek(0)
    return start


def _open_picture(file: IO[bytes]) -> Image.Image:
    try:
        picture = Image.open(file, formats=PICTURES)
    except UnidentifiedImageError as error:
        start = _start_of(file)
        raise RefusedError("damaged" if not start or start.startswith(PICTURE_STARTS) else "kind") from error
    _check_pixels(*picture.size)
    return picture


def _check_pixels(width: int, height: int) -> None:
    if width * height > limits.MAX_SCAN_PIXELS:
        raise RefusedError("pixels")


def _rendered(page: pdfium.PdfPage) -> Image.Image:
    for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        _check_pixels(*picture.get_px_size())
    image = page.render(scale=LONGEST_SIDE / max(page.get_size()), grayscale=True).to_pil().convert("L")
    page.close()
    return image


def _in_grey(picture: Image.Image) -> Image.Image:
    _check_pixels(*picture.size)
    across, down = (float(each) for each in picture.info.get("dpi", (1, 1)))
    if picture.mode.startswith("I"):
        image = picture.convert("I").point(lambda level: level / 257).convert("L")
    elif picture.has_transparency_data:
        shade, opacity = picture.convert("RGBA").convert("LA").split()
        image = Image.composite(shade, Image.new("L", shade.size, "white"), opacity)
    else:
        image = picture.convert("L")
    if down > 0 and 1.2 < across / down < 3:  # A fax's dots are not square.
        image = image.resize((image.width, round(image.height * across / down)))
    image = ImageOps.exif_transpose(image)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    return image


class Scan:
    """One file, which may be a zip of several."""

    def __init__(self, path: Path, spare: Path) -> None:
        self.path, self.spare, self.current = path, spare, ""

    def files(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as file:
            if not _start_of(file).startswith(b"PK"):
                yield file
                return
            archive = zipfile.ZipFile(file)
            members = {member_name(each): each for each in archive.infolist() if not each.is_dir()}
            if sum(each.file_size for each in members.values()) > limits.MAX_SCAN_BYTES:
                raise RefusedError("bytes")
            for self.current in in_natural_order(name for name in members if not STRAY.search(name)):
                if members[self.current].flag_bits & 0x1:
                    raise RefusedError("locked")
                with archive.open(members[self.current]) as packed, self.spare.open("w+b") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                    yield unpacked


@contextmanager
def _in_good_time() -> Iterator[None]:
    faulthandler.dump_traceback_later(SECONDS_PER_PAGE, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


def _write(heading: dict[str, object], pixels: bytes = b"") -> None:
    sys.stdout.buffer.write(json.dumps(heading).encode() + b"\n" + pixels)
    sys.stdout.buffer.flush()


def write_pages(scan: Scan, skipped: int, most: int) -> None:
    counts: list[int] = []
    for file in scan.files():
        with _in_good_time():
            counts.append(count_pages(file))
        if sum(counts) > most:
            raise RefusedError("pages")
    _write({"count": sum(counts)})
    for file, count in zip(scan.files(), counts, strict=True):
        numbers = range(count)[skipped:]
        skipped = max(0, skipped - count)
        pages = read_pages(file, numbers)
        for _number in numbers:
            with _in_good_time():
                page = next(pages)
            _write({"size": page.size}, page.tobytes())
        pages.close()  # type: ignore[attr-defined]


def main(path: str, spare: str, skipped: str, most: str) -> None:
    limit_memory(MEMORY)
    Image.MAX_IMAGE_PIXELS = None  # `_check_pixels` has our own limit.
    warnings.simplefilter("ignore")
    scan = Scan(Path(path), Path(spare))
    try:
        write_pages(scan, int(skipped), int(most))
    except RefusedError as error:
        _write({"fault": error.args[0], "name": scan.current})
    except Exception as error:  # Each decoder has errors of its own for a broken file.
        is_locked = getattr(error, "err_code", None) == pdfium.raw.FPDF_ERR_PASSWORD
        _write({"fault": "locked" if is_locked else "damaged", "name": scan.current})


if __name__ == "__main__":
    main(*sys.argv[1:])
