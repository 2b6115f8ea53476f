"""Notebook display, attached from above so that results need not know how they are drawn."""

import io
from typing import Any

from neurospec.report import html, terminal
from neurospec.report.page import page


def show_in_notebooks(*kinds: Any) -> None:
    """Make Jupyter and IPython show these kinds of result by their page."""
    for kind in kinds:
        kind._repr_html_ = lambda result: html.render(page(result))
        kind._repr_pretty_ = _pretty


def _pretty(result: object, printer: Any, cycle: bool) -> None:
    text = io.StringIO()
    terminal.write(page(result), text)
    printer.text(text.getvalue().rstrip())
