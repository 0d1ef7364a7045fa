"""A film's page in a real browser, used by clicks, taps and keys."""

import base64
import io
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")
HOSTILE = '</script></title><img src=x onerror="document.title=1"><!-- $title é'


class Reader:
    """Someone who has a page open."""

    def __init__(self, browser):
        self.browser = browser

    def open(self, film, screen=(1000, 700, 1), motion="reduce"):
        film.save("a.html")
        self.use(screen, motion)
        self.browser.get(Path("a.html").absolute().as_uri())
        self.wait(lambda: self.frame is not None)

    def use(self, screen, motion):
        width, height, density = screen
        device = {"width": width, "height": height, "deviceScaleFactor": density, "mobile": density > 1}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", device)
        self.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": density > 1})
        feature = {"name": "prefers-reduced-motion", "value": motion}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})

    def __getitem__(self, label):
        return self.browser.find_element("css selector", f'[aria-label="{label}"]')

    def wait(self, condition):
        WebDriverWait(self.browser, 10, 0.01).until(lambda _: condition())

    def press(self, *keys, reaching):
        ActionChains(self.browser).send_keys(*keys).perform()
        self.wait(lambda: self.frame == reaching)

    def tap(self, element, across=0.5):
        box = element.rect
        point = {"x": box["x"] + box["width"] * across, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def scrub(self, frame):
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.browser.execute_script(script, self["Position"], frame)
        self.wait(lambda: self.frame == frame)

    @property
    def frame(self):
        number = self.browser.execute_script("return document.querySelector('canvas').dataset.frame")
        return number and int(number)

    @property
    def pixels(self):
        url = self.browser.execute_script("return document.querySelector('canvas').toDataURL()")
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGBA"))

    @property
    def text(self):
        return self.browser.find_element("tag name", "main").text


@pytest.fixture
def reader(browser):
    yield Reader(browser)
    problems = browser.get_log("browser")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": False})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})
    assert not problems


def soup(**options):
    return la.animate("soup:31x20", **{"seed": 1, "frames": 24, "cell": 5, **options})


def many_colours():
    noise = np.random.default_rng(1).integers(0, 90, (100, 155, 3), np.uint8)
    return soup(frames=8).map(lambda frame: frame.rgb() // 2 + noise)


@pytest.mark.parametrize(
    "make",
    [
        lambda: la.animate("gosper-gun", cell=5, caption="{generation}"),
        lambda: soup(theme="mono", transparent=True),
        lambda: la.sequence(la.card("A", duration=0.3), soup(frames=8), many_colours(), fade=0.15),
    ],
)
def test_any_frame_is_exact_in_any_order(reader, make, monkeypatch):
    monkeypatch.setattr("lifeanim.export.plugins.page.plugin.MOST_PAINTED", 0)  # many groups
    reader.open(film := make())
    expected = [frame.rgba() for frame in film.frames()]
    for number in [0, 1, 2, len(expected) - 1, *np.random.default_rng(2).permutation(len(expected))[:6]]:
        reader.scrub(int(number))
        seen = expected[number][..., 3:] > 0  # a canvas forgets the colour of a clear pixel
        assert np.array_equal(reader.pixels, expected[number] * seen)


def test_it_plays_by_itself_for_as_long_and_as_often_as_asked(reader):
    reader.open(soup(frames=5, fps=20, plays=2), motion="no-preference")
    reader.wait(lambda: reader.browser.find_element("id", "play").accessible_name == "Play")
    assert reader.frame == 4
    Select(reader["Speed"]).select_by_visible_text("0.5\u00d7")
    began = time.monotonic()
    reader["Play"].click()
    reader.wait(lambda: reader.browser.find_element("id", "play").accessible_name == "Play")
    assert time.monotonic() - began > 0.7


def test_keys_step_by_pictures_and_nothing_moves_for_those_who_ask_for_that(reader):
    reader.open(soup(step="1/3", start=5, count_from=10**17))
    assert reader["Play"].is_displayed()
    reader.press(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.LEFT, reaching=6)
    assert "Generation 100,000,000,000,000,007" in reader.text
    assert "frame 7 of 24" in reader["Position"].get_attribute("aria-valuetext")
    reader.press(Keys.END, reaching=23)
    reader.press(Keys.RIGHT, reaching=0)
    reader["Step forward"].click()
    reader.wait(lambda: reader.frame == 3)
    ActionChains(reader.browser).send_keys("+", " ").perform()
    assert reader["Pause"].is_displayed()
    assert reader["Speed"].get_attribute("value") == "2"


def test_chapters_are_named_by_the_users_text_and_a_card_has_no_generation(reader):
    shots = soup(frames=4, title="Soup", count_from=1000), la.animate("glider", frames=6, fps=20)
    reader.open(la.sequence(la.card(HOSTILE, frames=2, fps=20), *shots, size="320x200"))
    menu = Select(reader["Chapter"])
    assert [option.text for option in menu.options] == [f"1. {HOSTILE}", "2. Soup", "3. glider"]
    assert (reader.browser.title, "Generation" in reader.text) == (HOSTILE, False)
    reader.press("]", Keys.RIGHT, reaching=3)
    assert (menu.first_selected_option.text, "Generation 1,001" in reader.text) == ("2. Soup", True)
    menu.select_by_index(2)
    reader.wait(lambda: reader.frame == 6)
    reader.press("[", reaching=2)


def test_it_fits_a_phone_and_answers_to_touch(reader):
    reader.open(soup(cell=20), screen=(360, 640, 3))
    for element in reader.browser.find_elements("css selector", "canvas, button, input, #speed"):
        box = element.rect
        assert box["x"] >= 0 and box["x"] + box["width"] <= 360 and box["y"] + box["height"] <= 640
        assert min(box["width"], box["height"]) >= 36
        assert element.accessible_name
    reader.tap(reader["Step forward"])
    reader.wait(lambda: reader.frame == 1)
    reader.tap(reader["Position"], 0.99)
    reader.wait(lambda: reader.frame == 23)
    reader.tap(reader["Play"])
    reader.wait(lambda: reader.frame != 23)


def test_it_is_crisp_when_enlarged_in_a_sandboxed_frame(reader):
    film = soup(frames=1)
    film.save("a.html")
    Path("outer.html").write_text(
        '<iframe sandbox="allow-scripts" src="a.html" width=661 height=561></iframe>'
    )
    reader.use((1000, 700, 1), "reduce")
    reader.browser.get(Path("outer.html").absolute().as_uri())
    expected = next(film.frames()).rgb().repeat(4, axis=0).repeat(4, axis=1)

    def is_on_screen():
        screen = Image.open(io.BytesIO(reader.browser.get_screenshot_as_png())).convert("RGB")
        return all(row.tobytes() in screen.tobytes() for row in expected[::20])

    reader.wait(is_on_screen)


def test_a_page_is_remade_from_its_recipe_and_meets_a_budget():
    soup(title=HOSTILE).save("a.html")
    assert la.animate("a.html").to_bytes("html") == Path("a.html").read_bytes()
    soup(recipe=False).save("b.html")
    with pytest.raises(la.LifeanimError, match="no recipe"):
        la.animate("b.html")
    assert (
        soup(frames=200).save("c.html")[0].bytes
        > 30_000
        >= len(soup(frames=200, max_size="30kB").to_bytes("html"))
    )


def test_cues_are_chapters_and_a_screen_reader_is_told_what_they_say(reader):
    cues = [{"seconds": 0.2, "say": "First"}, {"to": 4, "seconds": 0.2, "say": "<i>Then</i>"}]
    reader.open(la.animate("glider", cues=cues, fps=10))
    assert [option.text for option in Select(reader["Chapter"]).options] == ["1. First", "2. <i>Then</i>"]
    reader.press("]", reaching=2)
    spoken = reader.browser.find_element("css selector", "[aria-live]")
    assert spoken.get_attribute("textContent") == "<i>Then</i>"
