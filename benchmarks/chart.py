"""The chart of docs/performance.md."""

from pathlib import Path

from matplotlib import rcParams
from matplotlib.figure import Figure

from processes import Process

_COLOURS = {"warm": "#d55e00", "cold": "#0072b2", "others": "#999999"}


def draw(processes: list[Process], targets: dict[str, float], file: Path) -> None:
    floor, rows = processes[0].median, sorted(processes[1:], key=lambda each: -each.median)
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "acp", "font.family": "sans-serif"})
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    for kind, colour in _COLOURS.items():
        chosen = {
            at: row.median / floor
            for at, row in enumerate(rows)
            if row.name.endswith(kind) or (kind == "others" and row.name[-4:] not in _COLOURS)
        }
        bars = axes.barh(list(chosen), list(chosen.values()), color=colour, label=kind)
        names = [rows[at].name for at in chosen]
        notes = [f"  (target {targets[name]})" if name in targets else "" for name in names]
        labels = [f"{ratio:.2f}{note}" for ratio, note in zip(chosen.values(), notes, strict=True)]
        axes.bar_label(bars, labels, padding=4)
    axes.axvline(1, color="black", linewidth=0.8, linestyle=":")
    axes.set_yticks(range(len(rows)), [row.name for row in rows])
    axes.set_xlabel("Median wall time of one call, over python -c pass")
    axes.margins(x=0.1, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(file, metadata={"Date": None, "Creator": None} if file.suffix == ".svg" else {})
