"""Hensel notation: a letter for each arrangement of neighbours, up to rotation and reflection."""

import re
from functools import cache

from lifeanim.errors import LifeanimError
from lifeanim.life.rule.lifelike import CENTRE

_RING = {"N": 128, "NE": 64, "E": 8, "SE": 1, "S": 2, "SW": 4, "W": 32, "NW": 256}  # clockwise
_EVERY_NEIGHBOUR = sum(_RING.values())

# One arrangement for each letter. Five to eight neighbours take the letter of the cells left dead.
_EXAMPLES = {
    "": [""],
    "a": ["N NE", "N NE E", "N NE E SE"],
    "c": ["NE", "NE SE", "NE SE SW", "NE SE SW NW"],
    "e": ["N", "N E", "N E S", "N E S W"],
    "i": ["N S", "NW N NE", "N NE SE S"],
    "j": ["N NE W", "N NE S W"],
    "k": ["N SE", "N E SW", "N NE SE W"],
    "n": ["NE SW", "N NE SE", "NW N NE SE"],
    "q": ["N NE SW", "N NE E SW"],
    "r": ["N NE S", "N NE E S"],
    "t": ["NW N NE S"],
    "w": ["N NE SW W"],
    "y": ["N SE SW", "N NE SE SW"],
    "z": ["N NE S SW"],
}


@cache
def _arrangements() -> list[dict[str, set[int]]]:
    """Return, for each count of neighbours, the neighbourhoods that each letter stands for."""
    directions, bits = list(_RING), list(_RING.values())
    counts: list[dict[str, set[int]]] = [{} for _ in range(9)]
    for letter, examples in _EXAMPLES.items():
        for example in examples:
            places = [directions.index(direction) for direction in example.split()]
            alike = {
                sum(bits[(mirror * place + turn) % 8] for place in places)
                for mirror in (1, -1)
                for turn in (0, 2, 4, 6)
            }
            counts[len(places)][letter] = alike
            if len(places) < 4:
                counts[8 - len(places)][letter] = {_EVERY_NEIGHBOUR ^ n for n in alike}
    return counts


def isotropic_table(births: str, survivals: str) -> bytes:
    """Return the table for conditions such as `3` and `2-i34q`."""
    table = bytearray(512)
    for centre, conditions in ((0, births), (CENTRE, survivals)):
        for count in set(re.findall("[0-9]", conditions)):
            parts = set(re.findall(count + "([-a-z]*)", conditions))
            if len(parts) > 1 and not all(map(str.isalpha, parts)):  # Golly runs it unlike it spells it
                raise LifeanimError(f"the count {count} comes twice. Write it once, with all its letters")
            written = "".join(parts)
            minus, letters = "-" in written, written.replace("-", "")
            if count == "9":
                raise LifeanimError("a cell has only 8 neighbours")
            known = _arrangements()[int(count)]
            if unknown := sorted(set(letters) - set(known)):
                raise LifeanimError(f"{count}{unknown[0]} is not an arrangement of neighbours")
            for letter in set(letters) if letters and not minus else set(known) - set(letters):
                for neighbourhood in known[letter]:
                    table[neighbourhood | centre] = 1
    return bytes(table)


def isotropic_conditions(table: bytes, centre: int) -> str:
    """Return the shortest spelling of births (`centre` 0) or survivals, if the table is isotropic."""
    spelling = ""
    for count, known in enumerate(_arrangements()):
        chosen = "".join(letter for letter, alike in known.items() if table[min(alike) | centre] and letter)
        others = [letter for letter, alike in known.items() if not table[min(alike) | centre]]
        if not others:
            spelling += str(count)
        elif chosen:
            spelling += str(count) + min(chosen, "-" + "".join(others), key=len)
    return spelling
