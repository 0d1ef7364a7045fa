"""index.html in a real browser, used by clicks, taps and keys."""

import functools
import http.server
import json
import threading
from collections import Counter
from pathlib import Path

import pandas
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

import lifeanim as la

HOSTILE = '<img src=x onerror="document.title=1"></script>'


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    (folder / "odd #1.rle").write_text(f"#N {HOSTILE}\nbo$2bo$3o!")
    (folder / "broken.rle").write_text("x = 3, y = 2\n3o$%!")
    (folder / "jobs.toml").write_text(
        """
        [[job]]
        source = ["odd #1.rle", "broken.rle", "pentadecathlon", "blinker"]
        formats = ["gif", "mp4", "rle"]
        [[job]]
        source = "soup:12x12"
        frames = 5
        sweep = { seed = "0..9", density = [0.2, 0.4] }
        keep = { top = 2 }
        census = true
        mosaic = "best.mp4"
        [[job]]
        source = "soup:6x6"
        frames = 2
        density = 0.3333333333333333
        seeds = "4,40,140,400..411"
        """
    )
    la.batch(folder / "jobs.toml")
    return folder / "renders"


@pytest.fixture
def page(browser, gallery):
    browser.get((gallery / "index.html").as_uri())
    return browser


@pytest.fixture
def phone(browser, gallery):
    screen = {"width": 390, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    browser.get((gallery / "index.html").as_uri())
    yield browser
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": False})
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def find(page, selector):
    return page.find_element("css selector", selector)


def titles(page):
    return page.execute_script(
        "return [...document.querySelectorAll('#cards article:not([hidden]) h2')].map(h => h.textContent)"
    )


def until(page, condition):
    return WebDriverWait(page, 30, 0.05).until(lambda _: condition())


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def tap(page, selector):
    middle = """arguments[0].scrollIntoView({block: "nearest"});
        const r = arguments[0].getBoundingClientRect();
        return {x: r.x + r.width / 2, y: r.y + r.height / 2}"""
    point = page.execute_script(middle, find(page, selector))
    for kind, points in (("touchStart", [point]), ("touchEnd", [])):
        page.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def viewed(page):
    """The heading in the viewer, or None if it is closed."""
    return page.execute_script("return document.querySelector('dialog[open] h2')?.textContent")


def in_sight(page, element):
    """Whether its top and bottom are on the screen, with nothing over them."""
    script = """const [element] = arguments, r = element.getBoundingClientRect(), x = r.x + r.width / 2;
        return [r.top + 4, r.bottom - 4].every(y => element.contains(document.elementFromPoint(x, y)))"""
    return page.execute_script(script, element)


def test_names_stay_text_and_failures_give_their_reason(page):
    assert titles(page)[0] == HOSTILE
    assert page.title == "Game of Life"
    assert "broken.rle, line 2" in find(page, "#failures").text
    assert "Lifespan by density" in find(page, ".plot").text
    assert page.execute_script(
        "return performance.getEntriesByType('resource').every(r => !r.name.startsWith('http'))"
    )


def test_filter_and_sort(page):
    Select(find(page, "#sort")).select_by_value("period")
    assert titles(page)[0] == "pentadecathlon"
    find(page, "#search").send_keys("soup:12")
    assert len(titles(page)) == 2
    Select(find(page, "#kind")).select_by_value("spaceship")
    assert titles(page) == []
    assert "No film matches" in find(page, "#nothing").text
    find(page, "#clear").click()
    assert len(titles(page)) == 20


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("seed 40", ["seed 40"]),
        ("6x6 seed > 409", ["seed 410", "seed 411"]),
        ("period 15", ["pentadecathlon"]),
        ("period 2 blink", ["blinker", "density 0.4, seed 7"]),  # that soup ends with one
        ("140", ["seed 140"]),
        ("spaceship, 5 cells", [HOSTILE]),
    ],
)
def test_a_search_knows_fields_and_whole_numbers(page, typed, found):
    find(page, "#search").send_keys(typed)
    assert titles(page) == found


def test_a_card_says_in_words_what_it_is_sorted_by(page):
    assert "Oscillator, period 15, settled from the start, 12 cells" in find(page, "#job-pentadecathlon").text
    find(page, "#job-soup-6x6-seed40 a").click()
    assert "Density\n0.3333\n" in find(page, "#details dl").text


