"""The formats that pass between commands: items, vectors and assignments."""
