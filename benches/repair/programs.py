"""Forty correct, self-contained, model-written functions. bugs.py breaks one line of each."""


# Sorting


def insertion_sort(items: list[int]) -> list[int]:
    result = list(items)
    for i in range(1, len(result)):
        key = result[i]
        j = i - 1
        while j >= 0 and result[j] > key:
            result[j + 1] = result[j]
            j -= 1
        result[j + 1] = key
    return result


def selection_sort(items: list[int]) -> list[int]:
    result = list(items)
    n = len(result)
    for i in range(n - 1):
        smallest = i
        for j in range(i + 1, n):
            if result[j] < result[smallest]:
                smallest = j
        result[i], result[smallest] = result[smallest], result[i]
    return result


def merge_sort(items: list[int]) -> list[int]:
    if len(items) <= 1:
        return list(items)
    middle = len(items) // 2
    left = merge_sort(items[:middle])
    right = merge_sort(items[middle:])
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    merged.extend(left[i:])
    merged.extend(right[j:])
    return merged


def heap_sort(items: list[int]) -> list[int]:
    heap = list(items)

    def sift(root: int, size: int) -> None:
        while 2 * root + 1 < size:
            child = 2 * root + 1
            if child + 1 < size and heap[child + 1] > heap[child]:
                child += 1
            if heap[root] >= heap[child]:
                return
            heap[root], heap[child] = heap[child], heap[root]
            root = child

    for start in range(len(heap) // 2 - 1, -1, -1):
        sift(start, len(heap))
    for end in range(len(heap) - 1, 0, -1):
        heap[0], heap[end] = heap[end], heap[0]
        sift(0, end)
    return heap


def counting_sort(items: list[int]) -> list[int]:
    if not items:
        return []
    low = min(items)
    counts = [0] * (max(items) - low + 1)
    for item in items:
        counts[item - low] += 1
    result = []
    for offset, count in enumerate(counts):
        result.extend([offset + low] * count)
    return result


def merge_intervals(intervals: list[tuple[int, int]]) -> list[tuple[int, int]]:
    if not intervals:
        return []
    ordered = sorted(intervals)
    merged = []
    start, end = ordered[0]
    for low, high in ordered[1:]:
        if low <= end:
            end = max(end, high)
        else:
            merged.append((start, end))
            start, end = low, high
    merged.append((start, end))
    return merged


# Searching


def binary_search(items: list[int], target: int) -> int:
    low = 0
    high = len(items) - 1
    while low <= high:
        middle = (low + high) // 2
        if items[middle] == target:
            return middle
        if items[middle] < target:
            low = middle + 1
        else:
            high = middle - 1
    return -1


def quickselect(items: list[int], k: int) -> int:
    pivot = items[len(items) // 2]
    smaller = [x for x in items if x < pivot]
    larger = [x for x in items if x > pivot]
    not_larger = len(items) - len(larger)
    if k < len(smaller):
        return quickselect(smaller, k)
    if k < not_larger:
        return pivot
    return quickselect(larger, k - not_larger)


def pair_with_sum(items: list[int], target: int) -> tuple[int, int] | None:
    values = sorted(items)
    left, right = 0, len(values) - 1
    while left < right:
        total = values[left] + values[right]
        if total == target:
            return (values[left], values[right])
        if total < target:
            left += 1
        else:
            right -= 1
    return None


def majority(items: list[int]) -> int | None:
    candidate = None
    votes = 0
    for item in items:
        if votes == 0:
            candidate = item
        if item == candidate:
            votes += 1
        else:
            votes -= 1
    if items.count(candidate) > len(items) // 2:
        return candidate
    return None


def count_queens(n: int, blocked: list[tuple[int, int]]) -> int:
    columns: list[int] = []

    def place(row: int) -> int:
        if row == n:
            return 1
        total = 0
        for col in range(n):
            if (row, col) in blocked or col in columns:
                continue
            if all(abs(col - c) != row - r for r, c in enumerate(columns)):
                columns.append(col)
                total += place(row + 1)
                columns.pop()
        return total

    return place(0)


def subsets_with_sum(items: list[int], target: int) -> list[list[int]]:
    found = []
    chosen: list[int] = []

    def extend(start: int, remaining: int) -> None:
        if remaining == 0:
            found.append(list(chosen))
            return
        for i in range(start, len(items)):
            if items[i] <= remaining:
                chosen.append(items[i])
                extend(i + 1, remaining - items[i])
                chosen.pop()

    extend(0, target)
    return found


# Dynamic programming


def edit_distance(a: str, b: str) -> int:
    previous = list(range(len(b) + 1))
    for i in range(1, len(a) + 1):
        current = [i]
        for j in range(1, len(b) + 1):
            cost = 0 if a[i - 1] == b[j - 1] else 1
            replace = previous[j - 1] + cost
            current.append(min(previous[j] + 1, current[j - 1] + 1, replace))
        previous = current
    return previous[-1]


def fewest_coins(coins: list[int], amount: int) -> int:
    impossible = amount + 1
    best = [impossible] * (amount + 1)
    best[0] = 0
    for value in range(1, amount + 1):
        for coin in coins:
            if coin <= value:
                best[value] = min(best[value], best[value - coin] + 1)
    if best[amount] == impossible:
        return -1
    return best[amount]


def knapsack(weights: list[int], values: list[int], capacity: int) -> int:
    n = len(weights)
    table = [[0] * (capacity + 1) for _ in range(n + 1)]
    for i in range(1, n + 1):
        weight, value = weights[i - 1], values[i - 1]
        for room in range(capacity + 1):
            table[i][room] = table[i - 1][room]
            if weight <= room:
                taken = table[i - 1][room - weight] + value
                table[i][room] = max(table[i][room], taken)
    return table[n][capacity]


def longest_increasing(items: list[int]) -> int:
    if not items:
        return 0
    n = len(items)
    length = [1] * n
    for i in range(1, n):
        for j in range(i):
            if items[j] < items[i] and length[j] + 1 > length[i]:
                length[i] = length[j] + 1
    return max(length)


def best_segment(items: list[int]) -> int:
    best = items[0]
    running = 0
    for item in items:
        if running < 0:
            running = item
        else:
            running += item
        if running > best:
            best = running
    return best


def cheapest_path(grid: list[list[int]]) -> int:
    rows, cols = len(grid), len(grid[0])
    cost = [[0] * cols for _ in range(rows)]
    cost[0][0] = grid[0][0]
    for c in range(1, cols):
        cost[0][c] = cost[0][c - 1] + grid[0][c]
    for r in range(1, rows):
        cost[r][0] = cost[r - 1][0] + grid[r][0]
        for c in range(1, cols):
            cost[r][c] = min(cost[r - 1][c], cost[r][c - 1]) + grid[r][c]
    return cost[rows - 1][cols - 1]


def word_break(text: str, words: list[str]) -> bool:
    known = set(words)
    reachable = [False] * (len(text) + 1)
    reachable[0] = True
    for end in range(1, len(text) + 1):
        for start in range(end):
            if reachable[start] and text[start:end] in known:
                reachable[end] = True
                break
    return reachable[-1]


# Graphs


def hop_counts(graph: list[list[int]], source: int) -> list[int]:
    hops = [-1] * len(graph)
    hops[source] = 0
    queue = [source]
    while queue:
        node = queue.pop(0)
        for neighbour in graph[node]:
            if hops[neighbour] == -1:
                hops[neighbour] = hops[node] + 1
                queue.append(neighbour)
    return hops


def dijkstra(n: int, edges: list[tuple[int, int, int]]) -> dict[int, int]:
    settled = {}
    frontier = {0: 0}
    while frontier and len(settled) < n:
        node = min(frontier, key=lambda v: frontier[v])
        settled[node] = frontier.pop(node)
        for tail, head, weight in edges:
            if tail == node and head not in settled:
                distance = settled[node] + weight
                if head not in frontier or distance < frontier[head]:
                    frontier[head] = distance
    return settled


def topological_order(graph: list[list[int]]) -> list[int] | None:
    incoming = [0] * len(graph)
    for targets in graph:
        for target in targets:
            incoming[target] += 1
    ready = [v for v in range(len(graph)) if incoming[v] == 0]
    order = []
    while ready:
        node = ready.pop(0)
        order.append(node)
        for target in graph[node]:
            incoming[target] -= 1
            if incoming[target] == 0:
                ready.append(target)
    return order if len(order) == len(graph) else None


def spanning_weight(n: int, edges: list[tuple[int, int, int]]) -> int:
    parent = list(range(n))

    def find(node: int) -> int:
        while parent[node] != node:
            node = parent[node]
        return node

    total = 0
    for u, v, weight in sorted(edges, key=lambda edge: edge[2]):
        root_u, root_v = find(u), find(v)
        if root_u != root_v:
            parent[root_u] = root_v
            total += weight
    return total


def count_islands(grid: list[list[int]]) -> int:
    rows, cols = len(grid), len(grid[0])
    seen = set()

    def visit(r: int, c: int) -> None:
        if r < 0 or c < 0 or r >= rows or c >= cols:
            return
        if grid[r][c] == 0 or (r, c) in seen:
            return
        seen.add((r, c))
        for dr, dc in [(1, 0), (-1, 0), (0, 1), (0, -1)]:
            visit(r + dr, c + dc)

    islands = 0
    for row in range(rows):
        for col in range(cols):
            if grid[row][col] == 1 and (row, col) not in seen:
                visit(row, col)
                islands += 1
    return islands


def shortest_route(graph: list[list[int]], start: int, goal: int) -> list[int]:
    came_from: dict[int, int | None] = {start: None}
    queue = [start]
    while queue:
        node = queue.pop(0)
        for neighbour in graph[node]:
            if neighbour not in came_from:
                came_from[neighbour] = node
                queue.append(neighbour)
    if goal not in came_from:
        return []
    route = []
    step = goal
    while step is not None:
        route.append(step)
        step = came_from[step]
    route.reverse()
    return route


# Strings


def run_lengths(text: str) -> str:
    if not text:
        return ""
    encoded = ""
    count = 1
    for i in range(1, len(text)):
        if text[i] == text[i - 1]:
            count += 1
        else:
            encoded += text[i - 1] + str(count)
            count = 1
    return encoded + text[-1] + str(count)


def caesar(text: str, shift: int) -> str:
    letters = []
    for char in text:
        if char.isalpha():
            base = ord("A") if char.isupper() else ord("a")
            position = (ord(char) - base + shift) % 26
            letters.append(chr(base + position))
        else:
            letters.append(char)
    return "".join(letters)


def find_all(text: str, pattern: str) -> list[int]:
    positions = []
    n, m = len(text), len(pattern)
    for start in range(n - m + 1):
        matched = 0
        while matched < m and text[start + matched] == pattern[matched]:
            matched += 1
        if matched == m:
            positions.append(start)
    return positions


def longest_unique(text: str) -> int:
    last_seen: dict[str, int] = {}
    start = 0
    best = 0
    for i, char in enumerate(text):
        if char in last_seen and last_seen[char] >= start:
            start = last_seen[char] + 1
        last_seen[char] = i
        best = max(best, i - start + 1)
    return best


def is_palindrome(text: str) -> bool:
    letters = []
    for char in text:
        if char.isalnum():
            letters.append(char.lower())
    left, right = 0, len(letters) - 1
    while left < right:
        if letters[left] != letters[right]:
            return False
        left += 1
        right -= 1
    return True


# Number theory


def primes_up_to(limit: int) -> list[int]:
    is_prime = [True] * (limit + 1)
    primes = []
    for number in range(2, limit + 1):
        if not is_prime[number]:
            continue
        primes.append(number)
        for multiple in range(number * number, limit + 1, number):
            is_prime[multiple] = False
    return primes


def prime_factors(n: int) -> list[int]:
    factors = []
    divisor = 2
    while divisor * divisor <= n:
        while n % divisor == 0:
            factors.append(divisor)
            n //= divisor
        divisor += 1
    if n > 1:
        factors.append(n)
    return factors


def power_mod(base: int, exponent: int, modulus: int) -> int:
    if modulus == 1:
        return 0
    result = 1
    base %= modulus
    while exponent > 0:
        if exponent % 2 == 1:
            result = result * base % modulus
        base = base * base % modulus
        exponent //= 2
    return result


def add_fractions(a: int, b: int, c: int, d: int) -> tuple[int, int]:
    def gcd(x: int, y: int) -> int:
        if y == 0:
            return x
        return gcd(y, x % y)

    numerator = a * d + c * b
    denominator = b * d
    common = gcd(numerator, denominator)
    return (numerator // common, denominator // common)


def in_base(number: int, base: int) -> str:
    if number == 0:
        return "0"
    symbols = "0123456789abcdef"
    sign = "-" if number < 0 else ""
    number = abs(number)
    digits = ""
    while number > 0:
        digits = symbols[number % base] + digits
        number //= base
    return sign + digits


# Parsing


def balanced(text: str) -> bool:
    opener = {")": "(", "]": "[", "}": "{"}
    stack = []
    for char in text:
        if char in "([{":
            stack.append(char)
        elif char in opener:
            if not stack or stack[-1] != opener[char]:
                return False
            stack.pop()
    return len(stack) == 0


def evaluate_postfix(expression: str) -> int:
    def apply(operator: str, x: int, y: int) -> int:
        if operator == "+":
            return x + y
        if operator == "-":
            return x - y
        return x * y

    stack = []
    for token in expression.split():
        if token.isdigit():
            stack.append(int(token))
        else:
            right = stack.pop()
            left = stack.pop()
            stack.append(apply(token, left, right))
    return stack[0]


def parse_roman(numeral: str) -> int:
    values = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
    total = 0
    for i in range(len(numeral)):
        value = values[numeral[i]]
        if i + 1 < len(numeral) and value < values[numeral[i + 1]]:
            total -= value
        else:
            total += value
    return total


def split_fields(line: str) -> list[str]:
    fields = []
    field = ""
    quoted = False
    for char in line:
        if char == "'":
            quoted = not quoted
        elif char == "," and not quoted:
            fields.append(field)
            field = ""
        else:
            field += char
    fields.append(field)
    return fields


def tokenize(text: str) -> list[int | str]:
    tokens: list[int | str] = []
    i = 0
    while i < len(text):
        if text[i].isdigit():
            number = 0
            while i < len(text) and text[i].isdigit():
                number = number * 10 + int(text[i])
                i += 1
            tokens.append(number)
        else:
            if text[i] != " ":
                tokens.append(text[i])
            i += 1
    return tokens
