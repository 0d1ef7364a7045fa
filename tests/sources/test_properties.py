import gzip
import io
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reading import read_bytes

from lifeanim.errors import LifeanimError
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.life.notation import parse_rule
from lifeanim.life.pattern import BasePattern
from lifeanim.life.topology import PLANE
from lifeanim.sources import load, rle
from lifeanim.sources.parsing import runs

RULES = ["B3/S23", "B03/S23", "B2-a/S12", "B2/S34H", "/2/3", "23/3/256"]
SUFFIXES = ["", "", ":T9,8", ":P8,9", ":T0,7", ":P7,0", ":T9,8-2", ":K8*+1,5", ":C5,6", ":S7"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@st.composite
def patterns(draw):
    rule, world = parse_rule(draw(st.sampled_from(RULES)) + draw(st.sampled_from(SUFFIXES)))
    world = world or PLANE
    anywhere = st.integers(-4, 4) | st.integers(-MAX_COORDINATE, MAX_COORDINATE)
    x, y = (st.integers(0, side - 1) if side else anywhere for side in (world.width, world.height))
    cells = draw(st.lists(st.tuples(x, y, st.integers(1, rule.states - 1)), max_size=40))
    name = draw(st.sampled_from([None, "Glider", "Kok's \u2605", "x = 1, y = 1", "o$o! #CXRLE Pos=1,1"]))
    return BasePattern(Cells.of(*zip(*cells, strict=True)), rule.after(draw(st.integers(0, 1))), world, name)


@seeded
@given(patterns())
def test_what_is_written_reads_back_equal(pattern):
    text = rle.dumps(pattern)
    assert load(text) == pattern
    assert all(len(line) <= 70 for line in text.splitlines() if not line.startswith(("#", "x")))


@pytest.mark.parametrize("chunk", [1, 2, 3, 7])
def test_chunks_may_end_anywhere(chunk, monkeypatch):
    monkeypatch.setattr(runs, "_CHUNK", chunk)
    monkeypatch.setattr(runs, "_SHORT_FILE", 0)
    monkeypatch.setattr(rle, "_RUNS_AT_A_TIME", chunk)
    states = np.random.default_rng(chunk).choice([0, 0, 1, 30, 255], (6, 9)).repeat(12, axis=1)
    pattern = load(states, rule="/2/256")
    assert load(rle.dumps(pattern)) == pattern


@pytest.mark.parametrize("gap", ["\n", "\r", "\u2028", "\x85", "\x1b"])
def test_a_name_cannot_add_lines(gap):
    glider = load("glider")
    text = rle.dumps(replace(glider, name=f"a{gap}x = 1, y = 1, rule = B2/S{gap}o!"))
    assert load(text) == replace(glider, name="a x = 1, y = 1, rule = B2/S o!")


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


SAMPLES = {
    "rle": b"#N A\n#CXRLE Pos=-1,-1 Gen=1\nx = 3, y = 3, rule = B03/S23:T9+1,9\nbo$2bo$\n3o!\n",
    "multi-state rle": b"x = 3, y = 3, rule = 23/3/99\n.A$2pB$3C!\n",
    "bare rle": b"bo$2bo$3o!",
    "plaintext": b"!Name: A\n.O\n\n..O\nOOO\n",
    "1.05": b"#Life 1.05\n#R 23/3\n#P -1 -1\n.*\n..*\n#P 5 1\n***\n",
    "1.06": b"#Life 1.06\n0 -1\n1 0\n-1 1\n",
    "mcell": b"#MCell 4\n#GAME Generations\n#RULE /2/40\n#BOARD 9x9\n#WRAP 1\n#L .A$2aB\n",
    "macrocell": b"[M2]\n#R B3/S23\n#G 3\n$..*$.***$\n4 0 1 0 1\n5 2 0 0 2\n",
    "multi-state macrocell": b"[M2]\n#R /2/4\n1 1 2 0 3\n2 0 1 0 1\n3 2 0 0 2\n4 3 0 0 0\n",
    "csv": b"0,1,0\n0,0,1\n1,1,1\n",
    "digits": b"010\n001\n",
    "printed": b"array([[0, 1],\n [1, 1]])",
    "drawing": "A title\n3 3\n\u2b1c # \u2b1c\n# # \u2b1c\n".encode(),
    "spaces": b" *\n  *\n***\n",
    "forum": b"> See:\n> [code]x = 3, y = 3\n> bo$2bo$3o![/code]\n```\n.#\n#.\n```\n",
    "pandas": b",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
    "pairs": b"x,y,alive\n1,0,1\n2,-1,0\n",
    "json": b'{"rule": "B3/S23", "cells": [{"x": 1, "y": 0}, {"x": 2, "y": 5}]}',
    "strings": b'[".#.", "##."]',
    "dblife": b'! "a"\n12.O\n3O\n',
    "npy": saved(lambda file: np.save(file, np.eye(3))),
    "png": saved(lambda file: Image.new("LA", (4, 4)).save(file, "PNG")),
    "bmp": saved(lambda file: Image.new("1", (4, 4)).save(file, "BMP")),
    "gzip": gzip.compress(b"bo$2bo$3o!", mtime=0),
}
SPLICES = [bytes([code]) for code in b'\n\r\t #!$.*,;:-[]{}>`"=019boOxApy\0\xff']
SPLICES += [b"9" * 20, "\xa0".encode(), "\u0663".encode(), "\u2028".encode(), b"\x1c", b"\x1a"]


def mutated(data, generator):
    for _ in range(generator.randint(1, 4)):
        start = generator.randint(0, len(data))
        end = start + generator.choice([0, 0, 1, 1, 3, 999])
        data = data[:start] + generator.choice([b"", data[start:end] * 2, *SPLICES]) + data[end:]
    return data


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mutated_file_is_a_sound_pattern_or_a_clear_error(name):
    generator = random.Random(name)
    for _ in range(300):
        data = mutated(SAMPLES[name], generator)
        try:
            pattern = read_bytes(data, "mutant")
        except LifeanimError as error:
            assert str(error).startswith("mutant"), data
            assert str(error).isprintable(), data
        else:
            if pattern.population > 10_000:  # a mutated size; checking each cell would be slow
                continue
            cells = pattern.cells.expanded()
            assert cells == Cells.of(cells.xs, cells.ys, cells.states), data
            assert cells.states.max(initial=0) < pattern.rule.states, data
            assert not cells.bounds or pattern.topology.holds(cells.bounds), data
