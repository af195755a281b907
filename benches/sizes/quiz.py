import random
from pathlib import Path

UNIT = "questions"
SIZES = (6, 60, 1_000)


def exercise(size: int, folder: Path) -> str:
    dice = random.Random(size)

    def part(number: int) -> str:
        choices = [f"policy {letter} of question {number}" for letter in "wxyz"]
        return f"""[[parts]]
prompt = "Which policy can lose the best individual, in case {number}?"
choices = {choices}
accept = "{dice.choice(choices)}"
why = "It discards every parent, however good."
"""

    return 'kind = "quiz"\n' + "".join(map(part, range(size)))
