"""Fitness evaluations per CPU second, for evotutor and two GA libraries:  compare.py EVOTUTOR_BINARY"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CRATE = HERE / "genetic-algorithm"
DENSITY = 0.05
# Importing DEAP imports NumPy, whose idle threads would count against it.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
EXERCISE = """\
kind = "search"

[problem]
type = "prioritisation"
coverage = "matrix.csv"

[algorithm]
type = "ga"
population = 100
generations = {generations}
selection = {{ method = "tournament", size = 3 }}
crossover = {{ operator = "order", rate = 0.9 }}
mutation = {{ operator = "swap", rate = 0.2 }}
replacement = {{ policy = "elitism", elites = 1 }}
"""


class Workload(NamedTuple):
    tests: int
    statements: int
    # The two Rust programs run equally long searches, since better orders are quicker to score.
    generations: int
    deap_generations: int


WORKLOADS = [Workload(200, 2_000, 10_000, 600), Workload(1_000, 10_000, 3_000, 150)]


def write_inputs(folder: Path, workload: Workload) -> None:
    """One matrix, as CSV for evotutor and as ready-made bitsets for the peers."""
    dice = random.Random(1)
    columns = range(workload.statements)
    rows = ["".join("1" if dice.random() < DENSITY else "0" for _ in columns) for _ in range(workload.tests)]
    header = ",".join(["test", *(f"S{column + 1}" for column in columns)])
    lines = [",".join([f"T{test + 1}", *row]) for test, row in enumerate(rows)]
    digits = 16 * ((workload.statements + 63) // 64)
    (folder / "matrix.csv").write_text("\n".join([header, *lines]) + "\n")
    (folder / "matrix.hex").write_text("".join(f"{int(row, 2):0{digits}x}\n" for row in rows))
    (folder / "search.toml").write_text(EXERCISE.format(generations=workload.generations))


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*command: str | int | Path) -> float:
    """Thousands of evaluations per CPU second of the whole process."""
    words = [str(word) for word in command]
    before = cpu_seconds_of_children()
    output = subprocess.run(words, check=True, stdout=subprocess.PIPE, env=os.environ | ONE_THREAD).stdout
    seconds = cpu_seconds_of_children() - before
    results = json.loads(output)["results"]
    evaluations: int = results["evaluations"]
    name = Path(words[0]).name
    print(f"{name}: {evaluations} evaluations in {seconds:.2f} s, best {results['best_fitness']:.5f}", file=sys.stderr)
    return evaluations / seconds / 1000


def compare(evotutor: Path, workload: Workload) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder, workload)
        matrix = (folder / "matrix.hex", workload.statements)
        ours = measure(evotutor, "solve", folder / "search.toml", "--format", "json")
        crate = measure(CRATE / "target/release/genetic-algorithm-peer", *matrix, workload.generations)
        deap = measure(sys.executable, HERE / "deap_peer.py", *matrix, workload.deap_generations)
    size = f"{workload.tests:,} × {workload.statements:,}"
    return f"| {size} | {ours:,.1f} | {crate:,.1f} | {deap:,.1f} | {ours / crate:.1f}× | {ours / deap:.0f}× |"


def main(evotutor: Path) -> None:
    subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", "target"], cwd=CRATE, check=True)
    rows = [compare(evotutor, workload) for workload in WORKLOADS]
    print("Thousands of fitness evaluations per CPU second:\n")
    print("| Tests × statements | evotutor | genetic_algorithm | DEAP | Over genetic_algorithm | Over DEAP |")
    print("|---|--:|--:|--:|--:|--:|")
    print(*rows, sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
