"""Add what is new in the public surface to tests/release/surface/unreleased.txt. Nothing is taken out."""

import argparse
import sys

from release.pinning import add, lost, today

argparse.ArgumentParser(prog="scripts/surface", description=__doc__).parse_args()
lines = today()
if gone := lost(lines):
    sys.exit("\n  ".join(["These were promised, and are no longer true. Mend the code:", *gone]))
for line in sorted(add(lines)):
    print("+", line)
