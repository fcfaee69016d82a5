"""The fields whose contracts are proved. A modulus need not be prime for that."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from build import ROOT, UNITS

ONE_VALUE = "1x8"
LONGEST_PAIRED = 54  # limbs. Wider values share their routines, and take longer to prove.
SOME_WIDER = (55, 60, 61, 72, 80, 81, 120, 121, 178)


@dataclass(frozen=True)
class Case:
    unit: str
    degree: int
    p: int

    def __str__(self) -> str:
        zeros = ((self.p + 1) & -(self.p + 1)).bit_length() - 1
        field = "Fp" if self.degree == 1 else "Fp2"
        return f"{self.unit}, {field}, {self.p.bit_length()} bits, 2^{zeros} divides p + 1"


def largest(bits: int, zeros: int = 2) -> int:
    """The largest p of so many bits for which p + 1 is an odd multiple of 2^zeros."""
    return (1 << bits) - (1 << zeros) - 1


def smallest(bits: int) -> int:
    return (1 << bits - 1) + 3 if bits > 3 else 7


def widths(prover: Path, unit: str, degree: int) -> dict[int, list[int]]:
    """For each number of limbs, the bits that a modulus can have."""
    found: dict[int, list[int]] = {}
    for line in subprocess.check_output([prover, unit, str(degree)], text=True).splitlines():
        bits, limbs = map(int, line.split())
        found.setdefault(limbs, []).append(bits)
    return found


def extremes(unit: str, degree: int, limbs: int, bits: list[int]) -> Iterator[int]:
    most, narrow = bits[-1], limbs <= LONGEST_PAIRED
    if narrow or degree == 1 or limbs in SOME_WIDER:
        yield largest(most)
    if narrow or (degree == 1 and limbs in SOME_WIDER):
        yield smallest(bits[0])
        yield largest(most, most // 2)
        yield largest(most, most - 2)
    if narrow and degree == 1 and unit != ONE_VALUE:
        yield largest(most - 1)  # with a fifth spare bit
    if limbs <= (80 if degree == 1 else 10):
        yield largest(most - 10)  # whose dot products are limited by their columns


def fields(prover: Path) -> Iterator[tuple[str, int, dict[int, list[int]]]]:
    for unit, degree in [*((unit, d) for unit in UNITS for d in (1, 2)), (ONE_VALUE, 1)]:
        yield unit, degree, widths(prover, unit, degree)


def of_files(prover: Path, files: list[Path]) -> list[Case]:
    sets = [data for file in files if "p" in (data := json.loads(file.read_text()))]
    primes = sorted({(int(str(data["p"]), 0), 2 if "a" in data else 1) for data in sets})
    return [
        Case(unit, degree, p)
        for unit, degree, table in fields(prover)
        for p, wanted in primes
        if degree <= wanted and any(p.bit_length() in bits for bits in table.values())
    ]


def shipped(prover: Path) -> list[Case]:
    return of_files(prover, list(ROOT.glob("params/*.json")))


def everything(prover: Path) -> list[Case]:
    return shipped(prover) + [
        Case(unit, degree, p)
        for unit, degree, table in fields(prover)
        for limbs, bits in table.items()
        for p in extremes(unit, degree, limbs, bits)
    ]


def quick(prover: Path) -> list[Case]:
    """Real primes of up to 512 bits, and the largest modulus of a width for each method."""
    return [case for case in shipped(prover) if case.p.bit_length() in (253, 434, 511)] + [
        Case(unit, degree, largest(table[limbs][-1] - spare, zeros))
        for unit, degree, table in fields(prover)
        for limbs, spare, zeros in ((6, 0, 2), (20, 1, 2), (28, 10, 600), (64, 0, 2))
        if degree == 1 or limbs == 6
    ]
