import csv
import io
import json
import os
import pty
import re
from collections import defaultdict

from harness import SLOW, VECTORS, ProgramTest, integer, slow

CPUS = len(os.sched_getaffinity(0))
QUICK = "--runs", 2
BIG_MACHINE = {"HWLOC_SYNTHETIC": "package:2 numa:1 l3:2 core:16 pu:2"}


class Lab(ProgramTest):
    def needs(self, backend):
        if backend not in self.report("topology")["backends"]:
            self.skipTest(f"this CPU cannot run the {backend} back end")

    def small_set(self):
        """The model runs whole actions, so tests of its form use a small set."""
        self.output("params", "new", "--name", "s", "--degrees", "3-103,587", "-o", "small.json")
        return "small.json"

    def events(self, name):
        trace = json.loads((self.directory / name).read_text())
        return [event for event in trace["traceEvents"] if event["ph"] == "X"]


class Scale(Lab):
    def test_rows_are_consistent_with_their_samples(self):
        threads = min(CPUS, 2)
        words = "-p", self.small_set(), "-t", f"1,{threads},200", "--runs", 5
        report = self.report("scale", *words, "--model", "--samples")
        self.assertEqual(report["operation"], "action")
        for field in "commit compiler_flags governor seed tuning cycle_source command".split():
            self.assertIn(field, report)
        one, team, modelled = report["rows"]
        self.assertEqual((one["speedup"], one["predicted_speedup"]), (1, 1))
        self.assertEqual((team["kind"], team["threads"]), ("measured", threads))
        self.assertAlmostEqual(team["median_ms"], sorted(team["samples_ms"])[2])
        self.assertAlmostEqual(team["speedup"], one["median_ms"] / team["median_ms"], 5)
        self.assertAlmostEqual(team["efficiency"], team["speedup"] / threads, 5)
        self.assertTrue(team["speedup_ci_low"] <= team["speedup"] <= team["speedup_ci_high"])
        self.assertTrue(0 < team["serial_ms"] < team["critical_path_ms"] <= team["work_ms"])
        for worker in team["workers"]:
            mean = sum(team["samples_ms"]) / 5
            self.assertAlmostEqual(worker["busy_ms"] + worker["wait_ms"], mean, 4)
            self.assertIn(worker["cpu"], os.sched_getaffinity(0))
            self.assertGreaterEqual(worker["socket"], 0)
            self.assertGreaterEqual(worker["numa_node"], 0)
        if CPUS < 200:
            self.assertEqual(
                [modelled[k] for k in ("kind", "median_ms", "speedup")], ["modelled", None, None]
            )
            self.assertGreaterEqual(modelled["predicted_ms"], modelled["critical_path_ms"])
            self.assertAlmostEqual(
                sum(w["busy_ms"] for w in modelled["workers"]), modelled["work_ms"], 4
            )

    def test_the_baseline_ignores_slower_options(self):
        words = "-p", self.small_set(), "-t", 1, "--runs", 1
        report = self.report("scale", *words, "--strategy", "multiplicative")
        self.assertLess(report["rows"][0]["predicted_speedup"], 0.9)
        self.assertEqual(report["baseline"]["predicted_speedup"], 1)

    def test_every_operation(self):
        for program, small, names in [
            ("csidh_mt", self.small_set(), "validate action_vartime find_points exchange field"),
            (
                "bsidh_mt",
                "sidh-p434",
                "keygen_b derive_a derive_b validate kem_keygen decaps field",
            ),
        ]:
            self.program = program
            cases = [(name,) for name in names.split()]
            cases += [
                (name, "--degree", 587) for name in ("xmul", "kps", "xisog", "xeval", "isogeny")
            ]
            for case in cases:
                words = "scale", "-p", small, "-t", 2, "--model", "--runs", 1, "--only", *case
                report = self.report(*words)
                self.assertEqual(report["operation"], case[0])
                self.assertTrue(0.5 < report["rows"][0]["predicted_speedup"] <= 2.1, case)

    def test_table_and_csv(self):
        words = "scale", "--degree", 587, "-t", "1,255-256", "--model", *QUICK
        self.assertRegex(self.output(*words), r"(?s)1  measured.*256  modelled +- .*commit ")
        self.output("tune", "--backend", "portable", "-t", 1, "-o", '=a,"b".json', notices=True)
        text = self.output(
            *words, "--csv", "--samples", "--backend", "portable", "--tuning", '=a,"b".json'
        )
        rows = list(csv.DictReader(io.StringIO(text)))
        self.assertEqual([row["threads"] for row in rows], ["1", "255", "256"])
        self.assertEqual([len(row["samples_ms"].split()) for row in rows[::2]], [2, 0])
        self.assertEqual((rows[2]["speedup"], rows[2]["tuning"]), ("", '\'=a,"b".json'))
        self.assertEqual(len(rows[2]["worker_busy_ms"].split()), 256)

    def test_refusals(self):
        self.refused(2, "--model", "scale", "-t", min(CPUS + 1, 256))
        self.refused(2, "--model", "scale", "-t", 2, "--pin", min(os.sched_getaffinity(0)))
        for threads in ("0", "1,,2", "257", "2-1"):
            self.refused(2, "--threads", "scale", "-t", threads)
        self.refused(2, "not both", "scale", "--json", "--csv")
        self.refused(2, "needs --degree", "scale", "--only", "kps")

    def test_progress_shows_on_a_terminal(self):
        ours, its = pty.openpty()
        self.addCleanup(os.close, ours)
        self.call("scale", "-t", 1, "--degree", 13, *QUICK, stderr=its)
        os.close(its)
        self.assertIn(b"run 2 of 2", os.read(ours, 4096))


