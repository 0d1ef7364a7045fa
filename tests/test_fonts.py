import shutil
import subprocess
import sys

import pytest

import lifeanim as la
from lifeanim.errors import UsageError
from lifeanim.fonts import find_font, missing_characters, open_font


def test_the_default_is_found_without_importing_matplotlib():
    program = "import sys, lifeanim.fonts as f\n"
    program += "print(f.open_font(None, 9).getname()[0], 'matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "DejaVu Sans False"


def test_a_font_is_a_family_or_a_file(tmp_path):
    assert open_font("dejavu serif", 12).getname() == ("DejaVu Serif", "Book")
    shutil.copy(find_font("DejaVu Sans Mono"), tmp_path / "caf\xe9.ttf")
    assert open_font(str(tmp_path / "caf\xe9.ttf"), 12).getname()[0] == "DejaVu Sans Mono"


def test_missing_characters_are_listed_once():
    assert missing_characters(None, "caf\xe9 \u0416\n\u751f\u547d\u751f\u200d") == "\u751f\u547d"
    assert missing_characters("cmr10", "a\u0416") == "\u0416"


@pytest.mark.parametrize(
    ("font", "message"),
    [
        ("DejaVu Serf", "Did you mean DejaVu Serif"),
        ("sans:-[", "neither a file nor"),
        ("gone.ttf", "no file"),
        ("x" * 5000, "font: "),
        (__file__, "TrueType"),
    ],
    ids=range(5),
)
def test_a_font_that_is_not_one(font, message):
    with pytest.raises(UsageError, match=message):
        open_font(font, 12)


@pytest.mark.parametrize("style", ["Bold", "Italic", "BoldItalic"])
def test_a_film_is_made_again_in_the_style_of_its_font(style, tmp_path):
    file = find_font().with_name(f"DejaVuSerif-{style}.ttf")
    (saved,) = la.animate("block", font=file, caption="A block").save(tmp_path / "a.png")
    assert la.animate(saved.path).to_bytes("png") == saved.path.read_bytes()


@pytest.mark.parametrize("option", ["title", "caption", "labels"])
def test_text_that_the_font_lacks_is_set_in_a_font_that_has_it(option, caplog):
    def drawn(text):
        value = [{"at": [0, 0], "text": text}] if option == "labels" else text
        return la.animate("block", frames=1, recipe=False, **{option: value}).to_bytes("png")

    script_a, script_c = "\U0001d49c", "\U0001d49e"  # matplotlib's STIX fonts have them
    assert missing_characters(None, script_a + script_c) == script_a + script_c
    assert drawn(script_a) != drawn(script_c)  # two boxes would be alike
    assert caplog.text == ""
    with pytest.raises(la.LifeanimError, match="No installed font has"):
        drawn("\U0010fffe")
