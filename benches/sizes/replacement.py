import random
from pathlib import Path

UNIT = "individuals"
SIZES = (8, 80, 10_000)


def exercise(size: int, folder: Path) -> str:
    dice = random.Random(size)

    def group(letter: str) -> str:
        return "".join(f"{letter}{number} = {dice.randrange(10 * size)}\n" for number in range(size // 2))

    return f'kind = "replacement"\nelites = 2\n[parents]\n{group("P")}[offspring]\n{group("O")}'
