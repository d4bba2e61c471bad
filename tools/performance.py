"""Renew the figures of `docs/performance.md` and the README from runs of the benchmarks.

A run may be partial. Each family that it timed replaces that family in `docs/performance.csv`, and
the tables and the chart are made from that file. Of several runs of one family, the median is kept,
and one table gives their range. A section is what lies between `<!-- NAME -->` and
`<!-- end -->`. One for which there are no figures is left alone, as is the prose.
"""

import argparse
import csv
import json
import re
from pathlib import Path
from statistics import geometric_mean, median

from matplotlib.figure import Figure

from benchmarks.sweep import summary as sweep
from benchmarks.sweep.calls import CALLS as SWEPT
from numbatensor._bench.case import COPY, EAGER, JAX_JIT, NUMPY, OURS, TORCH, TORCH_COMPILE
from numbatensor._bench.report import duration, ratios_by_column, speedups

ROOT = Path(__file__).parents[1]
PAGES = "README.md", "docs/performance.md"
DATA, CHART = "docs/performance.csv", "docs/performance.png"
CONTENDERS = OURS, TORCH, NUMPY, COPY, EAGER, TORCH_COMPILE, JAX_JIT
HEADLINES = {
    "programs": "six whole programs, without `compile`",
    "compile": "chains under `compile`, against eager code",
    "transpose": "transposition",
    "where": "`where` on random masks",
    "cat and stack": "`cat` and `stack`",
    "arithmetic": "arithmetic",
    "reduce last": "reduction over the last dimension",
    "indexing": "indexing by tensors",
    "view calls": "a view of a tiny tensor",
    "tiny kernel calls": "an op on a tiny tensor",
}
CALLS = ("view calls", "tiny kernel calls")
COMPILED = "compile", "compile, held out"
BY_CASE = "programs", "first run"
NEW_SHAPES = ", new shapes"
RANGES = {
    "hptt": ("HPTT's transpositions", "copy"),
    "hptt, held out": ("transpositions like those, held out", "copy"),
    "transpose": ("matrices, images and attention heads, transposed", "copy"),
    "gather": ("`index_select` and `gather`", "PyTorch"),
    "gather, held out": ("`index_select` and `gather`, held out", "PyTorch"),
    "compile, held out": ("chains, held out", "jax.jit"),
    "compile, on NumPy's memory": ("chains on memory that NumPy shares", "eager"),
    "compile, tiny": ("chains on tensors too small to fuse", "eager"),
    "view calls" + NEW_SHAPES: ("views of new shapes", "PyTorch"),
    "tiny kernel calls" + NEW_SHAPES: ("ops on new shapes", "PyTorch"),
}
"""The families whose range over several runs is shown, each with its title and its yardstick."""
SWEEP = "sweep: "
EVERYDAY = {call.source for call in SWEPT if call.everyday}
WORST_SHOWN = 12


def rows_of(run):
    """The JSON of the sweep or of pytest-benchmark, as rows of the data file."""
    rows = {}
    for benchmark in run.get("benchmarks", ()):
        if about := benchmark["extra_info"]:
            case = {"family": about["family"], "case": about["case"]}
            row = rows.setdefault(tuple(case.values()), case | {"seconds": {}})
            row["seconds"][about["contender"]] = benchmark["stats"]["median"] / about["calls"]
    swept = [each | {"family": SWEEP + each["family"]} for each in run.get("sweep", ())]
    return [row for row in (*rows.values(), *swept) if OURS in row["seconds"]]


def repeats(runs):
    """For each family, its rows from every run that timed it."""
    found = {}
    for run in runs:
        timed = {}
        for row in rows_of(run):
            timed.setdefault(row["family"], []).append(row)
        for family, rows in timed.items():
            found.setdefault(family, []).append(rows)
    return found


def ratios_of(rows, yardstick):
    ratios = [speedups(row["seconds"]) for row in rows]
    return [each[yardstick] for each in ratios if yardstick in each]


