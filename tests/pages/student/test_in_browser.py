import csv
import io
import random

import openpyxl
import pytest
from django.utils import timezone
from playwright.sync_api import expect

from essaygrader.exams.essays import essay_length
from essaygrader.formats.cleaning import clean_essay
from essaygrader.formats.writing import write_xlsx
from essaygrader.term.links import links_of
from essaygrader.term.weeks import change_week
from tests.accessibility import assert_accessible
from tests.factories import run_jobs
from tests.term.helpers import in_hours

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

PHONE = {"width": 320, "height": 640}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def check(page):
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


@pytest.fixture
def phone(course, week, live_server, new_page):
    page = new_page(viewport=PHONE)
    page.link = f"{live_server.url}/s/#{links_of(course)[0].token}"
    return page


def test_the_secret_is_in_no_address_or_referrer_and_a_bookmark_works(phone):
    token, seen = phone.link.partition("#")[2], []
    phone.on("request", lambda request: seen.append(request.url.partition("#")[0] + request.headers.get("referer", "")))
    phone.goto(phone.link)
    expect(phone.get_by_text("提出する課題")).to_be_visible()
    bookmark = phone.url
    follow(phone, "第1回")
    phone.context.clear_cookies()
    phone.goto(bookmark)
    expect(phone.get_by_text("青木 葵")).to_be_visible()
    assert len(seen) > 5 and not any(token in each for each in seen)


def test_a_draft_survives_a_lost_connection_and_the_deadline(phone, week, teacher):
    phone.goto(phone.link)
    follow(phone, "第1回")
    phone.locator("#text").fill("　都市は暑い。\n")
    phone.context.set_offline(True)
    press(phone, "提出する")
    expect(phone.get_by_role("alert")).to_contain_text("通信できなかった")
    phone.context.set_offline(False)
    phone.reload()
    expect(phone.locator("#text")).to_have_value("　都市は暑い。\n")
    phone.get_by_role("button", name="提出する").dblclick()
    expect(phone.locator("#receipt")).to_be_in_viewport()
    phone.wait_for_load_state()  # The new page's script drops the draft.
    assert (week.essays.get().text, phone.evaluate("localStorage.length")) == ("　都市は暑い。", 0)

    phone.locator("#text").fill("締切に間に合わなかった文章。")
    change_week(week, teacher, deadline=in_hours(-1))
    press(phone, "差し替えて提出する")
    expect(phone.get_by_role("alert")).to_contain_text("締切を過ぎた")
    phone.reload()
    expect(phone.get_by_label("提出していない下書き")).to_have_value("締切に間に合わなかった文章。")


def test_the_live_count_is_ours(phone):
    pieces = [
        "あ",
        "a",
        " ",
        "　",
        "\n",
        "\r\n",
        "\t",
        "か\u3099",
        "ｶﾞ",
        "𠮷",
        "葛\U000e0100",
        "👨‍👩‍👧",
        "🇯🇵",
        "\u200b",
        "\u2028",
        "\ufeff",
    ]
    draw = random.Random(0)
    texts = ["".join(draw.choices(pieces, k=draw.randrange(7))) for _ in range(400)]
    phone.goto(phone.link.partition("#")[0])
    script = "async (texts) => texts.map((await import('/static/js/student/count.js')).countCharacters)"
    assert phone.evaluate(script, texts) == [essay_length(clean_essay(text)) for text in texts]


def test_practice_comes_in_without_disturbing_the_draft(phone, week, teacher):
    change_week(week, teacher, practice_tries=2)
    phone.goto(phone.link)
    follow(phone, "第1回")
    phone.locator("#text").fill(week.model_answers[0])
    press(phone, "下書きを機械に読ませる")
    expect(phone.get_by_text("機械が下書きを読んでいます")).to_be_visible()
    phone.locator("#text").fill("書き続けている。")
    run_jobs()
    expect(phone.locator("#practice")).to_contain_text("書けているのは")
    expect(phone.locator("#text")).to_have_value("書き続けている。")
    check(phone)


