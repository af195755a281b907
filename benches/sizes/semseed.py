import random
from pathlib import Path

UNIT = "lines"
SIZES = (10, 100, 100_000)
LINES_IN_A_FILE = 200
# Buggy and fixed. Every other one has an unbound token.
FIXES = [("n0 <= n1", "n0 < n1"), ("n2 + n1", "n0 + n1"), ("n3(n5, n4)", "n3(n4, n5)"), ("n3.n5", "n3.n4")]


def exercise(size: int, folder: Path) -> str:
    """Names are drawn at random, and their vectors lean one way, so that about half of the matches pass."""
    dice, dimension = random.Random(size), 3 if size <= 100 else 32
    names = [f"n{number}" for number in range(8 + size // 5)]

    def function() -> str:
        a, b, c, d, e = dice.sample(names, 5)
        return (
            f"def {a}({b}, {c}):\n    if {b} < {c}:\n        return {d}({b}, {c})\n"
            f"    {e} = {b}.{d} * ({c} + {b})\n    return {e} - {c} + 1\n"
        )

    return (
        f'kind = "semseed"\nscope = "file"\ncode = """\n{"".join(function() for _ in range(size // 5))}"""\n[files]\n'
        + "".join(f'"m{start}.py" = {start}\n' for start in range(1, size, LINES_IN_A_FILE))
        + "[fixes]\n"
        + "".join(f'F{number} = {{ buggy = "{buggy}", fixed = "{fixed}" }}\n' for number, (buggy, fixed) in enumerate(FIXES, 1))
        + "[vectors]\n"
        + "".join(f'{name} = "{" ".join(f"{dice.uniform(-0.355, 0.645):.3f}" for _ in range(dimension))}"\n' for name in names)
    )
