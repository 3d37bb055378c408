from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    page.wait_for_load_state()
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert not serious, (page.url, [(each["id"], each["nodes"][0]["html"]) for each in serious])
