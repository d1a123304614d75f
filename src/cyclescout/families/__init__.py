"""One folder for each kind of computation. `explorer/family.py` says what the engines ask of one."""
