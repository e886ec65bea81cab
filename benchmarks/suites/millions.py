"""dcli dedupe on millions of generated rows, beside Splink."""

from generate import generate
from harness import HERE


def run(bench):
    bench.table("Millions of rows", "Rows", "Tool", "ARI", "Pair precision", "Pair recall", "Seconds", "MB")
    rows, truth, found = (bench.scratch / name for name in ("rows.csv", "truth.csv", "found.csv"))
    for name, count in (("100k", 100_000), ("1M", 1_000_000), ("5M", 5_000_000)):
        if not bench.wanted(name):
            continue
        generate(rows, truth, count, seed=23)
        tools = {"dcli": f"dcli dedupe {rows} -o {found}"}
        if bench.peers and count < 5_000_000:
            splink = f"{bench.peer_python} {HERE}/splink_people.py {rows} {found}"
            tools |= {f"Splink, {pairs} pairs": f"{splink} {pairs}" for pairs in ("1e7", "1e6")}
        for tool, script in tools.items():
            cost, scores = bench.measure(script), bench.score(found, truth)
            quality = (scores[key] for key in ("ari", "pair_precision", "pair_recall"))
            bench.row(name, tool, *quality, f"{cost.seconds:.1f}", cost.megabytes)
