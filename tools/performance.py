"""Write the figures of `docs/performance.md` and the README, and the chart, from a benchmark run.

    pytest benchmarks --benchmark-json results.json && python tools/performance.py results.json

It replaces what lies between `<!-- NAME -->` and `<!-- end -->`, and leaves the prose alone.
"""

import argparse
import json
import re
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure

from numbatensor._bench.case import COPY, EAGER, NUMPY, OURS, TORCH
from numbatensor._bench.report import by_family, duration, ratios_by_column, speedups

ROOT = Path(__file__).parents[1]
PAGES, CHART = ("README.md", "docs/performance.md"), "docs/performance.png"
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
CALLS = ("view calls", "tiny kernel calls", "tiny NumPy calls")
NEW_SHAPES = ", new shapes"
LOSS = 0.9
"""A ratio nearer to 1 than this is within the noise."""


def timings(run):
    found = {}
    for benchmark in run["benchmarks"]:
        if about := benchmark["extra_info"]:
            seconds = benchmark["stats"]["median"] / about["calls"]
            found.setdefault((about["family"], about["case"]), {})[about["contender"]] = seconds
    return by_family(found)


def table(head, rows):
    rule = ["---", *["---:"] * (len(head) - 1)]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"
        for row in (head, rule, *rows)
    )


def summary(ratios, column, how=geometric_mean):
    return f"{how(ratios[column]):.2f}" if column in ratios else ""


def case_table(cases):
    ratios = ratios_by_column(cases)
    columns = [name for name in ratios if name != "faster"]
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


def call_table(same, new):
    def cells(cases, time=""):
        return [time, *[summary(ratios_by_column(cases), peer) for peer in ("NumPy", "PyTorch")]]

    rows = [[f"`{call}`"] for call in same]
    for cases in (same, new):
        for row, call in zip(rows, same):
            row += cells({call: cases[call]}, duration(cases[call][OURS]))
    rows.append(["geometric mean", *cells(same), *cells(new)])
    return table(["call", "time", "NumPy", "PyTorch", "new shapes", "NumPy", "PyTorch"], rows)


def loss_table(families):
    rows = []
    for family, cases in families.items():
        for name, seconds in cases.items():
            fastest = min(seconds.keys() - {COPY, EAGER}, key=seconds.get)
            if (ratio := seconds[fastest] / seconds[OURS]) < LOSS:
                rows.append(
                    [f"{family}: `{name}`", duration(seconds[OURS]), fastest, f"{ratio:.2f}"]
                )
    count = sum(map(len, families.values()))
    text = f"Of the {count} programs, chains and large cases, {len(rows)} are under {LOSS}:\n\n"
    return text + table(["case", "time", "fastest", "ratio"], sorted(rows, key=lambda row: row[-1]))


def headline_table(families):
    rows = []
    for family, title in HEADLINES.items():
        ratios = ratios_by_column(families[family])
        means = [geometric_mean(ratios[c]) if c in ratios else None for c in ("PyTorch", "NumPy")]
        rows.append([title, *[f"{mean:.1f}x" if mean else "" for mean in means]])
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
    special = ("programs", "compile", "compiling", "start-up", *CALLS)
    return {name: cases for name, cases in families.items() if not name.startswith(special)}


def sections(run):
    families = timings(run)
    (start,) = families["start-up"].values()
    (warmup,) = families["compiling"].values()
    starting = [
        f"default `warmup` from a cold cache: {duration(warmup[OURS])}",
        "a new process, from import to first result, with a warm cache: "
        + ", ".join(f"{who} {duration(start[who])}" for who in (OURS, TORCH, NUMPY)),
    ]
    notes = {topic: [*lines] for topic, lines in run["notes"].items()}
    notes["start-up"][:0] = starting
    judged = {name: families[name] for name in ("programs", "compile")} | large(families)
    return {
        "headlines": headline_table(families),
        "machine": machine(run),
        "families": family_table(large(families)),
        "losses": loss_table(judged),
        "cases": "\n\n".join(f"### {n}\n\n{case_table(c)}" for n, c in large(families).items()),
        **{name: case_table(families[name]) for name in ("programs", "compile", "compile, tiny")},
        **{name: call_table(families[name], families[name + NEW_SHAPES]) for name in CALLS},
        **{topic: "\n".join(f"- {line}" for line in lines) for topic, lines in notes.items()},
    }


def avx2_table(usual, narrow):
    """Each family against PyTorch in both runs, over the cases that they share."""
    rows = []
    for family, cases in narrow.items():
        pair = [
            ratios_by_column({name: run[family][name] for name in cases}) for run in (usual, narrow)
        ]
        slowdown = geometric_mean(cases[name][OURS] / usual[family][name][OURS] for name in cases)
        if "PyTorch" in pair[1]:
            means = [summary(ratios, "PyTorch") for ratios in pair]
            rows.append([family, *means, summary(pair[1], "PyTorch", min), f"{slowdown:.2f}"])
    return table(
        ["family", "PyTorch", "PyTorch, both on AVX2", "worst", "own time, AVX2 over usual"], rows
    )


def draw(families, path):
    """A row for each family: a dot for each case, and a bar at their geometric mean."""
    rows = {"whole programs": families["programs"], "compile": families["compile"]}
    rows |= large(families) | {name: families[name] for name in CALLS}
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
        axes.set_yticks(
            range(len(rows)), [name.replace("hptt", "HPTT transpositions") for name in rows]
        )
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.grid(axis="x", color="0.9")
        axes.set_axisbelow(True)
    figure.supxlabel(
        "Dots are cases, and bars geometric means. Right of the line, numbatensor is faster.",
        fontsize="medium",
    )
    figure.savefig(path, dpi=110)


def write(run, narrow_run=None, root=ROOT):
    texts = sections(run)
    texts["avx2"] = avx2_table(timings(run), timings(narrow_run)) if narrow_run else "Not measured."
    for name in PAGES:
        page = root / name
        page.write_text(
            re.sub(
                r"<!-- (?!end )(.+?) -->\n.*?<!-- end -->",
                lambda found: f"<!-- {found[1]} -->\n{texts[found[1]]}\n<!-- end -->",
                page.read_text(),
                flags=re.DOTALL,
            )
        )
    draw(timings(run), root / CHART)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", type=Path, help="the JSON of a whole run of `pytest benchmarks`")
    parser.add_argument("avx2", type=Path, nargs="?", help="that of a run with AVX2 only")
    paths = filter(None, vars(parser.parse_args()).values())
    try:
        write(*[json.loads(path.read_text()) for path in paths])
    except KeyError as missing:
        parser.error(f"the run lacks {missing}: it must be whole, with the extra `neighbours`")
