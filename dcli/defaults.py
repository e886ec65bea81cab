"""The plugins that are used where none is named."""

EMBEDDERS = {"rows": "sbert", "columns": "domain", "tables": "subject"}
CLUSTERERS = {"rows": "linkage", "columns": "holistic", "tables": "holistic"}
"""These also supply K and a starting partition to clusterers that need them. Bare vectors count as rows."""
LABELLERS = {"columns": "proclaim", "tables": "proclaim"}
LOADER = "csv"  # For input whose name and first bytes no loader claims.
WRITER = "csv"
