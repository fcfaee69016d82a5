"""The ceiling of a team, and what experiments say when they share their CPUs."""

import json
import os
import subprocess

from harness import TESTS, ProgramTest, load

CPUS = sorted(os.sched_getaffinity(0))
TOY = "-p", TESTS / "golden/toy.json"
BUSY = "the machine is busy"


def keep_to_one_cpu():
    os.sched_setaffinity(0, CPUS[:1])


class BusyMachine(ProgramTest):
    hears_of_load = True

    def crowd_one_cpu(self):
        loop = subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=keep_to_one_cpu)
        self.addCleanup(loop.wait)
        self.addCleanup(loop.kill)

    def test_each_measured_team_has_a_ceiling_and_a_low_one_gets_a_notice(self):
        threads = min(len(CPUS), 2)
        for env in ({}, {"OMP_STACKSIZE": "1M"}):  # on OpenMP's threads, and without them
            words = "scale", *TOY, "-t", f"1,{threads},256", "--model", "--runs", 3, "--json"
            result = self.call(*words, env=env)
            one, team, modelled = json.loads(result.stdout)["rows"]
            self.assertEqual(one["ceiling"], 1)
            self.assertGreater(team["ceiling"], 0)
            self.assertEqual(modelled["ceiling"] is None, modelled["kind"] == "modelled")
            self.assertGreaterEqual(result.stderr.count(BUSY), team["ceiling"] < 0.85 * threads)
        self.assertIn(" ceiling ", self.call(*words[:-1]).stdout)

    def test_a_team_on_too_few_cpus_is_told_its_ceiling(self):
        words = "exchange", *TOY, "-t", 64, "--strategy", "parallel", "--pin", CPUS[0]
        result = self.call(*words, "--json")
        ceiling = json.loads(result.stdout)["ceiling"]
        self.assertRegex(result.stderr, f"{BUSY}.* 64 threads.* only {ceiling:.2f};")
        self.assertRegex(self.noticed(BUSY, *words), r"ceiling \d")

    def test_load_that_slows_the_baseline_too_is_noticed(self):
        self.crowd_one_cpu()
        for words in [  # each takes several times the 50 ms below which no notice is given
            ("exchange", "-p", "ctidh-512", "--backend", "portable", "--runs", 1),
            ("scale", "--degree", 587, "--backend", "portable", "--runs", 32),
        ]:
            self.noticed(BUSY, *words, "-t", 1, preexec_fn=keep_to_one_cpu)

    def test_a_tuning_file_says_so_when_it_is_written_and_when_it_is_read(self):
        self.crowd_one_cpu()
        words = "tune", "--backend", "portable", "--pin", f"{CPUS[0]},{CPUS[-1]}", "-o", "t.json"
        self.noticed(BUSY, *words)
        file, plan = load(self.directory / "t.json"), ("plan", *TOY, "--backend", "portable")
        built_in = self.report(*plan)["costs_ns"]
        self.assertEqual(file["team"], {name: built_in[name] for name in file["team"]})
        self.assertIs(file.pop("busy"), True)
        for fields, notices in [
            ({"busy": True}, 1),
            ({"busy": False}, 0),
            ({}, 0),
            ({"team": file["team"] | {"region": 32e6}}, 1),
        ]:
            result = self.call(*plan, "--tuning", self.file("f.json", json.dumps(file | fields)))
            self.assertEqual((result.returncode, result.stderr.count("busy")), (0, notices))
