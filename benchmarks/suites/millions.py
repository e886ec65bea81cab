"""dcli dedupe on millions of generated rows, beside Splink."""

from statistics import median

from generate import generate
from harness import HERE


def run(bench):
    bench.table("Millions of rows", "Rows", "Tool", "ARI", "Pair precision", "Pair recall", "Seconds", "Range", "MB")
    rows, truth, found = (bench.scratch / name for name in ("rows.csv", "truth.csv", "found.csv"))
    for name, count in (("100k", 100_000), ("1M", 1_000_000), ("5M", 5_000_000)):
        if not bench.wanted(name):
            continue
        generate(rows, truth, count, seed=41)
        tools = {"dcli": f"dcli dedupe {rows} -o {found}"}
        if bench.peers and count < 5_000_000:
            splink = f"{bench.peer_python} {HERE}/splink_people.py {rows} {found}"
            tools |= {f"Splink, {pairs} pairs": f"{splink} {pairs}" for pairs in ("1e7", "1e6")}
        costs, scores = {tool: [] for tool in tools}, {}
        for _ in range(bench.repeats):  # In turns, so that a slow spell of the machine falls on every tool.
            for tool, script in tools.items():
                costs[tool].append(bench.measure(script, 1))
                scores[tool] = scores.get(tool) or bench.score(found, truth)
        for tool, runs in costs.items():
            quality = (scores[tool][key] for key in ("ari", "pair_precision", "pair_recall"))
            times = [run.seconds for run in runs]
            spread = f"{min(times):.1f} to {max(times):.1f}"
            bench.row(name, tool, *quality, f"{median(times):.1f}", spread, max(run.megabytes for run in runs))
