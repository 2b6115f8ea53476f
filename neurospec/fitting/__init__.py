"""Closed forms from counts: the number of outputs as a function of q. docs/fitting.md gives the method."""

from neurospec.fitting.formula import Formula, Piece, Value, find_formula
from neurospec.fitting.tables import Architecture

__all__ = ["Architecture", "Formula", "Piece", "Value", "find_formula"]
