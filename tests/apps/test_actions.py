"""Actions by an element of the class group, and the batch command's action lines."""

from harness import TESTS, VECTORS, P, ProgramTest, integer, load

ELEMENTS = load(TESTS / "vectors/class-group-csidh-512.json")["actions"]
CLASS_NUMBER = integer(load(TESTS.parent / "params/class-group-csidh-512.json")["class_number"])
ZEROS = ",0" * 73


class Elements(ProgramTest):
    def acted(self, element, *options):
        return int(self.output("action", f"--element={element}", *options), 16)

    def test_vectors(self):
        for threads, case in enumerate(ELEMENTS, 1):
            found = self.acted(case["element"], "--curve", case["A_in"], "-t", threads)
            self.assertEqual(found, integer(case["A_out"]))

    def test_any_integer_counts_modulo_the_class_number(self):
        step = int(self.output("action", "--exponents", "1" + ZEROS), 16)
        self.assertEqual(self.acted(-1), P - step)
        self.assertEqual(self.acted(1 + 10**2000 * CLASS_NUMBER), step)
        self.assertEqual(self.acted(1 - CLASS_NUMBER), step)

    def test_a_batch_counts_about_as_many_products_for_each(self):
        one, each = (
            self.report("count", "--only", name, "--runs", runs)["operations"][name]["mul"]
            for name, runs in (("class_action", 8), ("class_throughput", 1))
        )
        self.assertAlmostEqual(each / one, 1, delta=0.25)

    def test_refusals(self):
        self.refused(2, "class group", "action", "--element", 1, "-p", "csidh-1024")
        self.refused(2, "--element", "action", "--element", "1.5")
        self.refused(2, "--element", "action", "--element", 1, "--exponents", "1" + ZEROS)
        self.refused(2, "--element", "action", "--element", 1, "--bound", 3)
        self.refused(1, "singular", "action", "--element", 1, "--curve", 2)


class ActionLines(ProgramTest):
    def test_every_kind_in_one_batch(self):
        lines, expected = [], []
        for case in [case for case in VECTORS["actions"] if case["keyspace"] == "oayt"][:2] * 7:
            for kind in ("", "vartime", "bound=14"):
                exponents = ",".join(map(str, case["exponents"]))
                lines.append(f"action csidh-512 {kind} {case['A_in']} {exponents}")
                expected.append(integer(case["A_out"]))
        for case in ELEMENTS * 3:
            lines.append(f"action csidh-512 {case['A_in']} element={case['element']}")
            expected.append(integer(case["A_out"]))
        for threads in (1, 3):
            answers = self.output("batch", "-t", threads, stdin="\r\n".join(lines))
            self.assertEqual([int(A, 16) for A in answers.split()], expected)

    def test_a_list_may_hold_spaces(self):
        case = next(case for case in VECTORS["actions"] if case["keyspace"] == "oayt")
        first, *others = map(str, case["exponents"])
        lists = [comma.join([first, *others]) for comma in (", ", " , ", " ,", ",\t")]
        lists += [f"{first}{comma}{','.join(others)}" for comma in (", ", " ,", "  ,  ")]
        lines = [
            f"action csidh-512 {kind} {case['A_in']} {exponents}{ending}"
            for kind in ("", "vartime")
            for exponents in lists
            for ending in ("\n", "  # a note, with a comma\n")
        ]
        answers = self.output("batch", stdin="".join(lines)).split()
        self.assertEqual([int(A, 16) for A in answers], [integer(case["A_out"])] * len(lines))

    def test_a_bad_line_spoils_no_other(self):
        good = "action csidh-512 0 0" + ZEROS
        causes = {
            "action csidh-512 0": "too few",
            "action csidh-513 0 1": "unknown",
            "action csidh-512 2 1" + ZEROS: "singular",
            f"action csidh-512 {P} 1" + ZEROS: "A",
            "action csidh-512 0 1,2": "needs 74, not 2",
            "action csidh-512 0 1,2 3" + ZEROS[4:]: "item 2",
            "action csidh-512 0 1" + ZEROS.replace(",", " "): "commas",
            "action csidh-512 0, 1" + ZEROS: "too few",
            "action csidh-512 0 100" + ZEROS: "key space",
            "action csidh-512 bound=2 0 3" + ZEROS: "from -2 to 2",
            "action csidh-512 vartime 0 100001" + ZEROS: "100000",
            "action csidh-512 quickly 0 1" + ZEROS: "vartime",
            "action csidh-512 bound=2 0 element=1": "not constant time",
            "action csidh-1024 0 element=1": "class group",
        }
        result = self.call("batch", stdin="".join(f"{line}\n{good}\n" for line in causes))
        answers = result.stdout.splitlines()
        self.assertEqual((result.returncode, answers[1::2]), (1, ["0x0"] * len(causes)))
        for answer, cause in zip(answers[::2], causes.values(), strict=True):
            self.assertRegex(answer, f"^error: .*{cause}")
