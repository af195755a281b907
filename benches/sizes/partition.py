import random
from pathlib import Path

UNIT = "classes"
SIZES = (4, 40, 1_000)


def exercise(size: int, folder: Path) -> str:
    """Price bands, with one border in the wrong place and a reference to find it by."""
    dice = random.Random(size)
    splits = [10 * number + dice.randrange(5) for number in range(1, size)]
    faulty = dice.choice(splits)
    signs = ["<=" if split == faulty else "<" for split in splits]
    bands = "".join(f"    if grams {signs[band]} {split}:\n        return {band}\n" for band, split in enumerate(splits))
    reference = "def wanted(grams):\n    return bisect.bisect_right(SPLITS, grams)\n"
    return (
        f"kind = 'partition'\nreference = 'wanted'\ninputs.grams = {{ range = [0, {10 * size}], splits = {splits} }}\n"
        f"code = '''\nimport bisect\nSPLITS = {splits}\n{reference}def band(grams):\n{bands}    return {len(splits)}\n'''\n"
    )
