import random
from pathlib import Path

UNIT = "commits"
SIZES = (8, 80, 20_000)


def exercise(size: int, folder: Path) -> str:
    """Half as many statements as commits, each changed by up to 20 of them."""
    dice, commits = random.Random(size), [f"c{commit + 1}" for commit in range(size)]
    histories = {f"S{number + 1}": dice.sample(commits, dice.randint(1, min(size // 2, 20))) for number in range(size // 2)}
    return (
        f'kind = "fonte"\ncommits = {commits}\nstyle_only = {commits[3::20]}\nculprit = "{histories["S1"][0]}"\n'
        + "[suspiciousness]\n"
        + "".join(f"{statement} = {dice.randint(1, 1000) / 1000}\n" for statement in histories)
        + "[history]\n"
        + "".join(f"{statement} = {history}\n" for statement, history in histories.items())
    )
