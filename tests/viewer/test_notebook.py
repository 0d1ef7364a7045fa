import base64
import io
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from media import cells_of, live_cells
from nbclient import NotebookClient
from PIL import Image

import lifeanim as la


def gif_in(page):
    assert "http" not in page[:200]
    return Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]+)"', page)[1])))


def test_the_example_notebook_plays_three_films(folder, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/notebook.ipynb", 4)
    NotebookClient(notebook, timeout=120).execute()
    pages = [output.data["text/html"] for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [gif_in(page).n_frames > 20 for page in pages] == [True] * 3


def test_a_batch_runs_from_a_notebook(folder):
    cell = nbformat.v4.new_code_cell("import lifeanim; lifeanim.batch('blinker', 'glider')[1].status")
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), timeout=120).execute()
    assert len(list(folder.glob("renders/*.gif"))) == 2


def test_2000_generations_of_a_large_soup_are_all_there():
    gif = gif_in(la.animate("soup:256x256", seed=1, frames=2000, theme="mono")._repr_html_())
    assert gif.n_frames == 2000
    board = la.load("soup:256x256", seed=1).to_array()
    for _ in range(1999):
        board = la.evolve(board)
    gif.seek(1999)
    assert live_cells(np.asarray(gif.convert("RGB"))) == cells_of(board)


@pytest.mark.parametrize("options", [{"cell": 3}, {"cell": 8}, {"cell": 12, "caption": "<b>"}])
def test_the_page_enlarges_to_the_very_frames(options):
    film = la.animate("#N <script>\nx=3,y=3\nb2o$2o$bo!", frames=5, **options)
    page, first = film._repr_html_(), next(film.frames()).rgb()
    assert "<script>" not in page
    assert f'width="{first.shape[1]}"' in page
    assert np.array_equal(gif_in(page).convert("RGB").resize(first.shape[1::-1], Image.NEAREST), first)
