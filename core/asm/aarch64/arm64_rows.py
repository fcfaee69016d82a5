"""Rows: a block of k limbs in registers times one limb, added to a window of the running sum.

There is one carry flag, so a row adds all its low halves (MUL), and then all its high halves
(UMULH): four instructions for a limb product. A window has k + 1 registers, and the top one is
empty between rows. Most rows write their high halves one register down. That slides the window for
free, so that every row of a routine is the same code.
"""

from collections.abc import Sequence

from arm64_syntax import FACTOR, HALVES, Registers, carrying, emit


def halves(multiply: str, block: Registers, factor: str = FACTOR) -> list[tuple[str, str, str]]:
    return [(multiply, limb, factor) for limb in block]


def add_halves(
    r: Registers,
    a: Registers,
    products: Sequence[tuple[str, str, str]],
    operation: str = "add",
    *,
    first: bool = True,
) -> None:
    """r = a + the products. Each starts a step early, for CPUs that keep to the program's order."""
    starts = [
        f"{multiply} {HALVES[j % 2]}, {x}, {y}" for j, (multiply, x, y) in enumerate(products)
    ]
    line = starts[:1]
    for j, (target, source, _) in enumerate(zip(r, a, products, strict=True)):
        step = f"{carrying(operation, first=first and j == 0)} {target}, {source}, {HALVES[j % 2]}"
        emit(*line, *starts[j + 1 : j + 2], step)
        line = []


def add_low_halves(window: Registers, block: Registers, factor: str = FACTOR) -> None:
    add_halves(window[:-1], window[:-1], halves("mul", block, factor))
    emit(f"adc {window[-1]}, xzr, xzr")


def add_row(window: Registers, block: Registers, factor: str = FACTOR) -> None:
    """window += block * factor. It does not slide, and fills the top register."""
    add_low_halves(window, block, factor)
    add_halves(window[1:], window[1:], halves("umulh", block, factor))


def sliding_row(
    window: Registers, block: Registers, address: str, *, adds: bool, factor: str = FACTOR
) -> None:
    """(window, limb) = window + block * factor, plus the limb at that address if it `adds`.

    With B = 2^64 that is below B^(k + 1), so no carry leaves a row.
    """
    add_low_halves(window, block, factor)
    low = window[0]
    if adds:
        emit(f"ldr {HALVES[1]}, {address}", f"adds {low}, {low}, {HALVES[1]}")
    emit(f"str {low}, {address}")
    add_halves(window[:-1], window[1:], halves("umulh", block, factor), first=not adds)


def reduction_row(window: Registers, p: Registers, neg_inverse: str, *, full: bool = False) -> None:
    """window = (window + q p) / B, and FACTOR = q. The top register counts if the window is `full`.

    The lowest half only clears the lowest limb, and so carries unless that is 0.
    """
    low, *middle, top = window
    emit(f"ldr {FACTOR}, {neg_inverse}", f"mul {FACTOR}, {FACTOR}, {low}", f"cmp {low}, #1")
    add_halves(middle, middle, halves("mul", p[1:]), first=False)
    emit(f"adc {top}, {top if full else 'xzr'}, xzr")
    add_halves(window[:-1], window[1:], halves("umulh", p))
