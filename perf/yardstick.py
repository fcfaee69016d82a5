#!/usr/bin/env python3
"""The yardstick: one bare action of highctidh's assembly build, or one validation, on a fresh key.

perf/compare runs this where highctidh is installed. For each line `action BITS RUNS` or
`validate BITS RUNS` on standard input it prints the median time in milliseconds.
"""

import ctypes
import re
import statistics
import sys
import time
from pathlib import Path

from highctidh import ctidh

ADOX = re.compile(rb"\xf3[\x48-\x4f]\x0f\x38\xf6")


def median_ms(function: str, bits: int, runs: int) -> float:
    peer = ctidh(bits)
    if not ADOX.search(Path(peer._lib._name).read_bytes()):
        sys.exit("highctidh was built without its assembly, so it is no yardstick")
    # The public methods also validate.
    action = getattr(peer._lib, f"highctidh_{bits}_action")
    validate = getattr(peer._lib, f"highctidh_{bits}_validate")
    curve, times = peer.base, []
    for _ in range(runs + 1):
        secret, result = peer.generate_secret_key(), peer.public_key()
        start = time.perf_counter()
        action(ctypes.byref(result), ctypes.byref(curve), ctypes.byref(secret))
        if function == "validate":
            start = time.perf_counter()
            validate(ctypes.byref(result))
        times.append(1e3 * (time.perf_counter() - start))
        curve = result
    return statistics.median(times[1:])


if __name__ == "__main__":
    for name, size, count in map(str.split, sys.stdin):
        print(median_ms(name, int(size), int(count)), flush=True)
