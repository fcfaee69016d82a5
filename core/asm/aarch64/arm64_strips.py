"""Strips: the product of a block of k limbs in registers and a stream of n limbs in memory.

Each takes (t, stream, n, carry, extra), adds to t[0 .. n + k), and returns the carry out of those.
With B = 2^64, the carry that it takes counts B^n. So it is the one that the strip before returned.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from arm64_rows import reduction_row, sliding_row
from arm64_syntax import (
    FACTOR,
    Registers,
    allocate,
    chain,
    clear,
    emit,
    function,
    load,
    repeat,
    store,
)

WIDTHS = range(1, 11)

SUM, STREAM, ROWS, CARRY, EXTRA = (f"x{i}" for i in range(5))


@contextmanager
def strip(name: str, k: int, rows_done: int) -> Iterator[tuple[Registers, Registers]]:
    """The body fills the window and the block, and does the first rows. EXTRA is in the window."""
    window, block = allocate(k + 1, k, keep=[SUM, STREAM, ROWS, CARRY])
    with function(f"{name}_{k}", 1):
        yield window, block
        if rows_done:
            emit(*(f"add {pointer}, {pointer}, #{8 * rows_done}" for pointer in (SUM, STREAM)))
            emit(f"sub {ROWS}, {ROWS}, #{rows_done}", f"cbz {ROWS}, 2f")
        print("1:")
        emit(f"ldr {FACTOR}, [{STREAM}], #8")
        sliding_row(window, block, f"[{SUM}]", adds=True)
        emit(f"add {SUM}, {SUM}, #8", f"sub {ROWS}, {ROWS}, #1", f"cbnz {ROWS}, 1b")
        print("2:")
        load(block, SUM)
        emit(f"cmp {CARRY}, #1")
        chain("add", block, block, window[:k], first=False)
        store(block, SUM)
        emit("adc x0, xzr, xzr")


def product(k: int) -> None:
    """Adds the stream times the k limbs at `extra`, which may lie below t. Needs n >= 1."""
    with strip("product", k, 0) as (window, block):
        load(block, EXTRA)
        clear(window[:k])


def triangle(k: int) -> None:
    """Adds stream[i] stream[j] B^(i + j), for i < k and i < j < n. Needs n >= k.

    The window widens by a limb with each row that lies within the block.
    """
    with strip("triangle", k, k) as (window, block):
        load(block, STREAM)
        for j in range(1, k):
            clear([window[j - 1]])
            sliding_row(
                window[: j + 1], block[:j], f"[{SUM}, #{8 * j}]", adds=True, factor=block[j]
            )
        clear([window[k - 1]])


def reduction(k: int) -> None:
    """Adds q p, for p the stream and -1/p in `extra`. Needs n >= k.

    The k limbs of q would clear those of t, and take their place. They are found in k rows over the
    low limbs of p, and are then the block for the rest of p.
    """
    with strip("reduction", k, k) as (window, block):
        emit(f"str {EXTRA}, [sp]")
        load(block, STREAM)
        load(window[:k], SUM)
        with repeat(range(0, 8 * k, 8)) as at:
            reduction_row(window, block, "[sp]")
            emit(f"str {FACTOR}, [{SUM}, #{at}]")
        load(block, SUM)


def routines() -> None:
    for routine in (product, triangle, reduction):
        for k in WIDTHS:
            routine(k)
