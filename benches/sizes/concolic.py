import random
from pathlib import Path

UNIT = "lines"
SIZES = (12, 120, 2_000)


def exercise(size: int, folder: Path) -> str:
    """A table of rules, of which the first that applies decides. Each is a path."""
    dice = random.Random(size)

    def rule(number: int) -> str:
        test = f"code == {7 * number + dice.randrange(7)} and amount > {dice.randrange(1000)}"
        return f"    if {test}:\n        return amount - {dice.randrange(50)}\n"

    rules = "".join(rule(number) for number in range(size // 2 - 1))
    return f"kind = 'concolic'\ncode = '''\ndef charge(code, amount):\n{rules}    return 0\n'''\n"
