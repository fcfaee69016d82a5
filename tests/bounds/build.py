"""Builds the prover from the library's sources, with Clang."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from instrument import instrument

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
UNITS = ("ifma", "avx_ifma", "avx512f")
LAYERS = ("base", "field", "precomp", "params", "curve", "xmul", "simd")
OPTIMISED = ("algebra", "columns", "lanes", "trace")  # linked first, so that their templates win

Part = tuple[str, str]  # the name of a source file, and its unit or ""


def clang(*arguments: str | Path, text: str | None = None) -> str:
    command = ["clang", *map(str, arguments)]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def parts(core: Path) -> dict[Part, Path]:
    routines = [*core.glob("simd/routines/*.c"), *HERE.glob("*.c")]
    included = re.findall(r'#include "(.*\.c)"', "".join(x.read_text() for x in HERE.glob("*.c")))
    plain = sorted(HERE.glob("*.cpp"), key=lambda file: file.stem not in OPTIMISED)
    plain += [file for layer in LAYERS for file in core.glob(f"{layer}/*.c")]
    return {(file.name, ""): file for file in plain} | {
        (file.name, unit): file for file in routines for unit in UNITS if file.name not in included
    }


def with_plain_carries(module: str) -> str:
    """See carries_1x8.c."""
    return "\ndefine ".join(
        function
        if "@real_carry_vector(" in function
        else re.sub(r"(call .*@)carry_vector\(", r"\1plain_carry_vector(", function)
        for function in module.split("\ndefine ")
    )


def compile_part(core: Path, source: Path, unit: str, folder: Path) -> Path:
    target = folder / f"{source.stem}.{unit}.o"
    headers = [HERE, *(core / x for x in (*LAYERS, "simd/routines", f"backend/{unit}"))]
    flags = [*(f"-I{x}" for x in headers), "-fPIE", "-ffunction-sections", "-fexceptions"]
    if unit:
        flags += [f"-DBACKEND={unit}", "-Wno-psabi", "-ftrivial-auto-var-init=pattern"]
        module = clang(*flags, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", source, "-o-")
        module = instrument(with_plain_carries(module))
        clang("-fPIE", "-c", "-xir", "-", "-o", target, text=module)
    else:
        if source.suffix == ".cpp":
            flags += [
                "-std=c++20",
                "-Wno-deprecated-anon-enum-enum-conversion",
                "-O2" if source.stem in OPTIMISED else "-O0",
            ]
        clang(*flags, "-c", source, "-o", target)
    return target


def build(core: Path, folder: Path, given: dict[Part, Path]) -> dict[Part, Path]:
    """Links folder/prover, and compiles for it what is not given. Returns all its objects."""
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = {
            part: pool.submit(compile_part, core, source, part[1], folder)
            for part, source in parts(core).items()
            if part not in given
        }
    objects = {part: given.get(part) or jobs[part].result() for part in parts(core)}
    libraries = ("-lgmpxx", "-lgmp", "-ljemalloc", "-Wl,--gc-sections")
    clang("--driver-mode=g++", *objects.values(), *libraries, "-o", folder / "prover")
    return objects