def test_the_address_holds_the_state_and_back_closes_the_viewer(page):
    find(page, "#search").send_keys("seed > 408")
    Select(find(page, "#sort")).select_by_value("name")
    expected = ["seed 409", "seed 410", "seed 411"]
    find(page, "#job-soup-6x6-seed409 a").click()
    press(page, Keys.RIGHT)
    address = page.current_url
    page.back()
    until(page, lambda: viewed(page) is None)
    page.get("about:blank")
    page.back()
    assert (find(page, "#search").get_property("value"), titles(page)) == ("seed > 408", expected)
    page.get("about:blank")
    page.get(address)
    assert (viewed(page), titles(page)) == ("seed 410", expected)
    press(page, Keys.ESCAPE)
    until(page, lambda: "#" not in page.current_url)
    assert titles(page) == expected


def test_a_file_opens_and_downloads(browser, gallery, tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=gallery)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
        try:
            browser.get(f"http://127.0.0.1:{server.server_port}/index.html")
            browser.find_element("link text", "Download as SVG").click()
            find(browser, "#job-blinker a").click()
            browser.find_element("link text", "Download").click()
            until(browser, lambda: {p.name for p in tmp_path.iterdir()} == {"blinker.gif", "lifespans.svg"})
            assert (tmp_path / "blinker.gif").read_bytes() == (gallery / "blinker.gif").read_bytes()
            browser.find_element("partial link text", "GIF").click()
            until(browser, lambda: browser.current_url.endswith("/blinker.gif"))
            browser.back()
            until(browser, lambda: viewed(browser) == "blinker")
        finally:
            server.shutdown()


def test_the_viewer_keeps_its_format_its_selection_and_the_page_still(page):
    find(page, "#job-pentadecathlon a").click()
    find(page, "#details [data-player=video]").click()
    find(page, "#next").click()
    assert find(page, "#stage video").get_attribute("src").endswith("blinker.mp4")
    drag = ActionChains(page).click_and_hold(find(page, "#details pre"))
    drag.move_to_element_with_offset(find(page, "#close"), 48, 0).release().perform()
    assert viewed(page) == "blinker"
    scrolled = page.execute_script("return scrollY")
    ActionChains(page).scroll_by_amount(0, 500).pause(0.2).perform()
    assert page.execute_script("return scrollY") == scrolled
    ActionChains(page).move_to_element_with_offset(find(page, "#close"), 48, 0).click().perform()
    until(page, lambda: viewed(page) is None)


def test_the_keyboard_reaches_everything_and_its_focus_stays_in_sight(page):
    press(page, Keys.TAB, Keys.ENTER)
    assert page.switch_to.active_element == find(page, "#search")
    press(page, Keys.TAB * 4, Keys.ENTER, Keys.TAB, Keys.RIGHT)
    assert (viewed(page), page.switch_to.active_element.text) == ("pentadecathlon", "GIF")
    press(page, Keys.RIGHT * 18, Keys.ESCAPE)
    until(page, lambda: "seed 411" in page.switch_to.active_element.text and not viewed(page))
    for _ in range(4):
        ActionChains(page).key_down(Keys.SHIFT).send_keys(Keys.TAB * 4).key_up(Keys.SHIFT).perform()
        assert in_sight(page, page.switch_to.active_element)


def test_on_a_phone_nothing_is_cut_off_and_the_files_are_in_sight(phone):
    overflowing = """return [...document.querySelectorAll("html, article h2, article p, figure, th")]
        .filter(element => element.scrollWidth > element.clientWidth + 1).length"""
    assert phone.execute_script(overflowing) == 0
    tap(phone, ".census td > a")
    assert until(phone, lambda: viewed(phone)).startswith("density 0.")
    tap(phone, "#close")
    until(phone, lambda: viewed(phone) is None)
    tap(phone, "#job-pentadecathlon a")
    until(phone, lambda: viewed(phone) == "pentadecathlon")
    assert [in_sight(phone, link) for link in phone.find_elements("link text", "Download")] == [True] * 3