def median_run(family, runs):
    """Of an even number, the slower of the two in the middle."""
    _, yardstick = RANGES.get(family, ("", "PyTorch"))
    ordered = sorted(runs, key=lambda rows: geometric_mean(ratios_of(rows, yardstick) or [1]))
    return ordered[(len(runs) - 1) // 2]


def range_table(families):
    """It is empty unless all its families were timed, so that a partial run leaves it alone."""

    def spread(figures):
        return f"{median(figures):.2f} ({min(figures):.2f} to {max(figures):.2f})"

    rows = []
    for family, (title, yardstick) in RANGES.items() if RANGES.keys() <= families.keys() else ():
        runs = [ratios_of(rows, yardstick) for rows in families[family]]
        means, worsts = ([how(run) for run in runs] for how in (geometric_mean, min))
        rows.append([title, str(len(runs[0])), yardstick, spread(means), spread(worsts)])
    return table(["work", "cases", "against", "mean", "worst"], rows)


def renewed(path, new):
    """The data file's rows, once the new families have replaced their namesakes in it."""
    with path.open(newline="") as file:
        old = [
            row | {"seconds": {who: float(row[who]) for who in CONTENDERS if row[who]}}
            for row in csv.DictReader(file)
        ]
    families = {}
    for rows in (old, new):
        families |= {row["family"]: [] for row in rows}
        for row in rows:
            families[row["family"]].append(row)
    rows = [row for family in families.values() for row in family]
    with path.open("w", newline="") as file:
        columns = "family", "case", "size", "shapes", *CONTENDERS
        writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        for row in rows:
            writer.writerow(row | {who: f"{time:.4g}" for who, time in row["seconds"].items()})
    return rows


def swept(rows):
    return [
        row | {"family": row["family"].removeprefix(SWEEP), "size": int(row["size"])}
        for row in rows
        if row["family"].startswith(SWEEP)
    ]


def by_family(rows):
    families = {}
    for row in rows:
        if not row["family"].startswith(SWEEP):
            families.setdefault(row["family"], {})[row["case"]] = row["seconds"]
    return families


def table(head, rows):
    if not rows:
        return ""
    rule = ["---", *["---:"] * (len(head) - 1)]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"
        for row in (head, rule, *rows)
    )


def summary(ratios, column, how=geometric_mean):
    return f"{how(ratios[column]):.2f}" if column in ratios else ""


def case_table(cases):
    ratios = ratios_by_column(cases)
    columns = [name for name in ratios if not name.startswith("faster")]
    rows = []
    for name, seconds in cases.items():
        own = {column: [ratio] for column, ratio in speedups(seconds).items()}
        rows.append([f"`{name}`", duration(seconds[OURS]), *[summary(own, c) for c in columns]])
    if len(rows) > 1:
        rows.append(["geometric mean", "", *[summary(ratios, column) for column in columns]])
    return table(["case", "time", *columns], rows)


def family_table(families):
    rows = []
    for name, cases in families.items():
        ratios = ratios_by_column(cases)
        means = [summary(ratios, column) for column in ("NumPy", "PyTorch", "faster")]
        worst = [summary(ratios, column, min) for column in ("faster", "copy")]
        rows.append([name, str(len(cases)), *means, worst[0], summary(ratios, "copy"), worst[1]])
    return table(["family", "cases", "NumPy", "PyTorch", "faster", "worst", "copy", "worst"], rows)


def call_table(families):
    def cells(cases):
        time = duration(geometric_mean(seconds[OURS] for seconds in cases.values()))
        return [time, *[summary(ratios_by_column(cases), peer) for peer in ("NumPy", "PyTorch")]]

    rows = [
        [name, str(len(cases)), *cells(cases), *cells(families[name + NEW_SHAPES])]
        for name, cases in families.items()
        if name + NEW_SHAPES in families
    ]
    head = "family", "calls", "time", "NumPy", "PyTorch", "new shapes", "NumPy", "PyTorch"
    return table(head, rows)


def sweep_losses(results):
    head, rows = sweep.losses(results := sweep.counted(results))
    shown = [[f"`{call}`", *rest] for call, *rest in rows[:WORST_SHOWN]]
    text = f"Of the {len(results):,} cases, {len(rows)} are under {sweep.LOSS}."
    return f"{text} The worst:\n\n{table(head, shown)}" if rows else text


def loss_table(families):
    rows = []
    for family, cases in families.items():
        for name, seconds in cases.items():
            fastest = min(seconds.keys() - {COPY, EAGER}, key=seconds.get)
            if (ratio := seconds[fastest] / seconds[OURS]) < sweep.LOSS:
                rows.append(
                    [f"{family}: `{name}`", duration(seconds[OURS]), fastest, f"{ratio:.2f}"]
                )
    count = sum(map(len, families.values()))
    text = (
        f"Of the {count} programs, chains and large cases, {len(rows)} are under {sweep.LOSS}:\n\n"
    )
    rows.sort(key=lambda row: row[-1])
    return text + table(["case", "time", "fastest", "ratio"], rows) if count else ""


def headline_table(families, everyday, every_op):
    groups = {title: families.get(family, {}) for family, title in HEADLINES.items()}
    for kind, results in (("calls that cover every op", every_op), ("everyday calls", everyday)):
        title = f"{len({each['case'] for each in results})} {kind}, on 1,000 to 4 million elements"
        groups = {title: {k: each["seconds"] for k, each in enumerate(results)}} | groups
    rows = []
    for title, cases in groups.items():
        if ratios := ratios_by_column(cases):
            means = [ratios.get(peer) for peer in ("PyTorch", "NumPy")]
            rows.append([title, *[f"{geometric_mean(m):.1f}x" if m else "" for m in means]])
    return table(["work", "against PyTorch", "against NumPy"], rows)


