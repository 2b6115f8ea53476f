"""`sdc`, `width`, `dimension` and `verify`."""

from typing import Annotated, Any

import typer

from neurospec.cli.common import REJECTED, UNDECIDED, BudgetName, Json, Seed, show

Inputs = Annotated[
    list[str],
    typer.Argument(help="Files of symmetric matrices (- is standard input), or forms such as '2*x1*x2'."),
]
FieldName = Annotated[str, typer.Option("-q", help="The field: a prime power, or Q, R or C.")]
Method = Annotated[str, typer.Option("--method", help="algebra, or z3 over a small finite field.")]
Variables = Annotated[int | None, typer.Option("-n", help="How many variables, if the forms omit the last.")]
Integers = Annotated[
    str | None,
    typer.Option(
        "--integers", help="Over F_(p^e), entries p..q-1 are multiples (of 1) or codes (of galois)."
    ),
]
Modulus = Annotated[
    str | None, typer.Option("--modulus", help="Defines the generator a, as 'a^2+1'. By default Conway's.")
]
CertificateFile = Annotated[
    str | None, typer.Option("--certificate", metavar="FILE", help="Write a certificate for `verify`.")
]
SmtlibFile = Annotated[
    str | None, typer.Option("--smtlib", metavar="FILE", help="With --method z3, write its last question.")
]


def sdc(
    inputs: Inputs,
    q: FieldName,
    method: Method = "algebra",
    n: Variables = None,
    integers: Integers = None,
    modulus: Modulus = None,
    budget: BudgetName = "standard",
    certificate: CertificateFile = None,
    smtlib: SmtlibFile = None,
    as_json: Json = False,
) -> None:
    """Decide simultaneous diagonalisability by congruence.

    Example: neurospec sdc '2*x1*x2' 'x2^2' -q 5 --certificate proof.json
    """
    from neurospec.api import decomposition

    options: dict[str, Any] = {"method": method, "n": n, "integers": integers, "modulus": modulus}
    options |= {"budget": budget, "certificate": certificate, "smtlib": smtlib}
    show(decomposition.sdc(*inputs, q=q, **options), as_json)


def width(
    inputs: Inputs,
    q: FieldName,
    m: Annotated[int | None, typer.Option("-m", help="Ask only whether this width outputs it.")] = None,
    method: Method = "algebra",
    n: Variables = None,
    integers: Integers = None,
    modulus: Modulus = None,
    budget: BudgetName = "standard",
    certificate: CertificateFile = None,
    smtlib: SmtlibFile = None,
    as_json: Json = False,
) -> None:
    """Find the least width that outputs a target, and the weights.

    If only bounds are found, the exit status is 3.

    Example: neurospec width 'x*y*z' -q 7
    """
    from neurospec.api import decomposition

    options: dict[str, Any] = {"method": method, "n": n, "integers": integers, "modulus": modulus}
    options |= {"budget": budget, "certificate": certificate, "smtlib": smtlib}
    result = decomposition.width(*inputs, q=q, m=m, **options)
    show(result, as_json, 0 if result.answered else UNDECIDED)


def dimension(
    n: Annotated[int, typer.Argument(help="Inputs.")],
    m: Annotated[int, typer.Argument(help="Neurons.")],
    k: Annotated[int, typer.Argument(help="Outputs.")],
    r: Annotated[int, typer.Option("-r", help="The degree.")],
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Give the dimension of the outputs' Zariski closure over R or C.

    Example: neurospec dimension 3 5 1 -r 4
    """
    from neurospec.api import decomposition

    show(decomposition.dimension(n, m, k, r, seed), as_json)


def verify(
    paths: Annotated[list[str], typer.Argument(help="Certificates, .smt2 obligations, or folders of them.")],
    as_json: Json = False,
) -> None:
    """Recheck certificates and replay SMT-LIB obligations.

    The exit status is 1 if any is rejected.

    Example: neurospec verify proof.json proofs
    """
    from neurospec.api import decomposition

    result = decomposition.verify(*paths)
    rejected = any(outcome.status == "rejected" for outcome in result.outcomes)
    show(result, as_json, 0 if result else REJECTED if rejected else UNDECIDED)


COMMANDS = [sdc, width, dimension, verify]
