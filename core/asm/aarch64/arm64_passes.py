"""Passes over any number of limbs. field_arm64_strips.c has their contracts.

SUB, CBZ and TBZ leave the flags alone, so a carry lasts from one turn of a loop to the next.
"""

from arm64_syntax import allocate, chain, emit, function, load, store

R, A, B, COUNT, LAST = (f"x{i}" for i in range(5))


def step(operation: str, limbs: int, *, masked: bool) -> None:
    a, b = allocate(limbs, limbs, keep=[R, A, B, COUNT, LAST])
    load(a, A)
    load(b, B)
    if masked:
        emit(*(f"and {limb}, {limb}, {LAST}" for limb in b))
    chain(operation, a, a, b, first=False)
    store(a, R)
    emit(*(f"add {pointer}, {pointer}, #{8 * limbs}" for pointer in (R, A, B)))


def integer(name: str, operation: str, *, masked: bool = False) -> None:
    """(r, a, b, n, last). `last` is a mask for b, or else the further limbs that a and r have."""
    with function(name):
        chain(operation, ["xzr"], ["xzr"], ["xzr"])  # no carry, or no borrow
        for bit in (0, 1):
            emit(f"tbz {COUNT}, #{bit}, 1f")
            step(operation, 1 << bit, masked=masked)
            print("1:")
        emit(f"lsr {COUNT}, {COUNT}, #2", f"cbz {COUNT}, 2f")
        print("1:")
        step(operation, 4, masked=masked)
        emit(f"sub {COUNT}, {COUNT}, #1", f"cbnz {COUNT}, 1b")
        print("2:")
        if not masked:
            emit(f"cbz {LAST}, 2f")
            print("1:")
            emit(f"ldr x5, [{A}], #8")
            chain(operation, ["x5"], ["x5"], ["xzr"], first=False)
            emit(f"str x5, [{R}], #8", f"sub {LAST}, {LAST}, #1", f"cbnz {LAST}, 1b")
            print("2:")
            emit(f"{'adc' if operation == 'add' else 'sbc'} x0, xzr, xzr")


def add_diagonal() -> None:
    """(t, a, n). Doubles by shifts, and adds the squares along the carry flag."""
    with function("add_diagonal"):
        emit("adds x4, xzr, xzr")
        print("1:")
        emit("ldr x5, [x1], #8", "mul x6, x5, x5", "umulh x7, x5, x5")
        emit(
            "lsr x8, x4, #63", "ldp x3, x4, [x0]", "orr x8, x8, x3, lsl #1", "extr x9, x4, x3, #63"
        )
        emit("adcs x8, x8, x6", "adcs x9, x9, x7", "stp x8, x9, [x0]")
        emit("add x0, x0, #16", "sub x2, x2, #1", "cbnz x2, 1b")


def routines() -> None:
    integer("limbs_add", "add")
    integer("limbs_sub", "sub")
    integer("limbs_add_masked", "add", masked=True)
    add_diagonal()
