"""What interpreter.py times."""

import heapq
from collections.abc import Iterator


def loops(n: int) -> int:
    total = 0
    for i in range(n):
        if i % 3 == 0 or i % 5 == 0:
            total += i * i % 7
    return total


def fib(n: int) -> int:
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


def insertion(n: int) -> int:
    xs = [(i * 7919) % 10007 for i in range(n)]
    for i in range(1, len(xs)):
        j = i
        while j > 0 and xs[j - 1] > xs[j]:
            xs[j - 1], xs[j] = xs[j], xs[j - 1]
            j -= 1
    return xs[n // 2]


def table(n: int) -> int:
    a, b = "ab" * n, "ba" * n
    row = list(range(len(b) + 1))
    for i, x in enumerate(a):
        new = [i + 1]
        for j, y in enumerate(b):
            new.append(min(row[j] + (x != y), row[j + 1] + 1, new[-1] + 1))
        row = new
    return row[-1]


def counting(n: int) -> int:
    counts = {}
    for i in range(n):
        key = (i % 101, str(i % 13))
        counts[key] = counts.get(key, 0) + 1
    return len(counts)


class Node:
    def __init__(self, key: int) -> None:
        self.key = key
        self.left = self.right = None

    def add(self, key: int) -> None:
        if key < self.key:
            if self.left is None:
                self.left = Node(key)
            else:
                self.left.add(key)
        elif self.right is None:
            self.right = Node(key)
        else:
            self.right.add(key)

    def keys(self) -> Iterator[int]:
        if self.left:
            yield from self.left.keys()
        yield self.key
        if self.right:
            yield from self.right.keys()


def objects(n: int) -> int:
    root = Node(50000)
    for i in range(n):
        root.add(i * 61813 % 100003)
    return sum(root.keys())


def paths(n: int) -> int:
    best, queue, done = {0: 0}, [(0, 0)], set()
    while queue:
        cost, node = heapq.heappop(queue)
        if node not in done:
            done.add(node)
            for other in (node * 2 % n, (node + 7) % n, node * 3 % n):
                if other not in best or cost + other % 5 + 1 < best[other]:
                    best[other] = cost + other % 5 + 1
                    heapq.heappush(queue, (best[other], other))
    return max(best.values())


def floats(n: int) -> bool:
    x = 0.0
    for i in range(1, n):
        x = x * 0.5 + 1.0 / i
    return x > 0
