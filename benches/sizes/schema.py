import random
from pathlib import Path

UNIT = "individuals"
SIZES = (6, 60, 200)


def exercise(size: int, folder: Path) -> str:
    dice = random.Random(size)
    length = max(6, size // 2)

    def schema() -> str:
        fixed = dice.sample(range(length), 3)
        return "".join(dice.choice("01") if at in fixed else "*" for at in range(length))

    return f"""kind = "schema"
schemata = {sorted({schema() for _ in range(max(2, size // 4))})}
population = {["".join(dice.choices("01", k=length)) for _ in range(size)]}
fitness = {[dice.randint(1, 50) for _ in range(size)]}
crossover_rate = 0.8
mutation_rate = 0.01
"""
