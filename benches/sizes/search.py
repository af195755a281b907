from pathlib import Path

UNIT = "generations"
SIZES = (100, 1_000, 100_000)


def exercise(size: int, folder: Path) -> str:
    return f"""kind = "search"
[problem]
type = "prioritisation"
random = {{ tests = 50, statements = 400, density = 0.1 }}
[algorithm]
type = "ga"
population = 30
generations = {size}
"""
