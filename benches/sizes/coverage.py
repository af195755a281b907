import random
from pathlib import Path

UNIT = "lines"
SIZES = (12, 120, 2_000)


def exercise(size: int, folder: Path) -> str:
    dice = random.Random(size)

    def block() -> str:
        test = f"a > {dice.randrange(100)} and (b < {dice.randrange(100)} or c)"
        return f"    if {test}:\n        total += a\n    else:\n        total -= {dice.randrange(9)}\n"

    def call() -> str:
        return f"score({dice.randrange(100)}, {dice.randrange(100)}, {dice.random() < 0.5})"

    body = "".join(block() for _ in range(size // 4 - 1))
    tests = "".join(f'T{number} = "{call()}"\n' for number in range(1, min(size // 4, 100) + 1))
    code = f"def score(a, b, c):\n    total = 0\n{body}    return total\n"
    return f"kind = \"coverage\"\ncode = '''\n{code}'''\n[tests]\n{tests}"
