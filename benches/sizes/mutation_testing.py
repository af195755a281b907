import random
from pathlib import Path

UNIT = "lines"
SIZES = (10, 100, 2_000)

RULE = """\
def rule{number}(weight, zone):
    fee = {base}
    if weight > {limit} and zone != {home}:
        fee += weight * {rate}
    elif zone < {near}:
        fee -= 1
    for stop in range(zone):
        fee += stop
    return fee

"""


def rules(lines: int) -> tuple[str, list[str]]:
    """A module of ten-line functions, and three passing tests of each. The first of them lies on its limit."""
    dice, code, tests = random.Random(lines), "", []
    for number in range(lines // 10):
        limit = dice.randrange(10, 40)
        values = {name: dice.randrange(2, 6) for name in ("base", "home", "rate", "near")}
        rule, scope = RULE.format(number=number, limit=limit, **values), {}
        exec(rule, scope)
        calls = (f"rule{number}({weight}, {zone})" for weight, zone in ((limit, 6), (limit + 1, 7), (3, 1)))
        code, tests = code + rule, tests + [f"{call} -> {eval(call, scope)}" for call in calls]
    return code, tests


def table(tests: list[str]) -> str:
    return "[tests]\n" + "".join(f'T{number} = "{test}"\n' for number, test in enumerate(tests, 1))


def exercise(size: int, folder: Path) -> str:
    code, tests = rules(size)
    return f"kind = \"mutation-testing\"\ncode = '''\n{code}'''\n{table(tests[:200])}"
