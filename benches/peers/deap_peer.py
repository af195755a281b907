"""Test prioritisation with DEAP:  deap_peer.py MATRIX.hex COLUMNS GENERATIONS"""

import json
import random
import sys
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

from deap import algorithms, base, creator, tools

POPULATION = 100


def swap(order: list[int]) -> tuple[list[int]]:
    """Exactly one swap. DEAP's own mutShuffleIndexes draws a number for every gene, which is slower."""
    a, b = random.sample(range(len(order)), 2)
    order[a], order[b] = order[b], order[a]
    return (order,)


def clone(order: Any) -> Any:
    """DEAP's default, deepcopy, would take most of the time."""
    copy = creator.Individual(order)
    copy.fitness.wvalues = order.fitness.wvalues
    return copy


def main(path: Path, columns: int, generations: int) -> None:
    rows = [int(line, 16) for line in path.read_text().split()]
    tests, coverable = len(rows), reduce(or_, rows).bit_count()

    def early_coverage(order: list[int]) -> float:
        seen = total = 0
        for position, test in enumerate(order):
            seen |= rows[test]
            covered = seen.bit_count()
            if covered == coverable:
                total += covered * (tests - position)
                break
            total += covered
        return total / (tests * columns)

    def evaluate(orders: list[Any]) -> int:
        changed = [order for order in orders if not order.fitness.valid]
        for order in changed:
            order.fitness.values = (early_coverage(order),)
        return len(changed)

    creator.create("Fitness", base.Fitness, weights=(1.0,))
    creator.create("Individual", list, fitness=creator.Fitness)
    toolbox = base.Toolbox()
    toolbox.register("clone", clone)
    toolbox.register("mate", tools.cxOrdered)
    toolbox.register("mutate", swap)

    random.seed(1)
    population = [creator.Individual(random.sample(range(tests), tests)) for _ in range(POPULATION)]
    evaluations = evaluate(population)
    for _ in range(generations):
        parents = tools.selTournament(population, POPULATION - 1, tournsize=3)
        offspring = algorithms.varAnd(parents, toolbox, cxpb=0.9, mutpb=0.2)
        evaluations += evaluate(offspring)
        population = tools.selBest(population, 1) + offspring
    best = max(order.fitness.values[0] for order in population)
    print(json.dumps({"results": {"evaluations": evaluations, "best_fitness": best}}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
