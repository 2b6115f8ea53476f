"""Matrices as users have them: JSON, pasted nested lists, CSV or whitespace blocks, .npy, Python objects.

Each reader takes `entry`, which turns the text of one entry into a value or raises ValueError:
`rational` is exact, `real` is quick. With `square`, the matrices must be square and of one size, so
their rows may simply follow each other. Otherwise a blank line, a label or a bracket ends a matrix.
"""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, TypeVar

import flint

from neurospec.errors import InputError
from neurospec.files import PathLike, read_text

T = TypeVar("T")
Entry = Callable[[str], T]
Rows = list[list[T]]

MAX_ENTRIES = 2**24
MAX_EXPONENT = 9999

FRACTION = re.compile(r"\+?(-?[0-9]+)(?:\s*/\s*([0-9]+))?")
DECIMAL = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:(?:[eE]|\*\^)([-+]?[0-9]{1,9}))?")
DECIMAL_COMMA = r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?"
COMMENT = r"(?:#(?!N/A|[A-Z/0]+[!?])|//|```).*"  # but not a spreadsheet's error, such as #REF!
ROW = r"\[([^\[\]]*)\]"
# What may stand between the brackets of a pasted list. Anything else might change its value.
DECORATION = re.compile(
    r"""(?: [\s,;()] | (?:dtype|order)=[\w.'"^]+ | ["']?[A-Za-z_]\w*["']?\s*(?::=|=|:) | GF\([\w\s^*,='"]*\)
      | (?:\w+\.)?(?:array|asarray|tensor|[mM]atrix|GF|QQ|ZZ)\b )*+""",
    re.VERBOSE,
)


def rational(text: str) -> int | Fraction:
    """An integer, a fraction or a decimal, exactly."""
    if len(text) < 100 and text.isascii() and text.removeprefix("-").isdigit():
        return int(text)
    if match := FRACTION.fullmatch(text):
        top, bottom = (int(flint.fmpz(part or 1)) for part in match.groups())  # Python's int() has a limit
        if not bottom:
            raise ValueError("it divides by zero")
    elif match := DECIMAL.fullmatch(text):
        sign, whole, decimals, exponent = match.groups("0")
        if abs(int(exponent)) > MAX_EXPONENT:
            raise ValueError(f"its exponent is past the limit of {MAX_EXPONENT}")
        shift = int(exponent) - len(decimals)
        top = int(flint.fmpz(sign.strip("+") + whole + decimals)) * 10 ** max(shift, 0)
        bottom = 10 ** max(-shift, 0)
    else:
        raise ValueError("it is not a number")
    return Fraction(top, bottom) if top % bottom else top // bottom


def real(text: str) -> float:
    """The nearest double, which must be finite."""
    try:
        value = float(text)
    except ValueError:
        exact = rational(text)
        value = float(exact) if -(2**1023) < exact < 2**1023 else math.inf
    if not math.isfinite(value):
        raise ValueError("it is not a finite number")
    return value


def read_matrices(path: PathLike, entry: Entry[T], square: bool = False) -> list[Rows[T]]:
    """The matrices in a file, or on standard input for `-`."""
    data = _load_array(path) if Path(path).suffix.lower() == ".npy" else read_text(path)
    try:
        return as_matrices(data, entry, square)
    except InputError as error:
        raise InputError(f"{'standard input' if str(path) == '-' else path}: {error}") from None


def read_matrix(path: PathLike, entry: Entry[T]) -> Rows[T]:
    """The one matrix in a file, whatever blank lines stand between its rows."""
    rows = [row for block in read_matrices(path, entry) for row in block]
    if odd := next((i for i, row in enumerate(rows) if len(row) != len(rows[0])), 0):
        raise InputError(f"{path}: row {odd + 1} has {len(rows[odd])} entries, but row 1 has {len(rows[0])}")
    return rows


def as_matrices(data: Any, entry: Entry[T], square: bool = False) -> list[Rows[T]]:
    """One matrix or several, from text or from nested lists and numpy, sympy or flint matrices."""
    blocks = _parse(data, entry, square) if isinstance(data, str) else _blocks(_nested(data))
    if not any(row for block in blocks for row in block):
        raise InputError("there is no matrix in it")
    for number, block in enumerate(blocks, 1):
        for i, row in enumerate(block, 1):
            if len(row) != len(block[0]):
                raise InputError(
                    f"matrix {number} is ragged: row {i} has {len(row)} entries, "
                    f"but row 1 has {len(block[0])}"
                )
        if square and len(block) != len(block[0]):
            raise InputError(f"matrix {number} is not square: it is {len(block)} x {len(block[0])}")
        if square and len(block) != len(blocks[0]):
            raise InputError(f"matrix {number} has {len(block)} rows, but matrix 1 has {len(blocks[0])}")
    return [_entries(block, entry, number) for number, block in enumerate(blocks, 1)]


