"""What limits a kernel on a core, and what a new instruction would buy.

The method is that of Burke, McDonald and Austin, "Architectural Support for Fast Symmetric-Key Cryptography".
"""

from cyclescout.explorer.study.options import StudyOptions
from cyclescout.explorer.study.results import Study
from cyclescout.explorer.study.running import run_study

__all__ = ["Study", "StudyOptions", "run_study"]
