import random
from pathlib import Path

UNIT = "points"
SIZES = (8, 80, 2_000)


def exercise(size: int, folder: Path) -> str:
    dice = random.Random(size)
    costs = [dice.uniform(1, 100) for _ in range(size)]
    points = "".join(f"P{n} = [{cost:.1f}, {cost**0.5 * dice.uniform(6, 10):.2f}]\n" for n, cost in enumerate(costs))
    return f'kind = "pareto"\ngoals = ["min", "max"]\nsurvivors = {size // 2}\n[points]\n{points}'
