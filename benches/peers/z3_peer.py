"""Compare evotutor's solver with Z3: verdicts on random formulas, and times on textbook ones.

    pip install z3-solver
    python benches/peers/z3_peer.py target/release/evotutor [--formulas 1000]

Each formula is Python over x, y and z. Z3 gets a translation made here, and also the SMT-LIB that
evotutor saves. CPython checks every model. The exit status is 1 if anything disagrees.
"""

import argparse
import ast
import json
import operator
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import z3

NAMES = ("x", "y", "z")
INT32 = (-(2**31), 2**31 - 1)
RANGES = [INT32, INT32, (-1000, 1000), (0, 100), (-20, 20)]
Z3_MILLISECONDS = 3000
REPEATS = 9

TEXTBOOK = {
    "reach a crash": "y > 0 and z == 2 * y and z + x == 0",
    "DART": "2 * x == y and x > y + 10",
    "needle": "3 * x + 7 == y and x > 100000",
    "two equations": "x + y == 1000 and x - y == 246",
    "cycle of <": "x < y and y < z and z < x",
    "odd equals even": "2 * x + 1 == 2 * y",
    "triangle inequality": "abs(x + y) > abs(x) + abs(y)",
    "maximum of three": "max(max(x, y), z) != max(x, max(y, z))",
    "midpoint": "x <= y and not x <= (x + y) // 2 <= y",
    "two midpoints": "x + (y - x) // 2 != (x + y) // 2",
    "division identity": "x // 7 * 7 + x % 7 != x",
    "remainders": "x % 3 == 2 and x % 5 == 3 and x % 7 == 2 and x > 0",
    "leap years": "x % 400 == 0 and x % 4 != 0",
    "square of a sum": "(x + y) * (x + y) != x * x + 2 * x * y + y * y",
    "sum invariant": "2 * z == x * (x + 1) and 2 * (z + x + 1) != (x + 1) * (x + 2)",
    "sum on exit": "x <= y and not x < y and 2 * z == x * (x + 1) and 2 * z != y * (y + 1)",
    "Pythagoras": "0 < x < y and z > 0 and x * x + y * y == z * z",
    "factors of 391": "1 < x < y and x * y == 391",
}

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: lambda a, b: z3.If(b > 0, a / b, -a / -b),
    ast.Mod: lambda a, b: z3.If(b > 0, a % b, -(-a % -b)),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.USub: operator.neg,
    ast.Not: z3.Not,
    ast.And: z3.And,
    ast.Or: z3.Or,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": z3.Abs,
    "min": lambda a, b: z3.If(a < b, a, b),
    "max": lambda a, b: z3.If(a > b, a, b),
}


