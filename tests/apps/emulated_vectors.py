"""The vectors through the programs, on the machine that scripts/test-machines emulates.

With ISOMT_VECTOR_BITS, it takes every vector of the sets of up to so many bits.
"""

import os
import unittest

from harness import TESTS, ProgramTest, integer, load, set_meant_by

BITS = int(os.environ.get("ISOMT_VECTOR_BITS", "0"))


def share(cases):
    return cases if BITS else cases[-1:]


def prime_bits(name):
    return integer(load(TESTS.parent / f"params/{name}.json")["p"]).bit_length()


def files(pattern, *usual):
    """The vector files to take, the narrowest first."""
    paths = [TESTS / f"vectors/{name}.json" for name in usual]
    if BITS:
        paths = sorted((TESTS / "vectors").glob(f"{pattern}.json"))
    wanted = [f for f in map(load, paths) if not BITS or prime_bits(f["params"]) <= BITS]
    return sorted(wanted, key=lambda file: prime_bits(file["params"]))


def little_endian(name, *values):
    size = (prime_bits(name) + 7) // 8
    return "".join(integer(value).to_bytes(size, "little").hex() for value in values)


CSIDH = "[cs][ste]*idh-*"  # csidh, ctidh and secsidh; test_dctidh.py has the others


class Emulated(ProgramTest):
    patience = None  # the widest action takes many minutes

    def test_csidh_actions(self):
        for file in files(CSIDH, "csidh-512", "ctidh-512", "csidh-510-surface"):
            for index, v in enumerate(share(file["actions"])):
                report = self.report(
                    *("action", "-p", file["params"], "-k", v["keyspace"], "-t", 2 - index % 2),
                    *("--curve", v["A_in"], "--exponents", ",".join(map(str, v["exponents"]))),
                )
                self.assertEqual(report["backend"], os.environ["ISOMT_BACKEND"])
                self.assertEqual(integer(report["A"]), integer(v["A_out"]))

    def test_validation(self):
        for file in files(CSIDH, "csidh-512", "csidh-1024", "csidh-2048"):
            name, size = set_meant_by(file["params"]), (prime_bits(file["params"]) + 7) // 8
            cases = [v for v in file["validation"] if integer(v["A"]) < 256**size]
            if size > 64 and not BITS:
                cases = [v for v in cases if v["valid"]][-1:]
            lines = "".join(
                f"validate {name}:public:{little_endian(name, v['A'])}\n" for v in cases
            )
            answers = self.call("batch", stdin=lines).stdout.splitlines()
            self.assertEqual([a == "valid" for a in answers], [v["valid"] for v in cases])

    def test_bsidh_exchanges(self):
        self.program = "bsidh_mt"
        for file in files("bsidh-*", "bsidh-p253"):
            for v in share(file["exchanges"]):
                self.check_side(file["params"], v, "a", "b")
                self.check_side(file["params"], v, "b", "a")

    def check_side(self, name, v, side, other):
        def encode(*elements):
            return little_endian(name, *(x[part] for x in elements for part in ("re", "im")))

        secret = f"{name}:secret:{side}:{little_endian(name, v['sk_' + side])}"
        own, peer = (f"{name}:public:{s}:{encode(*v['pk_' + s])}" for s in (side, other))
        self.assertEqual(
            self.output("batch", "--raw", stdin=f"pubkey {secret}\nderive {secret} {peer}"),
            f"{own}\n{encode(v['shared_j'])}\n",
        )

    @unittest.skipUnless(BITS, "slow")
    def test_bsike_decapsulations(self):
        self.program = "bsidh_mt"
        for v in load(TESTS / "vectors/bsike.json")["cases"]:
            secret = self.file("key", f"{v['params']}:kem-secret:{v['s']}{v['sk']}{v['pk']}")
            for c1, key in [("c1", "key"), ("altered_c1", "altered_key")]:
                ciphertext = f"{v['params']}:kem-ciphertext:{v['c0']}{v[c1]}"
                self.assertEqual(self.call("decaps", secret, ciphertext).stdout, v[key] + "\n")


if __name__ == "__main__":
    unittest.main()
