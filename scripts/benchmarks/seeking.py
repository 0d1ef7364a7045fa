"""Times the seeks of a film's page in Chromium."""

import base64
import os
import shutil
from pathlib import Path

import numpy as np
from selenium import webdriver

from benchmarks import baselines
from benchmarks.harness import check

# Gives the milliseconds until a frame is painted, and then whether the middle of each cell is light.
SEEK = """
const [frame, cell, done] = arguments, canvas = document.querySelector("canvas"), began = performance.now();
new MutationObserver((_, observer) => {
  observer.disconnect();
  const time = performance.now() - began, { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  let cells = "";
  for (let y = cell / 2; y < height; y += cell)
    for (let x = cell / 2; x < width; x += cell) cells += String.fromCharCode(data[4 * (y * width + x)] >> 7);
  done([time, btoa(cells)]);
}).observe(canvas, { attributeFilter: ["data-frame"] });
const scrubber = document.querySelector("input");
scrubber.value = frame;
scrubber.dispatchEvent(new Event("input"));
"""


def slowest_seek(page: Path) -> float:
    """Seek to every frame of the standard job in a scattered order, check it, and return the longest time."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    flags = ["--headless", "--force-prefers-reduced-motion", "--disable-background-networking"]
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    boards, times = list(baselines.boards()), []
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get(page.as_uri())
        while not browser.execute_script("return document.querySelector('canvas').dataset.frame"):
            pass
        for frame in (np.arange(1, len(boards) + 1) * 113 % len(boards)).tolist():
            time, cells = browser.execute_async_script(SEEK, frame, baselines.CELL)
            check(base64.b64decode(cells) == boards[frame].tobytes(), f"{page} shows the wrong cells")
            times.append(time)
    return float(max(times))
