"""Passes over any number of limbs. adx_passes.h has their contracts.

A loop's counter would disturb the flags that carry, so a pass is unrolled to its greatest length
and entered n steps before its end, as a `switch` would be. Its pointers are just past their arrays.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from adx_rows import diagonal_step
from adx_syntax import LIMBS, MAX_LIMBS, NEG_P, P, at, emit, function


def current(pointer: str, offset: int = 0, stride: int = 1) -> str:
    """The limb of this step."""
    return f"[{pointer}+{8 * stride}*.Lstep{offset:+d}]"


def point_past(*pointers: str) -> None:
    for pointer in pointers:
        emit(f"lea {pointer}, [{pointer}+8*rcx]")


@contextmanager
def sweep(label: str, longest: int, set_flags: str = "xor eax, eax") -> Iterator[None]:
    """Runs its body rcx times, for 1 <= rcx <= longest. Clobbers rax and r11."""
    table = f".L{label}_entries"
    emit(f"lea r11, [rip+{table}]", "mov rax, rcx", "neg rax")
    emit("movsxd rax, dword ptr [r11+4*rax]", "add r11, rax", set_flags, "notrack jmp r11")
    emit(".pushsection .rodata; .p2align 2; .popsection")
    emit(f".set .Lstep, {-longest}", f".rept {longest}")
    print("1:")
    emit(f".pushsection .rodata; .long 1b-{table}; .popsection")
    yield
    emit(".set .Lstep, .Lstep+1", ".endr", f".pushsection .rodata; {table}: .popsection")


def integer(name: str, instruction: str) -> None:
    """(r, a, b, n). Returns the carry or borrow."""
    with function(f"limbs_{name}", []):
        point_past("rdi", "rsi", "rdx")
        with sweep(f"limbs_{name}", 2 * MAX_LIMBS + 1):
            emit(f"mov rax, {current('rsi')}", f"{instruction} rax, {current('rdx')}")
            emit(f"mov {current('rdi')}, rax")
        emit("mov eax, 0", "adc eax, 0")


def add_and_subtract() -> None:
    """(r, a, b, n, c). Adds the complement of c, and 1."""
    with function("limbs_add_sub", []):
        point_past("rdi", "rsi", "rdx", "r8")
        with sweep("add_sub", MAX_LIMBS + 1, set_flags="xor eax, eax; stc"):
            emit(f"mov r9, {current('r8')}", "not r9", f"adcx r9, {current('rsi')}")
            emit(f"adox r9, {current('rdx')}", f"mov {current('rdi')}, r9")
        emit("mov eax, 0", "seto al", "adc rax, -1")


def add_chosen() -> None:
    """(t, a, b, n, choice). The sign flag chooses a, and the parity flag b."""
    with function("add_chosen", []):
        point_past("rdi", "rsi", "rdx")
        with sweep("chosen", MAX_LIMBS // 2 + 1, set_flags="xor r10d, r10d; test r8, r8"):
            emit("mov rax, r10", f"cmovs rax, {current('rsi')}", f"adcx rax, {current('rdi')}")
            emit("mov r9, r10", f"cmovnp r9, {current('rdx')}", "adox rax, r9")
            emit(f"mov {current('rdi')}, rax")
        emit("mov eax, 0", "seto al", "adc eax, 0")


def modular(name: str, *, subtract: bool) -> None:
    """(F, r, a, b). Takes a - b or a + b - p, and ends in `correction`."""
    with function(f"{name}_any", []):
        emit("mov r8, rcx", f"mov rcx, {at('rdi', LIMBS)}")
        point_past("rdi", "rsi", "rdx", "r8")
        with sweep(name, MAX_LIMBS):
            emit(f"mov r9, {current('rdx')}")
            if subtract:
                emit(f"sbb r9, {current('r8')}")
            else:
                emit(f"adcx r9, {current('r8')}", f"adox r9, {current('rdi', NEG_P)}")
            emit(f"mov {current('rsi')}, r9")
        emit("mov rdx, rsi", "jmp .Lcorrect")


def correction() -> None:
    """(F, r, a). Adds p to a if its top bit, its sign, is set."""
    with function("correct", []):
        emit(f"mov rcx, {at('rdi', LIMBS)}")
        point_past("rdi", "rsi", "rdx")
        emit(f"mov r9, {at('rdx', -8)}", ".Lcorrect:")
        with sweep("correction", MAX_LIMBS, set_flags="xor r8d, r8d; test r9, r9"):
            emit("mov rax, r8", f"cmovs rax, {current('rdi', P)}", f"adcx rax, {current('rdx')}")
            emit(f"mov {current('rsi')}, rax")


def add_multiple() -> None:
    """(t, a, factor, n)."""
    with function("add_multiple", []):
        point_past("rdi", "rsi")
        with sweep("multiple", MAX_LIMBS, set_flags="xor r8d, r8d"):
            emit(f"mulx r9, rax, {current('rsi')}", "adcx rax, r8", f"adox rax, {current('rdi')}")
            emit(f"mov {current('rdi')}, rax", "mov r8, r9")


def add_diagonal() -> None:
    """(t, a, n)."""
    with function("add_diagonal", []):
        emit("mov rcx, rdx")
        point_past("rdi", "rdi", "rsi")
        with sweep("diagonal", MAX_LIMBS):
            diagonal_step([current("rdi", offset, stride=2) for offset in (0, 8)], current("rsi"))


def routines() -> None:
    integer("add", "adc")
    integer("sub", "sbb")
    add_and_subtract()
    add_chosen()
    modular("add", subtract=False)
    modular("sub", subtract=True)
    correction()
    add_multiple()
    add_diagonal()
