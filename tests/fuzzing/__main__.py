"""Fuzz Felt's parsers with atheris, in turn. An input that breaks one is saved, and ends the run."""

import argparse
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from random import Random

from fuzzing.mutation import mutate

TARGETS = (
    *("datagram", "text", "replies", "web", "pages"),
    *("log", "phh", "settings", "scenario", "backup", "stored", "keys", "bots", "typed"),
)
MAX_BYTES = 1 << 16
SLOW_SECONDS = 60


def fuzz(name, seconds, keep):
    import atheris

    packages = ["felt", "felt_bank", "felt_cli", "felt_dealer", "felt_edge", "felt_terminal", "felt_web"]
    with atheris.instrument_imports(include=packages, enable_loader_override=False):
        target = import_module(f"fuzzing.{name}")
        seeds = target.seeds()
        for seed in seeds:  # here, so that what a command imports late is instrumented too
            target.check(seed)
    corpus = keep / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def mutator(data, most, seed):
        chance = Random(seed)
        return (
            mutate(data, target.WORDS, chance)[:most] if chance.random() < 0.7 else atheris.Mutate(data, most)
        )

    flags = {
        "max_total_time": seconds,
        "max_len": MAX_BYTES,
        "timeout": SLOW_SECONDS,
        "artifact_prefix": f"{corpus}-",
        "print_final_stats": 1,
    }
    arguments = [sys.argv[0], str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, target.check, custom_mutator=mutator)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    default = Path(tempfile.gettempdir(), f"felt-fuzz-{os.getuid()}")
    parser.add_argument("--keep", type=Path, default=default, help="the folder for inputs, good and bad")
    options = parser.parse_args()
    if strays := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {min(strays)}")
    if len(options.targets) == 1:
        fuzz(options.targets[0], options.seconds, options.keep)  # it ends the process
    for name in options.targets or TARGETS:
        flags = [name, "--seconds", str(options.seconds), "--keep", options.keep]
        if subprocess.run([sys.executable, "-m", "fuzzing", *flags]).returncode:
            sys.exit(f"The {name} target failed; the input is in {options.keep}.")


if __name__ == "__main__":
    main()
