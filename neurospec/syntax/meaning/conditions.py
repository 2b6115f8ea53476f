"""Comparisons, congruences, and conditions in words."""

from collections.abc import Sequence
from itertools import pairwise

from lark import Token, Tree

from neurospec.syntax.meaning.functions import FunctionReader
from neurospec.syntax.meaning.reader import ONE, TWO, Q, Raw, edge, rule
from neurospec.syntax.tree import (
    Name,
    Node,
    Number,
    Relation,
    call,
    free_names,
)


class ConditionReader(FunctionReader):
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
        if words[-1] in ("power", "square") and subject != Q:
            self.fail("this can be said only of q", raw)
        parts: list[Node] = []
        if {"odd", "even"} & set(words):
            parts.append(Relation(call("%", subject, TWO), "=", Number(int("odd" in words))))
        if words[-1] == "square":
            parts.append(call("is_power", Q, call("^", Name("p"), TWO)))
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
        if "|" in ops and len(ops) > 1:
            self.ambiguous("write abs(a), or divides(a, b)", ops[ops.index("|")])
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
        reduced = isinstance(b, Number) and b.value < (c.value if isinstance(c, Number) else 1)
        return Relation(call("%", a, c), "=" if op in "=≡" else "!=", b if reduced else call("%", b, c))


def _opens_range(first: Sequence[Raw], second: Sequence[Raw]) -> bool:
    """Whether these two conditions look like 1 <= m, n <= 3."""
    if len(first) != 3 or len(second) != 3 or [rule(first[0]), rule(first[2])] != ["NUMBER", "NAME"]:
        return False
    return bool(first[2] != second[0] and first[1][0] == second[1][0] and first[1][0] in "<>")
