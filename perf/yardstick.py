#!/usr/bin/env python3
"""The yardstick Y: one bare action of highctidh's assembly build, on a fresh key.

perf/compare runs this where highctidh is installed. For each line `BITS RUNS` on standard input it
prints the median time in milliseconds.
"""

import ctypes
import re
import statistics
import sys
import time
from pathlib import Path

from highctidh import ctidh

ADOX = re.compile(rb"\xf3[\x48-\x4f]\x0f\x38\xf6")


def median_ms(bits: int, runs: int) -> float:
    peer = ctidh(bits)
    if not ADOX.search(Path(peer._lib._name).read_bytes()):
        sys.exit("highctidh was built without its assembly, so it is no yardstick")
    # The public methods also validate.
    action = getattr(peer._lib, f"highctidh_{bits}_action")
    curve, times = peer.base, []
    for _ in range(runs + 1):
        secret, result = peer.generate_secret_key(), peer.public_key()
        start = time.perf_counter()
        action(ctypes.byref(result), ctypes.byref(curve), ctypes.byref(secret))
        times.append(1e3 * (time.perf_counter() - start))
        curve = result
    return statistics.median(times[1:])


if __name__ == "__main__":
    for line in sys.stdin:
        print(median_ms(*map(int, line.split())), flush=True)
