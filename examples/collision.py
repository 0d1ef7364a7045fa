"""Builds a pattern from parts: two gliders meet, and leave a still life."""

import lifeanim as la

glider = la.load("glider")
pair = glider | glider.rotated(180).moved(11, 11)
print(la.identify(pair))
la.animate(pair, fps=8, theme="teaching", caption="generation {generation}").save("collision.gif")
