import random
from pathlib import Path

UNIT = "lines"
SIZES = (10, 100, 2_000)


def exercise(size: int, folder: Path) -> str:
    """A suite for every branch of one function, which is a row of nested pairs of decisions."""
    dice = random.Random(size)
    blocks = "".join(
        f"    if a > {dice.randrange(900)}:\n        if b == a + {dice.randrange(50)}:\n"
        f"            total += 2\n        total += 1\n"
        for _ in range((size - 2) // 4)
    )
    code = f"def score(a, b):\n    total = 0\n{blocks}    return total\n"
    return f"kind = \"test-generation\"\nvariables = {{ a = [0, 1000], b = [0, 1000] }}\ncode = '''\n{code}'''\n"
