import unicodedata

import cv2
import numpy as np
import pytest
from PIL import Image

from essaygrader.handwriting.drafts import transcribe
from essaygrader.handwriting.imaging import cut
from essaygrader.handwriting.types import Box, Layout, Withheld
from tests.handwriting.sheets import Sheet

pytestmark = pytest.mark.models

TEXT = "都市の気温が郊外より高くなるのは、アスファルトが昼の熱をためて、夜にゆっくり放つからだ。"
TEXT += "エネルギーの消費も一因である。"
WIDE = (2339, 1654)


def text_of(page, layout):
    draft = transcribe(page, layout)
    assert draft.withheld is None
    return draft.text


@pytest.mark.parametrize("vertical", [True, False])
@pytest.mark.parametrize(
    "paper",
    [
        {},
        {"length": 25, "lines": 24, "cell": 52},
        {"length": 12, "lines": 10, "cell": 84, "gutter": 24},
        {"shade": 205},
    ],
)
def test_a_grid_of_any_size_is_read(vertical, paper):
    layout = Layout.VERTICAL_GRID if vertical else Layout.HORIZONTAL_GRID
    assert text_of(Sheet().heading("123456").grid(TEXT, vertical, **paper).scanned(), layout) == TEXT


@pytest.mark.parametrize("vertical", [True, False])
@pytest.mark.parametrize("fold", [70, 130])
def test_two_halves_around_a_fold_are_read_in_order(vertical, fold):
    layout = Layout.VERTICAL_GRID if vertical else Layout.HORIZONTAL_GRID
    page = Sheet(WIDE).grid(TEXT, vertical, length=8, lines=10, cell=70, gutter=20, fold=fold).scanned(-1.5)
    assert text_of(page, layout) == TEXT


def test_vertical_brackets_paragraphs_and_wrong_characters_are_kept():
    text = "先生は「専問の講議」と書いた（誤りである）。\n　次に、理由を述べる。"
    draft = text_of(Sheet().grid(text, vertical=True).scanned(), Layout.VERTICAL_GRID)
    assert unicodedata.normalize("NFKC", draft) == unicodedata.normalize("NFKC", text.replace("　", ""))


@pytest.mark.parametrize("first_rule", [0, 1])
def test_ruled_paper_is_read_without_its_heading(first_rule):
    assert text_of(Sheet().heading("123456").ruled(TEXT, first=first_rule).scanned(), Layout.RULED) == TEXT


def test_plain_paper_is_read_in_both_directions():
    text = "都市の気温が郊外より高くなる現象について考える"
    across = Sheet((900, 400)).plain(text, length=12, at=(50, 50)).scanned()
    down = Sheet((400, 900)).plain(text, length=12, at=(250, 50), vertical=True).scanned()
    assert text_of(across, Layout.HORIZONTAL) == text_of(down, Layout.VERTICAL) == text
    assert transcribe(across, Layout.VERTICAL).withheld is Withheld.DIRECTION


def test_a_black_and_white_scan_is_read():
    page = np.where(Sheet().grid(TEXT, vertical=True).scanned() < 170, 0, 255).astype(np.uint8)
    assert sum(a != b for a, b in zip(text_of(page, Layout.VERTICAL_GRID), TEXT, strict=True)) <= 1


def test_each_line_says_where_it_is():
    page = Sheet().grid(TEXT, vertical=True).scanned(skew=0)
    boxes = [line.box for line in transcribe(page, Layout.VERTICAL_GRID).lines]
    assert np.allclose(boxes, [(1328 - 62 * n, 450, 1390 - 62 * n, 1690) for n in range(3)], atol=6)


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("、", "").replace("。", "")])
@pytest.mark.parametrize("vertical", [True, False])
def test_the_wrong_direction_gives_no_draft(vertical, text):
    layout = Layout.HORIZONTAL_GRID if vertical else Layout.VERTICAL_GRID
    draft = transcribe(Sheet().grid(text, vertical).scanned(), layout)
    assert (draft.text, draft.withheld) == (None, Withheld.DIRECTION)


@pytest.mark.parametrize("lean", [25, 60, 150])
def test_a_page_in_perspective_loses_no_lines_unnoticed(lean):
    corners = np.array([(0, 0), (1654, 0), (1654, 2339), (0, 2339)], np.float32)
    leaning = corners + np.array([(lean, 0), (-lean, lean), (0, 0), (0, 0)], np.float32)
    page = Sheet().grid(TEXT, vertical=True).scanned()
    page = cv2.warpPerspective(page, cv2.getPerspectiveTransform(corners, leaning), (1654, 2339), borderValue=235)
    draft = transcribe(page, Layout.VERTICAL_GRID)
    assert draft.text in (None, TEXT)


def test_a_grid_with_a_rule_rubbed_out_gives_no_draft():
    sheet = Sheet().grid(TEXT, vertical=False)
    sheet.draw.line((140, 512, 1400, 512), 255, 7)
    assert transcribe(sheet.scanned(), Layout.HORIZONTAL_GRID).withheld is Withheld.NO_LAYOUT


def test_another_layout_an_empty_sheet_and_an_upturned_one_give_no_draft():
    grid, ruled = Sheet().grid(TEXT, vertical=False).scanned(), Sheet().ruled(TEXT).scanned()
    assert transcribe(ruled, Layout.HORIZONTAL_GRID).withheld is Withheld.NO_LAYOUT
    assert transcribe(grid, Layout.RULED).withheld is Withheld.NO_LAYOUT
    assert transcribe(Sheet().grid("", vertical=True).scanned(), Layout.VERTICAL_GRID).withheld is Withheld.EMPTY
    assert transcribe(np.rot90(grid, 2), Layout.HORIZONTAL_GRID).text is None
    assert transcribe(np.rot90(ruled, 2), Layout.RULED).text is None


@pytest.mark.parametrize("layout", list(Layout))
def test_odd_pictures_give_no_draft(layout):
    noise = np.array(Image.effect_noise((300, 200), 60))
    for page in (noise, noise * 0, noise * 0 + 255, cut(noise, Box(0, 0, 300, 2)), np.full((30, 2400), 255, np.uint8)):
        assert transcribe(page, layout).text is None
