import random
from pathlib import Path

UNIT = "lines"
SIZES = (12, 120, 2_000)


def exercise(size: int, folder: Path) -> str:
    """A table of rules, and then a loop with an invariant."""
    dice = random.Random(size)

    def rule(number: int) -> str:
        return f"    if code == {7 * number + dice.randrange(7)}:\n        rate = {dice.randrange(1, 10)}\n"

    count = size // 2 - 3
    rules = "".join(rule(number) for number in range(count))
    loop = "    total = 0\n    for day in range(days):\n        total += rate\n    return total\n"
    return (
        "kind = 'verification'\nvariables = { days = [0, 6] }\nensures = 'days <= result <= 9 * days'\n"
        f"invariants = {{ {2 * count + 4} = 'day <= total <= 9 * day' }}\n"
        f"code = '''\ndef charge(code, days):\n    rate = 1\n{rules}{loop}'''\n"
    )
