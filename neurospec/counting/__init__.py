"""Exact counts far beyond enumeration. docs/counting.md gives the method, and proofs/ the arguments."""

from neurospec.counting.engine import Count, count, parts, work

__all__ = ["Count", "count", "parts", "work"]
