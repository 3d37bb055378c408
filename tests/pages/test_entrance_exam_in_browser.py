"""Two teachers and four raters take an exam from its roster to the committee's table."""

import random
import re
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.factories import ANSWERS, PASSWORD, make_exam, make_prompt, run_jobs

pytestmark = pytest.mark.browser

CODES = [f"J{number:02}" for number in range(1, 11)]
DEPARTMENTS = {code: ("看護", "工学")[number % 2] for number, code in enumerate(CODES)}
TEXTS = {code: f"{answer['text']}（{code}）" for code, answer in zip(CODES, ANSWERS, strict=False)}
LEVELS = dict(zip(CODES, (4, 2, 3, 3, 3, 4, 1, 1, 2, 3), strict=True))
PAPERS, DISPUTED = CODES[:2], "J07"


def scores_of(rater, code):
    """Raters differ by a point at most, except on one essay."""
    if code == DISPUTED:
        return [1 + rater] * 4
    draw = random.Random(f"{rater}{code}")
    return [LEVELS[code] + draw.randint(0, 1) * (LEVELS[code] != 3 or code == "J10") for _axis in range(4)]


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def follow(page, *names):
    for name in names:
        press(page, name, "link")


def assert_usable(page):
    """For the states of a page that no crawl reaches."""
    size = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert_accessible(page)
    page.set_viewport_size(size)


def upload(page, kind, rows):
    follow(page, "答案", kind)
    content = "\n".join(map(",".join, rows)).encode("cp932")
    page.set_input_files("#files", {"name": "list.csv", "mimeType": "text/csv", "buffer": content})
    with page.expect_navigation():
        page.locator("main button.primary").click()
    with page.expect_navigation():
        page.locator("[name=import]").first.click()


def join(new_page, live_server, host, username):
    press(host, "招待リンクを作成")
    page = new_page(base_url=live_server.url)
    page.goto(host.locator("#link-to-share").input_value())
    for field, value in {"username": username, "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={field}]", value)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page


def mark_all(page, rater):
    """What they gave, by candidate."""
    page.goto("/")
    follow(page, "採点する")
    given = {}
    while "/my-marking/" not in page.url:
        expect(page.locator("#score-1")).to_be_focused()
        assert not re.search("看護|工学|志願者", page.content())
        code, address = re.search(r"（(J\d\d)）", page.locator("#essay .essay").inner_text())[1], page.url
        given[code] = scores_of(rater, code)
        page.keyboard.type("".join(map(str, given[code])) + "\n")
        expect(page).not_to_have_url(address)
    return given


def decide(page, score):
    assert_usable(page)
    for box in page.locator(f".decision input[type=radio][value='{score}']").all():
        box.check()
    page.fill("[name=reason]", "話し合いの結果")
    press(page, "最終評点を決定する")
    return Fraction(4 * score)


def test_from_roster_to_ranked_list(page_of, new_page, live_server, teacher):
    exam = make_exam(teacher)
    make_prompt(exam)
    chair = page_of(teacher)
    chair.goto(f"/exams/{exam.pk}/settings/")
    chair.select_option("[name=raters_per_essay]", "3")
    press(chair, "設定を保存")
    follow(chair, "メンバー")
    chair.check("[value=co_teacher]")
    colleague = join(new_page, live_server, chair, "colleague")
    follow(chair, "採点")
    raters = [join(new_page, live_server, chair, f"rater{number}") for number in range(4)]

    follow(colleague, exam.title)
    roster = [(code, f"志願者{code}", DEPARTMENTS[code]) for code in CODES]
    upload(colleague, "名簿", [("受験番号", "氏名", "志望学科"), *roster, ("J11", "志願者J11", "看護")])
    upload(colleague, "答案", [("受験番号", "解答"), *TEXTS.items()])
    run_jobs()

    follow(chair, "目合わせ", "問1の答案を選ぶ")
    for code in PAPERS:
        chair.get_by_label(code).check()
    press(chair, "選んだ答案を使う")
    assert [sorted(mark_all(page, number)) for number, page in enumerate(raters)] == [PAPERS] * 4
    chair.reload()
    expect(chair.locator(".grid tbody b")).to_have_count(4 * len(PAPERS))
    assert_usable(chair)
    totals = {}
    for code in PAPERS:
        follow(chair, "読んで合意する")
        totals[code] = decide(chair, LEVELS[code])
    press(chair, "本採点を開始する")

    marks = [mark_all(page, number) for number, page in enumerate(raters)]
    for code in CODES[len(PAPERS) :]:
        given = [sum(each[code]) for each in marks if code in each]
        assert len(given) == 3
        totals[code] = Fraction(sum(given), 3)
    follow(colleague, "採点", "協議", "読んで決定する")
    totals[DISPUTED] = decide(colleague, 2)

    follow(chair, "結果", "順位表", "志望学科別", "合否ラインを引く")
    chair.fill("[name=value]", "2")
    chair.fill("[name=margin]", "0")
    press(chair, "ラインを引く")
    assert_usable(chair)
    for box in chair.locator("[name=student]").all()[1:]:
        box.uncheck()
    press(chair, "選んだ人を再審査に回す")
    follow(colleague, "協議", "読んで決定する")
    referred = re.search(r"（(J\d\d)）", colleague.locator(".essay").inner_text())[1]
    totals[referred] = decide(colleague, 5)

    follow(chair, "設定", "ロック前の点検")
    press(chair, "試験をロックする")
    expect(chair.get_by_role("button", name="ロックを解除")).to_be_visible()
    follow(chair, "結果", "順位表", "志望学科別")
    shown = {
        row.locator("th").inner_text(): row.locator("td").first.inner_text()
        for row in chair.locator(".ranking tbody tr").all()
    }
    expected = {"J11": "–"}
    for code, total in totals.items():
        rivals = [totals[other] for other in CODES if other != code and DEPARTMENTS[other] == DEPARTMENTS[code]]
        expected[code] = str(1 + sum(rival > total for rival in rivals)) + " 同点" * (total in rivals)
    assert shown == expected
    assert_usable(chair)
    assert any("同点" in rank for rank in shown.values())
    assert "志願者" not in chair.content()
