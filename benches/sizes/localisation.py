import random
from pathlib import Path

UNIT = "statements"
SIZES = (10, 100, 50_000)
MOST_TESTS = 2000


def exercise(size: int, folder: Path) -> str:
    """Each test executes half of the statements, and one test in five fails."""
    dice, tests = random.Random(size), [f"T{test + 1}" for test in range(min(size * 3 // 5, MOST_TESTS))]
    with (folder / "coverage.csv").open("w") as matrix:
        matrix.write(",".join(["test", *(f"S{statement + 1}" for statement in range(size))]) + "\n")
        matrix.writelines(f"{test},{','.join(f'{dice.getrandbits(size):0{size}b}')}\n" for test in tests)
    return f'kind = "localisation"\ncoverage = "coverage.csv"\nfailing = {tests[::5]}\nfaulty = "S{size // 2}"\n'
