"""A film as a GIF within the page, so that a notebook plays it offline."""

import base64
import html
from pathlib import Path
from tempfile import TemporaryDirectory

from lifeanim.export.saving import Recording
from lifeanim.plan import Director, Plan
from lifeanim.viewer import route_for

MOST_BYTES = 40_000_000


def inline_html(director: Director) -> str:
    plan = director.plan()
    enlargement = int(plan.view(0).zoom) if _is_plain_squares(plan) else 1
    options = {"max_size": director.scene.max_size or MOST_BYTES} | ({"cell": 1} if enlargement > 1 else {})
    scene = director.scene.overlaid(options)
    with TemporaryDirectory() as folder:
        recording = Recording(Director(scene, director.pattern), route_for(scene), None, None)
        (saved,) = recording.save([Path(folder, "inline.gif")])
        data = base64.b64encode(saved.path.read_bytes()).decode()
    assert saved.size
    name, width = html.escape(director.pattern.name or "Game of Life"), saved.size[0] * enlargement
    return (
        f'<img alt="{name}" width="{width}" style="image-rendering: pixelated" '
        f'src="data:image/gif;base64,{data}">'
    )


def _is_plain_squares(plan: Plan) -> bool:
    """Then the browser can enlarge one pixel a cell to the very same picture, from far fewer bytes."""
    scene, zoom = plan.scene, plan.view(0).zoom
    moves = plan.view(0) is not plan.view(1)
    decorated = zoom >= plan.look.grid_from or plan.look.round_cells or plan.band or scene.axes
    return zoom >= 1 and not (moves or decorated or scene.size or scene.grid)
