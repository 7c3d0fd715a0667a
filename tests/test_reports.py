"""The HTML report in Chromium, and JUnit XML."""

import os
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright
from support import lockproof, needs_genmc

from lockproof.render import words

HOSTILE = '</pre><img src=x onerror="document.title=1"><script>document.title=2</script>'
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync")

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def report(browser, tmp_path):
    def show(*arguments, run=lockproof):
        run("check", *arguments, "--html", tmp_path / "a report")
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "a report/index.html").as_uri())
        assert len(requests) == 1
        page.eval_on_selector_all("details.finding", "all => all.forEach(it => it.open = true)")
        page.locator(".trace").first.focus()
        return page

    return show


def state(page):
    panel = page.locator(".trace").first
    return dict(zip(*(panel.locator(tag).all_inner_texts() for tag in ("dt", "dd")), strict=True))


@needs_chromium
def test_a_long_trace_is_folded_and_can_be_stepped_through(report):
    page = report("overcount/mutual-exclusion", "--tool", "tlc")
    assert page.locator("h2").all_inner_texts() == ["Findings", "Claims"]
    assert "exhaustive" in page.locator(".claims").inner_text()
    assert page.locator(".step:visible").count() < page.locator(".step").count()
    assert (state(page)["count"], state(page)["queue"]) == ("0", "[]")
    page.keyboard.press("ArrowDown")
    assert "LWLockAttemptLock" in page.locator(".source").inner_text()
    page.keyboard.press("End")
    assert {"shared", "exclusive"} <= set(state(page).values())
    for _ in range(20):
        page.keyboard.press("ArrowUp")
    assert page.locator(".current").is_visible()


@needs_chromium
def test_stepping_past_a_lasso_goes_round_its_loop(report):
    page = report("lwlock/writer-not-overtaken")
    page.keyboard.press("End")
    page.keyboard.press("ArrowDown")
    assert "current" in page.locator(".step.loop").first.get_attribute("class")


@needs_chromium
@needs_genmc
def test_a_weak_memory_trace_says_which_write_each_read_saw(report):
    page = report("overcount-subtract/no-lost-wakeup", "--tool", "genmc")
    read = page.locator(".step:visible", has_text="in step").first
    read.click()
    assert f"in step {page.locator('.seen td').first.inner_text()}" in read.inner_text()
    page.keyboard.press("End")
    assert any("HAS_WAITERS" in value for value in state(page).values())


@needs_chromium
def test_text_from_files_and_tools_stays_text(report, copy):
    copy.edit(
        "specs/lwlock/claims.toml", "A reader that arrives", f"{HOSTILE} A reader that arrives"
    )
    copy.edit("c_ref/lwlock/holders.h", "? EXCLUSIVE : LOCK_MASK", "? LOCK_MASK : LOCK_MASK")
    copy.edit(
        "c_ref/lwlock/calls.h",
        "RELEASE_OK);\n    lock->",
        f"RELEASE_OK); /* {HOSTILE} */\n    lock->",
    )
    page = report("lwlock/readers-share", run=copy.run)
    assert page.title() == "lockproof check"
    assert page.locator("img").count() == 0
    page.locator(".step", has_text="LWLockInitialize").first.click()
    for place in (".finding summary", ".claims", ".source"):
        assert HOSTILE in page.locator(place).inner_text()


def test_a_lock_word_is_decoded_by_its_own_defines():
    header = (
        "#define A ((uint32) 1 << 30)\n#define MAX_B ((1U<<18)-1)\n#define LW_VAL_X (MAX_B+1)\n"
    )
    layout = words.layout({"tree/lwlock.c": header + "#define LOOP LOOP\n#define F(x) x\n"})
    assert layout.decode("state", "0x40040002") == "0x40040002 (count 2, A, X)"
    assert layout.decode("lwWaiting", "2") == "2"


def test_junit_has_a_case_for_each_claim_and_fails_with_the_run(copy, tmp_path):
    def suite(*arguments, env=None):
        copy.run("check", *arguments, "--junit", tmp_path / "junit.xml", env=env)
        found = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
        return [int(found.get(it)) for it in ("tests", "failures", "errors", "skipped")], found

    claims = ("lwlock/readers-share", "lwlock/progress", "--tool", "stepper")
    assert suite(*claims)[0] == [2, 0, 0, 1]
    assert suite(*claims, "--no-cache", "--timeout", "0.01")[0] == [2, 0, 1, 1]
    assert suite(*claims, env={"CC": "no-such-cc"})[0] == [3, 0, 1, 2]
    copy.edit("c_ref/lwlock/holders.h", "? EXCLUSIVE : LOCK_MASK", "? LOCK_MASK : LOCK_MASK")
    counts, found = suite(*claims)
    assert counts == [2, 1, 0, 1]
    assert "ReadersShare fails" in found.find("*/failure").text
