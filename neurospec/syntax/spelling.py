"""The many ways to write a thing, rewritten to one, with each character's origin kept for messages."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from neurospec.errors import InputError

MAX_LENGTH = 100_000
SHOWN_AROUND = 60  # characters on each side of a fault

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖ𐞥ʳˢᵗᵘᵛʷˣʸᶻ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"

# What each symbol or LaTeX command on the right is rewritten to.
SYNONYMS = {
    " ": r"$ \( \) \[ \] \, \; \: \! \quad \qquad \enspace \thinspace \displaystyle \textstyle \limits "
    r"\nolimits \nonumber \notag \left \right \middle \big \bigl \bigr \Big \Bigl \Bigr \bigg \biggl "
    r"\biggr \bf \rm \boxed \Bigg \Biggl \Biggr",
    "-": "− – ‐ ‑ ‒",
    "*": r"· ⋅ × ∗ ∙ • \cdot \times \ast",
    "/": r"÷ ⁄ ∕ \div",
    "^": "** ˆ",
    "%": r"\%",
    "_": r"\_",
    "=": "== :=",
    "!=": r"≠ <> \ne \neq",
    "<=": r"≤ ⩽ ≦ \le \leq \leqslant \leqq",
    ">=": r"≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    "<": r"\lt",
    ">": r"\gt",
    "≡": r"\equiv",
    "∈": r"\in",
    "∉": r"\notin",
    "∤": r"\nmid",
    "|": r"∣ \mid \vert \lvert \rvert",
    "{": r"\{ \lbrace",
    "}": r"\} \rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    ",": ";",
    " and ": r"&& ∧ \land \wedge",
    " or ": r"∨ \lor \vee",
    " not ": r"¬ \lnot \neg",
    " mod ": r"\bmod \mod",
    " gamma": r"γ \gamma",
    " l": r"\ell",
    r"\sum ": "∑ Σ",
    r"\prod ": "∏ Π",
    r"\frac ": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom ": r"\dbinom \tbinom",
    r"\qbinom ": r"\gbinom \qbinomial \qchoose",
    r"\overline ": r"\bar \widebar",
    "…": r"... ⋯ \dots \cdots \ldots \dotsb \dotsc \dotsm",
}
SYMBOLS = {old: new for new, olds in SYNONYMS.items() for old in olds.split()}
NEGATED = {"=": "!=", "|": "∤", "≡": "≢", "∈": "∉"}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _unstyled(found: re.Match[str]) -> str:
    """An italic or bold letter as the plain one. A raised or lowered one means something else."""
    return found[0] if unicodedata.decomposition(found[0]).startswith("<su") else _plain(found[0])


def _symbol(found: re.Match[str]) -> str:
    if found[0] in SYMBOLS:
        return SYMBOLS[found[0]]
    try:
        name = found[0][1:].replace("lambda", "lamda")  # as Unicode spells it
        return " " + unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name}")
    except KeyError:
        return found[0]


def _stacked(found: re.Match[str]) -> str:
    """A matrix of two rows is one thing on top of another."""
    opening, closing = {"b": ("[", "]"), "p": ("(", ")")}.get(found[1], ("{", "}"))
    return opening + found[2] + r"\atop " + found[3] + closing


FIELD = r"(?:\\math(?:bb|bf) ?(?:\{F\}|F)|F)(?:_q|_\{q\}|q)?"
FONT = r"\\(?:text(?:rm|it|bf)?|mbox|operatorname|math(?:rm|it|bf|sf|cal|scr)|boldsymbol|bm)"

# Applied in order.
REWRITES: Sequence[tuple[str, str | Callable[[re.Match[str]], str]]] = (
    # Unicode
    ("[\u200b-\u200d\u2060\u2061\ufeff\u00ad]", ""),
    (f"[{SUPERSCRIPTS}]+", lambda found: f"^{{{_plain(found[0])}}}"),
    (f"[{SUBSCRIPTS}]+", lambda found: f"_{{{_plain(found[0])}}}"),
    ("[¼-¾⅐-⅞]", lambda found: r"\frac{{{}}}{{{}}}".format(*_plain(found[0]).split("⁄"))),
    (r"[^\x00-\x7fℙ…]", _unstyled),
    # What surrounds a formula in a paper
    (r"\\(?:tag\*?|label|hspace\*?|phantom)\{[^{}]*\}|\\q?quad\s*\([\w.]*\d\)(?=[\s$]*$)", " "),
    (r"\\(?:begin|end)\{(?:equation|align|aligned|gather|multline|split|displaymath|math)\*?\}", " "),
    (
        r"(?s)\\begin\{([bp]?)(?:(?:small)?matrix|array\}\{c)\}([^&]{0,300}?)\\\\(?:\[\w+\])?"
        r"([^&]{0,300}?)\\end\{\1(?:(?:small)?matrix|array)\}",
        _stacked,
    ),
    (r"\\\\(?:\[\w+\])?|\\ ", " "),
    (r"\\[A-Za-z]+|\\.|\*\*|==|:=|<>|&&|\.\.\.|[$;]|[^\x00-\x7f]", _symbol),
    (r"(?:\\not|\u0338) *([=|≡∈])|([=|≡∈])\u0338", lambda found: NEGATED[found[1] or found[2]]),
    (r"(?<![\s.,])[\s.,]+$", ""),
    # The paper's sets
    (r"\\?#(?= *(?:P|\\(?:math|overline)))", " "),
    (r"\\mathbb *(?:\{P\}|P)", "ℙ"),
    (rf"{FONT} *(?:\{{([^{{}}]*)\}}|(?<= )(\w))", lambda found: f" {found[1] or found[2] or ''} "),
    (rf"\bchar(?:acteristic)?\b(?: *\( *{FIELD} *\)| +{FIELD})?", "p"),
    (rf"\( *{FIELD} *\)", " "),
    (r"\\overline *(?:\{ *P *\}|P)|P[\u0304\u0305]", " Pbar"),
    (r"(P|Pbar) *\^\{ *(polynomial|tensor|function) *\}", r"\1_\2 "),
    # Commands and their arguments
    (r"\\genfrac *\{?\[\}? *\{?\]\}? *\{0\w*\} *(?:\{\d?\}|\d)", r"\\qbinom "),
    (r"\\genfrac *\{?\(\}? *\{?\)\}? *\{0\w*\} *(?:\{\d?\}|\d)", r"\\binom "),
    (r"(\\(?:frac|q?binom)(?![A-Za-z])) *([^\W_])", r"\1{\2}"),
    (r"\( *mod(?:ulo)?(?![A-Za-z])", r"\\pmod("),
    (r"(?<![\w\\])(sum|prod) *_", r"\\\1_"),
    (r"\b(?:math|numpy|np|sympy|sp|scipy\.special|fractions)\.(?=[A-Za-z])", ""),
    (r",\s*and\b", ","),
    # A number below a letter is part of the name, except in the paper's N_2.
    (r"(?<=[^\W\d_])_(?:\{ *(\d+) *\}(?=(\d?))|(\d+))", lambda f: (f[1] or f[3]) + " " * bool(f[2])),
    (r"(?<![A-Za-z])N(\d+)(?= *\()", r"N_{\1}"),
)


@dataclass(frozen=True)
class Source:
    typed: str
    text: str  # in the one spelling
    origins: Sequence[int]  # for each character of `text`, and for its end, the place in `typed`

    def fault(self, message: str, start: int, end: int | None = None) -> InputError:
        """An error that shows what was typed, with carets under text[start:end]."""
        first = self.origins[start]
        last = max(self.origins[(end or start + 1) - 1], first)
        left = max(first - SHOWN_AROUND, 0)
        shown = re.sub(r"\s", " ", self.typed[left : first + SHOWN_AROUND])
        margin = sum(not unicodedata.combining(c) for c in shown[: first - left])
        carets = "^" * min(last - first + 1, SHOWN_AROUND)
        return InputError(f"{message}\n  {shown}\n  {' ' * margin}{carets}")


def respell(typed: str) -> Source:
    if not isinstance(typed, str):
        raise InputError(f"a formula must be text, not {type(typed).__name__}")
    if len(typed) > MAX_LENGTH:
        raise InputError(f"the text has {len(typed):,} characters, and the limit is {MAX_LENGTH:,}")
    text, origins = typed, list(range(len(typed) + 1))
    # These two are spacing in LaTeX, and elsewhere join or deny conditions.
    spacing = [("[&~]", " ")] if re.search(r"[\\$]|&=", typed) else [("&", " and "), (r"~(?=\()", " not ")]
    for pattern, replacement in (*REWRITES, *spacing):
        pieces: list[str] = []
        moved: list[int] = []
        done = 0
        for found in re.finditer(pattern, text):
            new = found.expand(replacement) if isinstance(replacement, str) else replacement(found)
            start, end = found.span()
            pieces += text[done:start], new
            moved += origins[done:start] + [origins[min(start + i, end - 1)] for i in range(len(new))]
            done = end
        text, origins = "".join(pieces) + text[done:], moved + origins[done:]
    return Source(typed, text, origins)
