"""`python -m benchmarks [PART …]` runs every part, or those named."""

import os
import platform
import sys
from importlib import import_module

PARTS = (
    "training",
    "classes",
    "rates",
    "solver",
    "growth",
    "memory",
    "answers",
    "upload",
    "playback",
    "launch",
    "site",
    "classroom",
    "checking",
)

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"No such part: {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
for part in sys.argv[1:] or PARTS:
    print(f"\n## {part}", flush=True)
    import_module(f"benchmarks.{part}").main()
