"""Strips: the product of a block of k limbs and a stream of any length. See field_adx_wide.c.

The block lies in the red zone, and k limbs of the running sum in a window of registers. A row takes
one limb of the stream and one of the sum in memory, and gives the latter back finished. With
B = 2^64, window + block * limb + limb < B^(k + 1), so no carry leaves a row. The window slides
(adx_rows.py), so a single row is the loop's body.
"""

from collections.abc import Sequence

from adx_rows import sliding_row
from adx_syntax import add, at, clear, each, emit, function, limbs, local, move

WIDTHS = range(5, 11)
MULTIPLE_WIDTHS = range(3, 11)

WINDOW = ("r8", "r9", "r10", "r11", "rbx", "rbp", "r12", "r13", "r14", "r15")
END, SUM, NEG_INVERSE, CARRY = (local(len(WINDOW) + i) for i in range(4))


def block_of(k: int) -> list[str]:
    """The k limbs just below rsp."""
    return [local(k - 1 - j) for j in range(k)]


def row(window: Sequence[str], block: Sequence[str], word: str | None) -> None:
    """(window, word) = window + block * rdx + word. With no word, the low limb is dropped."""
    sliding_row(window, block, "rcx", addend=word, low=word)


def prepare_rows() -> None:
    """The sum at rdi takes rcx rows."""
    emit("lea rax, [rdi+8*rcx]", f"mov {END}, rax")


def copy_block(k: int, pointer: str) -> None:
    for target, source in zip(block_of(k), limbs(pointer, k), strict=True):
        emit(f"mov rax, {source}; mov {target}, rax")


def rows(k: int, skipped: int) -> None:
    """The rows from number `skipped` on, if any, of the stream at rsi. Leaves rdi at END."""
    emit("sub rsi, rdi")
    if skipped:
        emit(f"add rdi, {8 * skipped}", f"cmp rdi, {END}", "je 2f")
    emit(".p2align 4")
    print("1:")
    emit("mov rdx, [rdi+rsi]")
    row(WINDOW[:k], block_of(k), at("rdi", 0))
    emit("add rdi, 8", f"cmp rdi, {END}", "jne 1b")
    if skipped:
        print("2:")


def product(k: int) -> None:
    """(t, stream, block, n). t[0 .. n + k] += block * stream, which must not carry out."""
    window, top = WINDOW[:k], limbs("rdi", k)
    with function(f"strip_product_{k}", window):
        prepare_rows()
        copy_block(k, "rdx")
        clear(window)
        rows(k, 0)
        add(window, top)
        move(top, window)
        emit(f"adc qword ptr {at('rdi', 8 * k)}, 0")


def triangle(k: int) -> None:
    """(t, a, n). t[0 .. n + k) = t[0 .. n) + the sum of a[i] a[j] B^(i + j), i < k, i < j < n.

    The window widens by a limb with each row that lies within the block.
    """
    window = WINDOW[:k]
    with function(f"strip_triangle_{k}", window):
        emit("mov rcx, rdx")
        prepare_rows()
        copy_block(k, "rsi")
        clear(window)
        for j in range(1, k):
            emit(f"mov rdx, {at('rsi', 8 * j)}")
            row(window[:j], limbs("rsi", j), at("rdi", 8 * j))
        rows(k, k)
        move(limbs("rdi", k), window)


def add_window_and_carry(window: Sequence[str]) -> None:
    """Adds both to the limbs at rdi, and leaves the next carry in rax."""
    top = limbs("rdi", len(window))
    emit(f"mov rax, {CARRY}", "neg rax")
    each("adc", "adc", window, top)
    move(top, window)
    emit("mov eax, 0", "adc eax, 0")


def reduction(k: int) -> None:
    """(t, p, -1/p, n, carry). Adds carry B^n and q p to t[0 .. n + k), and returns the carry.

    The k limbs of q clear those of t, which are left unwritten. They are found in k rows over the
    low limbs of p, and are then the block for the rest of p.
    """
    window = WINDOW[:k]
    with function(f"strip_reduction_{k}", window):
        prepare_rows()
        move([SUM, NEG_INVERSE, CARRY], ["rdi", "rdx", "r8"])
        move(window, limbs("rdi", k))
        emit(f"mov rdi, {-k}", ".p2align 4")
        print("1:")
        emit(f"mov rdx, {NEG_INVERSE}", f"imul rdx, {window[0]}", "mov [rsp+8*rdi], rdx")
        row(window, limbs("rsi", k), None)
        emit("add rdi, 1", "jnz 1b", f"mov rdi, {SUM}")
        rows(k, k)
        add_window_and_carry(window)


def multiple(k: int) -> None:
    """(t, stream, block, n, carry). As `product`, but with the carries of `reduction`."""
    window = WINDOW[:k]
    with function(f"strip_multiple_{k}", window):
        prepare_rows()
        emit(f"mov {CARRY}, r8")
        copy_block(k, "rdx")
        clear(window)
        rows(k, 0)
        add_window_and_carry(window)


def routines() -> None:
    for routine in (product, triangle, reduction):
        for k in WIDTHS:
            routine(k)
    for k in MULTIPLE_WIDTHS:
        multiple(k)
