"""Seeded random rule files, which leave empty space empty."""

import random

NEIGHBOURS = {"vonNeumann": 4, "Moore": 8, "hexagonal": 6, "oneDimensional": 2}
SYMMETRIES = {
    "vonNeumann": "none rotate4 rotate4reflect reflect_horizontal permute",
    "Moore": "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
    "hexagonal": "none rotate2 rotate3 rotate6 rotate6reflect permute",
    "oneDimensional": "none reflect permute",
}
KINDS = [(shape, symmetry) for shape, symmetries in SYMMETRIES.items() for symmetry in symmetries.split()]


def table(shape, symmetry, states, seed=0, name="Random"):
    """A table with free, bound and nested variables, whose transitions overlap."""
    dice, count = random.Random(f"{shape}{symmetry}{states}{seed}"), NEIGHBOURS[shape] + 1
    lines = [
        f"@RULE {name}",
        "@TABLE",
        f"n_states:{states}",
        f"neighborhood:{shape}",
        f"symmetries:{symmetry}",
    ]

    def some(size):
        return ",".join(map(str, dice.sample(range(states), size)))

    halves = [some(states // 2 + 1) for _ in range(2)]  # few sets, so that permutations stay few
    lines += [f"var z={{{some(2)}}}", f"var y={{{some(min(states, 3))}}}"]
    for place in range(count):
        lines += [f"var h{place}={{{halves[place % 2]}}}", f"var a{place}={{{some(states)}}}"]
    lines.append(",".join("0" * (count + 1)))
    for _ in range(12):
        words = [f"{dice.choice('ah')}{place}" for place in range(count)]
        for place in dice.sample(range(count), 3 if states < 10 else 2):
            words[place] = dice.choice(["y", "z", "0", some(1)])
        outputs = [word for word in words if word in ("y", "z")]
        lines.append(",".join([*words, dice.choice([*outputs, "0", some(1)])]))
    return "\n".join(lines) + "\n"


def tree(neighbours, states, seed=0, name="Random"):
    """A tree with three nodes at each level below the root."""
    dice, nodes, below = random.Random(f"{neighbours}{states}{seed}"), [], range(states)
    for depth in range(1, neighbours + 2):
        first = len(nodes)
        for number in range(1 if depth > neighbours else 3):
            children = dice.choices(below, k=states)
            nodes.append([depth, children[0] if number else below[0], *children[1:]])
        below = range(first, len(nodes))
    settings = f"num_states={states}\nnum_neighbors={neighbours}\nnum_nodes={len(nodes)}\n"
    return f"@RULE {name}\n@TREE\n{settings}" + "".join(" ".join(map(str, node)) + "\n" for node in nodes)


def drift(neighbour):
    """A rule in which a cell takes the state of its western neighbour `b`, or its eastern one `c`."""
    heading = "@RULE Drift\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n"
    return heading + f"var a={{0,1}}\nvar b={{a}}\nvar c={{a}}\na,b,c,{neighbour}\n"
