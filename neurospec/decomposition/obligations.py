"""SMT-LIB obligations: files that state the answer which a solver must give."""

import re

from neurospec.errors import InputError, OutOfReach
from neurospec.files import PathLike, read_text

WORK = 200_000_000  # in Z3's own unit (rlimit), so that the outcome does not depend on the machine

# Commands outside these could read or write files, lift the budget, or ask a second question.
DECLARATIONS = {"set-logic", "set-info", "declare-const", "declare-fun", "define-fun", "assert"}
QUOTED_OR_COMMENT = re.compile(r'"[^"]*"|\|[^|]*\||;.*')


def replay(path: PathLike, work: int = WORK) -> bool:
    """Whether Z3 gives the answer in the file's `(set-info :status ...)`; OutOfReach if it gives none."""
    expected, actual = answers(path, work)
    return expected == actual


def answers(path: PathLike, work: int = WORK) -> tuple[str, str]:
    """The answer that the file states, and Z3's."""
    import z3

    script = QUOTED_OR_COMMENT.sub(lambda found: "" if found[0][0] == ";" else found[0], read_text(path))
    bare = QUOTED_OR_COMMENT.sub(" ", script)
    commands = _commands(bare)
    if commands[-1:] == ["exit"]:
        commands.pop()
    if commands[-1:] != ["check-sat"] or not DECLARATIONS.issuperset(commands[:-1]):
        allowed = ", ".join(sorted(DECLARATIONS))
        raise InputError(f"{path}: an obligation holds only {allowed}, then one check-sat")
    stated = re.findall(r"\(\s*set-info\s+:status\s+(sat|unsat)\s*\)", bare)
    if len(stated) != 1 or "\\" in script:
        raise InputError(f"{path} must have one (set-info :status unsat) or sat, and no backslash")
    logic = re.search(r"\(\s*set-logic\s+(\w+)", bare)
    context = z3.Context()
    try:
        solver = z3.SolverFor(logic[1], context) if logic else z3.Solver(ctx=context)
        solver.from_string(script)
    except z3.Z3Exception as error:
        reason = error.value.decode() if isinstance(error.value, bytes) else error.value
        raise InputError(f"{path} is not valid SMT-LIB: {reason.splitlines()[0]}") from None
    solver.set(rlimit=work)
    answer = str(solver.check())
    if answer == "unknown":
        raise OutOfReach(f"Z3 gave no answer to {path}: {solver.reason_unknown()}")
    return stated[0], answer


def _commands(script: str) -> list[str]:
    """The name of each outermost form; a stray bracket shows as a command of its own."""
    names, depth = [], 0
    for token in re.finditer(r"\(\s*([^\s()]*)|\)", script):
        if depth == 0:
            names.append(token[1] or ")")
        depth += -1 if token[0] == ")" else 1
    return names