def machine(run):
    info, cpu = run["machine_info"], run["machine_info"]["cpu"]
    vectors = (
        "AVX-512" if "avx512f" in cpu["flags"] else "AVX2" if "avx2" in cpu["flags"] else "no AVX"
    )
    versions = ", ".join(f"{name} {version}" for name, version in run["versions"].items())
    model = f" (family {cpu['family']}, model {cpu['model']})" if "family" in cpu else ""
    return (
        f"- Hardware: {cpu['brand_raw']}{model}, {cpu['count']} cores, at most {vectors}; "
        f"{info['system']}.\n- Software: Python {info['python_version']}, {versions}."
    )


def large(families):
    special = ("programs", "compile", "compiling", "start-up", "first run", *CALLS)
    return {name: cases for name, cases in families.items() if not name.startswith(special)}


def notes(run):
    """The sections that are no table of ratios, and so come straight from the run."""
    found = {topic: [*lines] for topic, lines in run["notes"].items()}
    families = by_family(rows_of(run))
    for seconds in families.get("start-up", {}).values():
        times = ", ".join(f"{who} {duration(time)}" for who, time in seconds.items())
        line = f"a new process, from import to first result: {times}"
        found["start-up"].insert(0, line)
    for seconds in families.get("compiling", {}).values():
        line = f"default `warmup` from a cold cache: {duration(seconds[OURS])}"
        found.setdefault("start-up", []).insert(0, line)
    return {topic: "\n".join(f"- {line}" for line in lines) for topic, lines in found.items()}


def sections(rows):
    families, results = by_family(rows), swept(rows)
    everyday = [each for each in results if each["case"] in EVERYDAY]
    every_op = results if len(results) > len(everyday) else []
    judged = {name: families.get(name, {}) for name in ("programs", *COMPILED)} | large(families)
    held_out = {f"{name}, held out": row for name, row in families.get(COMPILED[1], {}).items()}
    return {
        "headlines": headline_table(families, everyday, sweep.counted(every_op)),
        "every op": table(*sweep.by_family_and_size(every_op)),
        "compile": case_table(families.get(COMPILED[0], {}) | held_out),
        "sweep losses": sweep_losses(results) if results else "",
        **{name: case_table(families.get(name, {})) for name in BY_CASE},
        "families": family_table(large(families)),
        "losses": loss_table(judged),
        "tiny": call_table(families),
    }


def draw(families, path):
    """A row for each family: a dot for each case, and a bar at their geometric mean."""
    names = "programs", *COMPILED, *large(families), *CALLS
    rows = {name: families[name] for name in names if name in families}
    if not rows:
        return
    figure = Figure((9, 0.3 * len(rows) + 1.3), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True, sharex=True)
    for axes, peer, colour in zip(panels, ("PyTorch", "NumPy"), ("#c2410c", "#1d4ed8")):
        for row, cases in enumerate(rows.values()):
            if ratios := ratios_by_column(cases).get(peer):
                mean = geometric_mean(ratios)
                axes.barh(row, mean - 1, 0.62, left=1, color=colour, alpha=0.3, linewidth=0)
                axes.scatter(ratios, [row] * len(ratios), 7, colour, linewidths=0, alpha=0.75)
                axes.text(1, row, f"{mean:.1f}x", transform=axes.get_yaxis_transform(), va="center")
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set(xscale="log", title=f"Speed relative to {peer}", ylim=(len(rows) - 0.4, -0.6))
        axes.xaxis.set_major_formatter("{x:g}x")
        axes.set_yticks(range(len(rows)), [name.replace("hptt", "HPTT") for name in rows])
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.grid(axis="x", color="0.9")
        axes.set_axisbelow(True)
    figure.supxlabel(
        "Dots are cases, and bars geometric means. Right of the line, numbatensor is faster.",
        fontsize="medium",
    )
    figure.savefig(path, dpi=110)


def write(runs, root=ROOT):
    families = repeats(runs)
    rows = renewed(root / DATA, [row for each in families.items() for row in median_run(*each)])
    texts = sections(rows) | {"ranges": range_table(families)}
    for run in runs:
        if "machine_info" in run:
            texts |= {"machine": machine(run), **notes(run)}
    for name in PAGES:
        page = root / name
        page.write_text(
            re.sub(
                r"<!-- (?!end )(.+?) -->\n(.*?)\n<!-- end -->",
                lambda old: f"<!-- {old[1]} -->\n{texts.get(old[1]) or old[2]}\n<!-- end -->",
                page.read_text(),
                flags=re.DOTALL,
            )
        )
    draw(by_family(rows), root / CHART)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("runs", type=Path, nargs="*", help="JSON from the sweep or from pytest")
    write([json.loads(path.read_text()) for path in parser.parse_args().runs])
