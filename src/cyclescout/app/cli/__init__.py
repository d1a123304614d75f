"""The command line. `commands` parse and act, importing what they need only when they run; `views` print."""
