"""Fp2 routines for the widths of adx_resident.py. An element is a0 + a1 i, with i^2 = -1.

A product takes three in Fp and two reductions, in the form that is credited to Gauss:

    k = (a0 - a1 + p) b1,    real = k + a0 (b0 - b1 + p),    imaginary = k + a1 (b0 + b1).

Unlike Karatsuba's form, it subtracts no product. So k is merely where the other two begin, and each
of them runs together with its reduction. The factors are below 2p, and both parts below 3p^2.
"""

from collections.abc import Sequence

from adx_resident import (
    WIDTHS,
    WINDOW,
    DotProduct,
    accumulate,
    add_high_half,
    additions,
    registers,
    store_corrected,
    subtract_quotient,
)
from adx_syntax import Frame, P, add, clear, emit, function, limbs, move, subtract


def store_sum(result: Sequence[str], a: Sequence[str], b: Sequence[str]) -> None:
    window = WINDOW[: len(a)]
    move(window, a)
    add(window, b)
    move(result, window)


def store_factors(factors: Sequence[Sequence[str]]) -> None:
    """Those of k and of the two parts, for a at rdx and b at rcx. Points rsi and rcx at k's."""
    n = len(factors[0])
    window = WINDOW[:n]
    for pointer, result in zip(("rdx", "rcx"), factors, strict=False):
        move(window, limbs("rdi", n, P))
        subtract(window, limbs(pointer, n, 8 * n))
        add(window, limbs(pointer, n))
        move(result, window)
    store_sum(factors[2], limbs("rcx", n), limbs("rcx", n, 8 * n))
    emit(f"lea rsi, [rcx+{8 * n}]", f"lea rcx, {factors[0][0]}")


def point_at_part(part: int, a: str, factor: Sequence[str]) -> None:
    emit(f"mov rsi, {a}", f"lea rcx, {factor[0]}")
    if part:
        emit(f"add rsi, {8 * len(factor)}")


def store_part(n: int, part: int, result: str) -> None:
    emit(f"mov rsi, {result}")
    store_corrected(WINDOW[:n], limbs("rsi", n, 8 * n * part))


def mul(n: int) -> None:
    """(F, r, a, b). 5n^2 limb products. Each part of r needs only that part of a."""
    window, frame = WINDOW[:n], Frame()
    factors = [frame.take(n) for _ in range(3)]
    low, high, (field, result, a) = frame.take(n), frame.take(n), frame.take(3)
    with function(f"fp2_mul_{n}", registers(n), frame):
        move([field, result, a], ["rdi", "rsi", "rdx"])
        store_factors(factors)
        clear(window)
        emit(f"lea rdi, {low[0]}", f"call adx_product_{n}", f"mov rdi, {field}")
        move(high, window)
        for part in range(2):
            move(window, low)
            point_at_part(part, a, factors[1 + part])
            emit(f"call adx_montgomery_{n}", f"xor {WINDOW[n]}, {WINDOW[n]}")
            add(WINDOW[: n + 1], [*high, "0"])
            subtract_quotient(n, "3")
            store_part(n, part, result)


def sqr(n: int) -> None:
    """(F, r, a). (a0 + a1)(a0 - a1) + 2 a0 a1 i, with only the difference reduced."""
    window, frame = WINDOW[:n], Frame()
    total, twice, difference = (frame.take(n) for _ in range(3))
    result, a = frame.take(2)
    a0, a1 = limbs("rdx", n), limbs("rdx", n, 8 * n)
    with function(f"fp2_sqr_{n}", registers(n), frame):
        move([result, a], ["rsi", "rdx"])
        store_sum(twice, a0, window)
        store_sum(total, a0, a1)
        move(window, a0)
        subtract(window, a1)
        store_corrected(window, difference, negative=True)
        point_at_part(1, a, twice)
        for part in (1, 0):
            if part == 0:
                emit(f"lea rsi, {difference[0]}", f"lea rcx, {total[0]}")
            clear(window)
            emit(f"call adx_montgomery_{n}")
            store_part(n, part, result)


def dot(n: int) -> None:
    """Sums each of the three products over the terms: (3 terms + 2) n^2 limb products."""
    x = DotProduct(n, sums=3)
    window, (k, *parts) = WINDOW[:n], x.sums
    factors = [x.frame.take(n) for _ in range(3)]
    with x.function(f"fp2_dot_{n}") as terms:
        emit("2:", f"mov rdi, {x.field}", f"mov rdx, {x.a}", f"mov rcx, {x.b}")
        store_factors(factors)
        accumulate(k)
        x.leave_at_last_term()
        for part, total in enumerate(parts):
            point_at_part(part, x.a, factors[1 + part])
            accumulate(total)
        x.next_term()
        emit(f"mov rdi, {x.field}")
        for part, total in enumerate(parts):
            move(window, total[:n])
            add(window, k[:n])
            for word, more in zip(total[n:], k[n:], strict=True):
                emit(f"mov rax, {word}; adc rax, {more}; mov {word}, rax")
            point_at_part(part, x.a, factors[1 + part])
            emit(f"call adx_montgomery_{n}", f"imul rcx, {terms}, 3")
            add_high_half(total)
            subtract_quotient(n, "rcx")
            store_part(n, part, x.result)


def routines() -> None:
    for n in WIDTHS:
        for routine in (mul, sqr, dot):
            routine(n)
        additions(n, "fp2_", degree=2)
