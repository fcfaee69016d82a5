"""Instructions, registers and functions, for the AArch64 procedure call standard on ELF."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout

# Offsets in `struct modulus`; field_arm64.c asserts them.
NEG_INVERSE, RECIPROCAL, P = 0, 8, 16

# x18 is the platform's. The return address stays in x30, so no routine has to sign it.
CALLEE_SAVED = [f"x{i}" for i in range(19, 30)]
FACTOR, HALVES = "x15", ("x16", "x17")  # a row's multiplier, and the halves of its products

Registers = Sequence[str]


def emit(*instructions: str) -> None:
    print("\t" + "; ".join(instructions))


def allocate(*counts: int, keep: Registers) -> list[list[str]]:
    """Groups of registers, among which may be any argument that is not kept."""
    free = (r for r in [*(f"x{i}" for i in range(15)), *CALLEE_SAVED] if r not in keep)
    return [[next(free) for _ in range(count)] for count in counts]


def transfer(kind: str, registers: Registers, base: str, offset: int) -> None:
    """The registers two at a time. One that replaces the base goes last."""
    pairs = [(registers[i : i + 2], offset + 8 * i) for i in range(0, len(registers), 2)]
    pairs.sort(key=lambda pair: base in pair[0])
    emit(*(f"{kind}{'rp'[len(r) - 1]} {', '.join(r)}, [{base}, #{at}]" for r, at in pairs))


def load(registers: Registers, base: str, offset: int = 0) -> None:
    transfer("ld", registers, base, offset)


def store(registers: Registers, base: str, offset: int = 0) -> None:
    transfer("st", registers, base, offset)


def clear(registers: Registers) -> None:
    emit(*(f"mov {register}, #0" for register in registers))


def carrying(operation: str, *, first: bool) -> str:
    """The step of a chain of "add" or "sub" that starts it, or one that takes the carry."""
    return f"{operation}s" if first else {"add": "adcs", "sub": "sbcs"}[operation]


def chain(operation: str, r: Registers, a: Registers, b: Registers, *, first: bool = True) -> None:
    """r = a + b or a - b, limb by limb."""
    steps = enumerate(zip(r, a, b, strict=True))
    emit(*(f"{carrying(operation, first=first and i == 0)} {', '.join(s)}" for i, s in steps))


@contextmanager
def repeat(offsets: range) -> Iterator[str]:
    """The assembler unrolls the body, once for each offset."""
    emit(f".irp at, {', '.join(map(str, offsets))}")
    yield "\\at"
    emit(".endr")


@contextmanager
def function(name: str, stack_limbs: int = 0) -> Iterator[None]:
    """Saves the registers that the body turns out to use, above its own limbs at sp."""
    with redirect_stdout(io.StringIO()) as body:
        yield
    symbol = f"isomt_arm64_{name}"
    saved = [r for r in CALLEE_SAVED if re.search(rf"\b{r}\b", body.getvalue())]
    frame = 16 * ((stack_limbs + len(saved) + 1) // 2)
    print()
    emit(".p2align 5", f".globl {symbol}", f".hidden {symbol}", f".type {symbol}, %function")
    print(f"{symbol}:")
    emit(".cfi_startproc", "BTI_C")
    if frame:
        emit(f"sub sp, sp, #{frame}", f".cfi_def_cfa_offset {frame}")
    if saved:
        store(saved, "sp", 8 * stack_limbs)
        emit(*(f".cfi_rel_offset {r}, {8 * (stack_limbs + i)}" for i, r in enumerate(saved)))
    print(body.getvalue(), end="")
    if saved:
        load(saved, "sp", 8 * stack_limbs)
        emit(*(f".cfi_restore {r}" for r in saved))
    if frame:
        emit(f"add sp, sp, #{frame}", ".cfi_def_cfa_offset 0")
    emit("ret", ".cfi_endproc", f".size {symbol}, .-{symbol}")
