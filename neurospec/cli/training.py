"""`neurospec floor` and `neurospec train`."""

from typing import Annotated, Any

import typer

from neurospec.cli.common import UNDECIDED, Json, Seed, choice, show

Target = Annotated[
    list[str],
    typer.Argument(help="Forms of one degree, one for each output, symmetric matrices, or files."),
]
Variables = Annotated[int | None, typer.Option("-n", help="The number of inputs, if some are unused.")]
Inputs = Annotated[
    str,
    typer.Option(
        metavar="LAW|FILE", help="gaussian, uniform (on [-1, 1]^n), or a file with a point in each row."
    ),
]


def floor(
    target: Target,
    m: Annotated[int | None, typer.Option("-m", help="The width; without it, every width.")] = None,
    n: Variables = None,
    inputs: Inputs = "gaussian",
    weights: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="Your network's W1 and W2 (.npz, JSON or CSV); twice for two files."
        ),
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Find the least loss that a width allows on a target.

    The floor is exact for one quadratic under Gaussian inputs. Elsewhere it is bounded from above by
    the best of many starts, and from below by a flattening. With --weights, says whether your network
    is stuck or at the limit of its width.

    Example: neurospec floor 'x1^2 + x2^2 + x3^2' -m 2
    """
    from neurospec.api import training

    show(training.floor(*target, m=m, n=n, inputs=inputs, weights=weights or None, seed=seed), as_json)


def train(
    target: Target,
    m: Annotated[int, typer.Option("-m", help="The width.")],
    n: Variables = None,
    inputs: Inputs = "gaussian",
    runs: Annotated[int, typer.Option(help="Independent runs.")] = 500,
    epochs: Annotated[int, typer.Option(help="Full-batch steps of each run.")] = 5000,
    points: Annotated[int, typer.Option(help="Points in a sample.")] = 1000,
    rate: Annotated[float, typer.Option("--rate", "--lr", help="The learning rate.")] = 5e-3,
    optimiser: Annotated[Any, choice("adam, descent, or flow (to the time rate x epochs).")] = "adam",
    start: Annotated[Any, choice("First weights: torch (its default), normal or small.")] = "torch",
    sample: Annotated[Any, choice("fresh for each run, shared by all, or population.")] = "fresh",
    seed: Seed = 0,
    save: Annotated[str | None, typer.Option(metavar="FILE", help="Save the runs as .csv or .npz.")] = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Draw the figures here.")] = None,
    as_json: Json = False,
) -> None:
    """Train many networks, and compare their losses with the floor.

    The defaults are the protocol of Mody and Zubkov. Exits with 3 if every run diverges.

    Example: neurospec train 'x1^2 + x2^2' -m 2 -n 3 --out figures
    """
    from neurospec.api import training

    result = training.train(
        *target, m=m, n=n, inputs=inputs, runs=runs, epochs=epochs, points=points, rate=rate,
        optimiser=optimiser, start=start, sample=sample, seed=seed, save=save, out=out,
    )  # fmt: skip
    show(result, as_json, UNDECIDED * bool(result.runs.diverged.all()))


COMMANDS = [floor, train]
