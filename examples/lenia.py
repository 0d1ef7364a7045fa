"""Lenia, Bert Chan's automaton whose cells are floats from 0 to 1, streamed from a generator."""

import numpy as np

import lifeanim as la

SIDE, RADIUS = 128, 13
IDEAL, TOLERANCE = 0.15, 0.02  # a cell grows when the mean of the ring around it is near IDEAL


def bell(x, centre, width):
    return np.exp(-(((x - centre) / width) ** 2) / 2)


def lenia(steps):
    offsets = np.fft.fftfreq(SIDE, 1 / SIDE)  # from the corner, the short way round the torus
    distance = np.hypot(offsets[:, None], offsets) / RADIUS
    ring = bell(distance, 0.5, 0.15) * (distance < 1)
    kernel = np.fft.rfft2(ring / ring.sum())

    board = np.random.default_rng(1).random((SIDE, SIDE)) * np.fft.fftshift(distance < 1.5) * 0.4
    for _ in range(steps):
        yield board
        mean = np.fft.irfft2(np.fft.rfft2(board) * kernel)
        board = np.clip(board + 0.1 * (2 * bell(mean, IDEAL, TOLERANCE) - 1), 0, 1)


la.animate(lenia(210), step=3, cell=3, theme="magma").save("lenia.gif")
