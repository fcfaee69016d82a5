"""Single passes over any number of limbs. field_adx_wide.c has their contracts."""

from collections.abc import Callable

from adx_syntax import LIMBS, NEG_P, P, at, emit, function

UNROLL = 4


def split_count(count: str) -> None:
    """Prepares `sweep` for so many limbs, and clears the carry and overflow flags."""
    emit(f"mov rcx, {count}", "mov r11, rcx", f"shr r11, {UNROLL.bit_length() - 1}")
    emit(f"and ecx, {UNROLL - 1}")


def sweep(step: Callable[[int], None], **strides: int) -> None:
    """Runs step(i) for each limb, i limbs past the pointers, and advances them. Keeps the flags."""
    for unroll in (1, UNROLL):
        if unroll > 1:
            emit("mov rcx, r11")
        emit("jmp 2f")
        print("1:")
        for i in range(unroll):
            step(i)
        for pointer, stride in strides.items():
            emit(f"lea {pointer}, [{pointer}+{8 * stride * unroll}]")
        emit("lea rcx, [rcx-1]")
        print("2:")
        emit("jrcxz 3f", "jmp 1b")
        print("3:")


def combine(instruction: str, r: str, a: str, b: str, *, plus: str | None = None) -> None:
    """r = a + b or a - b along the carry flag, and a third addend along the overflow flag."""

    def step(i: int) -> None:
        emit(f"mov rax, {at(a, 8 * i)}", f"{instruction} rax, {at(b, 8 * i)}")
        if plus:
            emit(f"adox rax, {at(plus, 8 * i)}")
        emit(f"mov {at(r, 8 * i)}, rax")

    sweep(step, **dict.fromkeys(filter(None, (r, a, b, plus)), 1))


def integer(name: str, instruction: str) -> None:
    """(r, a, b, n). Returns the carry or borrow."""
    with function(f"limbs_{name}", []):
        split_count("rcx")
        combine(instruction, "rdi", "rsi", "rdx")
        emit("mov eax, 0", "adc eax, 0")


def modular(name: str, *, subtract: bool) -> None:
    """(F, r, a, b). Takes a - b or a + b - p, and adds p times the sign bit: p < R/2."""

    def step(i: int) -> None:
        emit(f"mulx r8, rax, {at('rdi', P + 8 * i)}", f"adc rax, {at('r10', 8 * i)}")
        emit(f"mov {at('r10', 8 * i)}, rax")

    with function(f"{name}_wide", []):
        emit("mov r8, rcx", "mov r10, rsi")
        split_count(at("rdi", LIMBS))
        if subtract:
            combine("sbb", "rsi", "rdx", "r8")
        else:
            emit(f"lea r9, [rdi+{NEG_P}]")
            combine("adcx", "rsi", "rdx", "r8", plus="r9")
        emit("mov rdx, rax", "shr rdx, 63")
        split_count(at("rdi", LIMBS))
        sweep(step, rdi=1, r10=1)


def add_multiple() -> None:
    """(t, a, factor, n)."""

    def step(i: int) -> None:
        emit(f"mulx r9, rax, {at('rsi', 8 * i)}", "adcx rax, r8", f"adox rax, {at('rdi', 8 * i)}")
        emit(f"mov {at('rdi', 8 * i)}, rax", "mov r8, r9")

    with function("add_multiple", []):
        emit("xor r8d, r8d")
        split_count("rcx")
        sweep(step, rdi=1, rsi=1)


def add_diagonal() -> None:
    """(t, a, n). Doubles along the carry flag, and adds the squares along the overflow flag."""

    def step(i: int) -> None:
        emit(f"mov rdx, {at('rsi', 8 * i)}", "mulx r9, r8, rdx")
        for half, word in (("r8", at("rdi", 16 * i)), ("r9", at("rdi", 16 * i + 8))):
            emit(f"mov rax, {word}", "adcx rax, rax", f"adox rax, {half}", f"mov {word}, rax")

    with function("add_diagonal", []):
        split_count("rdx")
        sweep(step, rdi=2, rsi=1)


def kernels() -> None:
    integer("add", "adc")
    integer("sub", "sbb")
    modular("add", subtract=False)
    modular("sub", subtract=True)
    add_multiple()
    add_diagonal()
