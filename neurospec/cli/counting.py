"""`neurospec count`."""

from typing import Annotated

import typer

from neurospec.cli import common
from neurospec.errors import InputError, require_choice

FORMATS = ("table", "csv", "json", "latex")


def count(
    n: Annotated[str, typer.Argument(metavar="N", help="The number of inputs.")],
    m: Annotated[str, typer.Argument(metavar="M", help="The width.")],
    k: Annotated[str, typer.Argument(metavar="K", help="The number of outputs.")],
    r: Annotated[str, typer.Option("-r", metavar="R", help="The degree of the activation.")],
    q: Annotated[str, typer.Option("-q", metavar="Q", help="The size of the field.")],
    model: common.ModelName = "polynomial",
    by_width: Annotated[bool, typer.Option("--by-width", help="Split each count by least width.")] = False,
    style: Annotated[str, typer.Option("--format", help="table, csv, json or latex.")] = "table",
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw capacity against q, as .png, .svg or .pdf.")
    ] = None,
    engine: Annotated[str, typer.Option(help="fast, or reference to list the outputs one by one.")] = "fast",
    threads: Annotated[int | None, typer.Option(help="How many cores to use.  [default: all]")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    max_minutes: Annotated[float, typer.Option(help="Refuse a job estimated at more; inf lifts it.")] = 10,
    as_json: common.Json = False,
) -> None:
    """Count the outputs of a network over a finite field, exactly.

    Each of N, M, K, R and Q is a number, a list such as 2,3 or a range such as 2..13. A range of Q
    stands for its prime powers.

    Example: neurospec count 2..4 2 1..3 -r 2,3 -q 2..13 --format csv
    """
    from neurospec.api.counting import count_table
    from neurospec.report.counting import plot_format

    require_choice("format", style, FORMATS)
    if as_json and style in ("csv", "latex"):
        raise InputError(f"choose either --json or --format {style}")
    if plot is not None:
        plot_format(plot)
    table = count_table(
        *(n, m, k),
        r=r,
        q=q,
        model=model,
        by_width=by_width,
        engine=engine,
        threads=threads,
        scheduler=scheduler,
        max_minutes=max_minutes,
    )
    try:
        if style in ("csv", "latex"):
            print(table.to_csv() if style == "csv" else table.to_latex(), end="")
        else:
            common.show(table, as_json or style == "json")
    finally:  # after the counts, so that a plot that cannot be written does not lose them
        if plot is not None:
            table.plot(plot)


COMMANDS = [count]
