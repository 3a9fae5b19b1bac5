"""The man page and the bash completion agree with what --help says."""

import re
import unittest

from support import POOLBENCH, SOURCE
from tools import ToolTest

MAN = (SOURCE / "packaging/poolbench.1").read_text().replace("\\-", "-")
OPTION = r"--[a-z][a-z-]*"


class HelpTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.options = {}
        for command in re.findall(r"^  (\w+)  +[A-Z]", self.poolbench("--help").stdout, re.M):
            text = self.poolbench(command, "--help").stdout
            self.options[command] = set(re.findall(rf"^ +(?:-h, )?({OPTION})", text, re.M))
        self.assertIn("--pools", self.options["run"])

    def complete(self, line):
        """What Tab offers at the end of "poolbench LINE", which is split as Bash splits it."""
        words = re.findall(r"[=:]|[^ =:]+| $", f"poolbench {line}")
        script = """source "$1"; COMP_LINE=$3 COMP_POINT=${#3} COMP_WORDS=("${@:5}") COMP_CWORD=$(($# - 5))
                    _poolbench "$2" "$4"; echo "${COMPREPLY[@]}" """
        arguments = [POOLBENCH, f"poolbench {line}", words[-1].strip(" =:"), *words]
        return set(self.sh("bash", "-c", script, "-", SOURCE / "packaging/completion.bash", *arguments).split())

    def test_man_page_has_each_command_with_real_options(self):
        section = re.search(r"\.SH COMMANDS\n(.*?)\.PP\n", MAN, re.S)[1]
        entries = {entry.split()[1]: entry for entry in section.split(".TP\n")[1:]}
        self.assertEqual(entries.keys(), self.options.keys())
        for command, entry in entries.items():
            self.assertLessEqual(set(re.findall(OPTION, entry)), self.options[command], command)
        self.assertLessEqual(set(re.findall(OPTION, MAN)), {"--version"}.union(*self.options.values()))

    def test_man_page_names_the_commands_that_take_a_source(self):
        named = re.findall(r"[a-z]+", re.search(r"(.*)\ntake your own pool", MAN)[1])
        takers = {command for command, options in self.options.items() if "--source" in options}
        self.assertEqual(set(named) - {"and"}, takers)

    def test_completion_offers_each_command_and_its_options(self):
        self.assertEqual(self.complete(""), {*self.options, "--help", "--version"})
        for command, options in self.options.items():
            self.assertEqual(self.complete(f"{command} --"), options)

    def test_completion_offers_the_engines(self):
        named = re.search(r"--engines=LIST +Any of (.*) \(", self.poolbench("verify", "--help").stdout)[1]
        self.assertEqual(self.complete("verify --engines "), set(re.split(", | and ", named)))

    def test_completion_offers_names_in_lists(self):
        for line, offers in {
            "run --pools ring,work-s": {"ring,work-stealing"},
            "run --pools=work-s": {"work-stealing"},
            "run --pools elastic:core=2,work-s": {"2,work-stealing"},
            "run --pools elastic:r": set(),
            "run --pools ring --workloads nest": {"nested"},
            "run --suite ordered": {"ordered-remove"},
            "run --pools ring ": set(),
        }.items():
            self.assertEqual(self.complete(line), offers, line)


if __name__ == "__main__":
    unittest.main()
