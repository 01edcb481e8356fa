"""Measure the order of marking and the list for a second look, on answers that people scored.

    python -m benchmarks.likeness ANSWERS.csv

The file has the columns question, score and answer. docs/review.md has the figures.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import typer

from autograder.marking.likeness import Likeness, out_of_line

TRIALS = 20


def measured(texts: list[str], scores: list[float]) -> dict[str, float]:
    luck, likeness, given = np.random.default_rng(0), Likeness(texts), np.array(scores)
    order, left = [0], list(range(1, len(texts)))
    while left:
        cosines = likeness.to(texts[order[-1]], [texts[each] for each in left])
        order.append(left.pop(int(cosines.argmax())))
    ends, caught, listed = np.flatnonzero((given == 0) | (given == given.max())), [], []
    for _ in range(TRIALS):
        flipped, slips = given.copy(), luck.choice(ends, 3, replace=False)
        flipped[slips] = given.max() - given[slips]
        places = [place for place, _ in out_of_line(texts, list(flipped), given.max())]
        caught.append(np.isin(slips, places).mean())
        listed.append(len(places) / len(texts))
    shuffled = [given[luck.permutation(len(given))] for _ in range(TRIALS)]
    return {
        "neighbors share a score, by likeness": float(np.mean(np.diff(given[order]) == 0)),
        "neighbors share a score, at random": float(np.mean(np.diff(shuffled) == 0)),
        "flipped scores that are listed": float(np.mean(caught)),
        "answers that are listed": float(np.mean(listed)),
    }


def main(answers: Path) -> None:
    questions = pd.read_csv(answers).groupby("question")
    figures = pd.DataFrame(measured(list(q["answer"]), list(q["score"])) for _, q in questions)
    for name, share in figures.mean().items():
        typer.echo(f"{share:4.0%}  {name}")


if __name__ == "__main__":
    typer.run(main)
