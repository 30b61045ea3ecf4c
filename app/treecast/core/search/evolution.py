"""A (μ + λ) evolution of signal definitions, on DEAP."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from deap import algorithms, base, tools

from treecast.core.search.genes import Genes
from treecast.core.signals.recipes import Recipe

_CROSSOVER = 0.25
_TOURNAMENT = 3
# No series fills more than its share of the population, so that rivals stay in the race.
_LINEAGES = 5


@dataclass(frozen=True)
class Breeding:
    generations: int
    population: int
    seed: int


@dataclass(frozen=True)
class Evolved:
    best: list[Recipe]  # the last generation and the first, the fittest first
    tried: int  # distinct definitions


class _Fitness(base.Fitness):  # type: ignore[misc]
    weights = (1.0,)


class _Individual:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.fitness = _Fitness()


def evolve(
    genes: Genes,
    fitness: Callable[[Recipe], float],
    breeding: Breeding,
    progress: Callable[[float], None],
) -> Evolved:
    size = breeding.population
    per_series = -(-size // min(_LINEAGES, len(genes.series)))
    scores: dict[Recipe, float] = {}
    founders = list(genes.founders())
    births, expected_births = 0, len(founders) + size * (breeding.generations + 1)

    def scored(individuals: Iterable[_Individual]) -> Iterator[_Individual]:
        nonlocal births
        for individual in individuals:
            progress(births / expected_births)
            births += 1
            if individual.recipe not in scores:
                scores[individual.recipe] = fitness(individual.recipe)
            individual.fitness.values = (scores[individual.recipe],)
            yield individual

    toolbox = base.Toolbox()
    toolbox.register("clone", lambda parent: _Individual(parent.recipe))
    toolbox.register("mate", lambda a, b: (_Individual(genes.cross(a.recipe, b.recipe)), b))
    toolbox.register("mutate", lambda parent: (_Individual(genes.mutate(parent.recipe)),))
    with _seeded(breeding.seed):
        founders += [genes.stranger() for _ in range(size)]
        population = first = _survivors(scored(map(_Individual, founders)), size, per_series)
        for _ in range(breeding.generations):
            parents = tools.selTournament(population, size, _TOURNAMENT)
            children = algorithms.varOr(parents, toolbox, size, _CROSSOVER, 1 - _CROSSOVER)
            population = _survivors([*population, *scored(children)], size, per_series)
    # The last generation may be all variants of one signal; the first still holds its rivals.
    best = tools.selBest(population + first, 2 * size)
    return Evolved([individual.recipe for individual in best], len(scores))


def _survivors(pool: Iterable[_Individual], size: int, per_series: int) -> list[_Individual]:
    distinct = list({individual.recipe: individual for individual in pool}.values())
    members: Counter[str] = Counter()
    survivors = []
    for individual in tools.selBest(distinct, len(distinct)):
        members[individual.recipe.series] += 1
        if members[individual.recipe.series] <= per_series:
            survivors.append(individual)
    return survivors[:size]


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """DEAP draws from the process's own generator; it is left as it was found."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
