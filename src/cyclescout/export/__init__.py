"""Turns rows of an exploration into a folder of C for a user's firmware."""

from cyclescout.export.bundle import Bundle, export_c
from cyclescout.export.choice import NotDeployableError
from cyclescout.export.figures import Figures
from cyclescout.export.limits import OverLimitsError
from cyclescout.export.writing import write_folder, zipped

__all__ = ["Bundle", "Figures", "NotDeployableError", "OverLimitsError", "export_c", "write_folder", "zipped"]
