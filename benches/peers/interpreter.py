"""Times `evotutor solve` on a coverage exercise beside CPython, plain and under coverage.py.

Usage: python interpreter.py target/release/evotutor
"""

import json
import resource
import runpy
import subprocess
import sys
import time
from pathlib import Path

import coverage

WORKLOADS = Path(__file__).with_name("workloads.py")
CALLS = "loops(3000000) fib(29) insertion(2500) table(400) floats(3000000) counting(500000) objects(40000) paths(200003)"
REPEATS = 5


def evotutor(binary: str, call: str) -> tuple[float, str]:
    exercise = f"kind = 'coverage'\nmax_steps = 200000000\ncode = '''{WORKLOADS.read_text()}'''\ntests.T = '{call}'"
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run([binary, "solve", "-", "--format", "json"], input=exercise, text=True, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, json.loads(output.stdout)["results"]["returns.T"]


def cpython(call: str, is_traced: bool) -> tuple[float, str]:
    scope, tracer = runpy.run_path(str(WORKLOADS)), coverage.Coverage(data_file=None, branch=True)
    if is_traced:
        tracer.start()
    start = time.process_time()
    result = eval(call, scope)
    seconds = time.process_time() - start
    tracer.stop()
    return seconds, repr(result)


def main() -> None:
    print("call | evotutor ms | CPython ms | coverage.py ms")
    for call in CALLS.split():
        runs = [(evotutor(sys.argv[1], call), cpython(call, False), cpython(call, True)) for _ in range(REPEATS)]
        best = [min(column) for column in zip(*runs)]
        assert len({result for _, result in best}) == 1, best
        print(call, *(round(seconds * 1000) for seconds, _ in best), sep=" | ")


if __name__ == "__main__":
    main()