def test_two_weeks_from_the_question_to_the_registrars_sheet(course, students, teacher, page_of, new_page, settings):
    settings.PRODUCTION = True
    page = page_of(teacher)

    def go(path):
        page.goto(path.format(exam=course.pk, week=course.prompts.last() and course.prompts.last().pk))
        check(page)

    def download(action):
        with page.expect_download() as event:
            action()
        return event.value.path().read_bytes()

    def hand_in(name, label, text):
        phone.goto(links[name])
        follow(phone, label)
        phone.locator("#text").fill(text)
        press(phone, "提出する")
        expect(phone.locator("#receipt")).to_be_visible()
        check(phone)

    def mark(scores):
        """By the words that each essay has."""
        go("/exams/{exam}/")
        follow(page, "採点する")
        for _ in range(len(scores)):
            shown = page.locator(".essay").first.inner_text()
            page.keyboard.press(str(scores.pop(shown)))
            page.keyboard.press("Enter")
            expect(page.locator(".essay", has_text=shown)).to_have_count(0)

    def set_deadline(hours):
        page.get_by_label("締切", exact=True).fill(f"{timezone.localtime(in_hours(hours)):%Y-%m-%dT%H:%M}")

    phone = new_page(viewport=PHONE)
    go("/exams/{exam}/links/")
    table = download(lambda: page.get_by_role("link", name="CSV").click()).decode("utf-8-sig")
    links = {row["氏名"][:2]: row["リンク"] for row in csv.DictReader(io.StringIO(table))}
    follow(page, "配付票を印刷")
    check(page)

    go("/exams/{exam}/")
    follow(page, "設問を追加")
    page.locator("[name=question]").fill("都市はなぜ暑いのか。")
    page.locator("[name=points]").fill("10")
    set_deadline(1)
    page.get_by_label("個人用リンクからの提出").check()
    page.get_by_text("受付開始・遅れた提出").click()
    page.get_by_label("締切後の提出も").check()
    page.get_by_text("書き直し", exact=True).click()
    page.get_by_label("第何稿まで").fill("2")
    press(page, "保存")
    for name, text in {"青木": "舗装のため。", "石田": "排熱のため。", "上野": "緑がないため。"}.items():
        hand_in(name, "第1回", text)
    mark({"舗装のため。": 2, "排熱のため。": 4, "緑がないため。": 3})
    go("/prompts/{week}/week/")
    press(page, "この回を締める")  # 江口 has handed nothing in.
    go("/prompts/{week}/return/")
    press(page, "返却する")
    hand_in("青木", "第1回", "舗装と排熱のため。")
    expect(phone.locator("ins")).to_have_text("舗装と排熱")
    mark({"舗装と排熱のため。": 5})

    go("/exams/{exam}/weeks/")
    follow(page, "次の回を追加")
    page.locator("[name=question]").fill("対策を述べよ。")
    set_deadline(-1)
    press(page, "保存")
    for name, text in {"青木": "木を植える。", "江口": "水をまく。"}.items():
        hand_in(name, "第2回", text)
    go("/prompts/{week}/read/")
    page.locator("article", has_text="青木").get_by_role("checkbox").uncheck()
    page.get_by_role("button", name="チェックした全員").click()
    mark({"木を植える。": 3})
    go("/prompts/{week}/week/")
    page.get_by_role("row", name="石田").get_by_role("button", name="公欠にする").click()
    press(page, "この回を締める")

    go("/exams/{exam}/gradebook/")
    page.get_by_text("集計方法").click()
    page.get_by_label("何点満点に換算").fill("30")
    press(page, "保存")
    expect(page.get_by_role("row", name="江口")).to_contain_text("遅れ")
    follow(page, "成績報告")
    sheet = write_xlsx({"報告": [["氏名", "学籍番号", "平常点"], *([each.name, each.code] for each in students[::-1])]})
    page.locator("#file").set_input_files({"name": "報告.xlsx", "mimeType": "application/zip", "buffer": sheet})
    page.get_by_label("記入する列").select_option(label="C: 平常点")
    filled = download(lambda: press(page, "記入済みのファイルをダウンロード"))
    check(page)
    assert {name: grade for name, _code, grade in openpyxl.load_workbook(io.BytesIO(filled)).active.values} == {
        "氏名": "平常点",
        "青木 葵": (10 + 6) / 20 * 30,  # Revised, then late.
        "石田 蓮": 8 / 10 * 30,  # Excused from the second week.
        "上野 凛": (6 + 0) / 20 * 30,
        "江口 湊": (0 + 10) / 20 * 30,  # Missing, then late and given credit.
    }
