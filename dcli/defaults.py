"""The plugins that are used where none is named."""

EMBEDDERS = {"rows": "sbert", "columns": "sbert", "tables": "sbert"}
CLUSTERERS = {"rows": "linkage", "columns": "linkage", "tables": "linkage"}
"""These also supply K and a starting partition to clusterers that need them. Bare vectors count as rows."""
LOADER = "csv"  # For input whose name and first bytes no loader claims.
WRITER = "csv"
