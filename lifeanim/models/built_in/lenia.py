"""Life with smooth space, time and states, in which soft creatures swim (Bert Wang-Chak Chan, 2015)."""

from collections.abc import Iterator

import numpy as np

import lifeanim as la

# The left half of Orbium, Chan's first creature, in tenths. It is 1.5 times `radius` long.
ORBIUM = ["0012100000", "0122112100", "0100001210", "1101345420", "3335998630"]


def bell(x: np.ndarray, middle: float, width: float) -> np.ndarray:
    """Return 1 at the middle, and less to either side."""
    return np.exp(-(((x - middle) / width) ** 2) / 2)


@la.model(theme="inferno", value_range=(0, 1), step=2, frames=100)
def lenia(
    rng: np.random.Generator,
    mu: float = 0.15,
    sigma: float = 0.016,
    creatures: int = 5,
    radius: int = 18,
    size: int = 180,
) -> Iterator[la.Board]:
    """A cell grows if the mean of the ring around it is within about `sigma` of `mu`, and else it fades."""
    offsets = np.fft.fftfreq(size, 1 / size)  # from the corner, the short way round the board
    plane = (offsets + 1j * offsets[:, None]) / radius
    ring = bell(np.abs(plane), 0.5, 0.15) * (np.abs(plane) < 1)
    kernel = np.fft.rfft2(ring / ring.sum())

    orbium = np.pad([[int(digit) / 10 for digit in row] for row in ORBIUM + ORBIUM[::-1]], 1)
    world = np.zeros((size, size))
    for angle in np.linspace(0, 2 * np.pi, creatures, endpoint=False):  # in a circle, each facing its own way
        turned = plane * 6.5 * np.exp(2j * np.pi * rng.random()) + 6 + 6j
        body = orbium[turned.imag.clip(0, 11).astype(int), turned.real.clip(0, 11).astype(int)]
        world += np.roll(body, [int(size * (0.5 + 0.33 * f(angle))) for f in (np.sin, np.cos)], (0, 1))
    while True:
        yield la.Board(world, values={"mass": world.sum() / radius**2})

        around = np.fft.irfft2(np.fft.rfft2(world) * kernel, world.shape)
        world = np.clip(world + 0.1 * (2 * bell(around, mu, sigma) - 1), 0, 1)
