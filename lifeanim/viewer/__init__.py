"""Frames on a screen: the FuncAnimation renderer, the window and notebook display."""

from lifeanim.export.saving import Route, direct_route
from lifeanim.scene import Scene


def route_for(scene: Scene) -> Route:
    """Only a film with axes needs a canvas, and so matplotlib."""
    if not scene.axes:
        return direct_route
    from lifeanim.viewer.figure import figure_route

    return figure_route
