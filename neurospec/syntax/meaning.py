"""From what the grammar found to the tree.

A spelling has the one reading that mathematicians share, or it is an error that says how to write each.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction
from itertools import pairwise
from typing import Any, NoReturn

from lark import Token, Tree

from neurospec.network import MODELS
from neurospec.syntax.arithmetic import FUNCTIONS
from neurospec.syntax.spelling import Source
from neurospec.syntax.tokens import CALLABLE, COUNTS
from neurospec.syntax.tree import (
    Call,
    Count,
    Definitions,
    Indexed,
    Name,
    Node,
    Number,
    Relation,
    call,
    children,
    free_names,
    is_condition,
    substitute,
    walk,
)

MAX_DEPTH = 100
MAX_NODES = 100_000

Raw = Any  # a lark Tree or Token
ONE, TWO, Q = Number(1), Number(2), Name("q")


def rule(raw: Raw) -> str:
    return str(raw.type if isinstance(raw, Token) else raw.data)


def edge(raw: Raw, side: int) -> Any:
    """The first (0) or last (-1) token."""
    while isinstance(raw, Tree):
        raw = raw.children[side]
    return raw


def inside(raw: Raw, brackets: str) -> Raw:
    """What stands in any number of these brackets."""
    while rule(raw) == "group" and raw.children[0] in brackets:
        raw = raw.children[1]
    return raw


def items(raw: Raw) -> list[Raw]:
    """The members of a bracketed list, or the one thing that is no list."""
    within = inside(raw, "({[")
    return list(within.children) if rule(within) == "list" else [raw]


def minus(left: Node, right: Node) -> Node:
    return call("+", left, call("-", right))


@dataclass(frozen=True)
class Factor:
    op: str  # what joins it to the factor before: * / // %, or "" for nothing
    node: Node
    raw: Raw


class Reader:
    """Has a method for each rule of the grammar, named after it."""

    def __init__(
        self,
        source: Source,
        definitions: Definitions,
        names: Collection[str],
        bound: Sequence[str],
        form: bool,
    ) -> None:
        self.source, self.definitions, self.names, self.form = source, definitions, names, form
        self.bound = list(bound)  # parameters, and the indices of the sums around this place
        self.depth = self.expanded = 0

    def whole(self, raw: Raw, condition: bool) -> Node:
        return self.limited(self.condition(raw) if condition else self.read(raw), raw)

    def read(self, raw: Raw) -> Node:
        method: Callable[[Raw], Node] = getattr(self, f"_{rule(raw).lower()}")
        with self.deeper(raw):
            return method(raw)

    def number(self, raw: Raw) -> Node:
        if is_condition(node := self.read(raw)):
            self.fail("this is a condition, and a number is needed here", raw)
        return node

    def condition(self, raw: Raw) -> Node:
        if not is_condition(node := self.read(raw)):
            self.fail("this is not a condition: write one such as m = 1, q odd or q in {4, 8}", raw)
        return node

    def fail(self, message: str, raw: Raw) -> NoReturn:
        raise self.source.fault(message, edge(raw, 0).start_pos, edge(raw, -1).end_pos)

    def ambiguous(self, advice: str, raw: Raw) -> NoReturn:
        self.fail(f"this can be read in two ways: {advice}", raw)

    # Limits

    @contextmanager
    def deeper(self, raw: Raw, *index: str) -> Iterator[None]:
        self.depth += 1
        self.bound += index
        if self.depth > MAX_DEPTH:
            self.fail(f"the formula is nested more than {MAX_DEPTH} deep, which is the limit", raw)
        yield
        del self.bound[len(self.bound) - len(index) :]
        self.depth -= 1

    def limited(self, node: Node, raw: Raw) -> Node:
        """Written-out definitions and long runs of divisions can outgrow the text."""
        level, size = [node], 0
        for _ in range(MAX_DEPTH):
            size += sum(len(children(parent)) for parent in level)
            if size > MAX_NODES:
                self.fail(f"written out, this has more than {MAX_NODES:,} parts, which is the limit", raw)
            if not (level := [child for parent in level for child in children(parent)]):
                return node
        self.fail(f"the formula is nested more than {MAX_DEPTH} deep, which is the limit", raw)

    # Names

    def _number(self, token: Token) -> Node:
        value = Fraction(str(token))
        top = Number(value.numerator)
        return top if value.denominator == 1 else call("/", top, Number(value.denominator))

    def _name(self, token: Raw) -> Node:
        name = str(token)
        if name in self.bound or name in self.names:
            return Name(name)
        if name in self.definitions:
            return self.expand(token, [])
        text = self.source.text
        start = token.start_pos - len(re.findall(r"^[^\W\d_]*", text[: token.start_pos][::-1])[0])
        word = re.findall(r"^\w+", text[start:])[0][:40]
        raise self.source.fault(f"unknown name {word}: {self.advice(word, start)}", start, start + len(word))

    def advice(self, word: str, start: int) -> str:
        before = self.source.text[:start]
        if self.form:
            return "the variables are x1, x2, ... or x, y, z, and coefficients are rational numbers"
        if re.search(rf"(sum|prod)\s*_\s*\{{\s*{word}\b", before):
            return "a sum or product ends at the next + or -, so put its whole term in brackets"
        if re.search(r"=\s*p\s*\^[\s{]*$", before[-20:]):
            return "write 'r is a power of p' or 'r is not a power of p'"
        if word[0] in self.names and word[1:].isdigit():
            return f"write {word[0]}^{word[1:]} or {word[1:]}*{word[0]}"
        if close := get_close_matches(word, sorted({*CALLABLE, *COUNTS, *self.definitions}), 1, 0.7):
            return f"did you mean {close[0]}?"
        return f"the names are {', '.join([*self.names, *self.bound, *self.definitions])}"

    def unshadowed(self, node: Node, own: Sequence[str], raw: Raw) -> Node:
        """A node whose names were not typed here must not lose them to an index or a parameter."""
        needs = free_names(node) - set(own)
        if any(isinstance(part, Count) for part in walk(node)):
            needs |= {"q"}
        if clash := needs.intersection(self.bound):
            self.ambiguous(f"it depends on {min(clash)}, so give the index or parameter another letter", raw)
        return node

    def expand(self, token: Token, arguments: Sequence[Node]) -> Node:
        definition = self.definitions[token]
        if len(arguments) != len(definition.parameters):
            self.fail(f"write {token}({', '.join(definition.parameters)})", token)
        body = self.unshadowed(definition.body, definition.parameters, token)
        node = self.limited(substitute(body, dict(zip(definition.parameters, arguments, strict=True))), token)
        self.expanded += sum(1 for _ in walk(node))
        if self.expanded > MAX_NODES:
            self.fail(f"written out, this has more than {MAX_NODES:,} parts, which is the limit", token)
        return node

    # Conditions

    def _list(self, raw: Raw) -> Node:
        parts: list[Raw] = []
        for part in reversed(raw.children):
            following = parts[-1].children if parts and rule(parts[-1]) in ("relation", "property") else [raw]
            if rule(following[0]) == "NAME":
                if rule(part) == "NAME" and part not in self.definitions:  # n, k >= 2
                    part = Tree(parts[-1].data, [part, *following[1:]])
                elif rule(part) == "relation" and _opens_range(part.children, following):
                    self.ambiguous("write 1 <= m <= 3, 1 <= n <= 3, or else m >= 1, n <= 3", part)
            parts.append(part)
        return call("and", *map(self.condition, reversed(parts)))

    def _either(self, raw: Raw) -> Node:
        return call("or", *map(self.condition, raw.children))

    def _both(self, raw: Raw) -> Node:
        return call("and", *map(self.condition, raw.children))

    def _denial(self, raw: Raw) -> Node:
        return call("not", self.condition(raw.children[1]))

    def _property(self, raw: Raw) -> Node:
        subject, words = self.number(raw.children[0]), raw.children[1].split()
        tests = [Relation(call("%", subject, TWO), "=", Number(int("odd" in words)))]
        parts: list[Node] = [*tests] if {"odd", "even"} & set(words) else []
        if "power" in words and subject != Q:
            self.fail("only q can be called a prime power", raw)
        if words[-1] == "prime":
            parts.append(call("is_prime", subject))
        return call("not", call("and", *parts)) if "not" in words else call("and", *parts)

    def _relation(self, raw: Raw) -> Node:
        sides, ops = raw.children[::2], raw.children[1::2]
        if [rule(side) == "remainder" for side in sides] == [False, True] and ops[0] in ("=", "!=", "≡", "≢"):
            residue, _, modulus = sides[1].children
            if ops[0] in "!=" and all(free_names(self.number(side)) for side in (sides[0], residue)):
                self.ambiguous("write a ≡ b (mod c), or a = b % c", raw)
            return self._congruence(Tree("congruence", [sides[0], ops[0], residue, modulus]))
        if ops.count("!=") > 1:
            self.ambiguous("write each != as a condition of its own", raw)
        for middle in sides[1:-1]:  # n=2 m=2 is not n = 2m = 2
            for term in middle.children if rule(middle) == "sum" else [middle]:
                for left, right in pairwise(term.children if rule(term) == "product" else ()):
                    apart = edge(left, -1).end_pos < edge(right, 0).start_pos
                    word = edge(right, 0).type in ("NAME", "FUNCTION")
                    if apart and word and edge(left, -1).type in ("NAME", "NUMBER"):
                        self.ambiguous("put a comma between conditions, or * between factors", right)
        return call("and", *(self.compare(a, op, b) for (a, b), op in zip(pairwise(sides), ops, strict=True)))

    def compare(self, left: Raw, op: Token, right: Raw) -> Node:
        words = set(op.split())
        if op in ("≡", "≢"):
            self.fail("a congruence needs its modulus, as in q ≡ 1 (mod 3)", op)
        if op == "=" or (op == "!=" and len(self.row(left)) > 1):
            node = self.equal(left, right)
        elif op in ("!=", "<", "<=", ">", ">="):
            return Relation(self.number(left), str(op), self.number(right))
        elif words & {"in", "∈", "∉"}:
            node = self.member(left, right)
        else:
            a, b = self.number(left), self.number(right)
            if "power" in words:
                node = call("is_power", a, b)
            elif "coprime" in words:
                node = Relation(call("gcd", a, b), "=", ONE)
            else:
                node = call("divides", b, a) if words & {"multiple", "divisible"} else call("divides", a, b)
        return call("not", node) if words & {"not", "doesn't", "doesn’t", "∤", "∉", "!="} else node

    def row(self, raw: Raw) -> list[Node]:
        """The numbers of a tuple, in which d is the architecture."""
        if inside(raw, "{") == "d" and "d" not in (*self.bound, *self.names, *self.definitions):
            return [self.unshadowed(Name(name), (), raw) for name in "nmk"]
        parts = items(raw)
        return [self.number(raw)] if len(parts) == 1 else [node for part in parts for node in self.row(part)]

    def equal(self, left: Raw, right: Raw) -> Node:
        lefts, rights = self.row(left), self.row(right)
        if len(lefts) != len(rights):
            self.fail(f"the two sides have {len(lefts)} and {len(rights)} entries", right)
        pairs = [Relation(a, "=", b) for a, b in zip(lefts, rights, strict=True)]
        return call("and", *([pair for pair in pairs if pair.left != pair.right] or pairs))

    def member(self, left: Raw, right: Raw) -> Node:
        if rule(right) != "group":
            value, (first, last) = self.number(left), self.range(right)
            return call("and", Relation(first, "<=", value), Relation(value, "<=", last))
        listed = right.children[1]
        members = listed.children if rule(listed) == "list" else [listed]
        if right.children[0] != "{" and len(members) == 2 and len(self.row(left)) == 1:
            self.ambiguous("write a set as {a, b}, and an interval as a <= q <= b", right)
        return call("or", *(self.equal(left, member) for member in members))

    def _congruence(self, raw: Raw) -> Node:
        left, op, right, modulus = raw.children
        if op not in ("=", "!=", "≡", "≢"):
            self.fail("a congruence is written with ≡", op)
        a, b, c = self.number(left), self.number(right), self.number(modulus)
        reduced = isinstance(b, Number) and isinstance(c, Number) and b.value < c.value
        return Relation(call("%", a, c), "=" if op in "=≡" else "!=", b if reduced else call("%", b, c))

    # Arithmetic

    def _remainder(self, raw: Raw) -> Node:
        left, _, right = raw.children
        if "sum" in (rule(left), rule(right)):
            self.ambiguous("write (a + b) mod c, or a + (b mod c)", raw)
        return call("%", self.number(left), self.number(right))

    def _sum(self, raw: Raw) -> Node:
        terms: list[Node] = []
        signs: list[Token] = []
        indices: set[str] = set()
        for part in raw.children:
            if rule(part) == "SIGN":
                signs.append(part)
                continue
            factors = self.factors(part.children if rule(part) == "product" else [part])
            # As in Python, a sign of its own belongs to the first factor: -q % 3 is (-q) % 3.
            if len(signs) > bool(terms) and signs[-1] == "-" and any(f.op in ("%", "//") for f in factors):
                factors[0] = replace(factors[0], node=call("-", factors[0].node))
                signs.pop()
            term = self.multiply(factors)
            if indices and indices & free_names(term):
                self.ambiguous("put brackets around the sum or product before it, or around its term", part)
            indices |= {f.node.index for f in factors if isinstance(f.node, Indexed) and _is_head(f.raw)}
            terms.append(call("-", term) if signs.count("-") == 1 else term)
            signs = []
        return call("+", *terms)

    def _product(self, raw: Raw) -> Node:
        return self.multiply(self.factors(raw.children))

    def _head(self, raw: Raw) -> Node:
        return self.multiply(self.factors([raw]))

    _upturned_head = _head

    def factors(self, parts: Sequence[Raw]) -> list[Factor]:
        found: list[Factor] = []
        op, negative = "", False
        for at, part in enumerate(parts):
            if rule(part) == "TIMES":
                op = str(part)
            elif rule(part) == "SIGN":
                negative = part == "-"
            else:
                node, rest = (
                    self.reach(part, op, parts[at + 1 :]) if _is_head(part) else (self.number(part), [])
                )
                found += [Factor(op, call("-", node) if negative else node, part), *rest]
                op, negative = "", False
                if _is_head(part):
                    break
        return found

    def multiply(self, factors: Sequence[Factor]) -> Node:
        run = [factors[0].node]
        for before, factor in pairwise(factors):
            if not factor.op:
                self.side_by_side(before, factor)
            if factor.op in ("", "*"):
                run.append(factor.node)
            else:
                node = call(factor.op[0], call("*", *run), factor.node)
                run = [call("floor", node) if factor.op == "//" else node]
        node = call("*", *run)
        return self.limited(node, factors[0].raw) if len(factors) > MAX_DEPTH else node

    def side_by_side(self, left: Factor, right: Factor) -> None:
        """Refuse a product without a sign wherever it could be something else."""
        last, first = edge(left.raw, -1), edge(right.raw, 0)
        if left.op in ("/", "//", "%"):
            self.ambiguous(f"write a{left.op}(b*c), or (a{left.op}b)*c", right.raw)
        if rule(inside(right.raw, "({")) == "NUMBER" or last.type == first.type == "NUMBER":
            self.fail(
                "a sign is missing before this number: write * for a product, or ^ for a power", right.raw
            )
        if rule(left.raw) == "NUMBER" and first == "frac" and not free_names(right.node):
            self.ambiguous("put + or * before the fraction", right.raw)
        bare_exponent = rule(left.raw) == "power" and last.type in ("NUMBER", "NAME")
        if bare_exponent and last.end_pos == first.start_pos and not self.form:
            # Nobody puts q in its own exponent, so q^n(q-1) is clear where q^n(n+1) is not.
            base = left.raw.children[0]
            own = free_names(self.number(base)) | ({"q"} if rule(base) == "group" else set())
            if (first.type == "NAME" or first == "(") and not own & free_names(right.node):
                self.ambiguous("write q^(a*b), or q^a * b", right.raw)

    def _power(self, raw: Raw) -> Node:
        base, *sign, exponent = raw.children
        if rule(exponent) == "factorial" or (rule(exponent) == "power" and edge(exponent, 0) == "{"):
            self.ambiguous("put brackets around the exponent, or around the power", raw)
        left, right = self.number(base), self.number(exponent)
        return call("^", left, call("-", right) if sign == ["-"] else right)

    def _factorial(self, raw: Raw) -> Node:
        if rule(raw.children[0]) == "factorial":
            self.ambiguous("write (n!)!, or a product", raw)
        return call("factorial", self.number(raw.children[0]))

    # Sums and products

    def reach(self, head: Raw, op: str, parts: Sequence[Raw]) -> tuple[Node, list[Factor]]:
        """A sum or product over the factors that follow its head, and those that it leaves."""
        function = str(head.children[0])
        index, first, last = self.limits(head)
        if not parts or rule(parts[0]) == "TIMES":
            self.fail("the term is missing after this; if it begins with a sign, put it in brackets", head)
        with self.deeper(head, index):
            factors = self.factors(parts)
        end = max((at for at, f in enumerate(factors) if index in free_names(f.node)), default=0) + 1
        rest = factors[end:]
        if rest and not _is_head(rest[0].raw):
            # A constant factor may stand inside a sum or outside it, but not so in a product.
            if function == "prod" or op not in ("", "*") or any(f.op in ("%", "//") for f in rest):
                self.ambiguous(f"use brackets to show whether it is inside the \\{function}", rest[0].raw)
            end, rest = len(factors), []
        return Indexed(function, self.multiply(factors[:end]), index, first, last), rest

    def limits(self, head: Raw) -> tuple[str, Node, Node]:
        below, *above = head.children[1:] if rule(head) == "head" else head.children[:0:-1]
        below = inside(below, "{(")
        match below.children if rule(below) == "relation" else [], above:
            case [index, "=", first], [last]:
                return self.index(index), self.number(first), self.number(last)
            case [first, "<" | "<=" as low, index, "<" | "<=" as high, last], []:
                a, b = self.number(first), self.number(last)
                a = call("+", call("floor", a), ONE) if low == "<" else call("ceil", a)
                return self.index(index), a, minus(call("ceil", b), ONE) if high == "<" else b
        self.fail(rf"write the limits as in \{head.children[0]}_{{j=0}}^{{m}}", head)

    def index(self, raw: Raw) -> str:
        if rule(raw) != "NAME" or raw in self.definitions:
            self.fail("the index must be one letter that is not defined as something else", raw)
        return str(raw)

    def range(self, raw: Raw) -> tuple[Node, Node]:
        """The first and last values of Python's range(stop) or range(start, stop)."""
        if rule(raw) != "application" or raw.children[0] != "range" or len(items(raw.children[-1])) > 2:
            self.fail("write a set such as {4, 8}, or range(stop) or range(start, stop)", raw)
        *_, start, stop = Number(0), *map(self.number, items(raw.children[-1]))
        if isinstance(stop, Call) and stop.function == "+" and stop.arguments[-1] == ONE:
            return start, call("+", *stop.arguments[:-1])
        return start, minus(stop, ONE)

    def indexed(self, function: str, group: Raw) -> Node:
        within = inside(group, "([")
        if rule(within) == "loop" and within.children[2] == "in":
            term, index, _, values = within.children
            first, last = self.range(values)
        else:
            term, *others = items(group)
            limits = [part for other in others for part in items(other)]
            if len(limits) != 3:
                self.fail(f"write {function}(term, j, from, to)", group)
            index, first, last = limits[0], self.number(limits[1]), self.number(limits[2])
        name = self.index(index)
        if len(name.rstrip("0123456789")) > 1:  # so that it prints as text that reads back
            with self.deeper(group, name):
                body = self.number(term)
            letter = next(j for i in range(MAX_NODES) if (j := f"j{i or ''}") not in free_names(body))
            return Indexed(function, substitute(body, {name: Name(letter)}), letter, first, last)
        with self.deeper(group, name):
            return Indexed(function, self.number(term), name, first, last)

    # Brackets and functions

    def _group(self, raw: Raw) -> Node:
        bracket, within, _ = raw.children
        if rule(stack := inside(within, "{")) == "stack" and (stack is within or stack.children[1] == "atop"):
            return self.stacked(raw, None)
        if rule(within) in ("list", "loop"):
            self.fail("a list cannot stand here; a q-binomial is qbinomial(a, b)", raw)
        if bracket in "⌊⌈":
            return call("floor" if bracket == "⌊" else "ceil", self.number(within))
        if bracket == "|":
            if rule(within) == "power" and rule(within.children[0]) == "count":
                self.ambiguous("write projective(d) for projective space, or |P|^d", raw)
            node = self.number(within)
            return node if rule(inside(within, "{")) in ("count", "overline", "space") else call("abs", node)
        node = self.read(within)
        if bracket == "[" and isinstance(node, Call) and node.function == "/":
            if isinstance(node.arguments[1], Number):
                self.ambiguous("write floor(a/b), or (a/b)", raw)
        return node

    def _subscripted(self, raw: Raw) -> Node:
        group, base = raw.children
        within = inside(group, "{[(")
        if rule(within) == "stack":
            return self.stacked(group, base)
        if group.children[0] != "[" or len(parts := items(group)) > 2:
            self.fail("a subscript cannot stand here", base)
        top, bottom = (
            (self.number(parts[0]), self.number(parts[1])) if parts[1:] else (self.number(within), ONE)
        )
        return call("qbinomial", top, bottom, self.number(base))

    def stacked(self, group: Raw, base: Raw | None) -> Node:
        top, how, bottom = inside(group, "{[(|⌊⌈").children
        kind = {"over": "frac", "choose": "binom"}.get(
            how, "binom" if group.children[0] + how == "(atop" else ""
        )
        if not kind and base is None:
            self.ambiguous("add _q for a q-binomial, or write binomial(a, b)", group)
        node = self.two(kind, top, bottom, base)
        outer = {"⌊": "floor", "⌈": "ceil", "|": "abs"}.get(group.children[0])
        return call(outer, node) if outer else node

    def _pair(self, raw: Raw) -> Node:
        command, top, bottom, *base = raw.children
        return self.two(command, top, bottom, base[0] if base else None)

    def two(self, kind: str, top: Raw, bottom: Raw, base: Raw | None) -> Node:
        a, b = self.number(top), self.number(bottom)
        if base is None and kind != "qbinom":
            return call("/" if kind == "frac" else "binomial", a, b)
        if kind == "frac":
            self.fail("a subscript cannot stand here", base)
        return call("qbinomial", a, b, Q if base is None else self.number(base))

    def _application(self, raw: Raw) -> Node:
        token, *below, group = raw.children
        name = "N_" if token == "N" and below else str(token)
        if below and name not in ("N_", "gamma"):
            self.fail("a subscript cannot stand here", below[0])
        if group.children[0] not in "([{" or name == "range":
            self.fail("this function cannot stand here in this way", raw)
        if name in ("sum", "prod"):
            return self.indexed(name, group)
        within = inside(group, "([{")
        parts = [part for each in (*below, group) for part in items(each)]
        if parts[-1] is group and rule(within) != "stack":
            parts[-1] = within
        arguments = [self.number(part) for part in parts]
        if name in self.definitions:
            return self.expand(token, arguments)
        if name == "N_" and arguments[0] == Q:
            self.ambiguous("write N(n, m) for symmetric matrices, or N_m(n, k) for those of rank m", raw)
        function = FUNCTIONS[name]
        if function.takes_q and len(arguments) == function.arity - 1:
            arguments.append(Q)
        if len(arguments) != function.arity and not (function.arity == 0 and len(arguments) > 1):
            self.fail(f"write {function.usage}", raw)
        return Call(name, tuple(arguments))

    # Counts

    def _count(self, raw: Raw) -> Node:
        token, *shape = raw.children
        symbol, _, suffix = token.partition("_")
        model = next((model for model in MODELS if model == suffix), None)
        if not shape:
            return self.unshadowed(Count(symbol == "Pbar", model, *map(Name, "nmkr")), (), raw)
        *parts, last = items(shape[0])
        if rule(last) == "relation" and last.children[:-1] == ["r", "="]:
            last = last.children[-1]
        sizes = [node for part in (*parts, last) for node in self.row(part)]
        if len(sizes) != 4:
            self.fail(f"write {token}(n, m, k, r), or {token} alone; put * between it and a factor", raw)
        return self.unshadowed(Count(symbol == "Pbar", model, *sizes), self.bound, raw)

    def _overline(self, raw: Raw) -> Node:
        if not isinstance(node := self.read(raw.children[1]), Count):
            self.fail(r"only \mathcal{P} takes an overline", raw)
        return replace(node, projective=True)

    def _space(self, raw: Raw) -> Node:
        return call("projective", self.number(raw.children[1]), Q)


def _is_head(raw: Raw) -> bool:
    return rule(raw) in ("head", "upturned_head")


def _opens_range(first: Sequence[Raw], second: Sequence[Raw]) -> bool:
    """Whether these two conditions look like 1 <= m, n <= 3."""
    if len(first) != 3 or len(second) != 3 or [rule(first[0]), rule(first[2])] != ["NUMBER", "NAME"]:
        return False
    return bool(first[2] != second[0] and first[1][0] == second[1][0] and first[1][0] in "<>")
