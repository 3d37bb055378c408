import io

import pypdf
from hypothesis import example, given
from hypothesis import strategies as st

from essaygrader.formats.pdf_writing import Block, Run, write_pdf

PIECES = ["都市は暑い" * 9, "。", "」", "\n", "\n\n", "　", " ", "\t", "<img src='x'>", "&amp;", "word" * 40, "\u200b"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
RUNS = st.lists(st.builds(Run, TEXT, st.booleans(), st.booleans()), max_size=3)


@given(RUNS, st.sampled_from(["ja", "en"]))
@example([Run("都市は暑い。\n" * 100), Run("あ" * 3000, is_underlined=True)], "ja")
def test_every_visible_character_is_printed_as_text(runs, language):
    pages = pypdf.PdfReader(io.BytesIO(write_pdf("題", [Block([Run("題")]), Block(runs)], language))).pages
    written = "".join(run.text for run in runs).replace("\u200b", "")
    assert "".join("".join(page.extract_text() for page in pages).split()) == "題" + "".join(written.split())
