import random
from pathlib import Path

UNIT = "genes"
SIZES = (9, 90, 10_000)


def exercise(size: int, folder: Path) -> str:
    dice = random.Random(size)
    parents = [" ".join(f"G{gene}" for gene in dice.sample(range(size), size)) for _ in range(2)]
    return f'kind = "variation"\noperator = "pmx"\nparents = {parents}\ncuts = [{size // 3}, {2 * size // 3}]\n'
