"""`neurospec formula`."""

from typing import Annotated

import typer

from neurospec.cli.common import UNDECIDED, BudgetName, Json, ModelName, show


def formula(
    n: Annotated[str, typer.Argument(help="Inputs: a number, or the letter n.")],
    m: Annotated[int, typer.Argument(help="Neurons.")],
    k: Annotated[str, typer.Argument(help="Outputs: a number, or the letter k.")],
    r: Annotated[int, typer.Option("-r", help="Degree of the activation.")],
    at: Annotated[int | None, typer.Option(metavar="Q", help="Also give the value over this field.")] = None,
    model: ModelName = "polynomial",
    budget: BudgetName = "standard",
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write the claim file here.")] = None,
    as_json: Json = False,
) -> None:
    """Find the number of outputs as a function of q.

    The formula is fitted to exact counts and confirmed on others; it is not proved. Exits with 3 if no
    formula is found, or with --at if the value is unknown.

    Example: neurospec formula 2 2 2 -r 2 --at 1009
    """
    from neurospec.api import fitting

    result = fitting.formula(n, m, k, r=r, at=at, model=model, budget=budget, out=out)
    answered = result.value is not None if result.at else any(piece.formula for piece in result.pieces)
    show(result, as_json, 0 if answered else UNDECIDED)


COMMANDS = [formula]
