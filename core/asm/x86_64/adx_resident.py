"""Fp routines for widths whose running sum fits in registers, and the parts that Fp2 shares.

A routine knows a width of n limbs and reads the modulus from its first argument. With B = 2^64 and
R = B^n, it needs p < R/2; inputs and outputs are below p. The running sum of a product lives in a
window of n registers, and one more within a step of Montgomery's reduction.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from adx_rows import add_row, first_row, sliding_row
from adx_syntax import (
    CALLEE_SAVED,
    NEG_INVERSE,
    NEG_P,
    RECIPROCAL,
    Frame,
    P,
    add,
    at,
    clear,
    each,
    emit,
    function,
    limbs,
    local,
    move,
    subroutine,
    subtract,
    unrolled,
)

WIDTHS = range(4, 9)
# At these widths a reduction skips so many limbs if p + 1 ends in them, as SIDH's primes do.
ZERO_LIMBS = {7: 3, 8: 3}

WINDOW = ("r8", "r9", "r10", "r11", "rbx", "r12", "r13", "r14", "r15")
SPARE = "rbp"


def registers(n: int) -> list[str]:
    return [*WINDOW[: n + 1], SPARE]


def reduction_row(n: int, zeros: int = 0) -> None:
    """Divides the window of n + 1 limbs by B mod p, and leaves n limbs.

    If p = (h + 1) B^zeros - 1, the quotient q is the low limb, and q p + q = (q h + q) B^zeros.
    """
    window, p = WINDOW[: n + 1], limbs("rdi", n, P)
    emit(f"mov rdx, {window[0]}")
    if zeros:
        move(window[: zeros - 1], window[1:zeros])
        sliding_row(window[zeros:], p[zeros:], SPARE, addend="rdx", low=window[zeros - 1])
    else:
        emit(f"imul rdx, {at('rdi', NEG_INVERSE)}")
        sliding_row(window, p, SPARE)


def montgomery_rows(n: int, zeros: int = 0, first: int = 0) -> None:
    """window = (window + [rsi] [rcx]) / R mod p, which is below p + [rsi] [rcx] / R + 1.

    Only [rsi] must be below p: then each step's sum is below R + 2p (B - 1) < R B.
    """
    with unrolled(n - first) as offset:
        emit(f"mov rdx, {at(f'rcx+{offset}', 8 * first)}")
        add_row(WINDOW[: n + 1], limbs("rsi", n), SPARE, zeroed=WINDOW[n])
        reduction_row(n, zeros)


def subroutines(n: int) -> None:
    """The first is `montgomery_rows`. The second is (window, [rdi]) = window + [rsi] [rcx]."""
    with subroutine(f"adx_montgomery_{n}"):
        if n in ZERO_LIMBS:
            each("mov", "and", ["rax"] * ZERO_LIMBS[n], limbs("rdi", ZERO_LIMBS[n], P))
            emit("add rax, 1", "jnz 1f")
            montgomery_rows(n, ZERO_LIMBS[n])
            emit("ret", "1:")
        montgomery_rows(n)
    with subroutine(f"adx_product_{n}"), unrolled(n) as offset:
        emit(f"mov rdx, [rcx+{offset}]")
        sliding_row(WINDOW[:n], limbs("rsi", n), SPARE, low=f"[rdi+{offset}]")


def store_corrected(value: Sequence[str], result: Sequence[str], *, negative: bool = False) -> None:
    """Stores a value below 2p, or one that may be negative but is at least -p, reduced."""
    move(result, value)
    (add if negative else subtract)(value, limbs("rdi", len(value), P))
    keep = "cmovnc" if negative else "cmovc"
    each(keep, keep, value, result)
    move(result, value)


def subtract_quotient(n: int, products: str) -> None:
    """Takes the reduction of a sum of so many products, in n + 1 limbs, to n limbs below 2p.

    It is there already if products * p <= R. Otherwise its quotient by p is estimated as in
    field_portable.h.
    """
    window, top = WINDOW[:n], WINDOW[n]
    emit(f"mov eax, {at('rdi', RECIPROCAL + 4)}", f"cmp rax, {products}", "jae 1f")
    emit(f"mov rdx, {window[-1]}", "shr rdx, 32", f"shl {top}, 32", f"or rdx, {top}")
    emit(f"mulx rdx, rax, {at('rdi', RECIPROCAL)}")
    add_row([*window, top], limbs("rdi", n, NEG_P), SPARE)
    emit("1:")


def accumulate(total: Sequence[str]) -> None:
    """total += [rsi] [rcx], in 2n + 1 words. Clobbers rdi."""
    n = len(total) // 2
    window, high = WINDOW[:n], total[n:-1]
    move(window, total[:n])
    emit(f"lea rdi, {total[0]}", f"call adx_product_{n}")
    add(window, high)
    move(high, window)
    emit(f"adc qword ptr {total[-1]}, 0")


def add_high_half(total: Sequence[str]) -> None:
    """Adds the n + 1 high words of the total to the window of n limbs."""
    n = len(total) // 2
    add(WINDOW[:n], total[n:-1])
    emit(f"mov {WINDOW[n]}, {total[-1]}", f"adc {WINDOW[n]}, 0")


class DotProduct:
    """The arguments (F, r, a, a_step, b, b_step, terms), and sums of 2n + 1 words, in a frame."""

    def __init__(self, n: int, sums: int) -> None:
        self.n, self.frame = n, Frame()
        self.sums = [self.frame.take(2 * n + 2)[:-1] for _ in range(sums)]
        self.arguments = self.frame.take(7)
        self.field, self.result, self.a, self.a_step, self.b, self.b_step, self.left = (
            self.arguments
        )

    @contextmanager
    def function(self, name: str) -> Iterator[str]:
        """Stores the arguments and clears the sums. Gives the number of terms."""
        clobbers = registers(self.n)
        pushed = sum(register in clobbers for register in CALLEE_SAVED)
        terms = at("rsp", self.frame.size + 8 * (pushed + 1))
        with function(name, clobbers, self.frame):
            emit("shl rcx, 3", "shl r9, 3", f"mov rax, {terms}", "xorps xmm0, xmm0")
            move(self.arguments, ["rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax"])
            with unrolled(len(self.sums) * (self.n + 1), stride=2) as offset:
                emit(f"movups [rsp+{offset}], xmm0")
            yield terms

    def leave_at_last_term(self) -> None:
        """That term goes with the reduction, whose latency it hides."""
        emit(f"sub qword ptr {self.left}, 1", "jz 3f")

    def next_term(self) -> None:
        """Goes back to label 2."""
        for pointer, step in ((self.a, self.a_step), (self.b, self.b_step)):
            emit(f"mov rax, {step}", f"add {pointer}, rax")
        emit("jmp 2b", "3:")


def mul(n: int) -> None:
    """(F, r, a, b). 2n^2 limb products."""
    with function(f"mul_{n}", registers(n)):
        emit(f"mov {local(0)}, rsi", "mov rsi, rdx")
        emit("mov rdx, [rcx]")
        first_row(WINDOW, limbs("rsi", n))
        reduction_row(n)
        montgomery_rows(n, first=1)
        emit(f"mov rsi, {local(0)}")
        store_corrected(WINDOW[:n], limbs("rsi", n))


def sqr(n: int) -> None:
    """(F, r, a). n(n + 1)/2 + n^2 limb products.

    Row i is a[i] times (a[i], then twice the limbs above it). 2a fits n limbs, but the sum may
    reach 3p B, which takes n + 2. After each step the low register, now zero, becomes the top one.
    """
    window, a = [*WINDOW, "rcx"][: n + 2], limbs("rsi", n)
    doubled = {j: local(j - 1) for j in range(2, n)}  # limb j of 2a
    shifted = {j: local(n - 2 + j) for j in range(1, n)}  # the same, without the bit from below
    with function(f"sqr_{n}", [*window, SPARE]):
        emit(f"mov {local(0)}, rsi", "mov rsi, rdx")
        for j in range(1, n):
            emit(f"mov rax, {a[j]}", "lea rdx, [rax+rax]", f"mov {shifted[j]}, rdx")
            if j > 1:
                emit(f"add {SPARE}, {SPARE}", "adc rdx, 0", f"mov {doubled[j]}, rdx")
            emit(f"mov {SPARE}, rax")
        clear(window[-1:])
        for i in range(n):
            above = [shifted[j] if j == i + 1 else doubled[j] for j in range(i + 1, n)]
            emit(f"mov rdx, {a[i]}")
            if i:
                add_row(window[i:], ["rdx", *above], SPARE)
            else:
                first_row(window, ["rdx", *above])
            emit(f"mov rdx, {window[0]}", f"imul rdx, {at('rdi', NEG_INVERSE)}")
            add_row(window, limbs("rdi", n, P), SPARE)
            window = window[1:] + window[:1]
        emit(f"mov rsi, {local(0)}")
        store_corrected(window[:n], limbs("rsi", n))


def dot(n: int) -> None:
    """(terms + 1) n^2 limb products, and n + 1 if it needs a quotient."""
    x = DotProduct(n, sums=1)
    with x.function(f"dot_{n}") as terms:
        emit("2:", f"mov rsi, {x.a}", f"mov rcx, {x.b}")
        x.leave_at_last_term()
        accumulate(x.sums[0])
        x.next_term()
        move(WINDOW[:n], x.sums[0][:n])
        emit(f"mov rdi, {x.field}", f"call adx_montgomery_{n}", f"mov rsi, {x.result}")
        add_high_half(x.sums[0])
        subtract_quotient(n, terms)
        store_corrected(WINDOW[:n], limbs("rsi", n))


def additions(n: int, prefix: str, degree: int) -> None:
    """(F, r, a, b), for elements of `degree` parts."""
    value = ("rax", *WINDOW)[:n]
    outputs: dict[str, Sequence[Callable[[Sequence[str], Sequence[str]], None]]] = {
        "add": [add],
        "sub": [subtract],
        "hadamard": [add, subtract],
    }
    for name, operations in outputs.items():
        with function(f"{prefix}{name}_{n}", value), unrolled(degree, stride=n) as part:
            for index, operation in enumerate(operations):
                move(value, limbs(f"rdx+{part}", n))
                operation(value, limbs(f"rcx+{part}", n))
                result = limbs(f"rsi+{part}", n, 8 * n * degree * index)
                store_corrected(value, result, negative=operation is subtract)


def routines() -> None:
    for n in WIDTHS:
        for routine in (subroutines, mul, sqr, dot):
            routine(n)
        additions(n, "", degree=1)
