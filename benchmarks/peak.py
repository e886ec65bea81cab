"""Usage: peak.py REPORT SCRIPT. Runs a shell line, and writes its seconds and peak kilobytes to REPORT."""

import os
import sys
import time

start = time.perf_counter()
child = os.posix_spawnp("bash", ["bash", "-o", "pipefail", "-c", sys.argv[2]], os.environ)
_, status, usage = os.wait4(child, 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - start, usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1), file=report)
sys.exit(os.waitstatus_to_exitcode(status))
