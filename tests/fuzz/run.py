#!/usr/bin/env python3
"""Seeds the fuzzers from the golden files and the vectors, and runs them. See scripts/fuzz."""

import argparse
import base64
import hashlib
import json
import math
import os
import re
import resource
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent.parent
GOLDEN = TESTS / "golden"
FORMATS = ["isomt", "circl", "highctidh", "sibc", "dctidh", "sike"]
KINDS = ["shared", "secret", "public", "kem-secret", "kem-public", "ciphertext", "2t", "public-u"]
SETS = 32
EXPONENTS = b"1,-2,0,1,0,0,2,0,0,-1,0,+1,-1"  # for the toy set

# A short run: a few seconds each.
RUNS = {
    "key_text": 3000,
    "foreign_keys": 3000,
    "batch_lines": 600,
    "numbers": 5000,
    "params_file": 1500,
    "tuning_file": 600,
    "action_lines": 200,
    "strategy_file": 300,
    "pem_blocks": 800,
    "command_line": 1000,
    "system_text": 150,
}


def golden(name: str) -> bytes:
    return (GOLDEN / name).read_bytes()


def as_saved(text: bytes) -> list[bytes]:
    marked = "\ufeff" + text.decode().replace("\n", "\r\n")
    return [text, marked.encode(), marked.encode("utf-16-le"), text.decode().encode("utf-16-be")]


def key_text() -> Iterator[bytes]:
    words = b" ".join(golden(f"{name}.requests") for name in ("csidh", "bsidh", "toy")).split()
    yield from (word for word in words if b":" in word)
    yield from map(golden, ("kem.key", "kem.pub", "kem.ciphertext"))
    yield from as_saved(b"# mine\n\n " + words[1].upper() + b" \n")


def foreign_texts(name: str) -> list[bytes]:
    """Secret and public keys in turn."""
    text = (TESTS / f"vectors/foreign-{name}.json").read_bytes()
    secret, public = (
        re.findall(rb'"(?:%s)\w*": "(.*?)"' % part, text) for part in (b"sk|Pr", b"pk|Pk1")
    )
    return [key for pair in list(zip(secret, public, strict=False))[:3] for key in pair]


def vectors(name: str, kind: str) -> list[dict[str, Any]]:
    cases: list[dict[str, Any]] = json.loads((TESTS / f"vectors/{name}.json").read_bytes())[kind]
    return cases


def foreign_keys() -> Iterator[bytes]:
    def in_every_set(name: str, kind: str, text: bytes, *spaces: int) -> Iterator[bytes]:
        code = FORMATS.index(name) + 8 * KINDS.index(kind)
        return (bytes([params, code, space]) + text for params in range(SETS) for space in spaces)

    for name in FORMATS[1:4]:
        for index, text in enumerate(foreign_texts(name)[:4]):
            yield from in_every_set(name, KINDS[1 + index % 2], text, 4, 254)
    sike, dctidh = vectors("sike", "cases")[0], vectors("dcsidh-2047-l194", "exchanges")[0]
    for kind, part in [("kem-secret", "sk"), ("kem-public", "pk"), ("ciphertext", "ct")]:
        yield from in_every_set("sike", kind, sike[part].encode(), 255)
    for kind, part in [("secret", "sk_a"), ("public-u", "pk_a")]:
        yield from in_every_set("dctidh", kind, dctidh[part].encode(), 0)
    for block in vectors("highctidh-compat", "pem"):
        if block["bits"] == 512:
            start = [0, FORMATS.index("highctidh") + 8 * KINDS.index(block["kind"]), 254]
            yield from (bytes(start) + text for text in as_saved(block["text"].encode()))


def pem_blocks() -> Iterator[bytes]:
    for block in vectors("highctidh-compat", "pem"):
        yield from as_saved(block["text"].encode())
    yield from (base64.b64encode(bytes(range(100, 100 + size))) for size in (64, 74))


def batch_lines() -> Iterator[bytes]:
    for command, name in enumerate(("toy", "toy-bsidh", "csidh", "bsidh")):
        lines = golden(f"{name}.requests").splitlines(keepends=True)
        yield bytes([command]) + b"validate " + lines[-1].split()[-1] + b" # why\n\n"
        # Without its last digit, a real set's line is refused before its slow action.
        for line in lines:
            yield bytes([command]) + (line if command < 2 else line[:-2])
    yield from (b"\0" + text for text in as_saved(golden("toy.requests")[:90]))
    yield b"\4validate " + foreign_texts("circl")[1]
    yield b"\5validate " + foreign_texts("sibc")[1]
    yield b"\6validate " + foreign_texts("highctidh")[1][:-1]
    for words in (b"toy 0 %s", b"toy vartime 6 %s", b"toy bound=2 0x0 %s", b"ctidh-512 0 %s"):
        yield b"\0action " + words % EXPONENTS
    yield b"\0action toy bound=99 0 " + EXPONENTS  # which is abandoned
    yield b"\2action csidh-512 2 element=-0x1f"


def action_lines() -> Iterator[bytes]:
    for kind in range(4):
        yield from (bytes([kind]) + A + b" " + EXPONENTS for A in (b"0", b"0x49bbe570402545"))
    yield b"\0" + b"0 " + EXPONENTS.replace(b",", b" , ")


def strategy_file() -> Iterator[bytes]:
    degrees = [23, 17, 7, 3, 11, 13, 37, 41, 29, 19, 5, 31, 61]
    tree = {"tree": [7, 5, 4, 3, 2, 1, 6, 5, 4, 3, 2, 1], "order": degrees}
    files = [tree, {"strategy_file": tree}, {"tree": [1, 2, 1, 1], "order": [4, 4, 5, 7, 1009]}]
    for command in range(4):
        for file in [*files, *({"tree": [1] * length} for length in range(13))]:
            yield bytes([command]) + json.dumps(file).encode()
    yield from (b"\0" + text for text in as_saved(json.dumps(tree).encode()))


