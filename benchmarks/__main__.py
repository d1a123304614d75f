"""python -m benchmarks [NAME...]: prints Markdown tables, and fails if a goal is missed."""

import importlib
import os
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

FOLDER = Path(__file__).parent
LONG = ("boards", "curves", "libraries", "modern_space", "multiplications", "rtl", "silicon", "target_models")
"""They come last."""


def main() -> int:
    modules = {path.stem: path for path in FOLDER.glob("[!_]*.py")}
    modules |= {path.parent.name: path for path in FOLDER.glob("*/__init__.py")}
    found = (name for name, path in modules.items() if "\ndef measure(" in path.read_text())
    known = sorted(found, key=lambda name: (name in LONG, name))
    if unknown := set(sys.argv[1:]) - set(known):
        print(f"Unknown benchmark {min(unknown)!r}. Valid: {', '.join(known)}.", file=sys.stderr)
        return 2
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    missed = False
    # A home of their own keeps the user's results out of the figures, and the benchmarks' out of the user's.
    with TemporaryDirectory() as home:
        os.environ["CYCLESCOUT_HOME"] = os.environ.get("BENCHMARK_HOME", home)
        os.environ.pop("CYCLESCOUT_DATABASE_URL", None)
        os.environ.pop("CYCLESCOUT_BROKER_URL", None)
        for name in sys.argv[1:] or known:
            print(f"\n## {name}\n\n| what | measured | goal |\n|---|---|---|", flush=True)
            missed |= not _meets_its_goals(name)
    return int(missed)


def _meets_its_goals(name: str) -> bool:
    """A part that fails does not cost the others their hour."""
    started, is_met = monotonic(), True
    try:
        for figure in importlib.import_module(f"benchmarks.{name}").measure():
            print(figure, flush=True)
            is_met &= not figure.is_missed
    except Exception:
        traceback.print_exc()
        is_met = False
    print(f"\nThis part took {monotonic() - started:.0f} s.", flush=True)
    return is_met


if __name__ == "__main__":
    sys.exit(main())
