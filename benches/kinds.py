"""Times every kind through each interface, on Linux:  kinds.py BINARY [KIND[:SIZE]]...

`sizes/KIND.py` makes the exercises. Its `SIZES` are the usual size, ten times that, and a large one; `UNIT` says what
they count; `exercise(size, folder)` returns the TOML, and may write the files that it names into the folder.
"""

import importlib
import json
import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from terminal import RIGHT, Session

END = b"\x1b[F"
STEPS = 60
MOST_CPU_SECONDS = 20
MOST_BYTES = 4 << 30


@dataclass
class Cost:
    seconds: float
    megabytes: int
    status: int

    def __str__(self) -> str:
        outcome = {0: "", 1: "", 2: " refused"}.get(self.status, " died")
        return f"{self.seconds * 1000:,.0f}{outcome}"


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def run(command: list[str], output: Path) -> Cost:
    # GNU time measures the memory, because a child of this process starts with its parent's peak.
    usage = output.with_suffix(".usage")
    with output.open("w") as sink:
        timed = subprocess.Popen(["time", "-qf", "%M", "-o", usage, *command], stdout=sink, stderr=sink, preexec_fn=cap)
        _, status, used = os.wait4(timed.pid, 0)
    return Cost(used.ru_utime + used.ru_stime, int(usage.read_text()) // 1024, os.waitstatus_to_exitcode(status))


def wrong_answers(results: dict[str, object]) -> list[str]:
    """The first, middle and last numeric results, each off by one, so that follow-through is worked."""
    numbers = [(name, value) for name, value in results.items() if type(value) in (int, float)]
    chosen = {numbers[at] for at in (0, len(numbers) // 2, -1)} if numbers else {(next(iter(results)), 0)}
    return [f"--answer={name}={value + 1}" for name, value in sorted(chosen)]


def on_screen(binary: str, path: Path) -> list[str]:
    """CPU milliseconds to open the lesson, and for the slowest of its first steps and the jump to its end."""
    session = Session([binary, "present", str(path)])
    try:
        while session.frames_in(0.2):
            pass
        marks = [session.cpu_nanoseconds()]
        for key in [RIGHT] * STEPS + [END]:
            session.press(key)
            marks.append(session.cpu_nanoseconds())
    finally:
        session.close()
    slowest = max(after - before for before, after in zip(marks, marks[1:]))
    return [f"{marks[0] / 1e6:,.0f}", f"{slowest / 1e6:,.0f}"]


def measure(binary: str, path: Path) -> list[str]:
    output = path.with_suffix(".out")
    costs = [run([binary, "solve", str(path), "--format", "json"], output)]
    if costs[0].status:
        return [str(costs[0]), output.read_text().partition("\n")[0]]
    answers = wrong_answers(json.loads(output.read_text())["results"])
    for arguments in (["solve"], ["check", *answers], ["export", "--format", "html"], ["export", "--format", "html", "--solutions"]):
        costs.append(run([binary, *arguments, str(path)], output))
    screen = on_screen(binary, path) if costs[1].status == 0 else ["", ""]
    return [*map(str, costs), *screen, f"{max(cost.megabytes for cost in costs):,}"]


def main(binary: str, wanted: list[str]) -> None:
    print("| Kind | Size | JSON | `solve` | `check` | Paper | Solutions | Open | Key | MB |\n|---|---|" + "--:|" * 8)
    for entry in wanted or sorted(path.stem for path in Path(__file__).with_name("sizes").glob("*.py")):
        kind, _, only = entry.partition(":")
        maker = importlib.import_module(f"sizes.{kind.replace('-', '_')}")
        for size in [int(only)] if only else maker.SIZES:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "exercise.toml")
                path.write_text(maker.exercise(size, Path(folder)))
                cells = [f"`{kind.replace('_', '-')}`", f"{size:,} {maker.UNIT}", *measure(binary, path)]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