def translate(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return z3.IntVal(value)
        case ast.Name(name):
            return z3.Int(name)
        case ast.UnaryOp(op, operand):
            return OPERATORS[type(op)](translate(operand))
        case ast.BinOp(left, op, right):
            return OPERATORS[type(op)](translate(left), translate(right))
        case ast.BoolOp(op, operands):
            return OPERATORS[type(op)](*map(translate, operands))
        case ast.Compare(first, ops, others):
            sides = [translate(side) for side in (first, *others)]
            return z3.And(*(OPERATORS[type(op)](a, b) for op, a, b in zip(ops, sides, sides[1:])))
        case ast.IfExp(test, then, otherwise):
            return z3.If(translate(test), translate(then), translate(otherwise))
        case ast.Call(ast.Name(name), arguments):
            return FUNCTIONS[name](*map(translate, arguments))
    raise ValueError(ast.dump(node))


def random_number(dice: random.Random, depth: int) -> str:
    if depth == 0 or dice.random() < 0.3:
        return dice.choice([*NAMES, *NAMES, f"({dice.randint(-12, 12)})", f"({dice.randint(-5000, 5000)})"])
    a, b = random_number(dice, depth - 1), random_number(dice, depth - 1)
    small = dice.choice([-7, -3, -2, 2, 3, 4, 5, 10])
    shapes = [f"{a} + {b}"] * 4 + [f"{a} - {b}"] * 4 + [f"{small} * {a}"] * 2
    shapes += [f"{a} // {small}", f"{a} % {small}", f"abs({a})", f"min({a}, {b})", f"max({a}, {b})"]
    shapes += [f"{a} * {b}", f"{a} if {b} < {dice.choice(NAMES)} else {small}"]
    # An odd divisor is never 0.
    shapes += [f"{a} {dice.choice(['//', '%'])} (2 * {dice.choice(NAMES)} + 1)"]
    return f"({dice.choice(shapes)})"


def random_truth(dice: random.Random, depth: int) -> str:
    if depth == 0:
        relation = dice.choice(["<", "<=", "==", "==", "!=", ">=", ">"])
        return f"{random_number(dice, dice.randint(0, 2))} {relation} {random_number(dice, 1)}"
    a, b = random_truth(dice, depth - 1), random_truth(dice, depth - 1)
    return dice.choice([f"({a} and {b})"] * 6 + [f"({a} or {b})", f"({a} and not {b})"])


def ask_z3(load: Callable[[z3.Solver], None]) -> str:
    solver = z3.Solver()
    solver.set(timeout=Z3_MILLISECONDS)
    load(solver)
    return str(solver.check())


def z3_verdict(formula: str, bounds: tuple[int, int]) -> str:
    ranges = [z3.And(bounds[0] <= z3.Int(name), z3.Int(name) <= bounds[1]) for name in NAMES]
    return ask_z3(lambda solver: solver.add(translate(ast.parse(formula, mode="eval").body), *ranges))


def own_verdict(binary: str, formula: str, bounds: tuple[int, int], *options: str) -> str:
    variables = ", ".join(f"{name} = {list(bounds)}" for name in NAMES)
    code = f"def f(x, y, z):\n    if {formula}:\n        crash()"
    exercise = f"kind = 'verification'\nvariables = {{ {variables} }}\ncode = '''\n{code}\n'''"
    command = [binary, "solve", "-", "--format", "json", *options]
    output = subprocess.run(command, input=exercise, capture_output=True, text=True, check=True).stdout
    results = json.loads(output)["results"]
    if results["verdict"] != "fails":
        return "unsat" if results["verdict"] == "holds" else "unknown"
    model = results["counterexample"]
    is_model = all(bounds[0] <= value <= bounds[1] for value in model) and eval(formula, dict(zip(NAMES, model)))
    return "sat" if is_model else "wrong model"


def compare(binary: str, count: int) -> int:
    """Print how the verdicts fell, and return the number of disagreements."""
    tally: Counter[tuple[str, str, str]] = Counter()
    disagreements = 0
    for seed in range(count):
        dice = random.Random(seed)
        formula, bounds = random_truth(dice, dice.randint(1, 3)), dice.choice(RANGES)
        with tempfile.TemporaryDirectory() as folder:
            own = own_verdict(binary, formula, bounds, "--save", folder)
            script = (Path(folder) / "f.smt2").read_text(encoding="utf-8")
        verdicts = own, z3_verdict(formula, bounds), ask_z3(lambda solver: solver.from_string(script))
        tally[verdicts] += 1
        if own == "wrong model" or {"sat", "unsat"} <= set(verdicts):
            disagreements += 1
            print(f"seed {seed}: {verdicts} for {formula} in {bounds}")
    print(f"{'evotutor':10}{'Z3':10}{'Z3 on the SMT-LIB':20}formulas")
    for (own, theirs, saved), formulas in tally.most_common():
        print(f"{own:10}{theirs:10}{saved:20}{formulas}")
    print(f"{disagreements} disagreements in {count} formulas\n")
    return disagreements


def timed(work: Callable[[], str]) -> tuple[str, float]:
    """The verdict, and the median time in milliseconds."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        verdict = work()
        times.append(1000 * (time.perf_counter() - start))
    return verdict, statistics.median(times)


def race(binary: str) -> int:
    """Z3 is already loaded, so the time that evotutor takes to start is measured and taken off."""
    _, start_up = timed(lambda: own_verdict(binary, "False", INT32))
    print(f"evotutor starts in {start_up:.1f} ms\n{'32-bit formula':22}{'evotutor':>20}{'Z3':>20}")
    disagreements = 0
    for name, formula in TEXTBOOK.items():
        own, own_time = timed(lambda: own_verdict(binary, formula, INT32))
        theirs, their_time = timed(lambda: z3_verdict(formula, INT32))
        disagreements += own == "wrong model" or {own, theirs} == {"sat", "unsat"}
        print(f"{name:22}{own:>9}{max(own_time - start_up, 0):8.1f} ms{theirs:>9}{their_time:8.1f} ms")
    return disagreements


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--formulas", type=int, default=1000)
    options = parser.parse_args()
    print(f"Z3 {z3.get_version_string()}")
    return int(compare(options.binary, options.formulas) + race(options.binary) > 0)


if __name__ == "__main__":
    sys.exit(main())
