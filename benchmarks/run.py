"""Print quality, wall time and peak memory beside each baseline, as Markdown tables."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from harness import HERE, Bench

suites = sorted(path.stem for path in (HERE / "suites").glob("[a-z]*.py"))
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="folder of labelled sets")
parser.add_argument("suite", nargs="*", help=f"any of {', '.join(suites)} (default: all)")
parser.add_argument("--only", default="", metavar="A,B", help="run only the rows whose name holds one of these")
parser.add_argument("--repeats", type=int, default=1, help="runs to take the median of")
parser.add_argument("--peers", type=Path, help="folder with run_splink.py and run_valentine.py")
parser.add_argument("--peer-python", default=sys.executable, help="a Python that has the peers installed")
args = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    peers = args.peers and args.peers.resolve()
    bench = Bench(args.data.resolve(), Path(scratch), peers, args.peer_python, args.only, args.repeats)
    for name in args.suite or suites:
        importlib.import_module(f"suites.{name}").run(bench)
