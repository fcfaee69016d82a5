"""Field routines for widths whose operands fit in registers.

A routine knows a width of n limbs and reads the modulus from its first argument. With
R = 2^(64 n), it needs p < R/2; inputs and outputs are below p.
"""

from arm64_rows import add_halves, add_row, halves, reduction_row, sliding_row
from arm64_syntax import (
    FACTOR,
    HALVES,
    NEG_INVERSE,
    RECIPROCAL,
    P,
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

WIDTHS = range(4, 9)


def reduce_once(value: Registers, p: Registers) -> None:
    """Takes a value below 2p to one below p. Clobbers p."""
    chain("sub", p, value, p)
    emit(*(f"csel {v}, {v}, {less}, lo" for v, less in zip(value, p, strict=True)))


def mul(n: int) -> None:
    """(F, r, a, b). 2n^2 limb products. The sum stays below 2p 2^64, so n + 1 limbs hold it."""
    window, a, p = allocate(n + 1, n, n, keep=["x3"])
    result, neg_inverse = "[sp]", "[sp, #8]"
    with function(f"mul_{n}", 2):
        emit(f"ldr {FACTOR}, [x0, #{NEG_INVERSE}]", f"stp x1, {FACTOR}, {result}")
        load(a, "x2")
        load(p, "x0", P)
        emit(f"ldr {FACTOR}, [x3]")
        emit(*(f"mul {window[j]}, {a[j]}, {FACTOR}" for j in range(n)))
        add_halves(window[1:], [*window[1:n], "xzr"], halves("umulh", a))
        reduction_row(window, p, neg_inverse, full=True)
        with repeat(range(8, 8 * n, 8)) as at:
            emit(f"ldr {FACTOR}, [x3, #{at}]")
            add_row(window, a)
            reduction_row(window, p, neg_inverse, full=True)
        reduce_once(window[:n], p)
        emit(f"ldr x3, {result}")
        store(window[:n], "x3")


def reduce_low_half(window: Registers, p: Registers, table: str) -> None:
    """Divides the n limbs of the window by R, which leaves at most p."""
    load(p, table, P)
    with repeat(range(len(p))):
        reduction_row(window, p, f"[{table}, #{NEG_INVERSE}]")


def sqr(n: int) -> None:
    """(F, r, a). n(n + 1)/2 + n^2 limb products. p takes the registers of a."""
    t, a = allocate(2 * n, n, keep=["x0", "x1"])
    with function(f"sqr_{n}"):
        load(a, "x2")
        clear(t[1::2])
        for j in range(1, n):
            add_row(t[j : 2 * j + 1], a[:j], a[j])
        chain("add", t[1:], t[1:], t[1:])
        squares = [(multiply, limb, limb) for limb in a for multiply in ("mul", "umulh")]
        emit(f"mul {t[0]}, {a[0]}, {a[0]}")
        add_halves(t[1:], t[1:], squares[1:])
        emit(f"str {t[n]}, [x1]")  # a is read, so r can hold this while its register is the top
        reduce_low_half(t[: n + 1], a, "x0")
        emit(f"ldr {t[n]}, [x1]")
        chain("add", t[:n], t[:n], t[n:])
        reduce_once(t[:n], a)
        store(t[:n], "x1")


def dot(n: int) -> None:
    """(F, r, a, a_step, b, b_step, terms). (terms + 1) n^2 limb products.

    The sum's 2n limbs are on the stack, and what it carries out of them is in a register. If the
    result can pass 2p, n more limb products take off a multiple of p, as in scalar_quotient.
    """
    arguments = table, result, a, a_step, b, b_step, terms = [f"x{i}" for i in range(7)]
    (left, carries), window, block = allocate(2, n + 1, n, keep=arguments)
    value = window[:n]
    with function(f"dot_{n}", 2 * n):
        emit(f"mov {left}, {terms}", f"mov {carries}, #0")
        store(["xzr"] * 2 * n, "sp")
        print("1:")
        load(block, a)
        load(value, "sp")
        with repeat(range(0, 8 * n, 8)) as at:
            emit(f"ldr {FACTOR}, [{b}, #{at}]")
            sliding_row(window, block, f"[sp, #{at}]", adds=False)
        load(block, "sp", 8 * n)
        chain("add", block, block, value)
        store(block, "sp", 8 * n)
        emit(f"adc {carries}, {carries}, xzr")
        emit(f"add {a}, {a}, {a_step}, lsl #3", f"add {b}, {b}, {b_step}, lsl #3")
        emit(f"sub {left}, {left}, #1", f"cbnz {left}, 1b")

        load(value, "sp")
        reduce_low_half(window, block, table)
        for j in range(0, n, 2):
            pair = value[j : j + 2]
            load(HALVES[: len(pair)], "sp", 8 * (n + j))
            chain("add", pair, pair, HALVES[: len(pair)], first=j == 0)
        emit(f"adc {carries}, {carries}, xzr", f"ldr {left}, [{table}, #{RECIPROCAL}]")
        emit(f"cmp {terms}, {left}, lsr #32", "b.ls 2f")
        emit(f"extr {FACTOR}, {carries}, {value[-1]}, #32", f"umulh {FACTOR}, {FACTOR}, {left}")
        add_halves(value, value, halves("mul", block), "sub")
        add_halves(value[1:], value[1:], halves("umulh", block[:-1]), "sub")
        print("2:")
        reduce_once(value, block)
        store(value, result)


def additive(name: str, n: int, *operations: str) -> None:
    """(F, r, a, b). One output element for each operation, which is "add" or "sub"."""
    value, other = allocate(n, n - 3, keep=["x0", "x1", "x2", "x3"])
    other += [FACTOR, *HALVES]
    with function(f"{name}_{n}"):
        for index, operation in enumerate(operations):
            load(value, "x2")
            load(other, "x3")
            chain(operation, value, value, other)
            load(other, "x0", P)
            if operation == "add":
                reduce_once(value, other)
            else:
                emit(*(f"csel {limb}, {limb}, xzr, lo" for limb in other))
                chain("add", value, value, other)
            store(value, "x1", 8 * n * index)


def routines() -> None:
    for n in WIDTHS:
        mul(n)
        sqr(n)
        dot(n)
        additive("add", n, "add")
        additive("sub", n, "sub")
        additive("hadamard", n, "add", "sub")