def test_each_object_leads_to_a_run_that_makes_it(page, gallery):
    table = pandas.read_csv(gallery / "results.csv").dropna(subset="objects")
    totals = sum((Counter(json.loads(census)) for census in table.objects), Counter())
    rows = page.find_elements("css selector", ".census tbody tr")
    assert {row.text.split()[0]: int(row.find_element("tag name", "td").text) for row in rows} == totals
    for row in (rows[0], rows[-1]):
        row.find_element("tag name", "a").click()
        *_, seed = viewed(page).split()
        assert f"--seed {seed} " in find(page, "#details pre").text
        assert row.get_property("textContent").split()[0] in find(page, "#details dd:last-child").text
        press(page, Keys.ESCAPE)
        until(page, lambda row=row: page.switch_to.active_element == row.find_element("tag name", "a"))


def test_a_ring_in_a_plot_opens_its_film(page):
    ActionChains(page).click(find(page, ".plot svg a")).perform()
    assert until(page, lambda: viewed(page)).startswith("density 0.")
    assert len(page.window_handles) == 1


def test_a_sort_goes_back_to_the_first_card(page):
    page.execute_script("scrollTo(0, document.body.scrollHeight)")
    Select(find(page, "#sort")).select_by_value("period")
    assert in_sight(page, find(page, "#job-pentadecathlon"))


def test_three_batches_show_together_or_one_at_a_time(browser, folder):
    small = {"frames": 2, "cell": 2, "jobs": 1}
    Path("gun.rle").write_text("#N Period-60 glider gun\n3o!")
    la.batch("gun.rle", "gosper-gun", "missing.rle", **small)
    la.batch("soup:8x8", seeds="0..3", top=1, **small)
    la.batch("pulsar", **small)
    browser.get(Path("renders/index.html").resolve().as_uri())
    assert titles(browser) == ["pulsar", "seed 3", "Period-60 glider gun", "gosper-gun"]
    assert find(browser, "#cards .batch").text.startswith("Batch 3, the newest: pulsar")
    assert not find(browser, ".plot").is_displayed()
    for typed, found in {"Period-60 glider gun": [2], "p30": [3], "guns": [2, 3]}.items():
        everything = titles(browser)
        find(browser, "#search").send_keys(typed)
        assert titles(browser) == [everything[place] for place in found]
        find(browser, "#search").send_keys(Keys.BACKSPACE * len(typed))

    Select(find(browser, "#batch")).select_by_value("2")
    browser.refresh()
    assert titles(browser) == ["seed 3"]
    assert find(browser, ".plot").is_displayed()
    assert "missing" not in find(browser, "main").text
    Select(find(browser, "#batch")).select_by_value("1")
    assert len(titles(browser)) == 2
    assert "missing.rle" in find(browser, "#failures").text


def test_the_mosaic_plays(page):
    assert until(page, lambda: find(page, ".mosaic video").get_property("currentTime")) > 0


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


def test_many_entries_load_only_the_thumbnails_in_reach(browser, folder):
    la.batch("soup:4x4", seeds="0..499", formats="png", cell=2, limit=1)
    browser.get(Path("renders/index.html").resolve().as_uri())
    count = "return [...document.querySelectorAll('article img')].filter(image => image.naturalWidth).length"
    assert len(titles(browser)) == 500
    assert 0 < WebDriverWait(browser, 30).until(lambda _: browser.execute_script(count)) < 300


def test_a_film_that_is_also_a_page_opens_with_its_controls(browser, folder):
    la.batch("glider", formats="gif,html", out="paged")
    browser.get((folder / "paged/index.html").as_uri())
    find(browser, "#cards article a").click()
    # ChromeDriver can wait for ever on a key that removes its own frame, so the frame stays.
    browser.execute_script("arguments[0].replaceChildren = () => {}", find(browser, "#stage"))
    browser.switch_to.frame(find(browser, "#stage iframe"))
    until(browser, lambda: find(browser, "[aria-label=Pause]")).click()
    assert find(browser, "#play").get_attribute("aria-label") == "Play"
    press(browser, Keys.ESCAPE)
    browser.switch_to.default_content()
    until(browser, lambda: viewed(browser) is None)
