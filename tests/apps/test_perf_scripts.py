"""The scripts in perf/, on their cheapest cases."""

import ast
import csv
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

from harness import PROGRAMS, TESTS, ProgramTest, load

PERF = TESTS.parent / "perf"
SMALL = "--sets", "csidh-512", "--csidh", "isogeny:587", "--runs", 2, "-t", "1,256"
HAS_MATPLOTLIB = importlib.util.find_spec("matplotlib") is not None


class Script(ProgramTest):
    def script(self, name, *words, env=None):
        output = () if name in ("against", "check-model") else ("-o", self.directory)
        return subprocess.run(
            [sys.executable, "-B", PERF / name, *output, *map(str, words)],
            cwd=self.directory,
            env=os.environ | {"ISOMT_PROGRAMS": str(PROGRAMS)} | (env or {}),
            capture_output=True,
            encoding="utf-8",
            check=False,
            timeout=300,
        )

    def succeeds(self, *words):
        result = self.script(*words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def fails(self, cause, *words, **options):
        result = self.script(*words, **options)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(cause, result.stderr)
        self.assertNotIn("Traceback", result.stderr)

    def needs_matplotlib(self):
        if not HAS_MATPLOTLIB:
            self.skipTest("needs matplotlib")


class Sweep(Script):
    def test_results_say_what_was_modelled_and_are_not_overwritten(self):
        sets = "--sets", "csidh-512:mcr,bsidh-p253", "--bsidh", "xeval:587"
        words = "sweep", *SMALL, *sets, "--strategies", "parallel", "--no-figures"
        table = self.succeeds(*words)
        with (self.directory / "results.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        kinds = [(row["kind"], row["speedup"] != "") for row in rows]
        self.assertEqual(kinds, [("measured", True), ("modelled", False)] * 2)
        self.assertEqual((rows[0]["keyspace"], rows[2]["operation"]), ("mcr", "xeval"))
        self.assertIn(f"| {float(rows[3]['predicted_speedup']):.2f}", table)
        self.fails("--force", *words)

    def test_figures_are_drawn_again_without_the_programs(self):
        self.needs_matplotlib()
        self.succeeds("sweep", *SMALL, "--detail", 1, "--backends", "portable", "--no-figures")
        result = self.script("sweep", "--redraw", "--formats", "svg", env={"ISOMT_PROGRAMS": "/"})
        self.assertEqual(result.returncode, 0, result.stderr)
        case = "csidh-512-isogeny-587-portable"
        for name, labels in {
            "speedup": ("measured, 95% interval", "modelled only", "critical path"),
            "strategies": ("per-curve", "sequential tree"),
            f"workers-{case}": ("busy, measured",),
            f"timeline-{case}": ("1 thread, measured", "kps"),
        }.items():
            svg = (self.directory / f"{name}.svg").read_text(encoding="utf-8")
            for label in labels:
                self.assertIn(label, svg)

    def test_back_ends_stand_side_by_side_and_other_sweeps_are_overlaid(self):
        self.needs_matplotlib()
        words = "sweep", *SMALL, "--detail", 1, "--strategies", "parallel"
        self.succeeds(*words, "--backends", "portable", "--no-figures")
        other = self.file("old $1.json", (self.directory / "results.json").read_bytes())
        more = "--backends", "auto,adx,ifma", "--overlay", other, "--formats", "svg", "--force"
        self.succeeds(*words, *more)
        svg = (self.directory / "backends.svg").read_text(encoding="utf-8")
        default = self.report("topology")["backend"]
        self.assertEqual(
            svg.index("speed-up over one"), svg.index(f"speed-up over one thread of {default}")
        )
        self.assertIn("speed-up over one thread of adx", svg)
        for name in ("overlay", "overlay-times"):
            svg = (self.directory / f"{name}.svg").read_text(encoding="utf-8")
            self.assertIn(f"{other}: portable", svg)
            self.assertIn(f"{self.directory.name}: {default}", svg)

    def test_an_alias_names_a_set(self):
        words = "--sets", "ctidh-511", "--strategies", "parallel", "--no-figures"
        self.succeeds("sweep", *SMALL, *words)
        with (self.directory / "results.csv").open(encoding="utf-8") as file:
            self.assertEqual(next(csv.DictReader(file))["keyspace"], "ctidh-511")

    def test_refusals(self):
        self.fails("cannot read", "sweep", *SMALL, "--overlay", "absent")
        self.fails("cannot read", "sweep", "--redraw")
        self.fails("neither a set", "sweep", "--sets", "csidh-513")
        self.fails("unknown operation", "sweep", *SMALL, "--csidh", "keygen_a")
        self.fails("1 to 256", "sweep", "-t", "4-2")
        self.fails(
            "cannot use", "sweep", *SMALL, env={"HWLOC_SYNTHETIC": "core:2 pu:1(indexes=0,999)"}
        )
        self.file("results.json", '{"kind": "isomt-sweep", "format": 1, "cases": [{}]}')
        self.fails("damaged", "sweep", "--redraw")


class Crossover(Script):
    def test_counts_are_velus_and_the_crossover_is_where_the_table_has_it(self):
        words = "crossover", "--count", "--degrees", "3-31,587", "--only", "xeval"
        text = self.succeeds(
            *words, *(["--formats", "svg"] if HAS_MATPLOTLIB else ["--no-figures"])
        )
        with (self.directory / "crossover.csv").open(encoding="utf-8") as file:
            rows = {int(row["degree"]): row for row in csv.DictReader(file)}
        self.assertEqual(list(rows), [3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 587])
        for degree, row in rows.items():
            self.assertEqual(float(row["tvelu"]), 2 * degree)  # 4M for each of (l - 1)/2 points, 2S
        since = int(re.search(r"svelu beats tvelu: from degree (\d+)", text)[1])
        ahead = {d: float(row["svelu"]) < float(row["tvelu"]) for d, row in rows.items()}
        self.assertTrue(all(ahead[d] for d in rows if d >= since))
        self.assertFalse(ahead[max(d for d in rows if d < since)])
        self.fails("--force", *words)
        self.needs_matplotlib()
        self.assertIn(f"from {since}", (self.directory / "crossover.svg").read_text("utf-8"))


# Stands for csidh_mt, with times that the test chooses. Other commands go to the real program.
FAKE = """#!{python}
import json, subprocess, sys
words = sys.argv[1:]
threads = words[words.index("-t") + 1] if "-t" in words else None
if words[0] == "bench":
    print(json.dumps({{"operations": {{"action": {{"median_ms": {ms} / int(threads)}}}}}}))
elif words[0] == "scale":
    print(json.dumps({{"rows": [{row}]}}))
elif words[0] == "tune":
    print("{{}}")
else:
    sys.exit(subprocess.run(["{real}", *words]).returncode)
"""


class Comparisons(Script):
    def fake(self, name, ms=1, row=None):
        (self.directory / name).mkdir(exist_ok=True)
        text = FAKE.format(python=sys.executable, ms=ms, row=row, real=PROGRAMS / "csidh_mt")
        (self.directory / self.file(f"{name}/csidh_mt", text)).chmod(0o755)
        return {"ISOMT_PROGRAMS": str(self.directory / name)}

    def test_another_build_is_timed_on_one_thread_and_the_model_multiplies_that(self):
        self.fake("old", ms=12)
        words = "old", "--cases", "ctidh=oayt", "--backend", "adx", "--rounds", 1, "--model", 4
        result = self.script("against", *words, "--json", env=self.fake("new", ms=8))
        rows = json.loads(result.stdout)["rows"]
        plan = self.report("plan", "-k", "ctidh", "--backend", "adx", "-t", 4)
        self.assertEqual([row["kind"] for row in rows], ["measured", "measured", "modelled"])
        for row, faster in zip(rows, (1.5, 3, 1.5 * plan["predicted_speedup"]), strict=True):
            self.assertAlmostEqual(row["faster"]["median"], faster)
        self.fails("holds no csidh_mt", "against", "absent")
        self.fails("different operations", "against", "old", "--cases", "oayt=oayt/validate")

    def test_the_check_of_the_model_fails_beyond_a_tenth_and_blames_a_low_ceiling(self):
        words = "check-model", "--cases", "ctidh", "--backend", "portable", "-t", 1, "--force"
        for predicted, ceiling, status, verdict in [
            (1.09, 1, 0, "agrees"),
            (1.11, 1, 1, "misses"),
            (0.89, 0.8, 1, "low ceiling"),
        ]:
            row = {"threads": 1, "speedup": 1, "predicted_speedup": predicted, "ceiling": ceiling}
            result = self.script(*words, "--rounds", 1, "--runs", 1, env=self.fake("f", row=row))
            self.assertEqual(result.returncode, status, result.stderr)
            self.assertRegex(result.stdout, f" {predicted} .*%  {verdict}\n")

    def test_the_check_saves_all_that_a_reader_needs(self):
        threads = min(2, len(os.sched_getaffinity(0)))
        words = "check-model", "--cases", "bsidh-p253/derive_b", "--backend", "portable"
        result = self.script(*words, "-t", threads, "--rounds", 2, "--runs", 1, "--tune")
        saved = load(self.directory / "model-check.json")
        (row,), reports = saved["rows"], saved["reports"]
        self.assertEqual(result.returncode, row["verdict"] != "agrees", result.stderr)
        self.assertEqual([report["operation"] for report in reports], ["derive_b"] * 2)
        self.assertEqual(row["predicted_speedup"], reports[0]["rows"][0]["predicted_speedup"])
        self.assertEqual(reports[0]["costs_ns"]["task"], saved["tuning"]["team"]["task"])
        self.fails("--force", *words)
        if os.cpu_count() < 256:
            self.fails("usable CPUs", *words, "--force", "-t", 256)


class Profile(Script):
    def test_time_lands_in_the_field_kernels_and_stacks_pass_through_them(self):
        probe = ["perf", "record", "--no-bpf-event", "-o", self.directory / "probe", "true"]
        if not shutil.which("perf") or subprocess.run(probe, capture_output=True).returncode:
            self.skipTest("needs perf, and the right to sample")
        if "adx" not in self.report("topology", "-t", 1)["backends"]:
            self.skipTest("needs the adx back end")
        command = "csidh_mt", "bench", "--only", "action", "--backend", "adx", "-t", 1, "--runs", 2
        self.succeeds("profile", *([] if HAS_MATPLOTLIB else ["--no-figures"]), *command)
        profile = load(self.directory / "profile.json")
        self.assertAlmostEqual(sum(row["charged"] for row in profile["layers"]), 1)
        self.assertGreater(profile["counters"]["task-clock"], 0)
        stacks = [stack["frames"] for stack in profile["stacks"]]
        stacks = [frames for frames in stacks if frames[-1][0].startswith("isomt_adx_")]
        self.assertEqual({frames[-1][1] for frames in stacks}, {"field kernels"})
        callers = {layer for frames in stacks for _, layer in frames}
        self.assertLessEqual({"curve", "isogeny", "scheduler and waiting"}, callers)
        self.needs_matplotlib()
        titles = ElementTree.parse(self.directory / "flame.svg").iterfind(".//{*}title")
        self.assertIn("isomt_adx_mul_8", {title.text.split()[0] for title in titles})

    def test_counters_follow_perfs_units_and_the_time_that_each_ran(self):
        def read(*lines):
            text = "\n".join(lines)
            code = f"import runpy; print(runpy.run_path('profile')['read_counters']({text!r}))"
            result = subprocess.run(
                [sys.executable, "-Bc", code], cwd=PERF, capture_output=True, text=True, check=True
            )
            return ast.literal_eval(result.stdout), result.stderr

        for clock in ("2,50;msec;task-clock", "2500000;;task-clock:u", "2500000;ns;task-clock"):
            self.assertEqual(read("# started", f"{clock};9;100,00;;"), ({"task-clock": 2.5}, ""))
        kinds_of_core = read(
            "1000;;cpu_core/cycles/;3;75.00;;",
            "400;;cpu_atom/cycles/u;1;25.00;;",
            "70;;cpu_core/branches/;4;100.00;;",
            "<not counted>;;cpu_atom/branches/;0;0.00;;",
        )
        self.assertEqual(kinds_of_core, ({"cycles": 850, "branches": 70}, ""))
        counters, notices = read("600;;cache-misses;2;50.00;;")
        self.assertEqual(counters, {"cache-misses": 600})
        self.assertIn("cache-misses was counted for 50%", notices)

    def test_without_perf_or_the_right_to_use_it(self):
        path = {"PATH": str(self.directory)}
        self.fails("install linux-perf", "profile", "csidh_mt", env=path)
        for name in ("perf", "nm"):
            self.file(name, '#!/bin/sh\n[ "$1" = version ]\n')
            (self.directory / name).chmod(0o755)
        self.fails("perf_event_paranoid", "profile", "csidh_mt", env=path)
