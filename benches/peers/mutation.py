"""Mutants a second on the triangle classifier of benches/mutation.rs: an in-process loop, and mutmut."""

import re
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).parents[2] / "tests" / "fixtures" / "mutation"
SUBJECT = tomllib.loads((FIXTURES / "subjects.toml").read_text())["triangle"]
CODE: str = SUBJECT["code"]
CALLS: list[str] = SUBJECT["calls"]


def mutants() -> list[str]:
    rows = (row.split("\t") for row in (FIXTURES / "matrices.tsv").read_text().splitlines())
    lines = CODE.splitlines()
    changes = [(int(line) - 1, text) for name, _, line, text, _ in rows if name == "triangle"]
    return [
        "\n".join([*lines[:at], lines[at].replace(lines[at].strip(), text), *lines[at + 1 :]]) for at, text in changes
    ]


def outcomes(code: str, inputs: list[tuple[int, ...]]) -> list[Any]:
    scope: dict[str, Any] = {}
    exec(code, scope)
    function, found = scope["triangle"], []
    for arguments in inputs:
        try:
            found.append(function(*arguments))
        except Exception as error:
            found.append(type(error))
    return found


def loop() -> float:
    """The mutants' text is ready beforehand, and nothing guards against endless loops."""
    sources, inputs = mutants(), [eval(call.removeprefix("triangle")) for call in CALLS]

    def once() -> float:
        start = time.perf_counter()
        expected = outcomes(CODE, inputs)
        matrix = [[a != b for a, b in zip(outcomes(source, inputs), expected)] for source in sources]
        return len(matrix) / (time.perf_counter() - start)

    return max(once() for _ in range(200))


def mutmut() -> float:
    expected = outcomes(CODE, [eval(call.removeprefix("triangle")) for call in CALLS])
    tests = (f"def test_{at}():\n    assert {call} == {expected[at]!r}\n" for at, call in enumerate(CALLS))
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {
            "src/shapes.py": CODE,
            "tests/test_shapes.py": "from shapes import triangle\n" + "".join(tests),
        }.items():
            Path(folder, name).parent.mkdir()
            Path(folder, name).write_text(text)
        command = [str(Path(sys.executable).with_name("mutmut")), "run"]
        output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"([\d.]+) mutations/second", output)[-1])


if __name__ == "__main__":
    print(f"in-process loop  {loop():>10,.0f} mutants a second")
    print(f"mutmut           {mutmut():>10,.1f} mutants a second, by its own count")
