"""The rules that people call by name."""

NAMED_RULES = {
    "Life": "B3/S23",
    "Conway": "B3/S23",
    "Conway's Life": "B3/S23",
    "Conway's Game of Life": "B3/S23",
    "Game of Life": "B3/S23",
    "LifeHistory": "B3/S23",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Amoeba": "B357/S1358",
    "Anneal": "B4678/S35678",
    "AntiLife": "B0123478/S01234678",
    "Coral": "B3/S45678",
    "Day & Night": "B3678/S34678",
    "Diamoeba": "B35678/S5678",
    "DryLife": "B37/S23",
    "Gnarl": "B1/S1",
    "HighLife": "B36/S23",
    "Just Friends": "B2-a/S12",
    "Life without death": "B3/S012345678",
    "LongLife": "B345/S5",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Morley": "B368/S245",
    "Move": "B368/S245",
    "Pedestrian Life": "B38/S23",
    "Persian Rug": "B234/S",
    "Replicator": "B1357/S1357",
    "Seeds": "B2/S",
    "Serviettes": "B234/S",
    "tlife": "B3/S2-i34q",
    "Banners": "2367/3457/5",
    "Bloomerang": "234/34678/24",
    "Brian's Brain": "/2/3",
    "Caterpillars": "124567/378/4",
    "Fireworks": "2/13/21",
    "Frogs": "12/34/3",
    "Lava": "12345/45678/8",
    "Star Wars": "345/2/4",
    "Sticks": "3456/2/6",
    "Transers": "345/26/5",
}


def plain_name(name: str) -> str:
    """A name without what does not matter in it: case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold().replace("&", "and")))
