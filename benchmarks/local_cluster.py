"""A Dask scheduler and workers on this machine, started by the commands that the manual gives."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LocalCluster:
    """Every port is one that the system picks. ``folder`` gets the logs and the workers' own folders."""

    def __init__(self, folder):
        self.folder, self.workers = Path(folder), []
        self.folder.mkdir(exist_ok=True)

    def _start(self, *arguments, **environment):
        with (self.folder / "log").open("ab") as log:
            command = [Path(sys.executable).with_name("dask"), *arguments, *PRIVATE]
            env = os.environ | {"OMP_NUM_THREADS": "1"} | environment
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, env=env)

    def __enter__(self):
        from distributed import Client

        note = self.folder.absolute() / "scheduler.json"
        note.unlink(missing_ok=True)
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", note)
        while not (note.exists() and note.read_text().endswith("}")):
            if self.scheduler.poll() is not None:
                raise RuntimeError((self.folder / "log").read_text())
            time.sleep(0.05)
        self.address = json.loads(note.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)
        return self

    def fill(self, count, memory_limit="0", **environment):
        """Start workers of one thread until ``count`` are alive. None has a nanny, so a killed one stays dead."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        flags = ["--no-nanny", "--nthreads", "1", "--memory-limit", memory_limit, "--local-directory", "workers"]
        while len(self.workers) < count:
            self.workers.append(self._start("worker", self.address, *flags, **environment))
        self.client.wait_for_workers(count, 120)
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()
