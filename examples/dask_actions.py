#!/usr/bin/env python3
"""Spreads group actions over a Dask cluster: the one at the given address, or a local one."""

import sys

from dask.distributed import Client

import isomt

ACTIONS, CHUNK = 64, 16  # a task should take far longer than Dask's millisecond to schedule it


def main() -> None:
    # Dask runs a task on each core, so a task keeps to one.
    group = isomt.CSIDH("csidh-512", "ctidh", threads=1)
    keys = [group.generate_secret().exponents for _ in range(ACTIONS)]
    chunks = [keys[at : at + CHUNK] for at in range(0, ACTIONS, CHUNK)]

    if len(sys.argv) > 1:
        client = Client(sys.argv[1])
    else:
        client = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with client:
        results = client.gather(client.map(group.action_many, chunks))

    curves = [curve for result in results for curve in result]
    if curves[-1] != group.action(keys[-1]):
        sys.exit("the cluster and this process disagree")
    print(f"{len(set(curves))} curves")


if __name__ == "__main__":
    main()
