import random

from treecast.core.search.genes import MAX_STEPS, Genes
from treecast.core.signals.recipes import Recipe


def test_breeding_reaches_every_op_and_keeps_within_what_a_model_accepts():
    random.seed(0)
    genes = Genes({"a": "daily", "b": "monthly"})
    recipes = list(genes.founders())
    for _ in range(2000):
        first, second = random.sample(recipes, 2)
        recipes += [genes.mutate(first), genes.cross(first, second)]

    assert len({step.op for recipe in recipes for step in recipe.steps}) == 7
    for recipe in recipes:
        assert len(recipe.steps) <= MAX_STEPS
        assert not any(other.others for other in recipe.others)
        assert all(step.other != Recipe(recipe.series) for step in recipe.steps[:1])
        for step in recipe.steps:
            least = {"minus": 0, "over": 0, "correlation": 2}.get(step.op, 1)
            assert least <= step.periods <= 252
