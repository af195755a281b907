from pathlib import Path

from .mutation_testing import rules, table

UNIT = "lines"
SIZES = (10, 100, 2_000)


def exercise(size: int, folder: Path) -> str:
    """The first function has `>=` for `>`. There are no genes, so the search makes its own edits."""
    code, tests = rules(size)
    return f"kind = \"repair\"\ncode = '''\n{code.replace('>', '>=', 1)}'''\n{table(tests[:200])}"
