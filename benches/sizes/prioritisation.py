import random
from pathlib import Path

UNIT = "tests"
SIZES = (5, 50, 2_000)


def exercise(size: int, folder: Path) -> str:
    """Two orders and their offspring, on a CSV file of up to 25 statements for each test."""
    dice = random.Random(size)
    tests = [f"T{number}" for number in range(1, size + 1)]
    statements = size * min(size // 2, 25)
    with (folder / "coverage.csv").open("w") as file:
        print("", *(f"S{number}" for number in range(1, statements + 1)), sep=",", file=file)
        for test in tests:
            cells = ["0"] * statements
            for column in dice.sample(range(statements), 3 + dice.randrange(statements // 50 + 2)):
                cells[column] = "1"
            print(test, ",".join(cells), sep=",", file=file)
    faults = "".join(f'{test} = "F{dice.randint(1, 2 + size // 10)}"\n' for test in dice.sample(tests, size // 2))
    orders = "".join(f'{name} = "{" ".join(dice.sample(tests, size))}"\n' for name in ("P1", "P2"))
    return f"""kind = "prioritisation"
coverage = "coverage.csv"
[faults]
{faults}[orders]
{orders}[offspring]
O1 = {{ operator = "order", parents = ["P1", "P2"] }}
O2 = {{ operator = "swap", parents = ["P2"] }}
"""
