"""A training's runs as CSV or .npz, and its figures as PNG."""

import csv
import io
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np

from neurospec.errors import InputError
from neurospec.files import PathLike, write_atomically
from neurospec.report import html
from neurospec.report.page import page
from neurospec.report.training.figures import drawings
from neurospec.training.forms import Array
from neurospec.training.outcomes import DIVERGED, Training

VERSION = 1


def check_format(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (".csv", ".npz"):
        raise InputError(f"runs are saved as .csv or .npz, and {path} is neither")


def save_runs(result: Training, path: PathLike) -> None:
    runs = result.runs

    def for_all_runs(values: Array, diverged: object) -> Array:
        shape = runs.protocol.runs, *values.shape[1:]
        column = np.full(shape, diverged, dtype=np.result_type(values, np.array(diverged)))
        column[result.kept] = values
        return column

    arrays: dict[str, Any] = {
        "run": np.arange(runs.protocol.runs),
        "basin": for_all_runs(result.names, DIVERGED),
        "rank": for_all_runs(result.ranks, -1),
        "loss": runs.losses,
        "floor": runs.floors,
        "at_floor": for_all_runs(result.at_floor, False),
        "initial_distance": for_all_runs(result.initial_distances, np.nan),
        "strength": for_all_runs(result.final.strengths(runs.target.r), np.nan),
        **runs.final._asdict(),
        **{f"initial_{name}": layer for name, layer in runs.initial._asdict().items()},
    }
    if Path(path).suffix.lower() == ".npz":
        archive = io.BytesIO()
        np.savez(archive, version=VERSION, epochs=runs.epochs, curves=runs.curves, **arrays)
        write_atomically(path, archive.getvalue())
        return
    columns = {
        name + "".join(f"_{i + 1}" for i in place): values[:, *place].tolist()
        for name, values in (arrays | {"version": np.full(runs.protocol.runs, VERSION)}).items()
        for place in np.ndindex(values.shape[1:])
    }
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    write_atomically(path, text.getvalue())


def save_figures(result: Training, folder: PathLike) -> None:
    for name, (_, figure) in drawings(result).items():
        write_atomically(Path(folder, f"{name}.png"), _png(figure, dpi=150))


def illustrated(result: Training) -> str:
    """The page and its figures as HTML, for a notebook."""
    images = (
        f'<img alt="{caption}" src="data:image/png;base64,{b64encode(_png(figure, dpi=90)).decode()}">'
        for caption, figure in drawings(result).values()
    )
    return "\n".join([html.render(page(result)), *images])


def _png(figure: Any, dpi: int) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=dpi)
    return image.getvalue()
