#!/usr/bin/env python3
"""Draws a saved sweep, for perf/sweep. Takes its directory, and a list of file formats.

What was measured is filled and solid. What was modelled is hollow, dashed or hatched.
"""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sweep_results
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, NullLocator
from programs import Record, fail

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED, PINK, SKY = "#0072b2 #e69f00 #009e73 #d55e00 #cc79a7 #56b4e9".split()
GREY, PALE = "#777777", "#dddddd"
STRATEGY_STYLES = list(zip((BLUE, RED, GREEN, PINK, ORANGE, SKY, GREY), "os^Dv<>", strict=True))
TASK_COLOURS = {"xmul": RED, "kps": ORANGE, "xisog": PINK, "resultant": SKY, "xeval": GREEN}
HOLLOW: Record = {"markerfacecolor": "white", "linestyle": "--", "linewidth": 1.2}
WIDTH = 9.0  # inches


def first_report(case: Record) -> Record:
    report: Record = next(iter(case["strategies"].values()))
    return report


def measured(report: Record) -> list[Record]:
    return [row for row in report["rows"] if row["kind"] == "measured"]


def column(rows: list[Record], name: str) -> list[Any]:
    return [row[name] for row in rows]


def key(label: str, colour: str, **style: Any) -> Line2D:
    return Line2D([], [], label=label, color=colour, **style)


def add_legend(figure: Figure, handles: list[Any], columns: int) -> None:
    figure.legend(handles=handles, loc="outside lower center", ncols=columns, frameon=False)


def panels(results: Record) -> tuple[Figure, list[tuple[Axes, Record]]]:
    cases, machine = results["cases"], results["machine"]
    columns = 2 if len(cases) == 4 else min(len(cases), 3)
    rows = math.ceil(len(cases) / columns)
    figure = Figure((WIDTH if columns > 1 else 6.5, 2.9 * rows + 0.9), layout="constrained")
    costs = "tuned" if first_report(cases[0])["tuning"] else "built-in"
    cores = f"{machine['cores']} core{'s' * (machine['cores'] > 1)}"
    figure.suptitle(f"{machine['cpu']}, {cores}; model with {costs} costs", size=9, color=GREY)
    return figure, [(figure.add_subplot(rows, columns, i), c) for i, c in enumerate(cases, 1)]