def require_symmetric(matrices: Sequence[Sequence[Sequence[Any]]]) -> None:
    for number, rows in enumerate(matrices, 1):
        for i, row in enumerate(rows):
            for j in range(i + 1, len(rows)):
                if row[j] != rows[j][i]:
                    raise InputError(
                        f"matrix {number} is not symmetric: entry ({i + 1}, {j + 1}) is {row[j]}, "
                        f"but entry ({j + 1}, {i + 1}) is {rows[j][i]}"
                    )


def _entries(block: Rows[str], entry: Entry[T], number: int) -> Rows[T]:
    rows: Rows[T] = []
    for cells in block:
        rows.append(row := [])
        for cell in cells:
            try:
                row.append(entry(cell))
            except ValueError as error:
                place = f"matrix {number}, entry ({len(rows)}, {len(row) + 1})"
                raise InputError(f"{place} is {cell[:40]!r}: {error}") from None
    return rows


def _load_array(path: PathLike) -> Any:
    import numpy as np

    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, EOFError):
        raise InputError(f"{path} is not a .npy file of numbers") from None


def _nested(data: Any, depth: int = 0) -> Any:
    """Python objects as nested lists of text."""
    if hasattr(data, "__array_interface__"):
        import numpy as np

        array = np.asarray(data)
        if array.size > MAX_ENTRIES:
            raise InputError(f"it has more than {MAX_ENTRIES:,} entries, which is the limit")
        data = (array if array.dtype == object else array.astype(str)).tolist()
    elif hasattr(data, "tolist"):
        data = data.tolist()
    if isinstance(data, Mapping):
        data = data["matrices"] if "matrices" in data else list(data.values())
    if not isinstance(data, list | tuple):
        exact = type(data) is Fraction or (type(data) is int and data.bit_length() > 64)
        return str(flint.fmpq(data.numerator, data.denominator) if exact else data).strip()
    if depth == 3:
        raise InputError("it is nested deeper than a list of matrices")
    return [_nested(item, depth + 1) for item in data]


def _blocks(nested: Any) -> list[Rows[str]]:
    """A row, a matrix or a list of matrices, as a list of matrices."""
    levels = [[nested]]
    while levels[-1] and all(isinstance(item, list) for item in levels[-1]):
        levels.append([item for group in levels[-1] for item in group])
    if len(levels) == 1 or any(isinstance(item, list) for item in levels[-1]):
        raise InputError("expected a matrix (a list of rows of numbers) or a list of matrices")
    blocks: list[Rows[str]] = [[[nested]], [nested], nested][len(levels) - 2]
    if not all(blocks):
        raise InputError("one of the matrices has no rows")
    return blocks


def _parse(text: str, entry: Entry[T], square: bool) -> list[Rows[str]]:
    text = text.replace("\u2212", "-").replace("\ufeff", "")
    if re.match(r'\s*\{\s*"', text):
        try:
            return _blocks(_nested(json.loads(text, parse_int=str, parse_float=str)))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"it is not valid JSON: {error}") from None
    text = re.sub(rf"(?m)^[ \t]*{COMMENT}\n?|{COMMENT}", "", text)
    text = re.sub(r"(?:Fraction|Rational)\((-?\d+),\s*(\d+)\)", r"\1/\2", text)
    text = re.sub(r"np\.(?:u?int|float)\d+\(([^()]*)\)", r"\1", text)
    text = re.sub(r"(?<!\w)\(([^()\[\]{},]*,[^()\[\]{}]*)\)", r"[\1]", text)  # a tuple as a row
    if re.search(r"[\[{]", text):
        return _bracketed(text.translate({ord("{"): "[", ord("}"): "]"}), square)
    return _grouped(_lines(text, entry), square)


def _cells(row: str) -> list[str]:
    if "," in row:
        cells = row.split(",")
    elif "\t" in row.strip() and " " not in row.strip():
        cells = re.split(r"\t+", row.strip())
    else:
        cells = re.sub(r" ([-+*/^]) ", r"\1", " ".join(row.split())).split()  # `a + 1` is one entry
    cells = [cell.strip().strip("\"'").strip() for cell in cells]
    while cells and not cells[-1]:  # a spreadsheet pads short rows
        cells.pop()
    return cells


