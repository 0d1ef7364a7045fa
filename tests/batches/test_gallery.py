"""index.html in a real browser."""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.support.ui import Select, WebDriverWait

import lifeanim as la

HOSTILE = '<img src=x onerror="document.title=1"></script>'


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage")
    for flag in (
        "--headless",
        "--no-first-run",
        "--window-size=1280,900",
        *(f"--disable-{x}" for x in quiet),
    ):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    (folder / "odd #1.rle").write_text(f"#N {HOSTILE}\nbo$2bo$3o!")
    (folder / "broken.rle").write_text("x = 3, y = 2\n3o$%!")
    (folder / "jobs.toml").write_text(
        """
        [[job]]
        source = ["odd #1.rle", "broken.rle", "pentadecathlon"]
        formats = ["gif", "mp4"]
        [[job]]
        source = "soup:12x12"
        frames = 5
        sweep = { seed = "0..9", density = [0.2, 0.4] }
        keep = { top = 2 }
        """
    )
    la.batch(folder / "jobs.toml")
    return (folder / "renders/index.html").as_uri()


@pytest.fixture
def page(browser, gallery):
    browser.get(gallery)
    return browser


def find(page, selector):
    return page.find_element("css selector", selector)


def titles(page):
    return page.execute_script(
        "return [...document.querySelectorAll('article:not([hidden]) h2')].map(h => h.textContent)"
    )


def test_names_stay_text_and_failures_give_their_reason(page):
    assert titles(page)[0] == HOSTILE
    assert page.title == "Game of Life"
    assert "broken.rle, line 2" in find(page, "#failures").text
    assert "density" in find(page, ".plots").text
    assert page.execute_script(
        "return performance.getEntriesByType('resource').every(r => !r.name.startsWith('http'))"
    )


def test_filter_and_sort(page):
    Select(find(page, "#sort")).select_by_value("period")
    assert titles(page)[0] == "pentadecathlon"
    find(page, "#search").send_keys("soup")
    assert len(titles(page)) == 2
    Select(find(page, "#kind")).select_by_value("spaceship")
    assert titles(page) == []


def test_the_gif_and_the_mp4_really_play(page):
    find(page, "#job-pentadecathlon a").click()
    assert "lifeanim render pentadecathlon" in find(page, "#details").text
    seen = set()
    WebDriverWait(page, 30, 0.05).until(
        lambda _: seen.add(find(page, "#stage img").screenshot_as_png) or len(seen) > 3
    )
    find(page, "#details [data-player=video]").click()
    playing = (
        "const v = document.querySelector('#stage video'); return v.currentTime > 0.3 && v.videoWidth > 0"
    )
    WebDriverWait(page, 30).until(lambda _: page.execute_script(playing))


def test_a_thousand_entries_load_only_the_thumbnails_in_reach(browser, folder):
    la.batch("soup:4x4", seeds="0..999", formats="png", cell=2, limit=1)
    browser.get(Path("renders/index.html").resolve().as_uri())
    count = "return [...document.querySelectorAll('article img')].filter(image => image.naturalWidth).length"
    assert len(titles(browser)) == 1000
    assert 0 < WebDriverWait(browser, 30).until(lambda _: browser.execute_script(count)) < 300
