"""The same binary, on CPUs that QEMU emulates without the faster back ends' instructions."""

import platform
import shutil
import unittest

from harness import TESTS, VECTORS, ProgramTest


@unittest.skipUnless(platform.machine() == "x86_64", "not an x86-64 machine")
@unittest.skipUnless(shutil.which("qemu-x86_64"), "qemu-x86_64 is not installed")
class OlderCpus(ProgramTest):
    def test_auto_takes_the_best_back_end_and_others_are_refused_clearly(self):
        v = VECTORS["actions"][9]
        for features, best, absent, needs in [
            ("", "portable", "adx", "BMI2 and ADX"),
            (",+bmi1,+bmi2", "portable", "adx", "BMI2 and ADX"),
            (",+bmi1,+bmi2,+adx", "adx", "ifma", "AVX-512 IFMA"),
            (",+bmi1,+bmi2,+adx,+xsave,+avx,+avx2", "adx", "avx-ifma", "AVX-IFMA"),
            (",+bmi1,+bmi2,+adx,+xsave,+avx,+avx2", "adx", "avx512f", "AVX-512F, BMI2 and ADX"),
        ]:
            self.launcher = ["qemu-x86_64", "-cpu", "Nehalem" + features]
            report = self.report("action", "--exponents", ",".join(map(str, v["exponents"])))
            self.assertEqual((report["backend"], report["A"]), (best, v["A_out"]))
            self.refused(2, f"needs {needs}, which this CPU lacks", "--backend", absent)

    def test_a_back_end_that_the_cpu_lacks_is_modelled_in_every_row(self):
        self.launcher = ["qemu-x86_64", "-cpu", "Nehalem"]
        for backend in ("adx", "ifma", "avx-ifma", "avx512f"):
            words = "scale", "--degree", 101, "-t", "1,2,64", "--backend", backend
            report = self.report(*words, "--model")
            self.assertEqual(report["backend"], backend)
            self.assertEqual([row["kind"] for row in report["rows"]], ["modelled"] * 3)
            self.refused(2, "add --model", *words)
        self.noticed("--runs has no effect", *words, "--model", "--runs", 3)

    def test_its_plans_are_those_of_a_cpu_that_has_it(self):
        if "ifma" not in self.report("topology")["backends"]:
            self.skipTest("needs the ifma back end")
        toy = "-p", TESTS / "golden/toy.json"
        for self.program, *words in [
            ("csidh_mt", *toy),
            ("csidh_mt", *toy, "--only", "throughput"),
            ("bsidh_mt", "--only", "derive_a"),  # whose peer's key must pass validation
        ]:
            plans = []
            for self.launcher in ([], ["qemu-x86_64", "-cpu", "Nehalem"]):
                plans.append(self.report("plan", *words, "-t", 8, "--backend", "ifma"))
            if plans[0]["costs_ns"] != plans[1]["costs_ns"]:
                self.skipTest("this CPU has built-in costs of its own")
            for name in ("backend", "predicted_ms", "graphs"):
                self.assertEqual(plans[0][name], plans[1][name])
