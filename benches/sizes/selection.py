import random
from pathlib import Path

UNIT = "individuals"
SIZES = (5, 50, 200)


def exercise(size: int, folder: Path) -> str:
    dice = random.Random(size)
    fitness = "".join(f"I{number} = {dice.randrange(10 * size)}\n" for number in range(size))
    return f'kind = "selection"\nmethod = "roulette"\ngenerations = 15\n[fitness]\n{fitness}'
