"""Blocks: whole products, squares and reductions of 2k limbs, whose halves fit in registers.

With B = 2^64 and H the size of a half, a = a0 + a1 H. Karatsuba's method is, for a0 b0 = l0 + l1 H
and u = a1 b1 + l1:

    a b = (l0 + u H)(1 + H) + (a0 - a1)(b1 - b0) H.

If those differences are d - x H and e - y H, their product is d e - (x e + y d) H + x y H^2. So no
factor has a secret sign. In a subroutine, rdi points at the result, rsi at a and rcx at b.
"""

from collections.abc import Sequence
from typing import NamedTuple

from adx_resident import SPARE, WINDOW, registers
from adx_rows import diagonal_step, sliding_row
from adx_syntax import (
    Frame,
    add,
    at,
    clear,
    each,
    emit,
    function,
    limbs,
    move,
    subroutine,
    subtract,
    unrolled,
)

HALVES = range(5, 9)


def parts(pointer: str, count: int, size: int) -> list[list[str]]:
    return [limbs(pointer, size, 8 * size * i) for i in range(count)]


def chunks(size: int) -> list[slice]:
    return [slice(0, size)] if size in HALVES else [slice(0, size // 2), slice(size // 2, size)]


class Term(NamedTuple):
    instruction: str  # adc or sbb
    words: Sequence[str]
    carry: str  # a register that holds minus the carry or borrow, between chunks and afterwards
    carries_in: bool = False


def long_sum(result: Sequence[str], first: Sequence[str], *terms: Term) -> None:
    """Goes through the registers in chunks, so that the terms' carry chains overlap."""
    for chunk in chunks(len(result)):
        value = WINDOW[: len(result[chunk])]
        move(value, first[chunk])
        for instruction, words, carry, carries_in in terms:
            if chunk.start or carries_in:
                emit(f"neg {carry}")
                each(instruction, instruction, value, words[chunk])
            else:
                (add if instruction == "adc" else subtract)(value, words[chunk])
            emit(f"sbb {carry}, {carry}")
        move(result[chunk], value)


def store_masked(result: Sequence[str], words: Sequence[str] | None, mask: str) -> None:
    """Without words, it takes the one chunk that is in the registers."""
    for chunk in chunks(len(result)):
        value = WINDOW[: len(result[chunk])]
        if words:
            move(value, words[chunk])
        each("and", "and", value, [mask] * len(value))
        move(result[chunk], value)


def add_with(value: Sequence[str], words: Sequence[str], carry: str) -> None:
    """Adds one more if `carry` is not 0."""
    emit(f"mov rax, {carry}", "neg rax")
    each("adc", "adc", value, words)


def product(k: int, *, adding: bool) -> None:
    """[rdi] = a b in 3k^2 limb products, or [rdi] += a b + rdx H^2 with the carry in rax.

    Each product of halves begins from a sum that it would otherwise be added to.
    """
    value, top, frame = WINDOW[:k], WINDOW[k], Frame()
    d, e, xe, yd = (frame.take(k) for _ in range(4))
    xy, carry, pointer, carry_in = frame.take(4)
    (a0, a1), (b0, b1), t = parts("rsi", 2, k), parts("rcx", 2, k), parts("rdi", 4, k)
    l0, u0, u1 = [frame.take(k) for _ in range(3)] if adding else (t[0], t[2], t[3])
    with subroutine(f"adx_{'add_' * adding}product_{2 * k}", frame):
        if adding:
            emit(f"mov {pointer}, rdi", f"mov {carry_in}, rdx", f"lea rdi, {l0[0]}")
        long_sum(d, a0, Term("sbb", a1, "rax"))
        long_sum(e, b1, Term("sbb", b0, "rdx"))
        store_masked(xe, None, "rax")
        store_masked(yd, d, "rdx")
        emit("and rax, rdx", f"mov {xy}, rax")

        clear(value)
        emit(f"call adx_product_{k}", f"add rsi, {8 * k}", f"add rcx, {8 * k}")
        emit(f"lea rdi, {u0[0]}", f"call adx_product_{k}")
        emit(f"mov rdi, {pointer}" if adding else f"sub rdi, {16 * k}")
        move(u1, value)
        if adding:
            long_sum(t[0], t[0], Term("adc", l0, "rdx"))
        move(value, l0)
        add(value, u0)
        emit(f"sbb {top}, {top}")
        if adding:
            add_with(value, t[1], "rdx")
            emit("sbb rax, rax", f"mov {carry}, rax")
        emit(f"lea rsi, {d[0]}", f"lea rcx, {e[0]}", f"add rdi, {8 * k}")
        emit(f"call adx_product_{k}", f"sub rdi, {8 * k}")

        third = [*value, top]
        emit(f"mov rdx, {top}", f"mov {top}, {xy}", f"neg {top}")
        add_with(third, [*u0, "0"], "rdx")
        if adding:
            add_with(third, [*t[2], "0"], carry)
            add_with(third, [*u1, "0"], carry_in)
        else:
            add(third, [*u1, "0"])
        subtract(third, [*xe, "0"])
        subtract(third, [*yd, "0"])
        move(t[2], value)
        emit(f"mov rax, {top}", "sar rax, 63")  # what is left to carry may be negative
        move(value, u1)
        add([*value, "rax"], [top, *["rax"] * (k - 1), "0"])
        if adding:
            add([*value, "rax"], [*t[3], "0"])
        move(t[3], value)


def square(k: int) -> None:
    """[rdi] = a^2 in k(2k + 1) limb products: it doubles the sum of those off the diagonal."""
    value, (a0, a1), t = WINDOW[:k], parts("rsi", 2, k), parts("rdi", 4, k)

    def triangle(a: Sequence[str], words: Sequence[str], *, adding: bool) -> None:
        clear(value)
        for j in range(1, k):
            emit(f"mov rdx, {a[j]}")
            sliding_row(value[:j], a[:j], SPARE, addend=words[j] if adding else None, low=words[j])

    with subroutine(f"adx_square_{2 * k}"):
        emit("mov qword ptr [rdi], 0")
        triangle(a0, t[0], adding=False)
        with unrolled(k) as offset:
            emit(f"mov rdx, {at(f'rsi+{offset}', 8 * k)}")
            sliding_row(value, a0, SPARE, low=at(f"rdi+{offset}", 8 * k))
        move(t[2], value)
        triangle(a1, t[2], adding=True)
        move(t[3], value)
        emit("xor eax, eax")
        with unrolled(2 * k) as offset:
            diagonal_step(limbs(f"rdi+2*{offset}", 2), at(f"rsi+{offset}", 0))


def two_levels(operation: str) -> None:
    """The product or square of 32 limbs. It subtracts (a0 - a1)(b0 - b1), which may be a square."""
    h, top, frame, squaring = 16, WINDOW[-1], Frame(), operation == "square"
    d, xe, u, de = frame.take(h), frame.take(h), frame.take(h), frame.take(2 * h)
    e, yd = (d, xe) if squaring else (frame.take(h), frame.take(h))
    xy, *pointers = frame.take(4)
    (a0, a1), (b0, b1), t = parts("rsi", 2, h), parts("rcx", 2, h), parts("rdi", 4, h)
    with subroutine(f"adx_{operation}_{2 * h}", frame):
        move(pointers, ["rdi", "rsi", "rcx"])
        long_sum(d, a0, Term("sbb", a1, "rax"))
        if squaring:
            store_masked(xe, d, "rax")
        else:
            long_sum(e, b0, Term("sbb", b1, "rdx"))
            store_masked(xe, e, "rax")
            store_masked(yd, d, "rdx")
            emit("and rax, rdx")
        emit(f"mov {xy}, rax", f"call adx_{operation}_{h}")
        move(["rsi", "rcx"], pointers[1:])
        emit(f"add rdi, {16 * h}", f"add rsi, {8 * h}", f"add rcx, {8 * h}")
        emit(f"call adx_{operation}_{h}")
        emit(f"lea rdi, {de[0]}", f"lea rsi, {d[0]}", f"lea rcx, {e[0]}")
        emit(f"call adx_{operation}_{h}", f"mov rdi, {pointers[0]}")

        long_sum(u, t[1], Term("adc", t[2], "rax"))
        emit(f"mov {top}, {xy}", f"sub {top}, rax")
        long_sum(t[1], t[0], Term("adc", u, "rdx"), Term("sbb", de[:h], "rcx"))
        carried = (("adc", u, "rdx"), ("sbb", de[h:], "rcx"), ("adc", xe, "rax"))
        long_sum(t[2], t[3], *(Term(*x, carries_in=True) for x in carried), Term("adc", yd, "rsi"))
        emit(f"sub {top}, rdx", f"add {top}, rcx", f"sub {top}, rax", f"sub {top}, rsi")
        long_sum(t[3], t[3], Term("adc", [top, *["0"] * (h - 1)], "rax"))


def reduction(k: int) -> None:
    """(t, p, -1/p). Adds the q p[0 .. 2k) that clears t[0 .. 2k), and stores q there.

    Returns the carry out of t[0 .. 4k).
    """
    value, neg_inverse, frame, t = WINDOW[:k], WINDOW[k], Frame(), parts("rcx", 4, k)
    low, high, higher = (frame.take(k) for _ in range(3))
    (carry,) = frame.take(1)

    # Clears the window's limbs. Then (window, low) is what half of q times p leaves above them.
    with subroutine(f"adx_reduce_half_{2 * k}"):
        with unrolled(k) as offset:
            emit(f"mov rdx, {neg_inverse}; imul rdx, {value[0]}; mov [rcx+{offset}], rdx")
            sliding_row(value, limbs("rsi", k), SPARE)
        emit(f"add rsi, {8 * k}", f"call adx_product_{k}", f"sub rsi, {8 * k}")

    with function(f"reduction_{2 * k}", registers(k), frame):
        emit("mov rcx, rdi", f"lea rdi, {low[0]}", f"mov {neg_inverse}, rdx")
        move(value, t[0])
        emit(f"call adx_reduce_half_{2 * k}")
        move(high, value)
        move(value, low)
        add(value, t[1])
        emit("sbb rax, rax", f"mov {carry}, rax", f"add rcx, {8 * k}")
        emit(f"call adx_reduce_half_{2 * k}", f"sub rcx, {8 * k}", f"mov rax, {carry}")
        move(higher, value)
        second = Term("adc", low + higher, "rax", carries_in=True)
        long_sum(t[2] + t[3], t[2] + t[3], second, Term("adc", high + ["0"] * k, "rdx"))
        emit("add rax, rdx", "neg rax")


def entry(operation: str, k: int, n: int) -> None:
    """(t, a, b, carry)."""
    with function(f"{operation}_{n}", registers(k)):
        emit("xchg rcx, rdx", f"call adx_{operation}_{n}")


def routines() -> None:
    for k in HALVES:
        product(k, adding=False)
        product(k, adding=True)
        square(k)
        for operation in ("product", "add_product", "square"):
            entry(operation, k, 2 * k)
    for operation in ("product", "square"):
        two_levels(operation)
        entry(operation, HALVES[-1], 32)
    reduction(HALVES[-1])
