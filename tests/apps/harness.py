"""Runs a program as a user would, in an empty directory and without HOME."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
PROGRAMS = Path(os.environ.get("ISOMT_PROGRAMS", TESTS.parent / "build/apps")).resolve()

# CI adds the slow tests to the quick suite, and scripts/test-long adds everything.
SLOW = "ISOMT_SLOW_TESTS" in os.environ
EVERYTHING = "ISOMT_ALL_VECTORS" in os.environ
slow = unittest.skipUnless(SLOW, "slow: scripts/test --slow runs it")


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def integer(value):
    return value if isinstance(value, int) else int(value, 16)


PARAMS = load(TESTS.parent / "params/csidh-512.json")
VECTORS = load(TESTS / "vectors/csidh-512.json")
ISOGENIES = load(TESTS / "vectors/isogeny-csidh-512.json")["isogenies"]
P = integer(PARAMS["p"])


def set_meant_by(name):
    return name.replace("ctidh-511", "ctidh-512").replace("ctidh", "csidh")


def public_line(value):
    return "csidh-512:public:" + integer(value).to_bytes(64, "little").hex()


def secret_line(keyspace, exponents):
    return f"csidh-512:secret:{keyspace}:" + bytes(e % 256 for e in exponents).hex()


class ProgramTest(unittest.TestCase):
    program = "csidh_mt"
    launcher = tuple(os.environ.get("ISOMT_LAUNCHER", "").split())  # an emulator
    patience = 300  # seconds
    hears_of_load = False  # other tests may keep the machine busy, or not

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def call(self, *words, stdin="", env=None, **options):
        environment = {name: value for name, value in os.environ.items() if name != "HOME"}
        result = subprocess.run(
            [*self.launcher, PROGRAMS / self.program, *map(str, words)],
            input=stdin,
            cwd=self.directory,
            env=environment | (env or {}),
            text=True,
            check=False,
            timeout=self.patience,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )
        if result.stderr and not self.hears_of_load:
            result.stderr = re.sub(r".*(machine is busy|on a busy machine).*\n", "", result.stderr)
        return result

    def output(self, *words, notices=False, **options):
        result = self.call(*words, **options)
        self.assertEqual((result.returncode, bool(result.stderr)), (0, notices), result.stderr)
        return result.stdout

    def noticed(self, cause, *words, **options):
        """The result of a command that succeeds, and says one thing about this cause."""
        result = self.call(*words, **options)
        self.assertEqual((result.returncode, result.stderr.count(cause)), (0, 1), result.stderr)
        return result.stdout

    def report(self, *words, **options):
        return json.loads(self.output(*words, "--json", **options))

    def refused(self, code, cause, *words, **options):
        result = self.call(*words, **options)
        self.assertEqual((result.returncode, result.stdout or ""), (code, ""), result.stderr)
        self.assertIn(cause, result.stderr)
        self.assertEqual(result.stderr.count("\n"), 1)
        return result.stderr

    def file(self, name, content):
        (self.directory / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return name