def frame_curves(axes: Axes, report: Record, highest: float) -> None:
    """Both axes are logarithmic, so that the ideal line is straight and small teams are legible."""
    threads = column(report["rows"], "threads")
    low, high = threads[0] / 1.15, threads[-1] * 1.15
    axes.plot([low, high], [low, high], color=GREY, linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.set_yscale("log", base=2)
    bottom, top = min(axes.dataLim.ymin, 1) / 1.1, 1.2 * max(highest, 2)
    ticks = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256]
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    across = threads if len(threads) <= 8 else [2**i for i in range(9)]
    axes.set_xticks(across, list(map(str, across)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_minor_locator(NullLocator())
    axes.set(xlim=(low, high), ylim=(bottom, top), xlabel="threads", ylabel="speed-up")
    axes.set_title(sweep_results.title(report))
    axes.grid(color="#e8e8e8", linewidth=0.6)
    modelled = [row["threads"] for row in report["rows"] if row["kind"] == "modelled"]
    if modelled:
        last = max(column(measured(report), "threads"), default=0)
        axes.axvspan(math.sqrt(last * modelled[0]) or low, high, color="#f4f4f4", zorder=0)
        axes.text(0.98, 0.02, "modelled only", transform=axes.transAxes, ha="right", color=GREY)


def draw_curve(axes: Axes, report: Record, colour: str, marker: str) -> float:
    """Returns its highest point."""
    rows, timed = report["rows"], measured(report)
    predicted = column(rows, "predicted_speedup")
    axes.plot(column(rows, "threads"), predicted, color=colour, marker=marker, zorder=3, **HOLLOW)
    x, y = column(timed, "threads"), column(timed, "speedup")
    axes.plot(x, y, color=colour, marker=marker, linewidth=1.8, zorder=4)
    bounded = [row for row in timed if row["speedup_ci_low"] is not None]
    for row in bounded:
        ends = row["speedup_ci_low"], row["speedup_ci_high"]
        axes.plot([row["threads"]] * 2, ends, color=colour, marker="_", markersize=8, zorder=4)
    return float(max(predicted + y + column(bounded, "speedup_ci_high")))


def limits(report: Record, row: Record) -> tuple[float, float]:
    """The speed-ups that the row's work and its critical path allow.

    Timing each task slows it, so measured rows are set against a baseline that was timed so too.
    """
    alone = report["baseline"]["work_ms" if row["kind"] == "measured" else "predicted_ms"]
    shared_out = row["serial_ms"] + (row["work_ms"] - row["serial_ms"]) / row["threads"]
    return alone / shared_out, alone / row["critical_path_ms"]


def draw_limits(axes: Axes, report: Record) -> float:
    """Returns the height to show: a limit that is far above the other one explains nothing."""
    highest = 1.0
    for kind, style in (("measured", {"linewidth": 1}), ("modelled", HOLLOW | {"linestyle": ":"})):
        rows = [r for r in report["rows"] if r["kind"] == kind and r["critical_path_ms"]]
        pairs = [limits(report, row) for row in rows]
        highest = max([highest, *(min(max(pair), 2 * min(pair)) for pair in pairs)])
        for index, (colour, marker) in enumerate(((GREEN, "s"), (RED, "v"))):
            values = [pair[index] for pair in pairs]
            axes.plot(column(rows, "threads"), values, c=colour, marker=marker, ms=3.5, **style)
    return highest


def curve_keys(results: Record, colour: str) -> list[Line2D]:
    timed = measured(first_report(results["cases"][0]))
    label = "measured" + (", 95% interval" if timed and timed[0]["speedup_ci_low"] else "")
    keys = [key(label, colour, marker="o", linewidth=1.8)] if timed else []
    return [*keys, key("modelled", colour, marker="o", **HOLLOW), key("ideal", GREY, linewidth=0.8)]


def speedup_figure(results: Record) -> Figure:
    figure, drawn = panels(results)
    for axes, case in drawn:
        report = first_report(case)
        highest = max(draw_curve(axes, report, BLUE, "o"), draw_limits(axes, report))
        frame_curves(axes, report, highest)
    bounds = [
        key("limit from total work", GREEN, marker="s", markersize=3.5, linewidth=1),
        key("limit from critical path", RED, marker="v", markersize=3.5, linewidth=1),
    ]
    add_legend(figure, curve_keys(results, BLUE) + bounds, 5 if len(drawn) > 1 else 3)
    return figure


def strategies_figure(results: Record) -> Figure:
    figure, drawn = panels(results)
    styles = dict(zip(results["cases"][0]["strategies"], STRATEGY_STYLES, strict=False))
    for axes, case in drawn:
        tops = [draw_curve(axes, case["strategies"][name], *styles[name]) for name in styles]
        frame_curves(axes, first_report(case), max(tops))
    labels = {"optimal": "optimal (sequential tree)"}
    keys = [key(labels.get(n, n), c, marker=m, linestyle="") for n, (c, m) in styles.items()]
    add_legend(figure, keys + curve_keys(results, "black"), 6 if len(drawn) > 1 else 3)
    return figure


def team_title(row: Record) -> str:
    return f"{row['threads']} thread{'s' * (row['threads'] > 1)}, {row['kind']}"


def stacked(case: Record, heights: list[float]) -> tuple[Figure, list[tuple[Axes, Record]]]:
    """A panel for each detailed team, with its row."""
    report = first_report(case)
    figure = Figure((WIDTH, sum(heights) + 0.75 * len(heights) + 0.7), layout="constrained")
    figure.suptitle(f"{sweep_results.title(report)}, {next(iter(case['strategies']))} strategy")
    grid = figure.add_gridspec(len(heights), height_ratios=heights)
    rows = {row["threads"]: row for row in report["rows"]}
    teams = [rows[detail["threads"]] for detail in case["details"]]
    return figure, [(figure.add_subplot(grid[i]), row) for i, row in enumerate(teams)]


def draw_workers(axes: Axes, row: Record) -> None:
    workers = row["workers"]
    x, busy, wait = range(len(workers)), column(workers, "busy_ms"), column(workers, "wait_ms")
    if row["kind"] == "measured":
        axes.bar(x, busy, color=BLUE)
        axes.bar(x, wait, bottom=busy, color=PALE)
    else:
        axes.bar(x, busy, color="white", edgecolor=BLUE, hatch="////", zorder=2)
        axes.bar(x, wait, bottom=busy, color="white", edgecolor=GREY, linestyle="--", linewidth=0.6)
    placed = all(worker["pinned"] for worker in workers)
    several = placed and len(set(column(workers, "socket"))) > 1
    labels = [
        str(worker["cpu"] if placed else i) + (f"\n{worker['socket']}" if several else "")
        for i, worker in enumerate(workers)
    ]
    step = math.ceil(len(workers) / 32)
    axes.set_xticks(x[::step], labels[::step])
    margin = 0.7 + max(0, 8 - len(workers)) / 2
    axes.set_xlim(-margin, len(workers) - 1 + margin)
    axes.set_xlabel(("CPU" + " and socket" * several if placed else "worker") + ", caller first")
    axes.set_ylabel("ms per operation")
    share = sum(busy) / (sum(busy) + sum(wait) or 1)
    axes.set_title(f"{team_title(row)}: {share:.0%} busy", loc="left")


def workers_figure(case: Record) -> Figure:
    figure, drawn = stacked(case, [1.5] * len(case["details"]))
    for axes, row in drawn:
        draw_workers(axes, row)
    styles: dict[tuple[str, str], Record] = {
        ("busy", "measured"): {"fc": BLUE},
        ("waiting", "measured"): {"fc": PALE},
        ("busy", "modelled"): {"fc": "white", "ec": BLUE, "hatch": "////"},
        ("waiting", "modelled"): {"fc": "white", "ec": GREY, "linestyle": "--"},
    }
    kinds = {row["kind"] for _, row in drawn}
    add_legend(
        figure, [Patch(label=", ".join(k), **s) for k, s in styles.items() if k[1] in kinds], 4
    )
    return figure


def read_graphs(path: Path) -> list[list[Record]]:
    graphs = defaultdict(list)
    try:
        for event in json.loads(path.read_bytes())["traceEvents"]:
            if event["ph"] == "X":
                graphs[event["args"]["graph"]].append(event)
    except (ValueError, LookupError, TypeError):
        fail(f"{path} is damaged, or is not a trace")
    return list(graphs.values())


def draw_timeline(axes: Axes, row: Record, graphs: list[list[Record]]) -> set[str]:
    """Only the graph with the most work, since tracing stretches the gaps between graphs.

    Returns the kinds of its tasks.
    """
    index = max(range(len(graphs)), key=lambda i: sum(e["args"]["modelled_us"] for e in graphs[i]))
    start = min(column(graphs[index], "ts"))
    spans = defaultdict(list)
    for event in graphs[index]:
        spans[event["tid"], event["cat"]].append(((event["ts"] - start) / 1e3, event["dur"] / 1e3))
    for (worker, kind), own in spans.items():
        axes.broken_barh(own, (worker - 0.4, 0.8), fc=TASK_COLOURS.get(kind, GREY), linewidth=0)
    end = max(at + length for own in spans.values() for at, length in own)
    if row["kind"] == "modelled":
        axes.axvspan(0, end, fill=False, hatch="//", edgecolor="white", linewidth=0)
    axes.set(xlim=(0, end), ylim=(row["threads"] - 0.5, -0.5), ylabel="worker")
    axes.set_xlabel(f"ms, {row['kind']}")
    axes.yaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    which = f" of graph {index + 1} of {len(graphs)}" if len(graphs) > 1 else ""
    axes.set_title(f"{team_title(row)}: the {len(graphs[index]):,} tasks{which}", loc="left")
    return {kind for _, kind in spans}


def timeline_figure(case: Record, directory: Path) -> Figure | None:
    traces = [read_graphs(directory / detail["trace"]) for detail in case["details"]]
    if not all(traces):
        return None  # the operation has no task graph
    heights = [min(0.4 + 0.18 * detail["threads"], 4.5) for detail in case["details"]]
    figure, drawn = stacked(case, heights)
    kinds: set[str] = set()
    for (axes, row), graphs in zip(drawn, traces, strict=True):
        kinds |= draw_timeline(axes, row, graphs)
    order = [kind for kind in TASK_COLOURS if kind in kinds] + sorted(kinds - set(TASK_COLOURS))
    keys = [Patch(fc=TASK_COLOURS.get(kind, GREY), label=kind) for kind in order]
    keys.append(Patch(fc="white", ec=GREY, label="waiting"))
    if any(row["kind"] == "modelled" for _, row in drawn):
        keys.append(Patch(fc=GREY, ec="white", hatch="///", label="modelled"))
    add_legend(figure, keys, len(keys))
    return figure


def figures(directory: Path) -> Iterator[tuple[str, Figure]]:
    results = sweep_results.load(directory)
    yield "speedup", speedup_figure(results)
    if len(results["cases"][0]["strategies"]) > 1:
        yield "strategies", strategies_figure(results)
    for case in results["cases"]:
        yield f"workers-{case['name']}", workers_figure(case)
        if timeline := timeline_figure(case, directory):
            yield f"timeline-{case['name']}", timeline


def main() -> None:
    directory, formats = Path(sys.argv[1]), sys.argv[2].split(",")
    rcParams.update({"font.size": 9, "axes.titlesize": 9.5, "lines.markersize": 5})
    rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    rcParams.update({"hatch.linewidth": 0.6, "pdf.fonttype": 42})  # journals refuse Type 3 fonts
    for name, figure in figures(directory):
        for suffix in formats:
            figure.savefig(directory / f"{name}.{suffix}", dpi=120)
            print(directory / f"{name}.{suffix}")


if __name__ == "__main__":
    main()
