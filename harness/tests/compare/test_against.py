"""`compare --against`, in repositories made for each test."""

import re
import resource
import shlex
import subprocess
import unittest

from fixture import ADAPTER, ONE_CELL, SLEEP, CompareTest, adapter
from support import limit

# A crash tells at once, and on any machine, which version of a file each side was built from.
CRASH = "abort()"


def header(before_task=""):
    return f'#define BEFORE_TASK {before_task}\n#define CREATE ""\n'


class Against(CompareTest):
    def setUp(self):
        super().setUp()
        self.repo = self.folder / "my repo"
        self.git("init", "--initial-branch=main", self.repo, cwd=self.folder)

    def git(self, *arguments, cwd=None):
        settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgSign=false"]
        settings.append("protocol.file.allow=always")
        command = ["git", *(word for each in settings for word in ("-c", each)), *arguments]
        subprocess.run(command, cwd=cwd or self.repo, check=True, capture_output=True)

    def edit(self, files):
        for name, text in files.items():
            self.write(f"my repo/{name}", text)

    def commit(self, files, cwd=None):
        self.edit(files)
        self.git("add", "--all", cwd=cwd)
        self.git("commit", "--allow-empty", "-m", "Change", cwd=cwd)

    def against(self, *arguments, status=1, cwd=None, **options):
        arguments = ["--against", "HEAD", *arguments, *ONE_CELL]
        return self.compare(*arguments, status=status, cwd=cwd or self.repo, **options)

    def assert_only_new_crashes(self, *arguments, **options):
        cell = self.against(*arguments, **options)["cells"][0]
        self.assertEqual((cell["old_status"], cell["new_status"]), ("ok", "crashed"))

    def refusal(self, *arguments, status, cwd=None):
        return self.poolbench("compare", *arguments, status=status, cwd=cwd or self.repo).stderr

    def test_a_slowdown_in_a_header_counts_and_nothing_is_touched(self):
        self.commit({"pool.c": '#include "tune.h"\n' + ADAPTER, "tune.h": header()})
        self.commit({".gitattributes": "tune.h export-ignore\n"})
        self.edit({"tune.h": header(SLEEP)})
        scratch = self.write("tmp/keep", "").parent

        def snapshot():
            files = [*self.repo.rglob("*"), *scratch.iterdir()]
            return {path: path.is_file() and path.read_bytes() for path in files}

        before = snapshot()
        self.assert_verdicts(self.against("--source", "pool.c", env={"TMPDIR": scratch}), "slower")
        self.assertEqual(snapshot(), before)

    def test_each_spelling_of_an_include_path_is_mapped(self):
        self.commit({"src/pool.c": "#include <tune.h>\n" + ADAPTER, "include/tune.h": header()})
        self.edit({"include/tune.h": header(CRASH)})
        (self.folder / "link").symlink_to(self.repo)
        absolute = shlex.quote(str(self.repo / "include"))
        relative = ["-I../include", "-I../../link/include", "-Wp,-I../include"]
        for flags in [*relative, f"-I {absolute}", f"-isystem{absolute}"]:
            with self.subTest(flags):
                options = ["--source", "pool.c", "--cflags", flags]
                self.assert_only_new_crashes(*options, cwd=self.repo / "src")

    def test_a_forced_include_is_mapped_from_outside_the_repository(self):
        self.commit({"pool.c": ADAPTER, "tune.h": header()})
        self.edit({"tune.h": header(CRASH)})
        options = ["--source", "my repo/pool.c", "--cflags", "-include 'my repo/tune.h'"]
        self.assert_only_new_crashes(*options, cwd=self.folder)

    def test_a_new_adapter_meets_the_old_headers(self):
        self.commit({"tune.h": header(), ".gitignore": "générés/\n"})
        text = '#include "../tune.h"\n#include <config.h>\n' + ADAPTER
        self.edit({"tune.h": header(CRASH), "bench/adapter.c": text, "générés/config.h": "\n"})
        self.assert_only_new_crashes("--source", "bench/adapter.c", "--cflags=-Igénérés")
        self.assertIn("bench/adapter.c, générés/config.h", self.printed)

    def test_a_file_that_was_split_off_is_left_out_of_the_old_side(self):
        self.commit({"pool.c": "void step(void) {}\n" + adapter("step()")})
        step = "#include <stdlib.h>\nvoid step(void) { abort(); }\n"
        self.edit({"pool.c": "void step(void);\n" + adapter("step()"), "step.c": step})
        self.assert_only_new_crashes("--source", "pool.c", "--source", "step.c")

    def test_a_submodule_is_exported_too(self):
        self.git("init", "lib")
        self.commit({"lib/tune.h": header()}, cwd=self.repo / "lib")
        self.commit({"pool.c": '#include "lib/tune.h"\n' + ADAPTER})
        self.commit({"lib/tune.h": header(CRASH)}, cwd=self.repo / "lib")
        self.assert_only_new_crashes("--source", "pool.c")

    def archive(self, body):
        self.write("step.c", f"#include <stdlib.h>\nvoid step(void) {{ {body}; }}\n")
        (self.repo / "lib").mkdir(exist_ok=True)
        for command in ("cc -fPIC -c step.c", "ar rcs 'my repo/lib/libstep.a' step.o"):
            subprocess.run(shlex.split(command), cwd=self.folder, check=True)

    def test_a_library_path_is_mapped(self):
        self.archive("")
        self.commit({"pool.c": "void step(void);\n" + adapter("step()")})
        self.archive(CRASH)
        folders = ["-Llib", "-Wl,-L,lib,-rpath,$ORIGIN", "-Xlinker -L -Xlinker lib"]
        for flags in ["lib/libstep.a", *(f"{folder} -lstep" for folder in folders)]:
            with self.subTest(flags):
                self.assert_only_new_crashes("--source", "pool.c", "--ldflags", flags)

    def test_the_same_code_on_both_sides_is_no_pass(self):
        self.commit({"pool.c": "void step(void);\n" + adapter("step()")})
        self.archive("")
        self.edit({"renamed.c": adapter()})
        for options in (["pool.c", "--ldflags", "-Llib -lstep"], ["renamed.c"]):
            message = self.refusal("--against", "HEAD", "--source", *options, status=3)
            self.assertIn("same code", message)

    def test_the_printed_command_fetches_a_missing_revision(self):
        self.commit({"pool.c": adapter()})
        self.git("branch", "stable")
        self.git("tag", "--annotate", "--no-sign", "--message=Release", "v1")
        self.commit({"pool.c": adapter(CRASH)})
        for number, name in enumerate(["HEAD~1", "origin/stable", "stable", "v1"]):
            with self.subTest(name):
                clone = self.folder / f"clone{number}"
                self.git("clone", "--depth=1", self.repo.as_uri(), clone)
                options = ["--against", name, "--source", "pool.c", *ONE_CELL]
                message = self.refusal(*options, status=2, cwd=clone)
                command = re.findall("git (fetch.*)", message)[-1 if name == "v1" else 0]
                self.git(*shlex.split(command), cwd=clone)
                self.assert_verdicts(self.compare(*options, status=1, cwd=clone), "failed")

    def test_no_room_for_the_export_could_not_be_checked(self):
        self.commit({"pool.c": adapter(), "large": "x" * 200_000})
        command = ["compare", "--against", "HEAD", "--source", "pool.c"]
        full = limit(resource.RLIMIT_FSIZE, 100_000)
        done = self.poolbench(*command, cwd=self.repo, preexec_fn=full, status=3)
        self.assertIn("git checkout-index", done.stderr)
        done = self.poolbench(*command, cwd=self.repo, env={"TMPDIR": "/proc"}, status=3)
        self.assertIn("TMPDIR", done.stderr)

    def test_an_old_side_that_does_not_compile_says_which(self):
        self.commit({"pool.c": "#error broken then\n"})
        self.edit({"pool.c": adapter()})
        message = self.refusal("--against", "HEAD", "--source", "pool.c", status=2)
        self.assertRegex(message, "(?s)at HEAD.*broken then")


if __name__ == "__main__":
    unittest.main()
