"""Draws docs/speed.svg from the headline table in docs/benchmarks.md."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    table = (DOCS / "benchmarks.md").read_text().split("## Headlines")[1].split("\n## ")[0]
    rows = [
        [cell.strip(" `") for cell in line.split("|")[1:-1]]
        for line in table.splitlines()
        if line.startswith("|")
    ][2:]
    ratios = [float(row[4].rstrip("x")) for row in rows]
    matplotlib.rcParams.update({"svg.hashsalt": "tacheo", "svg.fonttype": "none"})
    figure = Figure(figsize=(8.5, 0.3 * len(rows) + 0.6), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh([row[0].replace("`", "") for row in rows], ratios, color="#2a6f97")
    axes.bar_label(bars, [f"{ratio:g}x {row[2]}" for ratio, row in zip(ratios, rows, strict=True)], padding=4)
    axes.invert_yaxis()
    axes.set(xlim=(0, 1.3 * max(ratios)), xticks=[], title="Times faster than the peer, on 2 cores")
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
