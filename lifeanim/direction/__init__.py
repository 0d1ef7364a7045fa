"""Chooses what no option gave: the film's pace, its framing and its layout.

    Options + Lookahead -> choose_timeline -> Timeline -> plan_shot -> Plan

The lookahead alone runs the pattern. The rest are pure functions, and their taste is in `taste.py`. A film of
no given length is directed by its genre: `genre.py` picks one, `loop.py` and `story.py` time it, and
`framing.py` and `stages.py` frame it.
"""
