"""Measure how many of 40 single-line bugs evotutor repairs.

The programs and bugs are model-written, without sight of the search. Each exercise has 10 tests.
A patch is plausible if evotutor says that it passes them, and correct if under CPython it also
agrees with the original on 300 further seeded inputs, none of which is a test (small domains repeat).

    python3 -B benches/repair/rate.py target/release/evotutor   # the repair rate
    python3 -B benches/repair/rate.py                           # only check that the tests show each bug
"""

import copy
import inspect
import json
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import programs
from bugs import BUGS, Bug

TESTS, HELD_OUT, SECONDS = 10, 300, 10
Case = tuple[tuple, object]


def expire(*_: object) -> None:
    raise TimeoutError


def passes(source: str, name: str, case: Case) -> bool:
    """Whether the call gives the expected value within 0.1 seconds of processor time."""
    scope: dict = {}
    signal.signal(signal.SIGVTALRM, expire)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
        try:
            exec(source, scope)
            return scope[name](*copy.deepcopy(case[0])) == case[1]
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except Exception:
        return False


def broken(bug: Bug) -> str:
    lines = inspect.getsource(getattr(programs, bug.function)).splitlines()
    at = [i for i, line in enumerate(lines) if line.strip() == bug.right][bug.occurrence]
    margin = " " * (lines[at].index(bug.right) + 4 * bug.indent)
    lines[at : at + 1] = [] if bug.wrong is None else [margin + bug.wrong]
    source = "\n".join(lines) + "\n"
    compile(source, bug.function, "exec")  # A syntax error must not pass for a failing test.
    return source


def cases(bug: Bug, seed: str, skip: list[Case]) -> Iterator[Case]:
    """Seeded cases that are not in `skip` when they are drawn."""
    random = Random(f"{bug.function} {seed}")
    for _ in range(5000):
        args = bug.inputs(random)
        case = args, getattr(programs, bug.function)(*copy.deepcopy(args))
        if case not in skip:
            yield case


def choose_tests(bug: Bug, source: str) -> tuple[list[Case], int]:
    """The first distinct cases, and how many fail. If all fail or all pass, the last gives way."""
    tests: list[Case] = []
    stream = cases(bug, "tests", tests)
    for case in islice(stream, TESTS):
        tests.append(case)
    passed = [passes(source, bug.function, case) for case in tests]
    if len(set(passed)) == 1:
        for case in islice(stream, 1000 if passed[0] else 100):
            if passes(source, bug.function, case) != passed[0]:
                tests[-1], passed[-1] = case, not passed[0]
                break
    return tests, passed.count(False)


def exercise(name: str, source: str, tests: list[Case]) -> str:
    calls = [f"{name}({', '.join(map(repr, args))}) -> {value!r}" for args, value in tests]
    table = "".join(f"T{i} = {json.dumps(call)}\n" for i, call in enumerate(calls, 1))
    return f"kind = \"repair\"\nmax_steps = 100000\ncode = '''\n{source}'''\n[tests]\n{table}"


def solve(binary: str, text: str) -> tuple[str | None, str]:
    """The patched source, or None and the reason."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "exercise.toml")
        file.write_text(text)
        command = [binary, "solve", str(file), "--format", "json"]
        try:
            run = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            return None, "out of time"
    try:
        results = json.loads(run.stdout)["results"]
    except (ValueError, KeyError):
        return None, f"exit {run.returncode}: {' '.join((run.stderr or run.stdout).split())[:200]}"
    return (results["patch"], "") if results["repaired"] else (None, "")


def main(binary: str | None = None) -> None:
    times: list[float] = []
    plausible = correct = 0
    columns = "  seconds  plausible  correct" if binary else ""
    print(f"{'function':20}{'bug':19}failing{columns}")
    for bug in BUGS:
        name, source = bug.function, broken(bug)
        tests, failing = choose_tests(bug, source)
        held_out = list(islice(cases(bug, "held out", tests), HELD_OUT))
        if not failing or len(tests) < TESTS or len(held_out) < HELD_OUT:
            sys.exit(f"{name}: no test shows the bug, or there are too few inputs")
        row = f"{name:20}{bug.kind:19}{failing:7}"
        if binary:
            start = time.perf_counter()
            patch, note = solve(binary, exercise(name, source, tests))
            times.append(time.perf_counter() - start)
            found = patch is not None
            right = found and all(passes(patch, name, case) for case in tests + held_out)
            plausible += found
            correct += right
            row += f"{times[-1]:9.2f}{'yes' if found else 'no':>11}{'yes' if right else 'no':>9}  {note}"
        print(row.rstrip(), flush=True)
    if binary:
        print(f"plausible {plausible}/{len(BUGS)}, correct {correct}/{len(BUGS)}")
        print(f"median {statistics.median(times):.2f} s, longest {max(times):.2f} s")
    else:
        print(f"all {len(BUGS)} bugs are shown by their tests")


if __name__ == "__main__":
    main(*sys.argv[1:])
