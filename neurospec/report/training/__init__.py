"""Floors and trainings, as pages, records, figures and files. Importing this registers them all."""

from neurospec.report.training import figures, floors, runs

__all__ = ["figures", "floors", "runs"]
