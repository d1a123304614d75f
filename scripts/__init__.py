"""Tools for working on Cyclescout. They are not part of the installed package."""