def _lines(text: str, entry: Entry[T]) -> Rows[str]:
    """The rows of a table, with an empty row for each blank line or label."""
    lines = [line.rstrip("; \t") for line in text.split("\n")]
    if _semicolons_part_entries([line for line in lines if ";" in line]):
        pointed = re.findall(r"(?<![\d.,])[\d,]*\.\d[\d.,]*", text)
        if pointed and all(re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?", cell) for cell in pointed):
            raise InputError(
                f"{pointed[0]} is ambiguous beside semicolons: drop any point that groups thousands"
            )
        lines = [line.replace(",", ".").replace(";", ",") for line in lines]
    rows: Rows[str] = []
    for line in lines:
        found = [_cells(row) for row in line.split(";")]
        if len(found) > 1:
            rows += [*found, []]
        else:
            rows += [[]] if _is_label(found[0], entry, first=not rows or not rows[-1]) else found
    return rows


def _semicolons_part_entries(lines: list[str]) -> bool:
    """True of `1;2,5`, as a spreadsheet with decimal commas writes; false of `1 2; 2 1`."""
    parts = [part.strip(' "') for line in lines for part in line.split(";")]
    if any(len(_cells(part)) < 2 for part in parts):
        return True
    if not lines or not all(re.fullmatch(DECIMAL_COMMA, part) for part in parts):
        return False
    if any(line.count(";") > 1 for line in lines):
        return True
    if len(lines) > 1:
        raise InputError(
            f"the line {lines[0][:40]!r} is ambiguous: two rows, or two decimals? "
            "Write decimals with a point, or one row to a line"
        )
    return False


def _is_label(cells: list[str], entry: Entry[T], first: bool) -> bool:
    """A heading such as `A1:` or `Matrix 2` anywhere, or words above a matrix."""

    def is_entry(cell: str) -> bool:
        try:
            entry(cell)
        except ValueError:
            return cell.lower() in ("nan", "inf", "na", "null", "none", "missing")
        return True

    if not cells or not cells[0][:1].isalpha() or is_entry(cells[0]):
        return False
    line = " ".join(cells)
    if len(cells) > 1 and all(map(is_entry, cells[1:])):  # a row with one bad entry must not be lost
        return bool(re.fullmatch(r"(?i)(matrix|layer|output|block|table) \d+", line))
    heading = re.fullmatch(r"[A-Z]_?\d*|[A-Za-z]{4,}\b[^,]*|[^,]*[:=]", line)
    return bool(heading) or (first and not any(map(is_entry, cells)))


def _grouped(rows: Rows[str], square: bool) -> list[Rows[str]]:
    """Rows as matrices: cut at the empty rows, or into squares."""
    if any("" in row for row in rows):  # a spreadsheet's empty columns
        used = {j for row in rows for j, cell in enumerate(row) if cell}
        rows = [[cell for j, cell in enumerate(row) if j in used] for row in rows]
    blocks = [list(block) for filled, block in groupby(rows, key=bool) if filled]
    rows = [row for row in rows if row]
    if not square or not rows or all(len(block) == len(block[0]) for block in blocks):
        return blocks
    size, height = len(rows[0]), len(blocks[0])
    if height % size and size % height and all(len(block) == height for block in blocks):
        return blocks  # regular, so not stray blank lines
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _bracketed(text: str, square: bool) -> list[Rows[str]]:
    if re.search(r"^\s*\[\n.*\]  +\[", text) and not re.search(r",[^\[\]]*\w[^\[\]]*\]", text):
        # Sage prints a list of matrices side by side.
        bands = [[re.findall(ROW, line) for line in band.split("\n")] for band in text.split("\n\n")]
        columns = [column for band in bands for column in zip_longest(*filter(None, band), fillvalue="")]
        return [[_cells(row) for row in column] for column in columns]
    stack: list[list[Any]] = [[]]
    for token in re.finditer(rf"{ROW}|[\[\]]|[^\[\]]+", text):
        if token[1] is not None:
            # In `[1 2; 2 1]` the one pair of brackets holds a whole matrix.
            rows = [cells for row in token[1].split(";") if (cells := _cells(row))]
            is_matrix = any(len(row) > 1 for row in rows) and len(rows) > 1
            stack[-1].append(rows if is_matrix else [cell for row in rows for cell in row])
        elif token[0] == "[":
            stack.append([])
            if len(stack) > 3:
                raise InputError("it is nested deeper than a list of matrices")
        elif token[0] == "]" and len(stack) > 1:
            stack[-2].append(stack.pop())
        elif stray := DECORATION.sub("", token[0], count=1):
            line = text.count("\n", 0, token.end() - len(stray)) + 1
            raise InputError(f"line {line}: {stray.split()[0][:40]!r} is not part of a list of rows")
        elif len(stack) == 1 and re.search(r"\n\s*\n", token[0]):
            stack[0].append([])
    if len(stack) > 1:
        raise InputError("a bracket is never closed")
    if all(isinstance(cell, str) for item in stack[0] for cell in item):
        return _grouped(stack[0], square)
    return [block for item in stack[0] if item for block in _blocks(item)]
