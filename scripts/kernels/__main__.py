"""Writes the assembly kernels.

python -m scripts.kernels                              from the plans in plans.json
python -m scripts.kernels --search PATTERN --trials N  first looks for better plans for the kernels that match
"""

import re
from argparse import ArgumentParser
from random import Random

from scripts.kernels.core.choices import search
from scripts.kernels.outputs import Outputs, load_plans, save_plans

parser = ArgumentParser(prog="python -m scripts.kernels")
parser.add_argument("--search", metavar="PATTERN", help="a regular expression, as in 'p256.*multiply for Umaal$'")
parser.add_argument("--trials", type=int, default=1000, metavar="N")
parser.add_argument("--afresh", action="store_true", help="forget their plans, as after a change to their description")
options = parser.parse_args()

plans = load_plans()
outputs = Outputs(plans)
if options.search:
    for key, kernel in outputs.kernels.items():
        if re.search(options.search, key):
            plans[key] = search(kernel.cost, {} if options.afresh else plans.get(key, {}), options.trials, Random(key))
    save_plans({key: plan for key, plan in plans.items() if key in outputs.kernels})
    before, outputs = outputs, Outputs(plans)
    for key, function in outputs.functions.items():
        if re.search(options.search, key):
            print(f"{key}: {before.functions[key].cycles} cycles, now {function.cycles}")
for path, text in outputs.texts.items():
    path.write_text(text)
