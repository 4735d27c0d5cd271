"""From a trace to steps: one file for each method. An explanation formats, and decides nothing."""

import pkgutil
from importlib import import_module

# Each class says which algorithm it explains, so importing a file is all that it needs.
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)
