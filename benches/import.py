"""Times `evotutor import coverage` on 2,000 tests by 50,000 lines, and the loading of what it writes.

    python benches/import.py target/release/evotutor SCRATCH_FOLDER

The reports are made up, in the layout of the real ones. Each test executes whole functions of 10
lines, `--share` of them at random. The dense matrix has half of its cells set at random. Unix only.
"""

import argparse
import json
import os
import random
import subprocess
import time
from pathlib import Path

TESTS, FILES, FUNCTIONS, LINES = 2000, 100, 50, 10
IDS = [f"tests/test_module_{test // 20}.py::test_case_{test}" for test in range(TESTS)]
COLUMNS = [f"pkg/module_{file}.py:{line + 1}" for file in range(FILES) for line in range(FUNCTIONS * LINES)]


def write_json(path: Path, runners: list[list[int]]) -> None:
    """coverage.py lists a line's contexts under its file, its function and its class."""
    with path.open("w") as out:
        out.write('{"meta": {"format": 3, "show_contexts": true}, "files": {')
        for file in range(FILES):
            regions = {}
            for function in range(FUNCTIONS):
                contexts = [f"{IDS[test]}|run" for test in runners[file * FUNCTIONS + function]]
                lines = list(range(function * LINES + 1, (function + 1) * LINES + 1))
                regions[f"f{function}"] = {"executed_lines": lines, "contexts": dict.fromkeys(lines, contexts)}
            whole = {
                "executed_lines": list(range(1, FUNCTIONS * LINES + 1)),
                "missing_lines": [],
                "contexts": {line: own for region in regions.values() for line, own in region["contexts"].items()},
            }
            entry = json.dumps(whole | {"functions": regions, "classes": {"": whole}})
            out.write(f'{", " if file else ""}"pkg/module_{file}.py": {entry}')
        out.write("}}")


def write_lcov(path: Path, runners: list[list[int]]) -> None:
    executed: list[dict[int, str]] = [{} for _ in IDS]
    for index, tests in enumerate(runners):
        file, function = divmod(index, FUNCTIONS)
        counts = "".join(f"DA:{function * LINES + line + 1},1\n" for line in range(LINES))
        for test in tests:
            executed[test][file] = executed[test].get(file, "") + counts
    with path.open("w") as out:
        for test, files in enumerate(executed):
            out.write(f"TN:test_case_{test}\n")
            out.writelines(f"SF:pkg/module_{file}.py\n{counts}end_of_record\n" for file, counts in files.items())


def write_dense_csv(path: Path, dice: random.Random) -> None:
    with path.open("w") as out:
        out.write(",".join(["test", *COLUMNS]) + "\n")
        out.writelines(f"{name},{','.join(f'{dice.getrandbits(len(COLUMNS)):0{len(COLUMNS)}b}')}\n" for name in IDS)


def write_junit(path: Path) -> None:
    cases = (
        f'<testcase classname="tests.test_module_{test // 20}" name="test_case_{test}" time="0.0{test % 97}">'
        f'{"<failure/>" if test % 400 == 7 else ""}</testcase>'
        for test in range(TESTS)
    )
    path.write_text(f'<testsuites><testsuite name="pytest">{"".join(cases)}</testsuite></testsuites>')


def measure(label: str, folder: Path, *command: str) -> None:
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, f"{command} failed"
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"| {label} | {wall:.2f} s | {cpu:.2f} s | {usage.ru_maxrss // 1024} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evotutor", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--share", type=float, default=0.03)
    arguments = parser.parse_args()
    folder, evotutor, dice = arguments.scratch, str(arguments.evotutor.resolve()), random.Random(1)
    folder.mkdir(parents=True, exist_ok=True)
    runners = [sorted(dice.sample(range(TESTS), round(TESTS * arguments.share))) for _ in range(FILES * FUNCTIONS)]
    write_junit(folder / "junit.xml")
    write_json(folder / "coverage.json", runners)
    write_lcov(folder / "coverage.info", runners)
    write_dense_csv(folder / "dense.csv", dice)
    print("| Job | Wall | CPU | Peak memory |\n|---|---|---|---|")
    for report in ["coverage.json", "coverage.info", "dense.csv"]:
        size = (folder / report).stat().st_size // 10**6
        start = [evotutor, "import", "coverage", report, "--junit", "junit.xml"]
        measure(f"{report} ({size} MB) to an order", folder, *start, "--order")
        for kind in ["prioritisation", "localisation"]:
            measure(f"{report} to {kind}", folder, *start, "--kind", kind, "-o", f"{kind}.toml", "--force")
            measure("solving that file", folder, evotutor, "solve", f"{kind}.toml", "--format", "json")


if __name__ == "__main__":
    main()
