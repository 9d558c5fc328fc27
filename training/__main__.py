"""Train the fused method's three small networks, and replace their weights.

The likeness and deciding networks go on from the present weights, unless --afresh is given. FOLDER keeps the simulated
meetings between runs, and needs 2 GB. One meeting in nine is kept for validation.
"""

from pathlib import Path

import click
import torch
from threadpoolctl import threadpool_limits

from clustering.methods.fused.cluster.likeness import LIKENESS_INPUTS
from clustering.methods.fused.decide.evidence import OWN_INPUTS, SHARED_INPUTS
from clustering.methods.fused.describe.screen import SCREEN_INPUTS
from clustering.methods.fused.learned.weights import FOLDER
from clustering.methods.fused.networks import Networks
from clustering.networks.segmentation import load_segmentation
from clustering.networks.voice import load_voice
from training import corpus, decision, likeness, screen


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--meetings", type=click.IntRange(min=corpus.VALIDATION_EVERY), default=270, show_default=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=FOLDER, help="Save elsewhere.")
@click.option("--afresh", is_flag=True, help="Start from nothing, as new inputs need. Give it more meetings.")
def main(folder: Path, meetings: int, out: Path, afresh: bool) -> None:
    present = None if afresh else Networks.load(load_segmentation(), None)
    torch.set_num_threads(1)  # the networks are too small to gain from more
    threadpool_limits(1)
    out.mkdir(parents=True, exist_ok=True)
    click.echo("Simulating meetings")
    corpus.build(folder, meetings, load_segmentation(), load_voice())

    click.echo("The screening network")
    screening = screen.train(corpus.examples(folder))
    judge, rounds = None, []
    for title in ("The likeness network", "The likeness network again, with its own mistakes"):
        click.echo(title)
        rounds.append(likeness.collect(corpus.examples(folder), screening, judge))
        judge = likeness.train(rounds, present and present.likeness)
    click.echo("The deciding network")
    deciding = decision.train(decision.lessons(corpus.examples(folder), screening, judge), present and present.decision)

    screening.save(out / "screen.npz", SCREEN_INPUTS)
    judge.save(out / "likeness.npz", LIKENESS_INPUTS)
    deciding.save(out / "decision.npz", OWN_INPUTS + SHARED_INPUTS)


if __name__ == "__main__":
    main()
