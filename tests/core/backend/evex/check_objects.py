#!/usr/bin/env python3
"""check_objects.py SHIPPED EVEX: checks avx-ifma's objects by disassembly. Each is a ;-list.

The shipped ones must hold no AVX-512 instruction, and must be those that the tests run in the EVEX
form, instruction for instruction.
"""

import re
import subprocess
import sys

Instruction = tuple[bytes, str]
PREFIXES = bytes.fromhex("262e363e646567")  # all that may come before a VEX or EVEX prefix


def instructions(objects: str) -> list[Instruction]:
    command = ["objdump", "--disassemble", "--insn-width=16", *sorted(objects.split(";"))]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = re.findall(r"^ *[0-9a-f]+:\t([0-9a-f ]+)\t(.*)$", listing, re.MULTILINE)
    return [(bytes.fromhex(code), text) for code, text in rows]


def is_avx512(instruction: Instruction) -> bool:
    """The instructions on masks have a VEX prefix, and all the others the EVEX one."""
    code, text = instruction
    return code.lstrip(PREFIXES).startswith(b"\x62") or re.search(r"%k\d", text) is not None


def vector_code(listing: list[Instruction]) -> list[str]:
    """Without the prefixes' names, and without addresses, which depend on their lengths."""
    texts = (text.split("#")[0].replace("{vex} ", "").strip() for _, text in listing)
    return [text for text in texts if text.startswith("v")]


def main() -> None:
    shipped, evex = map(instructions, sys.argv[1:3])
    products = sum("vpmadd52" in text for _, text in shipped)
    if products == 0 or sum(map(is_avx512, evex)) != products:
        sys.exit("the check does not find the EVEX form's products")
    for instruction in filter(is_avx512, shipped):
        sys.exit(f"the shipped code needs AVX-512 for {instruction[1]}")
    if vector_code(shipped) != vector_code(evex):
        sys.exit("the tested code is not the shipped code")
    print(f"{len(shipped)} instructions, {products} of them AVX-IFMA's, and none of AVX-512")


if __name__ == "__main__":
    main()
