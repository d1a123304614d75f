"""Writes the `circuits.h` of DES and of Serpent.

python -m scripts.circuits               from the seeds in headers.py, in about 20 seconds
python -m scripts.circuits --search N    prints the best of the first N seeds for each S-box
"""

from argparse import ArgumentParser

from cyclescout.common.parallel import parallel_map
from scripts.circuits.headers import DES, SERPENT, Box, headers


def _best_seed(box: Box, seeds: int) -> str:
    gates, seed = min(parallel_map(lambda seed: (len(box.circuit(seed).gates), seed), range(seeds)))
    return f"{box.name}: {gates} gates from seed {seed}"


parser = ArgumentParser(prog="python -m scripts.circuits")
parser.add_argument("--search", type=int, metavar="N")
if seed_count := parser.parse_args().search:
    for cipher, boxes in (("DES", DES), ("Serpent", SERPENT)):
        for each in boxes:
            print(cipher, _best_seed(each, seed_count), flush=True)
else:
    for path, text in headers().items():
        path.write_text(text)
