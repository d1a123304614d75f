"""python -m benchmarks [NAME...]: prints Markdown tables, and fails if a goal is missed."""

import importlib
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

FOLDER = Path(__file__).parent
LONG = ("boards", "libraries", "modern_space", "rtl", "target_models")
"""They come last."""


def main() -> int:
    found = (path.stem for path in FOLDER.glob("[!_]*.py") if "\ndef measure(" in path.read_text())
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
            for figure in importlib.import_module(f"benchmarks.{name}").measure():
                print(figure, flush=True)
                missed |= figure.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
