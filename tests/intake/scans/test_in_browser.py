"""From the copier's file to marks and a checked text."""

import numpy as np
import pypdfium2
import pytest
from PIL import ImageOps
from playwright.sync_api import expect

from essaygrader.formats import limits
from essaygrader.handwriting.answer_sheet import WRITING, id_boxes
from essaygrader.intake.scans.models import Stack
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.marking.models import Assignment
from tests.accessibility import assert_accessible
from tests.factories import make_prompt
from tests.handwriting.sheets import Sheet, saved
from tests.intake.scans.helpers import ANSWER, CODES, ID, NAME, TEXTS, confirm, front, scan, work
from tests.marking.helpers import url

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def assert_usable(page):
    assert_accessible(page)
    size = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.set_viewport_size(size)


def drag(page, pen, box):
    page.wait_for_load_state()
    page.locator("#pen").get_by_label(pen).check()
    canvas = page.locator(".canvas")
    canvas.evaluate(
        "canvas => canvas.querySelector('img').decode().then(() => canvas.scrollIntoView({block: 'center'}))"
    )
    frame = canvas.bounding_box()
    page.mouse.move(frame["x"] + box[0] * frame["width"], frame["y"] + box[1] * frame["height"])
    page.mouse.down()
    page.mouse.move(frame["x"] + box[2] * frame["width"], frame["y"] + box[3] * frame["height"], steps=2)
    page.mouse.up()


@pytest.mark.models
def test_a_teacher_imports_a_scan_and_proofreads_it(page_of, teacher, exam, prompt, roster):
    page = page_of(teacher, viewport={"width": 1366, "height": 900})
    page.goto(url("teacher:scans", exam))
    assert_usable(page)
    pdf = saved([front(0), np.rot90(front(1), 2), front(2)], resolution=200)
    page.set_input_files("#scan-files", {"name": "答案.pdf", "mimeType": "application/pdf", "buffer": pdf})
    page.get_by_role("button", name="スキャンをアップロード").click()
    expect(page.get_by_text("ページを読み込んでいます")).to_be_visible()
    work()
    page.get_by_role("link", name="範囲を指定する").click()
    for pen, box in {"学籍番号": ID, "採点者に隠す": NAME, "問1": ANSWER}.items():
        drag(page, pen, [box[2], box[3], box[0], box[1]] if pen == "採点者に隠す" else box)
    assert_usable(page)
    page.get_by_role("button", name="範囲を保存").click()
    expect(page.get_by_text("見本と照らし合わせ")).to_be_visible()
    work()
    expect(page.locator(".claim")).to_have_count(3)
    assert sorted(page.locator(".claim output").all_inner_texts()) == sorted(each.name for each in roster.values())
    assert_usable(page)
    page.locator(".claim a.aside").first.click()
    page.locator("summary", has_text="直す").first.click()
    assert_usable(page)
    page.go_back()
    page.get_by_role("button", name="確認して取り込む").dblclick()
    expect(page.get_by_text("すべて取り込みました")).to_be_visible()

    work("draft_texts")
    first = prompt.essays.get(student__code=CODES[0])
    [(text, _doubtful, box, opens)] = first.cuts.get().stored_lines
    first.cuts.update(stored_lines=[(text, [3, 9], box, opens)])
    first.cuts.create(page=first.cuts.get().page, area=first.cuts.get().area, stored_lines=[], withheld="empty")
    page.goto(url("teacher:proofread", first))
    assert_usable(page)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("●")
    page.keyboard.press("Shift+Enter")
    page.keyboard.insert_text("汽")
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")
    first.refresh_from_db()
    assert first.checked_text == f"{TEXTS[0][:3]}汽{TEXTS[0][4:9]}●{TEXTS[0][10:]}"
    assert page.url.endswith("/proofread/") and not page.url.endswith(url("teacher:proofread", first))


def test_a_scan_too_large_for_the_ordinary_upload_page_still_leads_here(page_of, teacher, exam, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 100)
    page = page_of(teacher)
    page.goto(url("teacher:upload", exam))
    page.set_input_files("#files", {"name": "答案.PDF", "mimeType": "application/pdf", "buffer": saved([front(0)])})
    with page.expect_request("**" + url("teacher:scan_part", exam)):
        page.get_by_role("button", name="スキャンをアップロード").click()
    expect(page.get_by_text("ページを読み込んでいます")).to_be_visible()
    work()
    assert Stack.objects.get().pages.count() == 1


def test_a_rater_marks_from_the_picture_and_the_next_one_is_already_there(page_of, scanned, prompt, raters):
    prompt.essays.update(text=TEXTS[0] * 12, characters=240, is_unchecked=True)
    page, fetched = page_of(raters[0], viewport={"width": 1366, "height": 900}), []
    page.on("requestfinished", lambda request: request.resource_type == "image" and fetched.append(request.url))
    page.goto(url("rater:start", prompt), wait_until="networkidle")
    picture = page.locator("scan-viewer img")
    width, shown = picture.bounding_box()["width"], picture.get_attribute("src")
    assert_usable(page)
    picture.click()
    assert picture.bounding_box()["width"] == pytest.approx(2 * width, rel=0.05)
    page.locator("scan-viewer .glass").evaluate("glass => glass.scrollTo(0, 0)")
    page.keyboard.press("PageDown")
    assert page.locator("scan-viewer .glass").evaluate("glass => glass.scrollTop") > 0
    page.keyboard.type("4444\n")
    expect(picture).not_to_have_attribute("src", shown)
    page.wait_for_load_state("networkidle")
    assert sum(each.endswith(picture.get_attribute("src")) for each in fetched) == 1
    assert picture.evaluate("picture => picture.naturalWidth") > 1000
    assert Assignment.objects.confirmed().count() == 1


@pytest.mark.models
def test_our_own_sheets_need_no_drawing(page_of, teacher, exam, prompt, roster):
    second = make_prompt(exam)
    page = page_of(teacher)
    page.goto(url("teacher:answer_sheets", exam))
    assert_usable(page)
    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert len(printed) == 2

    def written(side, student):
        image = printed[side].render(scale=8 * 25.4 / 72).to_pil().convert("L")
        sheet = Sheet(image=image)
        for box, digit in zip(id_boxes(6), CODES[student], strict=True):
            sheet.write(digit, 8 * box.x, 8 * box.y + 8, 72)
        for n, character in enumerate(TEXTS[side]):
            sheet.write(
                character, 8 * (WRITING.x + WRITING.width - 8.7), 8 * (WRITING.y - 0.3 + 8.47 * n), 68, vertical=True
            )
        # A printer that fits the page to its margins shrinks it.
        sheet.image = ImageOps.expand(image.resize((1590, 2250)), (45, 63), fill=255)
        return sheet.scanned(skew=1.2)

    stack = scan(exam, [np.rot90(written(0, 0)), np.rot90(written(1, 0), 2), written(0, 1), written(1, 2)])
    assert [paper.faults for paper in papers_of(stack)] == [[], ["ページごとに番号が違うようです。"]]
    assert papers_of(Stack.objects.get())[0].readings[0].code == CODES[0]
    confirm(stack, CODES[:1])
    work("draft_texts")
    assert [each.essays.get().text for each in (prompt, second)] == TEXTS[:2]
