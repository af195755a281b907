import random
from pathlib import Path

UNIT = "conditions"
# Each condition doubles the truth table. Smallest suites are found for up to 8.
SIZES = (4, 8, 16)


def exercise(size: int, folder: Path) -> str:
    dice = random.Random(size)

    def formula(first: int, count: int, operator: str, other: str) -> str:
        if count == 1:
            return f"c{first}"
        left = dice.randrange(1, count)
        sides = formula(first, left, other, operator), formula(first + left, count - left, other, operator)
        return f"({sides[0]} {operator} {sides[1]})"

    tests = "".join(f'T{number} = "{"".join(dice.choices("TF", k=size))}"\n' for number in range(1, size + 2))
    return f'kind = "decision"\ndecision = "{formula(1, size, "and", "or")}"\n[tests]\n{tests}'
