"""Support for clusterers: nearest neighbours, average linkage on a sparse graph, and where to cut it."""
