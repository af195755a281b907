"""Plants bugs in the history of a real package, and reports where `import fonte` ranks them.

    pip install coverage pytest pytest-cov black
    python benches/fonte_trial.py target/release/evotutor SCRATCH_FOLDER

The history is toolz's releases from PyPI, a commit for each changed module of each release. After
them come later commits that each edit one function harmlessly, one that reformats everything, and
at a random place among these one that spoils an operator. A bug counts if some test fails; none is
chosen or dropped for its rank. Everything stays in the scratch folder.
"""

import argparse
import ast
import json
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PACKAGE = "toolz"
RELEASES = "0.9.0 0.10.0 0.11.0 0.11.1 0.11.2 0.12.0 0.12.1 1.0.0 1.1.0".split()
MODULES = ["itertoolz.py", "functoolz.py", "dicttoolz.py", "recipes.py"]
LATER_COMMITS = 40
SLIPS = {
    ast.Eq: ("==", "!="), ast.NotEq: ("!=", "=="), ast.Lt: ("<", "<="), ast.LtE: ("<=", "<"),
    ast.Gt: (">", ">="), ast.GtE: (">=", ">"), ast.Is: ("is", "is not"), ast.IsNot: ("is not", "is"),
    ast.In: ("in", "not in"), ast.NotIn: ("not in", "in"), ast.Add: ("+", "-"), ast.Sub: ("-", "+"),
    ast.And: ("and", "or"), ast.Or: ("or", "and"),
}  # fmt: skip


@dataclass
class Result:
    place: str
    commits: int
    suspects: int
    rank: int | None
    standard: int
    weighted: int
    style_found: bool


def run(folder: Path, *command: str, check: bool = True) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, check=check, capture_output=True, text=True, timeout=300)


def commit(repository: Path, message: str) -> str:
    run(repository, "git", "add", "-A")
    run(repository, "git", "-c", "user.name=trial", "-c", "user.email=trial@example.invalid",
        "commit", "--allow-empty", "-m", message)  # fmt: skip
    return run(repository, "git", "rev-parse", "HEAD").stdout.strip()


def commit_releases(scratch: Path) -> Path:
    repository = scratch / "releases"
    if repository.exists():
        return repository
    draft = scratch / "draft"
    draft.mkdir(parents=True)
    run(draft, "git", "init")
    (draft / ".gitignore").write_text("__pycache__/\n.coverage\n.pytest_cache/\n")
    for release in RELEASES:
        unpacked = scratch / "unpacked" / release
        run(scratch, sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile",
            "--target", str(unpacked), f"{PACKAGE}=={release}")  # fmt: skip
        new = {path.relative_to(unpacked) for path in (unpacked / PACKAGE).rglob("*.py")}
        old = {path.relative_to(draft) for path in (draft / PACKAGE).rglob("*.py")}
        for path in sorted(new | old):
            if path not in new:
                (draft / path).unlink()
            elif path not in old or (draft / path).read_bytes() != (unpacked / path).read_bytes():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(unpacked / path, draft / path)
            else:
                continue
            commit(draft, f"{release}: {path.as_posix()}")
    return draft.rename(repository)


def functions(path: Path) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.FunctionDef)]


def edit_harmlessly(repository: Path, dice: random.Random) -> None:
    """Changes a function's syntax tree and not its behaviour, as a refactoring does."""
    choices = [(path, node) for path in modules(repository) for node in functions(path)]
    path, function = dice.choice(choices)
    last, lines = function.body[-1], path.read_text().splitlines(keepends=True)
    lines.insert(last.lineno - 1, " " * last.col_offset + "assert True\n")
    path.write_text("".join(lines))
    commit(repository, f"Edit {function.name}")


def modules(repository: Path) -> list[Path]:
    return [repository / PACKAGE / name for name in MODULES]


def plant(repository: Path, dice: random.Random) -> str:
    sites = []
    for path in modules(repository):
        for function in functions(path):
            for node in ast.walk(function):
                match node:
                    case ast.Compare(left=left, ops=[op], comparators=[right]):
                        pass
                    case ast.BinOp(left=left, op=op, right=right) | ast.BoolOp(op=op, values=[left, right]):
                        pass
                    case _:
                        continue
                if type(op) in SLIPS and left.end_lineno == right.lineno:
                    sites.append((path, function.name, right.lineno, left.end_col_offset, right.col_offset, op))
    path, name, number, start, end, op = dice.choice(sites)
    lines, (right_text, wrong_text) = path.read_text().splitlines(keepends=True), SLIPS[type(op)]
    line = lines[number - 1]
    lines[number - 1] = line[:start] + line[start:end].replace(right_text, wrong_text) + line[end:]
    path.write_text("".join(lines))
    return f"{name}: {right_text} to {wrong_text}"


