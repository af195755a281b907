"""One single-line bug for each function of programs.py, and a generator of its arguments.

The bugs imitate students' mistakes. They are model-written, without sight of the repair search.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple


class Bug(NamedTuple):
    """`wrong` replaces the line `right` at its indentation, moved by `indent` levels; None drops it."""

    function: str
    kind: str
    right: str
    wrong: str | None
    inputs: Callable[[Random], tuple]
    indent: int = 0
    occurrence: int = 0  # Which of several lines equal to `right`.


def ints(r: Random, low: int = -9, high: int = 9, shortest: int = 0) -> list[int]:
    return [r.randint(low, high) for _ in range(r.randint(shortest, 7))]


def text(r: Random, alphabet: str, shortest: int = 0, longest: int = 8) -> str:
    return "".join(r.choices(alphabet, k=r.randint(shortest, longest)))


def grid(r: Random, high: int) -> list[list[int]]:
    cols = r.randint(1, 4)
    return [[r.randint(0, high) for _ in range(cols)] for _ in range(r.randint(1, 4))]


def graph(r: Random, density: float = 0.35) -> list[list[int]]:
    nodes = range(r.randint(2, 6))
    return [[v for v in nodes if v != u and r.random() < density] for u in nodes]


def one_list(r: Random) -> tuple:
    return (ints(r),)


def weighted(r: Random) -> tuple:
    g = graph(r)
    return len(g), [(u, v, r.randint(1, 9)) for u in range(len(g)) for v in g[u]]


def intervals(r: Random) -> tuple:
    return ([(start, start + r.randint(1, 7)) for start in ints(r, 0, 20)],)


def haystack(r: Random) -> tuple:
    items = sorted(set(ints(r)))
    return items, r.choice(items + [r.randint(-9, 9)] * 2)


def rank(r: Random) -> tuple:
    items = ints(r, shortest=1)
    return items, r.randrange(len(items))


def board(r: Random) -> tuple:
    n = r.randint(1, 5)
    return n, [(r.randrange(n), r.randrange(n)) for _ in range(r.randint(0, 2))]


def goods(r: Random) -> tuple:
    weights = ints(r, 1, 7)
    return weights, [r.randint(1, 9) for _ in weights], r.randint(0, 12)


def journey(r: Random) -> tuple:
    g = graph(r)
    return g, r.randrange(len(g)), r.randrange(len(g))


def phrase(r: Random) -> tuple:
    half = text(r, "abAB1 ,", 0, 4)
    return (half + r.choice([half[::-1], half[::-1].swapcase(), text(r, "abAB1 ,", 1, 4)]),)


def brackets(r: Random) -> tuple:
    s = ""
    for _ in range(r.randint(0, 4)):
        at = r.randint(0, len(s))
        s = s[:at] + r.choice(["()", "[]", "{}"] * 3 + list("([{)]}x")) + s[at:]
    return (s,)


def postfix(r: Random, depth: int = 3) -> str:
    if depth == 0 or r.random() < 0.25:
        return str(r.randint(0, 12))
    return f"{postfix(r, depth - 1)} {postfix(r, depth - 1)} {r.choice('+-*')}"


def roman(r: Random) -> tuple:
    digits = ["", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac"]
    places = [r.choice(digits).translate(str.maketrans("abc", p)) for p in ("CDM", "XLC", "IVX")]
    return ("".join(places[r.randrange(3) :]) or "M",)


BUGS = [
    Bug("insertion_sort", "operator", "while j >= 0 and result[j] > key:",
        "while j > 0 and result[j] > key:", one_list),
    Bug("selection_sort", "variable", "if result[j] < result[smallest]:",
        "if result[j] < result[i]:", one_list),
    Bug("merge_sort", "missing statement", "merged.extend(right[j:])", None, one_list),
    Bug("heap_sort", "off-by-one", "for start in range(len(heap) // 2 - 1, -1, -1):",
        "for start in range(len(heap) // 2 - 1, 0, -1):", one_list),
    Bug("counting_sort", "missing term", "result.extend([offset + low] * count)",
        "result.extend([offset] * count)", lambda r: (ints(r, -2, 6),)),
    Bug("merge_intervals", "missing call", "end = max(end, high)", "end = high", intervals),
    Bug("binary_search", "off-by-one", "low = middle + 1", "low = middle", haystack),
    Bug("quickselect", "missing term", "return quickselect(larger, k - not_larger)",
        "return quickselect(larger, k)", rank),
    Bug("pair_with_sum", "missing call", "values = sorted(items)", "values = items",
        lambda r: (ints(r, 0, 9), r.randint(4, 14))),
    Bug("majority", "operator", "if items.count(candidate) > len(items) // 2:",
        "if items.count(candidate) >= len(items) // 2:", lambda r: (ints(r, 1, 3),)),
    Bug("count_queens", "missing statement", "columns.pop()", None, board),
    Bug("subsets_with_sum", "variable", "extend(i + 1, remaining - items[i])",
        "extend(start + 1, remaining - items[i])", lambda r: (ints(r, 1, 7), r.randint(0, 9))),
    Bug("edit_distance", "initial value", "current = [i]", "current = [0]",
        lambda r: (text(r, "abc", 0, 6), text(r, "abc", 0, 6))),
    Bug("fewest_coins", "off-by-one", "for value in range(1, amount + 1):",
        "for value in range(1, amount):",
        lambda r: (r.sample(range(1, 10), r.randint(1, 3)), r.randint(0, 20))),
    Bug("knapsack", "off-by-one", "taken = table[i - 1][room - weight] + value",
        "taken = table[i][room - weight] + value", goods),
    Bug("longest_increasing", "initial value", "length = [1] * n", "length = [0] * n", one_list),
    Bug("best_segment", "initial value", "best = items[0]", "best = 0",
        lambda r: (ints(r, -9, 6, 1),)),
    Bug("cheapest_path", "missing statement", "cost[0][0] = grid[0][0]", None,
        lambda r: (grid(r, 6),)),
    Bug("word_break", "indentation", "break", "break",
        lambda r: (text(r, "ab", 0, 6), [text(r, "ab", 1, 2) for _ in range(4)]), indent=-1),
    Bug("hop_counts", "missing argument", "node = queue.pop(0)", "node = queue.pop()",
        lambda r: journey(r)[:2]),
    Bug("dijkstra", "missing condition", "if head not in frontier or distance < frontier[head]:",
        "if head not in frontier:", weighted),
    Bug("topological_order", "variable", "ready.append(target)", "ready.append(node)",
        lambda r: (graph(r, 0.2),)),
    Bug("spanning_weight", "indentation", "total += weight", "total += weight", weighted, indent=-1),
    Bug("count_islands", "operator", "if grid[r][c] == 0 or (r, c) in seen:",
        "if grid[r][c] == 0 and (r, c) in seen:", lambda r: (grid(r, 1),)),
    Bug("shortest_route", "order", "came_from[neighbour] = node", "came_from[node] = neighbour",
        journey),
    Bug("run_lengths", "missing statement", "count = 1", None, lambda r: (text(r, "aabc"),),
        occurrence=1),
    Bug("caesar", "constant", "position = (ord(char) - base + shift) % 26",
        "position = (ord(char) - base + shift) % 25",
        lambda r: (text(r, "abmxyzACYZ !"), r.randint(0, 13))),
    Bug("find_all", "off-by-one", "for start in range(n - m + 1):", "for start in range(n - m):",
        lambda r: (text(r, "ab"), text(r, "ab", 1, 3))),
    Bug("longest_unique", "missing condition", "if char in last_seen and last_seen[char] >= start:",
        "if char in last_seen:", lambda r: (text(r, "abcd"),)),
    Bug("is_palindrome", "missing call", "letters.append(char.lower())", "letters.append(char)",
        phrase),
    Bug("primes_up_to", "constant", "for number in range(2, limit + 1):",
        "for number in range(1, limit + 1):", lambda r: (r.randint(0, 60),)),
    Bug("prime_factors", "if for while", "while n % divisor == 0:", "if n % divisor == 0:",
        lambda r: (r.randint(1, 300),)),
    Bug("power_mod", "indentation", "base = base * base % modulus", "base = base * base % modulus",
        lambda r: (r.randint(0, 12), r.randint(0, 12), r.randint(1, 30)), indent=1),
    Bug("add_fractions", "order", "return gcd(y, x % y)", "return gcd(x % y, y)",
        lambda r: (r.randint(0, 9), r.randint(1, 9), r.randint(0, 9), r.randint(1, 9))),
    Bug("in_base", "order", "digits = symbols[number % base] + digits",
        "digits = digits + symbols[number % base]",
        lambda r: (r.randint(-30, 120), r.randint(2, 16))),
    Bug("balanced", "missing condition", "if not stack or stack[-1] != opener[char]:",
        "if stack[-1] != opener[char]:", brackets),
    Bug("evaluate_postfix", "order", "stack.append(apply(token, left, right))",
        "stack.append(apply(token, right, left))", lambda r: (postfix(r),)),
    Bug("parse_roman", "operator", "if i + 1 < len(numeral) and value < values[numeral[i + 1]]:",
        "if i + 1 < len(numeral) and value <= values[numeral[i + 1]]:", roman),
    Bug("split_fields", "constant", "quoted = not quoted", "quoted = True",
        lambda r: (text(r, "abc,,'", 0, 10),)),
    Bug("tokenize", "operator", "number = number * 10 + int(text[i])",
        "number += number * 10 + int(text[i])", lambda r: (text(r, "012579+*( "),)),
]  # fmt: skip
