import random
from pathlib import Path

UNIT = "nodes"
# The large one has over 100,000 simple paths.
SIZES = (7, 70, 400)
FORKS = 6


def exercise(size: int, folder: Path) -> str:
    """A row of nodes, with a few edges that skip one and a loop at its start."""
    dice = random.Random(size)
    skips = set(dice.sample(range(3, size - 1), min(size // 7, FORKS)))
    edges = [f"{node}-{node + 1}" for node in range(1, size)] + [f"{node}-{node + 2}" for node in skips] + ["3-2"]

    def path() -> str:
        nodes = [1] + [2, 3] * dice.randint(1, 2)
        while nodes[-1] < size:
            nodes.append(nodes[-1] + (dice.randint(1, 2) if nodes[-1] in skips else 1))
        return " ".join(map(str, nodes))

    def places(count: int) -> str:
        variables = range(1, size // 40 + 2)
        return "".join(f"x{number} = {dice.sample(range(1, size + 1), count)}\n" for number in variables)

    paths = "".join(f't{number} = "{path()}"\n' for number in range(1, size // 7 + 2))
    graph = f'kind = "graph"\nedges = "{" ".join(edges)}"\n'
    return f"{graph}[defs]\n{places(2)}[uses]\n{places(3)}[paths]\n{paths}"
