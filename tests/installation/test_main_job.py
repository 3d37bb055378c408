"""The whole job in a browser, in Japanese, against the real server and its workers."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.factories import PASSWORD, SAMPLE

pytestmark = [pytest.mark.browser, pytest.mark.processes]

# Each student's essay, and what the first and the second rater type for it.
CLASS = {
    "00101": (SAMPLE["model_answers"][0], "5555", "5545"),
    "00102": ("排熱によって都市の気温が郊外より高くなる●象である。", "2333", "3333"),
    "00103": ("=1+1 今日の昼ごはんはおいしかった。", "1112", "1112"),
    "00104": ("不明。", "1111", "1111"),
}
TYPED_IN = ("00105", "都市の気温が高くなる現象で、温暖化とは原因が異なる。", "3444", "3444")


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def sign_up(page, link, username):
    page.goto(link)
    page.fill("[name=username]", username)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    click(page, "アカウントを作成")


def set_the_exam(page):
    expect(page.get_by_role("button", name="デモを読み込む")).to_be_visible()
    click(page, "試験を作成", "link")
    page.get_by_label("題名").fill("前期 小論文")
    click(page, "作成する")
    click(page, "参考文書を追加", "link")
    page.get_by_label("題名").fill("講義")
    page.get_by_label("本文").fill(SAMPLE["reference_text"])
    click(page, "保存")
    click(page, "設問を追加", "link")
    page.get_by_label("問題文").fill(SAMPLE["question"])
    page.get_by_label("字数の上限").fill("100")
    page.fill("[name=model_answers]", SAMPLE["model_answers"][0])
    click(page, "模範解答を増やす")
    page.keyboard.insert_text("都市だけが排熱などで周辺より暑くなることで、地球全体が暖まる温暖化とは別である。")
    click(page, "保存")


def add_the_essays(page):
    text = io.StringIO()
    csv.writer(text).writerows([["学籍番号", "答案"], *([code, essay] for code, (essay, _, _) in CLASS.items())])
    click(page, "答案を取り込む", "link")
    page.set_input_files("#files", {"name": "a.csv", "mimeType": "text/csv", "buffer": text.getvalue().encode("cp932")})
    click(page, "内容を確認する")
    click(page, "取り込む")
    click(page, "答案を手入力", "link")
    page.get_by_label("学籍番号").fill(TYPED_IN[0])
    page.fill("[name=text]", "まだ書き起こしていない答案。")
    click(page, "保存")


def mark_all(page, seat):
    keys = {essay: marks[seat] for essay, *marks in [*CLASS.values(), TYPED_IN[1:]]}
    click(page, "採点する", "link")
    for done in range(len(keys)):
        expect(page.locator("#progress progress")).to_have_attribute("value", str(done))
        expect(page.locator("#score-1")).to_be_focused()
        assert not re.search("0010[1-5]|自動評点", page.inner_text("body"))
        page.keyboard.type(keys.pop(page.inner_text("#essay .essay")) + "\n")
    page.wait_for_url("**/my-marking/")


def row(page, code):
    return page.locator("table.essays tr", has_text=code)


def test_from_an_empty_installation_to_an_export(new_site, new_page):
    site = new_site("sqlite")
    site.serve(module="essaygrader")
    first_link = site.wait_until(lambda: re.search(r"http://\S+/welcome/\S+", site.log))[0]
    teacher = new_page()
    sign_up(teacher, first_link, "sensei")
    assert new_page().goto(first_link).status == 404

    set_the_exam(teacher)
    overview = teacher.url
    add_the_essays(teacher)
    table = teacher.url
    expect(row(teacher, "00101").locator(".machine").first).to_have_text("5")
    expect(row(teacher, "00105").locator(".machine").first).to_have_text(re.compile(r"^\s*[12]\s*$"))
    expect(teacher.locator("#headline dd").nth(1)).to_contain_text("–")

    click(teacher, "00105", "link")
    click(teacher, "書き起こしを訂正", "link")
    teacher.fill("[name=text]", TYPED_IN[1])
    click(teacher, "保存")
    teacher.goto(table)
    expect(row(teacher, "00105").locator(".machine").first).to_have_text(re.compile(r"^\s*[345]\s*$"))

    raters = [new_page(), new_page()]
    for number, rater in enumerate(raters, 1):
        teacher.goto(overview)
        click(teacher, "採点", "link")
        expect(teacher.get_by_text("--host 0.0.0.0")).to_be_visible()
        click(teacher, "招待リンクを作成")
        sign_up(rater, teacher.input_value("#link-to-share"), f"rater{number}")
    for seat, rater in enumerate(raters):
        mark_all(rater, seat)
        assert rater.goto(table).status == 404

    teacher.goto(table)
    expect(row(teacher, "00102").locator(".score")).to_contain_text(["2", "3", "3(2.5)"])
    expect(row(teacher, "00102").locator(".number").last).to_have_text("11.5")
    # The answer of three characters is set aside. Raters 5,2,1,3 and 5,3,1,3 give 1 - 0.25 / 4.25.
    expect(teacher.locator("#headline dd").nth(1)).to_have_text(re.compile(r"0\.94\s+n = 4"))
    expect(teacher.locator("#headline dd").nth(2)).to_have_text(re.compile(r"\d\.\d\d\s+n = 4"))
    click(teacher, "最終評点", "link")
    assert teacher.locator("table.essays tbody th").all_inner_texts() != [*CLASS, TYPED_IN[0]]
    teacher.get_by_role("searchbox").fill("昼ごはん")
    click(teacher, "検索")
    expect(teacher.locator("table.essays tbody th")).to_have_text(["00103"])

    with teacher.expect_download() as download:
        click(teacher, "試験全体をCSVで出力", "link")
    data = download.value.path().read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    essays = {line["学籍番号"]: line["答案"] for line in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}
    assert (len(essays), essays["00102"], essays["00103"]) == (5, CLASS["00102"][0], f"'{CLASS['00103'][0]}")
    assert "Traceback" not in site.log
