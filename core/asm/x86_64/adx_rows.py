"""Rows: a window of registers plus a block of limbs times rdx.

A row adds low halves along the carry flag and high halves along the overflow flag. It clobbers rax
and one spare register.
"""

from collections.abc import Sequence

from adx_syntax import emit

ZERO = "[rip+.Lzero]"


def first_row(window: Sequence[str], block: Sequence[str]) -> None:
    """window = block * rdx, over one limb more than the block has."""
    emit(f"mulx {window[1]}, {window[0]}, {block[0]}")
    for j in range(1, len(block)):
        emit(f"mulx {window[j + 1]}, rax, {block[j]}; {'adc' if j > 1 else 'add'} {window[j]}, rax")
    emit(f"adc {window[len(block)]}, 0")


def add_row(
    window: Sequence[str], block: Sequence[str], spare: str, *, zeroed: str = "eax"
) -> None:
    """window += block * rdx, modulo the window's size: one or two limbs more than the block.

    Clearing the flags first sets a register to 0, which may be the window's top.
    """
    emit(f"xor {zeroed}, {zeroed}")
    for j, source in enumerate(block):
        emit(f"mulx {spare}, rax, {source}; adcx {window[j]}, rax; adox {window[j + 1]}, {spare}")
    top = window[len(block) :]
    if len(top) == 2:
        emit(f"adox {top[1]}, {ZERO}")
    emit("; ".join(f"adc {register}, 0" for register in top))


def sliding_row(
    window: Sequence[str],
    block: Sequence[str],
    spare: str,
    *,
    addend: str | None = None,
    low: str | None = None,
) -> None:
    """(window, low) = window + block * rdx + addend, which must fit.

    Each high half lands one register down, which slides the window for free. The window may come in
    with a limb more than the block has; that register is then left over.
    """
    limbs = [spare, *window, ZERO]
    emit("xor eax, eax", f"mov {spare}, {window[0]}")
    if addend:
        emit(f"adox {spare}, {addend}")
    for j, source in enumerate(block):
        below, high, above = limbs[j : j + 3]
        emit(f"mulx {high}, rax, {source}; adox {high}, {above}; adcx {below}, rax")
    emit(f"adc {window[len(block) - 1]}, 0")
    if low:
        emit(f"mov {low}, {spare}")


def diagonal_step(words: Sequence[str], factor: str) -> None:
    """Doubles two words along the carry flag, and adds a square along the overflow flag.

    Clobbers rdx, r8 and r9.
    """
    emit(f"mov rdx, {factor}; mulx r9, r8, rdx")
    for half, word in zip(("r8", "r9"), words, strict=True):
        emit(f"mov rax, {word}; adcx rax, rax; adox rax, {half}; mov {word}, rax")
