"""What votes teach: simulated managers vote on one labelled file, and are scored on another.

python -m benchmarks.votes VOTED_ON.jsonl.gz HELD_OUT.jsonl.gz CURVES.png
"""

from pathlib import Path

import typer
from matplotlib.figure import Figure

from benchmarks.voters import VOTERS, error_left
from deskbell_analysis import Reader
from deskbell_analysis.evaluation.noteworthy import labelled_file

VOTES = 10, 20, 40, 80, 160
ROUNDS = 20


def main(voted_on: str, held_out: str, picture: str) -> None:
    pool, test = (
        [
            row
            for row in labelled_file(Reader(), Path(path))
            if row.random and row.read.reading.language == "en"
        ]
        for path in (voted_on, held_out)
    )
    figure = Figure(figsize=(9, 4.5), layout="constrained")
    axes = figure.subplots()
    print(f"| manager | {' | '.join(map(str, VOTES))} |\n|---|{'--:|' * len(VOTES)}")
    for name, voter in VOTERS.items():
        curve = [error_left(voter, pool, test, votes, ROUNDS) for votes in VOTES]
        print(f"| {name} | {' | '.join(f'{left:.2f}' for left in curve)} |", flush=True)
        style = ":" if voter.careless else "--" if voter.only_alerts else "-"
        axes.plot((0, *VOTES), (1, *curve), style, label=name)
    axes.set(xlabel="votes", ylabel="error left (1 − F1, after over before)", ylim=0)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    typer.run(main)