def run_tests(repository: Path, *options: str) -> int:
    """pytest's exit status: 0 if all pass, 1 if some fail. A bug that hangs or eats memory is stopped."""
    limited = "import resource, signal, sys, pytest; signal.alarm(60); " \
        "resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)); sys.exit(pytest.main())"  # fmt: skip
    return run(repository, sys.executable, "-B", "-c", limited, "-q", *options, check=False).returncode


def trial(evotutor: str, releases: Path, seed: int, deselected: list[str]) -> Result | None:
    dice, repository = random.Random(seed), releases.with_name(f"bug-{seed}")
    shutil.rmtree(repository, ignore_errors=True)
    shutil.copytree(releases, repository)
    bug_at, format_at = dice.sample(range(LATER_COMMITS), 2)
    for index in range(LATER_COMMITS):
        if index == bug_at:
            place = plant(repository, dice)
            culprit = commit(repository, "Edit an operator")
        elif index == format_at:
            run(repository, sys.executable, "-m", "black", *map(str, modules(repository)))
            formatting = commit(repository, "Reformat")
        else:
            edit_harmlessly(repository, dice)
    if run_tests(repository, *deselected, f"--cov={PACKAGE}", "--cov-context=test", "--junitxml=junit.xml") != 1:
        return None
    run(repository, sys.executable, "-m", "coverage", "json", "--show-contexts")
    run(repository, evotutor, "import", "fonte", "--coverage", "coverage.json", "--junit", "junit.xml",
        "--culprit", culprit, "-o", "fonte.toml")  # fmt: skip
    results = json.loads(run(repository, evotutor, "solve", "fonte.toml", "--format", "json").stdout)["results"]
    return Result(
        place=place,
        commits=sum(name.startswith("score.") for name in results),
        suspects=len(results["search_space"]),
        rank=results.get(f"rank.{culprit[:7]}"),
        standard=len(results["standard_bisection"]),
        weighted=len(results["weighted_bisection"]),
        style_found=formatting[:7] not in results["search_space"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evotutor", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--bugs", type=int, default=20)
    arguments = parser.parse_args()
    releases = commit_releases(arguments.scratch.resolve())
    # Tests that fail with no bug planted, as some do on a later Python, would only add noise.
    baseline = run(releases, sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", check=False)
    deselected = [f"--deselect={line.split()[1]}" for line in baseline.stdout.splitlines() if line.startswith("FAILED")]
    results: list[Result] = []
    print("| Seed | Bug | Commits | Search space | Rank | Standard | Weighted |\n|---|---|---|---|---|---|---|")
    seed = 0
    while len(results) < arguments.bugs:
        seed += 1
        if result := trial(str(arguments.evotutor.resolve()), releases, seed, deselected):
            results.append(result)
            print(f"| {seed} | {result.place} | {result.commits} | {result.suspects} | {result.rank or 'missed'} "
                  f"| {result.standard} | {result.weighted} |", flush=True)  # fmt: skip
    ranks = [result.rank for result in results if result.rank]
    saved = [result.standard - result.weighted for result in results if result.rank]
    print(f"\n{len(results)} bugs; {seed - len(results)} more failed no test, or stopped the run")
    print(f"in the search space: {len(ranks)}; MRR {sum(1 / rank for rank in ranks) / len(results):.3f}")
    by_chance = [sum(1 / rank for rank in range(1, one.suspects + 1)) / one.suspects for one in results if one.rank]
    print(f"a random order of the same search spaces: MRR {sum(by_chance) / len(results):.3f}")
    print("; ".join(f"top {top}: {sum(rank <= top for rank in ranks)}" for top in (1, 3, 5, 10)))
    print(f"bisection steps saved: mean {sum(saved) / len(saved):.1f}, from {min(saved)} to {max(saved)}")
    print(f"the reformatting commit was left out {sum(result.style_found for result in results)} times")


if __name__ == "__main__":
    main()
