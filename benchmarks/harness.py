"""Measures whole processes. A suite is a module of `suites` with a function ``run(bench)``."""

import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent


@dataclass
class Measure:
    seconds: float
    megabytes: int
    """Peak resident memory of the largest process."""
    output: Path
    """A file with what the command wrote to stdout."""


@dataclass
class Bench:
    data: Path
    """A folder with rows/, columns/, tables/ and vectors/, each holding labelled sets."""
    scratch: Path
    peers: Path | None = None
    peer_python: str = sys.executable
    only: str = ""
    repeats: int = 1

    def wanted(self, name):
        return not self.only or any(part in name for part in self.only.split(","))

    def measure(self, script, repeats=None):
        """Run a shell line in the scratch folder, and return its median time and its peak memory."""
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        output, errors = self.scratch / "stdout", self.scratch / "stderr"
        times, peak = [], 0
        for _ in range(repeats or self.repeats):
            with output.open("wb") as out, errors.open("wb") as err:
                # A fresh, small parent, since a child's peak starts at its parent's size.
                command = [sys.executable, "-IS", HERE / "peak.py", self.scratch / "peak", script]
                done = subprocess.run(
                    command, stdout=out, stderr=err, cwd=self.scratch, env=os.environ | {"PATH": path}
                )
            if done.returncode:
                raise RuntimeError(f"{script}\n{errors.read_text()[-2000:]}")
            seconds, kilobytes = map(float, (self.scratch / "peak").read_text().split())
            times.append(seconds)
            peak = max(peak, round(kilobytes / 1024))
        return Measure(statistics.median(times), peak, output)

    def peer(self, driver, arguments):
        """Run a peer's driver, and return the JSON that it prints: ari, wall_s, rss_mb and more."""
        if self.peers is None:
            return None
        script = f"{self.peer_python} {self.peers / driver} {arguments}"
        runs = [json.loads(self.measure(script, 1).output.read_text().splitlines()[-1]) for _ in range(self.repeats)]
        return sorted(runs, key=lambda run: run["wall_s"])[len(runs) // 2]

    def score(self, assignments, truth):
        import dcli

        return dcli.evaluate(dcli.read_assignments(assignments), truth)

    def table(self, title, *headers):
        print(f"\n## {title}\n")
        self.row(*headers)
        self.row(*["---"] * len(headers))

    def row(self, *cells):
        shown = ("" if c is None else f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells)
        print("|", " | ".join(shown), "|", flush=True)
