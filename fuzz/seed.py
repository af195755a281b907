"""Fills fuzz/corpus from the bundled exercises and the fixtures:  seed.py BINARY"""

import json
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"


def typed(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{name} = {typed(item)}" for name, item in value.items())
    return ", ".join(map(typed, value)) if isinstance(value, list) else str(value)


def from_exercise(binary: str, path: Path) -> Iterator[tuple[str, str]]:
    keys = tomllib.loads(path.read_text())
    yield "exercise", path.read_text()
    problem = [value for key, value in keys.items() if key not in ("title", "statement", "difficulty", "ask", "parts")]
    yield "form", "\f".join(map(typed, problem))
    results = json.loads(subprocess.check_output([binary, "solve", path, "--format", "json"]))["results"]
    one_of_each = {name.split(".")[0]: f"{name}: {typed(value)[:200]}" for name, value in results.items()}
    yield "answer", "\n".join([path.stem.lstrip("0123456789-"), *one_of_each.values()])
    for key in ("coverage", "decision"):
        if isinstance(keys.get(key), str):
            yield "values", keys[key]
    if "code" in keys and isinstance(keys.get("tests"), dict):
        yield "python", keys["code"] + str(next(iter(keys["tests"].values()))).split("->")[0]


def seeds(binary: str) -> Iterator[tuple[str, str]]:
    for path in ROOT.glob("exercises/*/*.toml"):
        yield from from_exercise(binary, path)
    for line in (FIXTURES / "python/outcomes.tsv").read_text().splitlines()[::5]:
        yield "python", line.split("\t")[1]
    for path in FIXTURES.glob("import/*.*"):
        yield "reports", path.read_text()
    yield from [("reports", "2 2\na 0.5 1\nb 1 0\n"), ("reports", "id,name\n7,Kim\n"), ("values", "(0,6+1e2)/4%")]


if __name__ == "__main__":
    for number, (target, text) in enumerate(seeds(sys.argv[1])):
        folder = ROOT / "fuzz/corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"seed-{number}").write_text(text)