def command_line() -> Iterator[bytes]:
    _, secret, public = golden("toy.requests").splitlines()[1].split()
    table = (TESTS.parent / "apps/cli/command_line.c").read_bytes()
    for option, has_value in re.findall(rb'= \{"([a-z-]+)", [^,]+, ("?)', table):
        yield b"\0genkey --" + option + (b" 1" if has_value else b"")
    for words, given in [
        (b"--help", b""),
        (b"params new -h", b""),
        (b"params --json", b""),
        (b"params check toy.json", b""),
        (b"topology --pin 0 --backend portable", b""),
        (b"genkey -k ctidh --format highctidh --pem --pem-label hpqc -o key --force", b""),
        (b"genkey -p toy.json -k mcr --from-seed -", b"seed" * 8),
        (b"pubkey -p toy.json --strategy simba --simba-batches 2 --trace out -", secret),
        (b"derive -ptoy.json --raw --formula=svelu --seed 0a -- - " + public, secret),
        (b"convert -p toy.json --from isomt --to sibc --kind public -", public),
        (b"action -p toy.json --bound 2 --curve 0 --json --exponents @-", b"[%s] #" % EXPONENTS),
        (b"plan -p toy.json --only validate --tuning tuning.json --dot", b""),
        (b"scale -t 1,2-4 --model --csv --degree 3-7", b""),
    ]:
        yield b"\0" + words + b"\0" + given
    yield b"\1kem-keygen -p toy-bsidh.json -o key"
    yield b"\1batch -p toy-bsidh.json --side b toy-bsidh.requests"


def system_text() -> Iterator[bytes]:
    limits = b"250000 100000\n", b"-1\n", b"100000\n", b" 4,2", b"0-2\n0,2\n1\n0,2\n"
    mount = b"30 24 0:26 %s /sys/fs/c\\040g rw shared:4 - %s cgroup rw,cpu,cpuacct\n"
    yield b"\0".join([b"0::/a/b\n", mount % (b"/", b"cgroup2"), *limits])
    yield b"\0".join([b"1:x:/\n4:cpu,cpuacct:/a/b\n", mount % (b"/a", b"cgroup"), *limits])
    yield b"\0" * 7 + b"cpu family\t: 6\nmodel\t\t: 8\nmodel name\t: A CPU\n\0performance\n"
    yield b"\0" * 7 + b"cpu family\t: \x1b[2J\nmodel\t\t: \x7f\nmodel name\t: \xaf\n\0\xc2\x9b\n"


def numbers() -> Iterator[bytes]:
    yield from (b"17", b" 0xFf ", b"1,-2,+3", b"0,2,4-7", b"2^216*3^137-1", b"9" * 1233)


def params_file() -> Iterator[bytes]:
    for name in ("toy", "toy-bounds", "toy-bsidh", "csidh-512-bounds"):
        yield golden(f"{name}.json")
    yield from as_saved(golden("toy.json"))


def tuning_file() -> Iterator[bytes]:
    file = json.loads(golden("tuning.json"))
    file["kernels"] = file["kernels"][:3]  # the toy set's
    text = json.dumps(file).encode()
    yield from as_saved(text)
    yield from (re.sub(rb"\d+\.\d+(?=[,}])", cost, text) for cost in (b"1e9", b"1e-300", b"0"))


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {name: globals()[name] for name in RUNS}


def run_limited(command: list[str], seconds: int | None) -> tuple[int, str, float]:
    """Gives the status, the log and the CPU time. The limit is in CPU time too, so that a busy
    machine does not shorten the run."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as process:
        assert process.stderr
        if seconds:
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, resource.RLIM_INFINITY))
        log = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    return os.waitstatus_to_exitcode(status), log, usage.ru_utime + usage.ru_stime


def fuzz(name: str, build: Path, seconds: int) -> bool:
    """A timed run keeps its corpus and goes on from it; a short one starts from the seeds alone."""
    seeds, kept = build / "seeds" / name, build / "corpus" / name
    for directory in (seeds, kept):
        directory.mkdir(parents=True, exist_ok=True)
    for seed in SEEDS[name]():
        (seeds / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)
    command = [
        *(str(build / f"fuzz_{name}"), "-max_len=4096", "-timeout=60", "-rss_limit_mb=1024"),
        f"-artifact_prefix={build}/{name}-",
    ]
    if seconds:
        command += [str(kept), str(seeds)]
    else:
        files = ",".join(map(str, sorted(seeds.iterdir())))
        (build / f"{name}.list").write_text(files)
        command += ["-seed=1", f"-runs={RUNS[name]}", f"-seed_inputs=@{build}/{name}.list"]
    cpu, runs = 0.0, 0
    while cpu == 0 or cpu < seconds:  # the system may stop a run some seconds early
        status, log, spent = run_limited(command, math.ceil(seconds - cpu) if seconds else None)
        if status != (-signal.SIGXCPU if seconds else 0):
            print(f"{name}: FAILED\n{log[-6000:]}", flush=True)
            return False
        cpu += spent
        runs += int(re.findall(r"^#(\d+)", "#0\n" + log, re.MULTILINE)[-1])
    print(f"{name}: at least {runs} runs in {cpu:.1f} s of CPU", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the directory that holds the fuzzers")
    parser.add_argument("--seconds", type=int, default=0, help="of CPU each; else a short run")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--only", choices=SEEDS, action="append")
    options = parser.parse_args()
    build = options.build.resolve()
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(
            pool.map(lambda name: fuzz(name, build, options.seconds), options.only or SEEDS)
        )
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
