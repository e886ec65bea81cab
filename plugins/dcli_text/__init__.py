"""Items as text, and text folded for comparison. Shared by the embedders; imports nothing heavy."""

from dcli_text.folding import fold, header_text, tidy, words
from dcli_text.views import cell_texts, sample_values, schema_text, subject_column, texts, views

__all__ = [
    "cell_texts",
    "fold",
    "header_text",
    "sample_values",
    "schema_text",
    "subject_column",
    "texts",
    "tidy",
    "views",
    "words",
]
