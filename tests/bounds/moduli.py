"""The fields whose contracts are proved. A modulus need not be prime for that."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from build import ROOT, UNITS

ONE_VALUE = "1x8"
EVERY_WIDTH_UP_TO = 49  # limbs: the last with routines of its own is 48
WIDER = (56, 57, 60, 61, 64, 72, 80, 81, 96, 120, 121, 144, 178)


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


def extremes(bits: list[int], limbs: int, degree: int) -> Iterator[int]:
    most = bits[-1]
    yield largest(most)
    yield largest(most, most // 2)
    if limbs > EVERY_WIDTH_UP_TO and limbs % 2 == 0 and limbs != WIDER[-1]:
        return
    yield largest(most - 10)  # whose dot products are limited by their columns
    if limbs <= EVERY_WIDTH_UP_TO:
        yield smallest(bits[0])
        yield largest(most, most - 2)
        if degree == 1:
            yield largest(most - 1)  # with a fifth spare bit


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
        if wanted == degree and any(p.bit_length() in bits for bits in table.values())
    ]


def shipped(prover: Path) -> list[Case]:
    return of_files(prover, list(ROOT.glob("params/*.json")))


def everything(prover: Path) -> list[Case]:
    return shipped(prover) + [
        Case(unit, degree, p)
        for unit, degree, table in fields(prover)
        for limbs, bits in table.items()
        if limbs <= EVERY_WIDTH_UP_TO or (limbs in WIDER and degree == 1)
        for p in extremes(bits, limbs, degree)
    ]


def quick(prover: Path) -> list[Case]:
    """Real primes of up to 512 bits, and the largest modulus of a width for each method."""
    return [case for case in shipped(prover) if case.p.bit_length() in (253, 434, 511)] + [
        Case(unit, degree, largest(table[limbs][-1] - spare, zeros))
        for unit, degree, table in fields(prover)
        for limbs, spare, zeros in ((6, 0, 2), (20, 1, 2), (25, 0, 600), (40, 0, 2))
        if degree == 1 or limbs == 6
    ]
