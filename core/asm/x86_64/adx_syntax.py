"""Operands, instructions and functions in Intel syntax, for the System V x86-64 ABI."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

LIMBS_HEADER = (Path(__file__).parents[2] / "base/limbs.h").read_text(encoding="utf-8")
MAX_LIMBS = int(re.findall(r"MAX_PRIME_BITS = (\d+)", LIMBS_HEADER)[0]) // 64 + 1

# Offsets in `struct modulus`; field_adx.c asserts them.
NEG_INVERSE, RECIPROCAL, P = 0, 8, 16
NEG_P, LIMBS = P + 8 * MAX_LIMBS, P + 16 * MAX_LIMBS

CALLEE_SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")


def at(base: str, offset: int) -> str:
    return f"[{base}{offset:+d}]" if offset else f"[{base}]"


def limbs(base: str, n: int, offset: int = 0) -> list[str]:
    return [at(base, offset + 8 * i) for i in range(n)]


def local(index: int) -> str:
    """A word in the red zone, for a routine that calls nothing."""
    assert index < 16
    return at("rsp", -8 * (index + 1))


def emit(*instructions: str) -> None:
    for instruction in instructions:
        print(f"\t{instruction}")


def each(first: str, rest: str, targets: Sequence[str], sources: Sequence[str]) -> None:
    """One instruction per limb: `first` on the lowest, `rest` on the others."""
    pairs = enumerate(zip(targets, sources, strict=True))
    emit("; ".join(f"{rest if i else first} {target}, {source}" for i, (target, source) in pairs))


def move(targets: Sequence[str], sources: Sequence[str]) -> None:
    each("mov", "mov", targets, sources)


def clear(registers: Sequence[str]) -> None:
    each("xor", "xor", registers, registers)


def add(targets: Sequence[str], sources: Sequence[str]) -> None:
    each("add", "adc", targets, sources)


def subtract(targets: Sequence[str], sources: Sequence[str]) -> None:
    each("sub", "sbb", targets, sources)


@contextmanager
def unrolled(count: int, stride: int = 1) -> Iterator[str]:
    """The assembler repeats the body. Gives the offset in bytes, which grows by `stride` limbs."""
    emit(".irp offset, " + ", ".join(str(8 * stride * i) for i in range(count)))
    yield "\\offset"
    emit(".endr")


class Frame:
    """Hands out the words above rsp, for a routine that calls others."""

    def __init__(self) -> None:
        self.size = 0

    def take(self, count: int) -> list[str]:
        self.size += 8 * count
        return limbs("rsp", count, self.size - 8 * count)


@contextmanager
def reserving(frame: Frame | None) -> Iterator[None]:
    if frame:
        emit(f"sub rsp, {frame.size}; .cfi_adjust_cfa_offset {frame.size}")
    yield
    if frame:
        emit(f"add rsp, {frame.size}; .cfi_adjust_cfa_offset {-frame.size}")


@contextmanager
def subroutine(symbol: str, frame: Frame | None = None) -> Iterator[None]:
    """Only the assembly calls it, with registers of its own choice."""
    print()
    emit(".p2align 6", f".type {symbol}, @function")
    print(f"{symbol}:")
    emit(".cfi_startproc")
    with reserving(frame):
        yield
    emit("ret", ".cfi_endproc", f".size {symbol}, .-{symbol}")


@contextmanager
def function(name: str, clobbers: Sequence[str], frame: Frame | None = None) -> Iterator[None]:
    symbol = f"isomt_adx_{name}"
    saved = [register for register in CALLEE_SAVED if register in clobbers]
    with subroutine(symbol):
        emit(f".globl {symbol}", f".hidden {symbol}", "_CET_ENDBR")
        for register in saved:
            emit(f"push {register}; .cfi_adjust_cfa_offset 8; .cfi_rel_offset {register}, 0")
        with reserving(frame):
            yield
        for register in reversed(saved):
            emit(f"pop {register}; .cfi_adjust_cfa_offset -8; .cfi_restore {register}")
