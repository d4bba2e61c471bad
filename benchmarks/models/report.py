"""Renew the tables of `docs/speed.md` from the JSON files of some runs, given as arguments."""

import json
import sys
from pathlib import Path
from statistics import geometric_mean

from numbatensor._bench.case import ONNX, OURS, TORCH
from numbatensor._bench.report import duration
from tests.models.suite import renew
from tests.support import ROOT

PAGE = ROOT / "docs/speed.md"
WHOLE = "models", "MiniLM's forward pass", "a token", "first answer"


def families_of(paths):
    """For each family, case and contender, what its benchmark noted and its seconds for a call."""
    families = {}
    for path in paths:
        for benchmark in json.loads(Path(path).read_text())["benchmarks"]:
            about = benchmark["extra_info"]
            case = families.setdefault(about["family"], {}).setdefault(about["case"], {})
            seconds = benchmark["stats"]["median"] / about["calls"]
            case[about["contender"]] = about | {"seconds": seconds}
    return families


def speedup(case, peer):
    return case[peer]["seconds"] / case[OURS]["seconds"] if peer in case else None


def ratio(value):
    return "" if value is None else f"{value:.2f}"


def table(heading, rows):
    lines = [heading, ["---", *["---:"] * (len(heading) - 1)], *rows]
    return ["| " + " | ".join(map(str, cells)) + " |" for cells in lines]


def by_case(cases, *peers):
    return [
        [name, duration(case[OURS]["seconds"]), *[ratio(speedup(case, peer)) for peer in peers]]
        for name, case in cases.items()
    ]


def models(cases):
    mean = geometric_mean([speedup(case, TORCH) for case in cases.values()])
    rows = [*by_case(cases, TORCH), ["geometric mean", "", ratio(mean)]]
    return table(["run", "time", "over PyTorch"], rows)


def forward_passes(cases):
    return table(["pass", "time", "over PyTorch", "over ONNX Runtime"], by_case(cases, TORCH, ONNX))


def tokens(cases):
    rows = by_case(cases, TORCH)
    for row, case in zip(rows, cases.values()):
        ours = case[OURS]
        least_seconds = ours["weight_bytes"] / ours["bandwidth"] if "bandwidth" in ours else None
        row.append(ratio(least_seconds and least_seconds / ours["seconds"]))
    return table(["model", "a token", "over PyTorch", "share of bandwidth"], rows)


def first_answers(cases):
    rows = by_case(cases, TORCH)
    for row, case in zip(rows, cases.values()):
        row += [f"{case[each]['peak_bytes'] / 1e6:,.0f} MB" for each in (OURS, TORCH)]
    return table(["model", "first answer", "over PyTorch", "peak memory", "PyTorch's"], rows)


def layers(families):
    rows = []
    for family, cases in families.items():
        row = [family, len(cases)]
        for peer in TORCH, ONNX:
            found = list(filter(None, [speedup(case, peer) for case in cases.values()]))
            row += [ratio(geometric_mean(found)), ratio(min(found))] if found else ["", ""]
        shares = [x[OURS]["seconds_at_peak"] / x[OURS]["seconds"] for x in cases.values()]
        rows.append([*row, ratio(geometric_mean(shares) if all(shares) else None)])
    heading = ["layers", "cases", "over PyTorch", "worst", "over ONNX Runtime", "worst"]
    return table([*heading, "share of peak"], rows)


def losses(families):
    """The cases in which the faster peer is well ahead."""
    rows = []
    for family, cases in families.items():
        for name, case in cases.items():
            ratios = [speedup(case, peer) for peer in (TORCH, ONNX)]
            if min(filter(None, ratios)) < 0.9:
                rows.append([f"{family}: {name}", *map(ratio, ratios)])
    return table(["case", "over PyTorch", "over ONNX Runtime"], rows)


def limits(families):
    noted = [case[OURS] for cases in families.values() for case in cases.values()]
    peak, bandwidth = (
        next(x[key] for x in noted if key in x) for key in ("peak_flops", "bandwidth")
    )
    return [f"- Peak: {peak / 1e9:.0f} GFLOPS in float32. Bandwidth: {bandwidth / 1e9:.0f} GB/s."]


def main(*paths):
    families = families_of(paths)
    renew(PAGE, "limits", limits(families))
    for family, section in zip(WHOLE, (models, forward_passes, tokens, first_answers)):
        renew(PAGE, section.__name__, section(families.pop(family)))
    renew(PAGE, "layers", layers(families))
    renew(PAGE, "losses", losses(families))


if __name__ == "__main__":
    main(*sys.argv[1:])
