#!/usr/bin/env python3
"""Proves the lane routines' contracts. docs/checks.md says what that covers."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import moduli
from build import ROOT, build
from faults import FAULTS, QUICK_FAULTS
from moduli import Case

CARRY_VECTOR = Case(moduli.ONE_VALUE, 1, 0)


def run(prover: Path, case: Case, lane: int = 0) -> tuple[bool, str]:
    """Whether all is proved, and the number of claims or else the first failure."""
    field = [] if case == CARRY_VECTOR else [case.unit, str(case.degree), str(lane), f"{case.p:x}"]
    done = subprocess.run([prover, *field], stdout=subprocess.PIPE, text=True, check=False)
    return done.returncode == 0, done.stdout.strip() or f"status {done.returncode}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/test-bounds", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few moduli and planted faults")
    parser.add_argument("files", nargs="*", type=Path, help="only these parameter files' primes")
    options = parser.parse_args()
    folder = ROOT / "build/bounds"
    objects = build(ROOT / "core", folder, {})
    prover = folder / "prover"
    if options.files:
        chosen, faults = moduli.of_files(prover, options.files), FAULTS[:0]
    elif options.quick:
        chosen, faults = moduli.quick(prover), FAULTS[:QUICK_FAULTS]
    else:
        chosen, faults = moduli.everything(prover), FAULTS
    if not chosen:
        parser.error("no file has a prime `p` that the lanes can take")

    failures = claims = 0
    for fault in faults:
        proved, message = run(fault.plant(folder / "planted", objects), fault.case)
        caught = not proved and fault.message in message and run(prover, fault.case)[0]
        print(f"{'caught' if caught else 'MISSED'}: {fault.name} ({message})", flush=True)
        failures += not caught

    chosen = sorted(dict.fromkeys([CARRY_VECTOR, *chosen]), key=lambda case: case.p)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(run, prover, case, lane) for lane, case in enumerate(chosen)]
        for case, job in zip(chosen, jobs, strict=True):
            proved, message = job.result()
            if proved:
                claims += int(message)
            else:
                print(f"UNPROVED: {case}: {message}", flush=True)
                failures += 1
    print(f"bounds: {claims} claims proved in {len(chosen) - 1} fields, {failures} failures")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