class Model(Lab):
    def test_eight_cores_with_adx(self):
        self.needs("adx")
        words = "plan", "--backend", "adx", "-t", 8
        self.assertGreaterEqual(self.report(*words, "-p", "csidh-1024")["predicted_speedup"], 4.0)
        self.program = "bsidh_mt"
        self.assertGreaterEqual(self.report(*words)["predicted_speedup"], 5.5)

    def test_eight_cores_with_lanes_shorten_the_path_of_bsidh(self):
        self.needs("ifma")
        self.program = "bsidh_mt"
        for operation, least in ("keygen_a", 3.3), ("derive_a", 2.7):
            plan = self.report("plan", "--backend", "ifma", "-t", 8, "--only", operation)
            names = [task["name"] for task in plan["graphs"][0]["tasks"]]
            self.assertEqual(sum("(ladder)" in name for name in names), 2)
            self.assertTrue(any("E_J" in name for name in names))
            self.assertGreaterEqual(plan["predicted_speedup"], least)

    def test_scale_and_plan_agree(self):
        words = "-p", self.small_set(), "-t", 200
        row = self.report("scale", *words, "--model", "--runs", 1)["rows"][0]
        self.assertEqual(row["predicted_speedup"], self.report("plan", *words)["predicted_speedup"])

    @slow
    def test_the_default_team_stops_where_more_would_not_help(self):
        chosen = {}
        for self.program in ("csidh_mt", "bsidh_mt"):
            threads = chosen[self.program] = self.report("topology", env=BIG_MACHINE)["threads"]
            half, own, every = (
                self.report("plan", "-t", t)["predicted_speedup"]
                for t in (threads // 2, threads, 64)
            )
            self.assertGreater(own, 0.9 * every)
            self.assertGreater(own, half)
        self.assertLess(chosen["csidh_mt"], min(32, chosen["bsidh_mt"]))
        self.program = "csidh_mt"
        self.output("params", "new", "--name", "toy", "--degrees", "3,5,7", "-o", "toy.json")
        self.assertEqual(self.report("topology", "-p", "toy.json", env=BIG_MACHINE)["threads"], 1)


class Plan(Lab):
    def test_the_schedule_is_one(self):
        report = self.report("plan", "-t", 5, "-p", self.small_set(), "-k", "mcr")
        self.assertEqual(report["kind"], "modelled")
        for graph in report["graphs"]:
            tasks, free_at = graph["tasks"], defaultdict(float)
            self.assertEqual(sorted(graph["splits"]), list(range(1, len(graph["steps"]))))
            self.assertAlmostEqual(
                sum(t["cost_ms"] for t in tasks) + graph["serial_ms"], graph["work_ms"], 6
            )
            for task in sorted(tasks, key=lambda t: t["start_ms"]):
                end = task["start_ms"] + task["cost_ms"]
                self.assertGreaterEqual(task["start_ms"] + 1e-7, free_at[task["worker"]])
                free_at[task["worker"]] = end
                for follower in task["followers"]:
                    self.assertGreaterEqual(tasks[follower]["start_ms"] + 1e-7, end)
            self.assertLessEqual(set(free_at), set(range(5)))

    def test_per_curve_chains_run_alone(self):
        self.program = "bsidh_mt"
        tasks = self.report("plan", "-t", 4, "--strategy", "per-curve")["graphs"][0]["tasks"]
        spans = {True: [], False: []}
        for t in (t for t in tasks if t["name"] != "xmul 1"):  # that only copies a point
            spans[t["kind"] == "xmul"].append((t["start_ms"] + 1e-7, t["start_ms"] + t["cost_ms"]))
        self.assertFalse(any(a < d and c < b for a, b in spans[True] for c, d in spans[False]))

    def test_text_and_graphviz(self):
        self.program = "bsidh_mt"
        self.assertRegex(self.output("plan", "-t", 3), r"(?s)modelled.*strategy.*\(4 .*schedule")
        dot = self.output("plan", "-t", 3, "--dot")
        tasks = self.report("plan", "-t", 3)["graphs"][0]["tasks"]
        self.assertRegex(dot, r"(?s)^digraph plan \{.*modelled.*\}\n$")
        edges = {(i, f) for i, task in enumerate(tasks) for f in task["followers"]}
        self.assertEqual({(int(a), int(b)) for a, b in re.findall(r"t(\d+) -> t(\d+)", dot)}, edges)


class Trace(Lab):
    def test_it_holds_the_tasks_that_ran_and_changes_no_result(self):
        v = VECTORS["actions"][5]
        words = "action", "-k", v["keyspace"], "--curve", v["A_in"], "-t", 3, "--trace", "t.json"
        words += "--exponents", ",".join(map(str, v["exponents"]))
        for _ in range(2):  # an older trace is replaced
            self.assertEqual(self.output(*words), hex(integer(v["A_out"])) + "\n")
        events, free_at = self.events("t.json"), defaultdict(float)
        self.assertEqual(
            {e["cat"] for e in events} - {"resultant"}, {"xmul", "kps", "xisog", "xeval"}
        )
        self.assertTrue(any("resultant" in e["name"] for e in events))
        for event in events:
            self.assertRegex(event["name"], rf"^{event['cat']} \d+")
            self.assertGreater(event["pid"], 256)  # not Perfetto's idle process, nor a worker
            self.assertGreaterEqual(event["ts"], free_at[event["tid"]])
            free_at[event["tid"]] = event["ts"] + event["dur"]
        self.assertLessEqual(set(free_at), {0, 1, 2})
        with_names = json.loads((self.directory / "t.json").read_text())["traceEvents"]
        self.assertEqual(len({event["pid"] for event in with_names}), 1)

    def test_a_plans_trace_says_modelled_and_overlaps_resultants_with_evaluations(self):
        self.output("plan", "-p", "ctidh-512", "-t", 8, "--trace", "t.json")
        self.assertIn('"kind": "modelled"', (self.directory / "t.json").read_text())
        first = [e for e in self.events("t.json") if e["args"]["graph"] == 0]
        self.assertTrue(
            any(
                a["ts"] < b["ts"] < a["ts"] + a["dur"]
                for a in first
                if a["cat"] == "resultant"
                for b in first
                if b["cat"] == "xeval"
            )
        )

    def test_nothing_else_is_overwritten(self):
        self.file("a.key", "precious")
        self.refused(1, "not a trace", "bench", "--trace", "a.key")
        self.assertEqual((self.directory / "a.key").read_text(), "precious")
        self.refused(3, "cannot write", "bench", "--trace", "missing/t.json")
        self.refused(
            1,
            "singular",
            "action",
            "--curve",
            2,
            "--exponents",
            ",".join("0" * 74),
            "--trace",
            "t.json",
        )
        self.assertFalse((self.directory / "t.json").exists())


class Tuning(Lab):
    def setUp(self):
        super().setUp()
        result = self.call("tune", "-o", "t.json")
        self.assertEqual(result.returncode, 0, result.stderr)
        # Other tests may keep the cores busy.
        self.assertRegex(result.stderr, r"\A(.*no hand-over can be timed.*\n)?\Z")
        self.tuning = json.loads((self.directory / "t.json").read_text())

    def changed(self, **fields):
        return self.file("changed.json", json.dumps(self.tuning | fields))

    def test_plans_follow_the_file_and_results_do_not(self):
        self.assertEqual(self.tuning["format"], 1)
        self.refused(1, "already exists", "tune", "-o", "t.json")
        dear = self.changed(team=self.tuning["team"] | {"handover": 1e6})
        sets = [("bsidh_mt", "bsidh-p253"), ("csidh_mt", "ctidh-512")]
        for self.program, name in sets if SLOW else sets[:1]:
            plan = "plan", "-p", name, "-t", 4, "--tuning"
            own, slow = (self.report(*plan, f) for f in ("t.json", dear))
            self.assertEqual(own["costs_ns"]["handover"], self.tuning["team"]["handover"])
            self.assertIn(own["costs_ns"]["mul"], [k["mul"] for k in self.tuning["kernels"]])
            self.assertLess(slow["predicted_speedup"], min(1.1, own["predicted_speedup"]))
            odd = [k | {"sqr": 1e9, "add": 1e-9, "dot_reduce": 0} for k in self.tuning["kernels"]]
            words = "-p", name, "--runs", 1, "--seed", "01", "-t", 3, "--json"
            odd = self.file("odd.json", json.dumps(self.tuning | {"kernels": odd}))
            runs = [
                self.call(*words, *more) for more in ((), ("--tuning", dear), ("--tuning", odd))
            ]
            keys = {json.loads(run.stdout)["shared_key"] for run in runs}
            self.assertEqual(len(keys), 1)

    def test_damage_is_refused_and_a_stranger_gives_a_notice(self):
        text = (self.directory / "t.json").read_text()
        team, kernels = self.tuning["team"], self.tuning["kernels"]
        for cause, content in [
            ("not valid JSON", text[:-9]),
            ("not valid JSON", ""),
            ("not a tuning file", "[]"),
        ]:
            self.refused(1, cause, "bench", "--tuning", self.file("cut.json", content))
        for cause, fields in [
            ("format 2", {"format": 2}),
            ("not a tuning file", {"kind": None}),
            ("team.handover", {"team": team | {"handover": -1}}),
            ("team.wake", {"team": team | {"wake": "soon"}}),
            ("team.task", {"team": None}),
            ("list of kernels", {"kernels": {}}),
            ("kernels[1].mul", {"kernels": [kernels[0], kernels[1] | {"mul": "fast"}]}),
            ("kernels[0].sqr", {"kernels": [kernels[0] | {"sqr": 1e300}]}),
            ("kernels[0].bits", {"kernels": [kernels[0] | {"bits": 0}]}),
        ]:
            self.refused(1, cause, "bench", "--tuning", self.changed(**fields))
        for words, fields in [
            ('another CPU, "Z80"', {"cpu": "Z80"}),
            ('another CPU, "family 0, model 0"', {"cpu_model": "family 0, model 0"}),
            ("built-in", {"kernels": []}),
        ]:
            result = self.call("topology", "--tuning", self.changed(**fields))
            self.assertEqual(result.returncode, 0)
            self.assertIn(words, result.stderr)
        self.output(
            "topology",
            "--tuning",
            self.file("wide.json", text.replace("\n", "\r\n").encode("utf-16")),
        )
        self.output(
            "topology", "--tuning", "-", stdin=json.dumps(json.loads(text, parse_int=float))
        )
