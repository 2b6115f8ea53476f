"""`neurospec audit` and `neurospec check`."""

from typing import Annotated, Any

import typer

from neurospec.cli.common import REJECTED, UNDECIDED, BudgetName, Json, ModelName, Seed, choice, show

Out = Annotated[str | None, typer.Option(metavar="DIR", help="Write JSON, Markdown and HTML reports here.")]
MOST_JOBS = 8  # by default, since each process loads the libraries again


def _usual_jobs() -> int:
    from neurospec.counting.executors import cores

    return min(cores(), MOST_JOBS)


Jobs = Annotated[int | None, typer.Option(min=1, help="Processes to use.  [default: the cores, up to 8]")]


def audit(
    ids: Annotated[list[str] | None, typer.Argument(help="Claims to check; all if none is named.")] = None,
    budget: BudgetName = "standard",
    seed: Seed = 0,
    out: Out = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Check the statements of the two papers.

    Exits with 0 if every verdict is the recorded one, and with 1 if not.

    Example: neurospec audit example-3.6
    """
    from neurospec.api import claims

    result = claims.audit(ids or [], budget=budget, seed=seed, out=out, jobs=jobs or _usual_jobs())
    show(result, as_json, REJECTED if any(claim.surprise for claim in result) else 0)


def check(
    formula: Annotated[str, typer.Argument(help="A formula as text or LaTeX, or a .toml claim file.")],
    where: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Conditions, such as 'm=1, p!=2'.")
    ] = None,
    variables: Annotated[
        str, typer.Option(help="Further letters for positive integers, such as 'i,s'.")
    ] = "",
    model: ModelName = None,
    engine: Annotated[
        Any, choice("fast (the default), search (no closed forms) or reference (the definition alone).")
    ] = None,
    budget: BudgetName = "standard",
    seed: Seed = 0,
    out: Out = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Search for a counterexample to a formula of your own.

    A bare expression claims the number of outputs of the (n, m, k) network of degree r over F_q, of
    characteristic p. Exits with 1 if a claim is refuted, and with 3 if one is inconclusive.

    Example: neurospec check '(q^n-1)(q^k-1)/(q-1) + 1' --where 'm=1'
    """
    from neurospec.api import claims
    from neurospec.claims.runner import Audit

    result = claims.check(
        formula,
        where or [],
        variables=variables.replace(",", " ").split(),
        model=model,
        engine=engine,
        budget=budget,
        seed=seed,
        out=out,
        jobs=jobs or _usual_jobs(),
    )
    verdicts = {claim.verdict for claim in (result if isinstance(result, Audit) else [result])}
    show(result, as_json, REJECTED if "refuted" in verdicts else UNDECIDED * ("inconclusive" in verdicts))


COMMANDS = [audit, check]
