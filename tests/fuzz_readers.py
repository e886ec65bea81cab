"""Fuzzes the readers that are our own: any bytes must give a result or a `DcliError`, and no warning.

pip install atheris && python tests/fuzz_readers.py -max_total_time=120
"""

import contextlib
import io
import sys
import tempfile
import warnings
from pathlib import Path

import atheris
import numpy as np

OURS = ["dcli", "dcli_csv", "dcli_grid", "dcli_json", "dcli_jsonl", "dcli_values"]
with atheris.instrument_imports(include=OURS):
    import dcli_csv.reader  # noqa: F401
    import dcli_json.document  # noqa: F401
    import dcli_values
    from dcli import DcliError, Source, Vectors, load, read_assignments, write_vectors
    from dcli.streams.vectors import read_stream

SEEDS = [
    b'{"id": "a", "source": "s", "fields": {"x": "1", "y": null}, "vector": [1, 0.5]}\n'
    b'{"id": 2, "fields": {}, "vector": [0, 1]}\n',
    b'{"id": "t.x", "table": "t", "name": "x", "values": ["1", 2], "unit": "kg", "description": "d"}\n',
    b'{"id": "t", "columns": [{"id": "t.x", "name": "x", "values": [true]}]}\n',
    b'{"id": "a", "cluster": 9223372036854775806, "score": 0.5, "table": "t"}\n'
    b'{"id": "b", "cluster": -1, "score": 1e30}\n',
    b'[{"a": {"b": [1.5e3, {}]}, "cluster": 1}, {"a": "\\ud800"}]',
    b'sep=;\nTitle\n\nid;source;x;cluster;score\n1;a;"1.234,5";0;1\n1;b;01.03.2024 10:00+01:00;1;0.5\n',
    b"1 2.5\n-3 4e2\n",
]


def read(data):
    source = Source("input", "input", data=data)
    readers = (read_stream, read_assignments, lambda one: load([one]), lambda one: load([one], unit="columns"))
    for reader in readers:
        with contextlib.suppress(DcliError), contextlib.redirect_stderr(io.StringIO()):
            reader(source)
    dcli_values.parse(data.decode("latin-1").split(";"))


with tempfile.TemporaryDirectory() as corpus:
    write_vectors(Vectors(np.eye(2, dtype=np.float32), ["a", "b"], "rows", "x"), Path(corpus, "ours.npy"))
    np.save(Path(corpus, "bare.npy"), np.eye(2, dtype=np.int8))
    for number, seed in enumerate(SEEDS):
        Path(corpus, str(number)).write_bytes(seed)
    warnings.simplefilter("error")
    atheris.Setup([*sys.argv, corpus], read)
    atheris.Fuzz()
