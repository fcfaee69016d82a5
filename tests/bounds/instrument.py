"""Rewrites Clang's unoptimised LLVM IR, so that operations on 64 bits call those of lanes.cpp."""

import re

ARITHMETIC = ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr")
MOVES = (
    *("alloca", "load", "store", "getelementptr", "bitcast", "phi", "select", "call", "ret"),
    *("insertelement", "extractelement", "shufflevector", "insertvalue", "extractvalue"),
)
WORDS = r"(i64|<\d+ x i64>)"
WITHOUT_RULE = r'call .*@llvm\.(?!mem|lifetime|trap|stack).*i64|call .* asm [a-z ]*"[^"]'
OPERAND = r"(<[^>]*>|[^ ,]+)"


def vector_form(name: str, lanes: int) -> str:
    vector = f"<{lanes} x i64>"
    lines = [f"define internal {vector} @lane_{name}{lanes}({vector} %a, {vector} %b) {{"]
    for i in range(lanes):
        before = f"%r{i - 1}" if i else "undef"
        lines += [
            f"%a{i} = extractelement {vector} %a, i32 {i}",
            f"%b{i} = extractelement {vector} %b, i32 {i}",
            f"%c{i} = call i64 @lane_{name}(i64 %a{i}, i64 %b{i})",
            f"%r{i} = insertelement {vector} {before}, i64 %c{i}, i32 {i}",
        ]
    return "\n".join([*lines, f"ret {vector} %r{lanes - 1}", "}"])


def instrument(module: str) -> str:
    called: set[tuple[str, int]] = set()

    def call(name: str, kind: str, a: str, b: str) -> str:
        lanes = 0 if kind == "i64" else int(kind[1:].split()[0])
        called.update({(name, lanes), (name, 0)})
        return f"call {kind} @lane_{name}{lanes or ''}({kind} {a}, {kind} {b})"

    lines = []
    for number, line in enumerate(module.splitlines()):
        found = re.match(rf"  (%\S+ = )?(\w+) (?:[a-z]+ )*{WORDS} {OPERAND}(?:, {OPERAND})?", line)
        if found and found[2] in ARITHMETIC:
            line = f"  {found[1]}{call(found[2], found[3], found[4], found[5])}"
        elif found and found[2] not in MOVES:
            second = found[5] if found[5] and found[2] != "switch" else found[4]
            lines.append(f"  %public{number} = {call('public', found[3], found[4], second)}")
        elif re.search(WITHOUT_RULE, line):
            raise ValueError(f"no rule for {line}")
        lines.append(line)
    for name, lanes in sorted(called):
        lines.append(vector_form(name, lanes) if lanes else f"declare i64 @lane_{name}(i64, i64)")
    return "\n".join(lines)
