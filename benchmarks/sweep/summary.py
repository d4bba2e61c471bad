"""A sweep's ratios, by family and size. A result is a row of its JSON."""

from statistics import geometric_mean

from numbatensor._bench.case import OURS, TORCH
from numbatensor._bench.report import duration

LOSS = 0.9
"""A ratio nearer to 1 than this is within the noise."""


def ratio(result):
    return result["seconds"][TORCH] / result["seconds"][OURS]


def counted(results):
    """Views compute nothing, so they stay out of the totals."""
    return [result for result in results if result["family"] != "views"]


def by_family_and_size(results):
    """A table's head and rows."""
    sizes = sorted({result["size"] for result in results})

    def mean(chosen):
        return f"{geometric_mean(map(ratio, chosen)):.2f}" if chosen else ""

    def row(name, chosen):
        means = [mean([each for each in chosen if each["size"] == size]) for size in sizes]
        ratios = list(map(ratio, chosen))
        lost = sum(each < LOSS for each in ratios)
        return [name, str(len(chosen)), *means, mean(chosen), str(lost), f"{min(ratios):.2f}"]

    groups = {}
    for result in results:
        groups.setdefault(result["family"], []).append(result)
    groups["all but views" if "views" in groups else "all"] = counted(results)
    head = ["family", "cases", *[f"{size:,}" for size in sizes], "mean", f"under {LOSS}", "worst"]
    return head, [row(name, chosen) for name, chosen in groups.items() if chosen]


def losses(results, under=LOSS):
    """A table's head and rows, the worst first."""
    return ["call", "size", "operands", "time", "ratio"], [
        [
            result["case"],
            f"{result['size']:,}",
            result["shapes"],
            duration(result["seconds"][OURS]),
            f"{ratio(result):.2f}",
        ]
        for result in sorted(results, key=ratio)
        if ratio(result) < under
    ]
