import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.formats import limits
from essaygrader.formats.errors import FormatError
from tests.formats.builders import answers_of, docx, run, xlsx, zipped


def test_an_upload_past_the_limit():
    with pytest.raises(FormatError, match="50 MB"):
        answers_of(bytes(limits.MAX_UPLOAD_BYTES + 1))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.zip", zipped({"001.txt": "a" * 9000})),
        ("a.zip", zipped({f"{n}.zip": zipped({f"00{n}.txt": "a" * 3000}) for n in range(3)})),
        ("a.zip", zipped({f"00{n}.docx": docx(run("a" * 3000)) for n in range(3)})),
        ("a.xlsx", xlsx({"A": [["a" * 9000]]})),
    ],
    ids=["zip", "zips", "documents", "workbook"],
)
def test_everything_that_is_unpacked_counts(monkeypatch, name, data):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 8000)
    with pytest.raises(FormatError, match="unpacks to more"):
        answers_of(data, name)


def test_zips_nest_only_so_deep():
    data = zipped({"001.txt": "a"})
    for _ in range(3):
        data = zipped({"a.zip": data})
    with pytest.raises(FormatError, match="zips within zips"):
        answers_of(data, "a.zip")


def test_a_zip_with_a_password():
    data = bytearray(zipped({"001.txt": "a"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(FormatError, match="password"):
        answers_of(bytes(data), "a.zip")


def test_a_packing_method_whose_output_cannot_be_bounded():
    with pytest.raises(FormatError, match="unusual"):
        answers_of(zipped({"001.txt": "a"}, zipfile.ZIP_BZIP2), "a.zip")


def test_a_workbook_that_is_cut_short():
    with pytest.raises(FormatError, match="damaged"):
        answers_of(xlsx({"A": [["id"]]})[:-50], "a.xlsx")


@given(st.data())
def test_a_damaged_zip_is_refused_or_its_text_is_intact(draw):
    data = bytearray(zipped({"001.txt": "都市は暑い。"}))
    data[draw.draw(st.integers(0, len(data) - 1))] = draw.draw(st.integers(0, 255))
    with suppress(FormatError):
        assert list(answers_of(bytes(data), "a.zip").values()) == [["都市は暑い。"]]
