from io import BytesIO

import pytest
from PIL import Image
from pypdf import PdfWriter

from essaygrader.formats.errors import FormatError
from essaygrader.formats.scans import open_scan
from essaygrader.handwriting.imaging import from_page
from tests.formats.builders import zipped
from tests.handwriting.sheets import saved, shade


def picture(image, kind, **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.fixture
def pages_of(tmp_path):
    def read(data, **options):
        (tmp_path / "scan").write_bytes(data)
        with open_scan(tmp_path / "scan", **options) as pages:
            return list(map(from_page, pages.rest))

    return read


def shades(pages):
    return [round(page.mean() / 10) * 10 for page in pages]


def test_a_zip_gives_its_pages_in_the_order_of_their_names(pages_of):
    members = {
        "束/10.png": saved([shade(60)], "PNG"),
        "束/2.tif": saved([shade(30), shade(40)], "TIFF"),
        "束/1.pdf": saved([shade(10), shade(20)]),
        "束/３.JPG": saved([shade(50)], "JPEG"),
        "束/Thumbs.db": b"x",
        "__MACOSX/束/._1.pdf": b"x",
    }
    assert shades(pages_of(zipped(members))) == [10, 20, 30, 40, 50, 60]
    assert shades(pages_of(zipped(members), skipped=3)) == [40, 50, 60]


def test_every_kind_of_pixel_becomes_grey_on_white(pages_of):
    members = {
        "1.png": picture(Image.new("RGBA", (9, 9), (0, 0, 0, 0)), "PNG"),
        "2.png": picture(Image.new("I;16", (9, 9), 100 * 257), "PNG"),
        "3.tif": picture(Image.new("1", (9, 9), 1), "TIFF", compression="group4"),
        "4.jpg": picture(Image.new("CMYK", (9, 9), (0, 0, 0, 55)), "JPEG"),
    }
    assert [page[4, 4] for page in pages_of(zipped(members))] == [255, 100, 255, 200]


def test_a_photograph_is_turned_and_a_fax_stretched_and_a_large_page_shrunk(pages_of):
    exif = Image.Exif()
    exif[0x0112] = 6
    members = {
        "1.jpg": picture(Image.new("L", (60, 40)), "JPEG", exif=exif),
        "2.tif": picture(Image.new("1", (60, 40)), "TIFF", dpi=(200, 100)),
        "3.png": picture(Image.new("1", (4800, 100)), "PNG"),
    }
    assert [page.shape for page in pages_of(zipped(members))] == [(60, 40), (80, 60), (50, 2400)]


def with_password():
    writer, file = PdfWriter(BytesIO(saved([shade(0)]))), BytesIO()
    writer.encrypt("secret")
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: b"", "damaged"),
        (lambda: "学籍番号,答案".encode(), "must be a PDF"),
        (lambda: saved([shade(0)])[:200], "damaged"),
        (lambda: picture(Image.effect_noise((300, 300), 50), "JPEG")[:9000], "damaged"),
        (with_password, "password"),
        (lambda: zipped({}), "no pages"),
        (lambda: zipped({"1.pdf": saved([shade(0)]), "memo.txt": b"memo"}), "memo.txt: A scan must be"),
        (lambda: picture(Image.new("1", (8000, 8000)), "PNG"), "50 megapixels"),
        (lambda: saved([shade(0)] * 4), "2,000 pages"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(pages_of, make, problem):
    with pytest.raises(FormatError, match=problem):
        pages_of(make(), most=3)
