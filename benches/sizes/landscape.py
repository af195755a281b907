import math
from pathlib import Path

UNIT = "points"
SIZES = (100, 1_000, 1_000_000)


def exercise(size: int, folder: Path) -> str:
    width = math.isqrt(size) if math.isqrt(size) ** 2 == size else 25
    return f"""kind = "landscape"
function = "sin(x / 3) * cos(y / 2) + (x + y) / {width}"
variables = {{ x = [1, {width}], y = [1, {size // width}] }}
start = [2, 3]
"""
