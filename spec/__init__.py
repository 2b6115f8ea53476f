"""The claims under audit, in the order of the report."""

PAPERS = ["finite_fields", "rank_constraints", "beyond"]
