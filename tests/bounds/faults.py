"""Faults that are planted in a copy of the sources, and that the prover must catch."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from build import ROOT, Part, build
from moduli import ONE_VALUE, Case, largest


@dataclass(frozen=True)
class Fault:
    name: str
    file: str  # under core/simd
    before: str
    after: str
    rebuilt: str  # the source file that shows it
    case: Case
    message: str

    def plant(self, folder: Path, objects: dict[Part, Path]) -> Path:
        """Returns the faulty prover."""
        shutil.rmtree(folder, ignore_errors=True)
        core = Path(shutil.copytree(ROOT / "core", folder / "core"))
        file = core / "simd" / self.file
        if self.before not in file.read_text():
            raise SystemExit(f"cannot plant {self.name}: {self.file} has no `{self.before}`")
        file.write_text(file.read_text().replace(self.before, self.after))
        stale = [(self.rebuilt, unit) for unit in ("", self.case.unit.replace(ONE_VALUE, "ifma"))]
        build(core, folder, {part: file for part, file in objects.items() if part not in stale})
        return folder / "prover"


QUICK_FAULTS = 3
FAULTS = [
    Fault(
        "a missing carry",
        "routines/rows.h",
        "shorten_4x2(t, h);",
        ";",
        "products.c",
        Case("avx512f", 1, largest(1340)),
        "Fp paired mul: a limb may be too large",
    ),
    Fault(
        "one term too many for a dot product's value",
        "field_lanes.c",
        "L->dot_limit = dot_limit_for(L);",
        "L->dot_limit = dot_limit_for(L) + 1;",
        "field_lanes.c",
        Case("ifma", 1, largest(516)),
        "dot of 5 terms: the result may be too large",
    ),
    Fault(
        "a spare bit too few",
        "vector_unit.h",
        " SPARE_BITS = 4,",
        " SPARE_BITS = 3,",
        "field_lanes.c",
        Case("ifma", 1, largest(517)),
        "vector mul: the result may be too large",
    ),
    Fault(
        "too many terms for a dot product's columns",
        "field_lanes.c",
        "by_columns - 2",
        "by_columns",
        "field_lanes.c",
        Case("avx512f", 1, largest(21 * 28 - 10)),
        "a column may overflow",
    ),
    Fault(
        "a wide dot product that never carries",
        "routines/wide.h",
        "shorten_columns(t, 2 * n);",
        ";",
        "products.c",
        Case("ifma", 1, largest(28 * 52 - 14)),
        "a column may overflow",
    ),
    Fault(
        "Orup's reduction without its spare bit",
        "field_lanes.c",
        "takes_orup(L->unit, n, F->mod.bits) ? n - 2 : 0",
        "n - 2",
        "field_lanes.c",
        Case("ifma", 1, largest(516)),
        "Fp paired mul: the result may be too large",
    ),
    Fault(
        "Fp2 without its spare bit",
        "vector_unit.h",
        "SPARE_BITS + (degree - 1)",
        "SPARE_BITS",
        "field_lanes.c",
        Case("avx512f", 2, largest(10 * 28 - 4)),
        "Fp2 full mul: the result may be too large",
    ),
    Fault(
        "a factor that does not carry",
        "routines/fp2_8x1.h",
        "j > 0 ? sum[j - 1] >> RADIX_BITS : v_all(0)",
        "v_all(0)",
        "unrolled.c",
        Case("ifma", 2, largest(255)),
        "Fp2 full mul",
    ),
    Fault(
        "Karatsuba's product of two carries left out",
        "routines/wide.h",
        "t[2 * h] += f_carry & a_carry;",
        "",
        "products.c",
        Case("ifma", 1, largest(40 * 52 - 4)),
        "dot of 4 terms",
    ),
    Fault(
        "a sum that subtracts 1 too much",
        "routines/fp_8x1.h",
        "low_carry = v_all(1)",
        "low_carry = v_all(0)",
        "any_width.c",
        Case("avx_ifma", 1, largest(1024)),
        "add: the result may be",
    ),
    Fault(
        "Winograd's real part raised too little",
        "routines/fp2_winograd.h",
        "MAX_WINOGRAD_TERMS / 2",
        "MAX_WINOGRAD_TERMS / 8",
        "unrolled.c",
        Case("ifma", 2, largest(255)),
        "Winograd of 63 terms",
    ),
    Fault(
        "a difference that is lifted too little",
        "field_lanes.c",
        "62",
        "54",
        "field_lanes.c",
        Case("ifma", 1, largest(516)),
        "Fp full mix: a column may overflow",
    ),
    Fault(
        "a product by a table whose top row starts a column too low",
        "routines/ladder_4x2.c",
        "t[shift + j] = v_add_low(t[shift + j],",
        "t[j] = v_add_low(t[j],",
        "inlined.c",
        Case("ifma", 1, largest(515)),
        "product by a table",
    ),
    Fault(
        "a 1x8-way sum that is compared with p's summary itself",
        "routines/fp_1x8.c",
        "S->summary_of_p + 1",
        "S->summary_of_p",
        "carries_1x8.c",
        Case(ONE_VALUE, 1, largest(1024)),
        "add: the result may be negative",
    ),
    Fault(
        "a 1x8-way carry that does not ripple",
        "routines/fp_1x8.c",
        "v_all(RADIX_MASK - 1)",
        "v_all(RADIX_MASK)",
        "carries_1x8.c",
        Case(ONE_VALUE, 1, 0),
        "carry_vector: a carry may be lost",
    ),
]
