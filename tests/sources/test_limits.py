import contextlib
import gzip
import io
import time
import tracemalloc

import numpy as np
import pytest
from PIL import Image
from reading import read_bytes

import lifeanim as la
from lifeanim.errors import LifeanimError
from lifeanim.sources import load, rle


def npy_header(shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return file.getvalue()


def png(side):
    file = io.BytesIO()
    Image.new("1", (side, side)).save(file, "PNG", compress_level=1)
    return file.getvalue()


def full_tree(levels):
    return (
        "[M2]\n#R /2/3\n" + "".join(f"{n} {f'{max(n - 1, 1)} ' * 4}\n" for n in range(1, levels))
    ).encode()


TOO_LARGE = {
    "a long run": lambda: b"999999999999o!",
    "runs that add up": lambda: b"40000000o$" * 1000,
    "a count of a million digits": lambda: b"9" * 10**6 + b"o!",
    "a count past 64 bits": lambda: b"18446744073709551617o!",
    "gaps that add up past 64 bits": lambda: b"2305843009213693952b" * 8 + b"o!",
    "rows that add up past 64 bits": lambda: b"2305843009213693952$" * 8 + b"o!",
    "a far position": lambda: b"#CXRLE Pos=0," + b"9" * 5000 + b"\nx=1,y=1\no!",
    "a huge board": lambda: b"x=1,y=1,rule=B3/S23:T99999,99999\no!",
    "a far block": lambda: b"#Life 1.05\n#P 99999999999999999999 0\n*",
    "a far cell": lambda: b"#Life 1.06\n99999999999999999999 0",
    "the least int64": lambda: b"#Life 1.06\n-9223372036854775808 0",
    "a deep tree": lambda: full_tree(70),
    "an npy header": lambda: npy_header((10**6, 10**6)),
    "a large image": lambda: png(8200),
    "an image past Pillow's own limit": lambda: b"P4 99999 99999 ",
    "too many rows": lambda: b"1\n" * (2**20 + 1),
}


def peak_of_refusal(data):
    tracemalloc.start()
    try:
        with pytest.raises(LifeanimError, match="limit"):
            read_bytes(data, "big")
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", TOO_LARGE)
def test_past_a_limit_the_refusal_takes_little_memory(name):
    assert peak_of_refusal(TOO_LARGE[name]()) < 30e6


def test_a_gzip_bomb_is_unpacked_only_up_to_the_limit():
    assert peak_of_refusal(gzip.compress(bytes(2**20)) * 4096) < 300e6


def test_a_huge_file_is_read_only_up_to_the_limit(tmp_path):
    with (tmp_path / "huge.rle").open("wb") as file:
        file.truncate(200 * 2**20)
    with pytest.raises(LifeanimError, match=r"huge\.rle: .* 128 MiB"):
        load(tmp_path / "huge.rle")


@pytest.mark.parametrize(
    "source", ["soup:99999x99999", "text:" + "A" * 10_001, "xq4_" + "1" * 100_000], ids=len
)
def test_generated_sources_have_limits(source):
    with pytest.raises(LifeanimError, match="limit"):
        la.load(source)


def test_a_2048_soup_loads_from_rle_in_about_a_second_at_worst():
    soup = load("soup:2048x2048", seed=1)
    data = rle.dumps(soup).encode()
    start = time.process_time()
    pattern = read_bytes(data, "soup")
    assert time.process_time() - start < 1.5
    assert pattern == soup


@pytest.mark.parametrize(
    "filler",
    [
        " ",
        "\n",
        "#",
        "!",
        "1",
        "[",
        "0 ",
        "\t",
        "p",
        "x=",
        "#P\n",
        "$",
        "Pos",
        ",",
        "> ",
        "(1,",
        '"a",',
        "[code=",
    ],
)
def test_long_repeats_take_linear_time(filler):
    openings = ["", "x=1,y=1", "x=1,y=1,rule=", "x=1,y=1\n", "#CXRLE ", "#Life 1.06\n", "#Life 1.05\n*\n#P"]
    start = time.process_time()
    for opening in [*openings, "[M2]\n", "#MCell\n#L ", "O\n", "0,1\n", "0", "[[", "A title\n"]:
        with contextlib.suppress(LifeanimError):
            read_bytes((opening + filler * 30_000 + "\n%?").encode(), "long")
    assert time.process_time() - start < 6
