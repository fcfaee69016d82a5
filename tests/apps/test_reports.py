import os

from harness import TESTS, ProgramTest, load, set_meant_by

COMMON = {"params", "keyspace", "backend", "formula", "strategy", "cpu", "compiler", "version"}


class Reports(ProgramTest):
    def test_every_report_says_what_ran(self):
        quick = "--runs", 1
        for words in (["params"], ["topology"], ["bench", *quick], ["count", *quick], [*quick]):
            report = self.report(
                *words, "-k", "mcr", "--formula", "tvelu", notices=words == ["params"]
            )
            self.assertLessEqual(COMMON, set(report))
            self.assertEqual((report["keyspace"], report["formula"]), ("mcr", "tvelu"))
            self.assertNotEqual(report["backend"], "auto")
            self.assertRegex(report["cpu_model"], r"^(family \d+, model \d+|unknown)$")

    def test_reports_say_when_routines_are_generic(self):
        for name, routines in [("csidh-512", "specialised"), ("csidh-1024", "generic")]:
            words = "bench", "--only", "field", "--runs", 1, "--backend", "portable", "-p", name
            self.assertEqual(self.report(*words)["routines"], routines)
            self.assertEqual("generic" in self.output(*words), routines == "generic")

    def test_a_seeded_exchange_gives_one_key_whatever_the_plans(self):
        words = "exchange", "-p", "ctidh-512", "--runs", 1
        plans = [("-t", 1), ("-t", 8, "--strategy", "parallel"), ("--strategy", "simba")]
        keys = {self.report(*words, "--seed", "01", *plan)["shared_key"] for plan in plans}
        self.assertEqual(len(keys), 1)
        self.assertNotIn(self.report(*words, "--seed", "02")["shared_key"], keys)

    def test_exchange_is_the_default_and_shows_each_worker(self):
        text = self.output("-t", 2, "--runs", 1, "--strategy", "parallel")
        self.assertRegex(text, r"(?s)agree.*1 thread .*2 threads .*speed-up \d")
        report = self.report("exchange", "-t", 3, "--runs", 1, "--strategy", "parallel")
        self.assertEqual(len(report["workers"]), 3)
        self.assertAlmostEqual(report["speedup"], report["baseline_ms"] / report["median_ms"], 5)
        for worker in report["workers"]:
            self.assertTrue(0 <= worker["busy_share"] <= 1)

    def test_exchange_reports_the_threads_that_openmp_granted(self):
        limited = {"OMP_THREAD_LIMIT": "1", "KMP_WARNINGS": "off"}  # Clang's runtime would warn
        report = self.report("-t", 4, "--runs", 1, env=limited)
        self.assertEqual(len(report["workers"]), 1)

    def test_workers_run_where_they_are_pinned(self):
        cpus = sorted(os.sched_getaffinity(0), reverse=True)[:2]
        report = self.report("--pin", ",".join(map(str, cpus)), "--runs", 1)
        self.assertEqual(
            [(w["cpu"], w["pinned"]) for w in report["workers"]], [(c, True) for c in cpus]
        )

    def test_bench(self):
        report = self.report("bench", "--runs", 3, "-t", 2)
        self.assertEqual(
            (report["threads"], list(report["operations"])), (2, ["action", "validate"])
        )
        for times in report["operations"].values():
            self.assertEqual(times["runs"], 3)
            self.assertTrue(0 < times["min_ms"] <= times["median_ms"] <= times["p90_ms"])
        only = self.report("bench", "--runs", 1, "--only", "exchange")
        self.assertEqual(list(only["operations"]), ["exchange"])

    def test_bench_field_shows_each_kernel_and_how_full_the_lanes_are(self):
        for backend in self.report("topology")["backends"]:
            words = "bench", "--only", "field", "--runs", 1, "--backend", backend
            field = self.report(*words)["operations"]["field"]
            lanes = {"ifma": 8, "avx512f": 8, "avx-ifma": 4}.get(backend, 1)
            self.assertEqual(field["kernels"]["mul"]["lanes"], lanes)
            self.assertEqual(list(field["lane_use"]), ["xmul", "kps", "xisog", "xeval"])
            for phase in field["lane_use"].values():
                self.assertTrue(0.3 < phase["fill"] < 1 if lanes > 1 else phase["fill"] == 1)
        self.assertRegex(self.output(*words), r"(?s)dot_term.*xeval .*%")
        self.assertEqual(self.report("count", "--only", "field")["operations"]["field"]["mul"], 1)

    def test_counts_are_the_same_on_any_back_end_and_thread_count(self):
        counts = self.report("count", "--runs", 2)["operations"]
        other = self.report("count", "--runs", 2, "--backend", "portable", "-t", 3, notices=True)
        self.assertEqual(counts, other["operations"])
        self.assertEqual(counts["action"]["inv"], 1)
        self.assertGreaterEqual(counts["action"]["legendre"], 11)

    def test_counts_rank_formulas_and_strategies(self):
        def products(*words):
            report = self.report("count", "--runs", 4, "--only", "action", *words)
            return sum(report["operations"]["action"][kind] for kind in ("mul", "sqr"))

        best = products()
        self.assertLess(best, 789_000)  # Table 1 of the square-root Velu paper
        self.assertLess(best, products("--formula", "tvelu"))
        self.assertLess(best, products("--formula", "svelu"))
        self.assertLess(best, products("--strategy", "multiplicative"))

    def test_params_lists_every_compiled_in_set(self):
        self.assertIn("quantum security disputed", self.output("params"))
        sets = {listed["name"]: listed for listed in self.report("params")["sets"]}
        files = [
            load(path)
            for path in (TESTS.parent / "params").glob("*c[st]idh-*.json")
            if "class" not in path.name
        ]
        self.assertEqual(set(sets), {set_meant_by(file["name"]) for file in files})
        for file in files:
            listed = sets[set_meant_by(file["name"])]
            self.assertEqual((listed["bits"], listed["degrees"]), (file["bits"], file["primes"]))
            keyspaces = {k["name"]: k for k in listed["keyspaces"]}
            for name, expected in file["keyspaces"].items():
                for field in {"style", "bounds", "batch_sizes", "batch_bounds"} & set(expected):
                    self.assertEqual(keyspaces[name][field], expected[field])
                self.assertAlmostEqual(keyspaces[name]["bits"], expected["log2_size"], delta=0.001)

    def test_topology_follows_the_machine_and_the_mask(self):
        synthetic = {"HWLOC_SYNTHETIC": "package:2 core:2 pu:2"}
        report = self.report("topology", "--pin", "spread", "-t", 4, env=synthetic)
        self.assertEqual((report["cores"], report["placement"]), (4, [0, 4, 2, 6]))
        cpu = max(os.sched_getaffinity(0))
        report = self.report("topology", preexec_fn=lambda: os.sched_setaffinity(0, {cpu}))
        self.assertEqual((report["threads"], [c["cpu"] for c in report["cpus"]]), (1, [cpu]))
        bound = self.report("topology", env={"OMP_PROC_BIND": "true"})
        self.assertEqual(bound["threads"], self.report("topology")["threads"])
