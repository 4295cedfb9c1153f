"""Trees of a given shape, built without a table."""

import random
from collections import Counter

import numpy as np

from gaintree.engine.model import Feature, Model
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import NONE, Reason, Tree

WORDS = [
    *("0", "no", "Sunny", "tearRate", "no lenses", "<i>intern", "R&D", "$x^2$", "WWWWWWWWWWWWWWWWWWWWWWWWWW"),
    *(
        "纹理",
        "稍糊",
        "这是一个很长很长的中文标签，需要换行才能放得下",
        "Привет",
        "Łódź",
        "مرحبا",
        "ไทย",
        "🦄",
    ),
    *(
        "diaporthe-stem-canker",
        "How satisfied were you with the service that you received on your last visit?",
    ),
]


def build(parents, names=("question",), values=None, classes=("no", "yes"), seed=0):
    """A tree from each node's parent, in preorder. Each leaf has a few rows, or now and then none."""
    chance, count = random.Random(seed), len(parents)
    end, depth, place, fan = list(range(1, count + 1)), [0] * count, [0] * count, [0] * count
    for node in range(1, count):
        depth[node], place[node] = depth[parents[node]] + 1, fan[parents[node]]
        fan[parents[node]] += 1
    counts = [Counter() for _ in parents]
    for node in reversed(range(count)):
        if not fan[node]:
            for _ in range(chance.choice([0, 1, 1, 1, 1, 2]) if place[node] else 1):
                counts[node][chance.randrange(len(classes))] += chance.choice([1, 2, 5, 40])
        if node:
            counts[parents[node]].update(counts[node])
            end[parents[node]] = max(end[parents[node]], end[node])
    values = tuple(values or ())
    values += tuple(f"v{code}" for code in range(len(values), max(fan)))
    features = tuple(Feature(name, values) for name in names)
    return Tree(
        model=Model("class", tuple(classes), features, (*names, "class"), Recipe()),
        parent=np.array(parents),
        end=np.array(end),
        depth=np.array(depth),
        feature=np.array([chance.randrange(len(names)) if children else NONE for children in fan]),
        threshold=np.full(count, np.nan),
        reason=np.array([Reason.BEST if children else Reason.PURE for children in fan]),
        weight=np.array([float(mix.total()) for mix in counts]),
        prediction=np.array([max(mix, key=mix.get, default=0) for mix in counts]),
        value_start=np.array([0, *range(count)]),
        value=np.array(place[1:], dtype=int),
        count_start=np.cumsum([0, *map(len, counts)]),
        count_class=np.array([position for mix in counts for position in mix]),
        count_weight=np.array([float(weight) for mix in counts for weight in mix.values()]),
    )


def full(fan, levels, **words):
    """Every inner node has `fan` children, and every leaf is `levels` below the root."""
    parents, stack = [], [(NONE, 0)]
    while stack:
        parent, level = stack.pop()
        stack += [(len(parents), level + 1)] * fan * (level < levels)
        parents.append(parent)
    return build(parents, **words)


def chain(levels, fan=2):
    """Each inner node has leaves, and then the next inner node."""
    return build([NONE, *(level * fan for level in range(levels) for _ in range(fan))])


def random_tree(seed, most=80):
    """Any shape, with labels of any length and script."""
    chance = random.Random(seed)
    parents, stack = [], [(NONE, chance.randint(1, most))]
    while stack:
        parent, size = stack.pop()
        if size > 2:
            shares = [
                chance.random() ** 3 + 0.001 for _ in range(min(chance.choice([2, 2, 3, 4, 9]), size - 1))
            ]
            stack += [(len(parents), int((size - 1) * share / sum(shares))) for share in shares]
        parents.append(parent)
    names, values, classes = (chance.sample(WORDS, size) for size in (5, 9, chance.randint(2, 15)))
    return build(parents, names, values, classes, seed)
