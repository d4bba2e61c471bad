"""The performance page's generator, on a made-up run."""

import shutil

import pytest

from tools import performance

from ..support import ROOT


def made_up_run():
    others = "compile, tiny", "first run", "compiling", "start-up"
    calls = [name + performance.NEW_SHAPES for name in performance.CALLS]
    seconds = {"numbatensor": {"a": 1, "b|c": 4}, "torch": {"a": 8, "b|c": 2}}
    seconds["numpy"] = dict.fromkeys(("a", "b|c"), 6)
    benchmarks = [
        {
            "extra_info": {"family": family, "case": case, "contender": who, "calls": 10},
            "stats": {"median": median},
        }
        for family in (*performance.HEADLINES, *others, *performance.CALLS, *calls)
        for who, medians in seconds.items()
        for case, median in medians.items()
        if case == "a" or family not in others
    ]
    cpu = {"brand_raw": "A CPU", "count": 2, "flags": ["avx2"]}
    return {
        "benchmarks": benchmarks,
        "machine_info": {"cpu": cpu, "system": "Linux", "python_version": "3.11"},
        "versions": {"numba": "1"},
        "notes": {topic: ["a note"] for topic in ("start-up", "long runs", "scaling", "pool")},
    }


def made_up_sweep(torch_seconds):
    about = {"family": "elementwise", "size": 1000, "shapes": "x 10x100"}
    times = {"x + y": torch_seconds, "x.sgn()": 0.5}
    return {
        "sweep": [
            about | {"case": call, "seconds": {"numbatensor": 1, "torch": time}}
            for call, time in times.items()
        ]
    }


@pytest.fixture
def root(tmp_path):
    (tmp_path / "docs").mkdir()
    for name in performance.PAGES:
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / performance.DATA).touch()
    return tmp_path


def pages(root):
    return [(root / name).read_text() for name in performance.PAGES]


def test_every_section_is_rewritten_and_the_prose_stays(root):
    performance.write([made_up_run(), made_up_sweep(8)], root)
    readme, page = pages(root)
    assert "| transposition | 2.0x | 3.0x |" in readme
    assert "| arithmetic: `b\\|c` | 400 ms | torch | 0.50 |" in page
    assert "| `x.sgn()` | 1,000 | x 10x100 | 1 s | 0.50 |" in page
    assert "A CPU, 2 cores, at most AVX2" in page
    assert "Not measured" not in page
    assert page.count("\n## ") == (ROOT / performance.PAGES[1]).read_text().count("\n## ")
    assert (root / performance.CHART).read_bytes().startswith(b"\x89PNG")


def test_of_three_runs_the_median_is_kept_and_the_range_is_shown(root):
    def run(ours):
        seconds = dict.fromkeys(("torch", "copy", "eager", "jax.jit"), 6) | {"numbatensor": ours}
        benchmarks = [
            {
                "extra_info": {"family": family, "case": case, "contender": who, "calls": 1},
                "stats": {"median": time * (factor if who == "numbatensor" else 1)},
            }
            for family in performance.RANGES
            for case, factor in (("a", 2), ("b", 0.5))
            for who, time in seconds.items()
        ]
        return {"benchmarks": benchmarks}

    performance.write([run(2), run(6), run(3)], root)
    readme, page = pages(root)
    assert "| 2 | copy | 2.00 (1.00 to 3.00) | 1.00 (0.50 to 1.50) |" in page
    assert "| transposition | 2.0x |" in readme


def test_a_partial_run_renews_only_its_own_figures(root):
    performance.write([made_up_run(), made_up_sweep(8)], root=root)
    performance.write([made_up_sweep(18)], root=root)
    readme, page = pages(root)
    assert "everyday calls, on 1,000 to 4 million elements | 18.0x |" in readme
    assert "every op, on 1,000 to 4 million elements | 3.0x |" in readme
    assert "| transposition | 2.0x | 3.0x |" in readme
    assert "A CPU, 2 cores" in page
