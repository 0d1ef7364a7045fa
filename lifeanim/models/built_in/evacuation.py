"""A crowd leaves a hall, and queues at its doors (Ansgar Kirchner and Andreas Schadschneider, 2002)."""

from collections.abc import Iterator

import numpy as np

import lifeanim as la

WIDTH, HEIGHT = 48, 30
STEPS = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)])


@la.model(
    states=["floor", "exit", "walking", "waiting"],
    theme={"exit": "#2fbf8f", "walking": "#7cc4ff", "waiting": "#ff6b5e"},
    curves=["walking", "waiting"],
    step="1/3",
    smooth=True,
    grid=False,
)
def evacuation(
    rng: np.random.Generator, people: int = 300, door: int = 4, haste: float = 5.0
) -> Iterator[la.Board]:
    """Each exit is `door` cells wide. The more `haste`, the less anyone strays from the shortest way."""
    walls = np.pad(np.zeros((HEIGHT - 2, WIDTH - 2), bool), 1, constant_values=True)
    walls[:10, 16] = walls[20:, 16] = walls[9:21, 31] = True
    exits = np.zeros_like(walls)
    exits[:, -1] = exits[:, 0] = np.abs(np.arange(HEIGHT) - HEIGHT / 2 + 0.25) < door / 2
    walls &= ~exits
    distance = np.where(exits, 0, np.inf)
    for _ in range(WIDTH + HEIGHT):  # the floor field: it spreads from the exits, around the walls
        padded = np.pad(distance, 1, constant_values=np.inf)
        ways = [padded[y:, x:][:HEIGHT, :WIDTH] + np.hypot(x - 1, y - 1) for y, x in np.ndindex(3, 3)]
        distance = np.where(walls, np.inf, np.min(ways, axis=0))

    places = rng.choice(np.argwhere(~(walls | exits).T), people, replace=False)
    while True:
        x, y = ((places[:, None] + STEPS) % (WIDTH, HEIGHT)).T  # the cells that each could step to
        taken, leaving = walls.copy(), exits[y[0], x[0]]
        taken[y[0], x[0]] = True
        appeal = rng.gumbel(size=x.shape) - haste * np.where(walls, 0, distance)[y, x]
        appeal[1:][taken[y, x][1:] | leaving] = -np.inf
        goals, order = places + STEPS[appeal.argmax(axis=0)], rng.permutation(len(places))
        winners = order[np.unique(goals[order], axis=0, return_index=True)[1]]  # one for each cell
        moving = leaving | np.isin(np.arange(len(places)), winners) & (goals != places).any(axis=1)
        yield la.Board(np.ma.array(exits, mask=walls), places, np.where(moving, "walking", "waiting"))
        if not len(places):
            return
        places = np.where(moving[:, None], goals, places)[~leaving]
