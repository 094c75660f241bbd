"""Published accuracy on the han2019 test sets, at most 15 / at most 40 words.

From Table 2 of Yang, Jiang, Han and Tu (2020), "Second-order unsupervised neural dependency
parsing", for Basque, French, Italian, Polish, Portuguese and Spanish, and then their mean.
"""

_FIGURES = {
    "neural DMV": "48.3/47.8 59.5/38.1 72.7/63.6 72.7/62.8 45.5/49.0 38.1/58.0 56.1/53.2",
    "Convex-MST": "52.5/50.0 61.6/62.0 73.2/69.1 66.7/63.4 60.7/57.1 61.6/61.9 62.7/60.6",
    "sibling neural DMV": "30.8/30.5 65.7/64.9 76.3/71.8 77.1/75.0 67.8/63.7 67.2/66.8 64.2/62.1",
    "best of each cell": "52.9/50.0 65.7/64.9 76.3/71.8 77.1/75.0 70.5/67.2 67.5/66.8 68.3/66.0",
}
LANGUAGES = ["basque", "french", "italian", "polish", "portuguese", "spanish"]


def row(system: str) -> list[str]:
    return [f"published: {system}", *(c.replace("/", " / ") for c in _FIGURES[system].split())]
