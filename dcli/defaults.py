"""The plugins that are used where none is named."""

EMBEDDERS = {"rows": "sbert", "columns": "sbert", "tables": "sbert"}
CLUSTERER = "linkage"  # Also supplies K and a starting partition to clusterers that need them.
LOADER = "csv"  # For input whose name and first bytes no loader claims.
WRITER = "csv"
