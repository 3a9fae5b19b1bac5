"""`new`, `verify --source` and `mutate`, as the author of a pool uses them."""

import shutil
import subprocess
import unittest
import xml.etree.ElementTree as xml

from checking import QUICK, WAKE_WORKER, VerifyTest, in_create
from corpus import specimen
from support import SOURCE, read_json

STARTS_ADAPTER = "/* ---- The adapter ---- */"


class SourceTest(VerifyTest):
    def test_the_skeleton_passes_and_says_what_was_covered(self):
        (pool,) = self.verify("--source", self.skeleton(), "--budget", 3, schedules=500)
        self.assertEqual({check["engine"] for check in pool["checks"]}, {"stress", "tsan", "explore"})
        self.assertIn("join", [each["name"] for each in pool["skipped"]])
        self.assertEqual(pool["unreached"], [])
        suite = xml.parse(self.folder / "out/junit.xml").find("testsuite")
        self.assertEqual(int(suite.get("tests")), len(suite.findall("testcase")))
        self.assertEqual((suite.get("failures"), suite.get("errors")), ("0", "0"))

    def test_a_pass_names_the_bound_of_its_exhaustive_search(self):
        self.verify("--source", self.skeleton(), "--engines", "explore", *QUICK, schedules=20_000)
        self.assertRegex(self.last.stdout, r"3 exhaustive, .* pre-emption bound of (0 to )?[1-9]")

    def test_new_overwrites_nothing(self):
        self.write("pool.c", "mine")
        self.assert_refused(["new", "pool.c"], "exists")
        self.assertEqual((self.folder / "pool.c").read_text(), "mine")

    @unittest.skipUnless(shutil.which("clang"), "needs clang")
    def test_clang_passes_fences_and_finds_a_race_among_them(self):
        arguments = ["--cc", "clang", "--engines", "tsan", *QUICK]
        self.verify("--source", specimen("fences").path, *arguments, schedules=200)
        racy = specimen("fence_missing_after_task").source(self.folder)
        self.assertEqual(self.finding("--source", racy, *arguments)["kind"], "data race")

    def test_odd_paths_and_names_that_collide_with_ours(self):
        ours = "int main(void) { return 9; } int subject, engine_count, nap, jitter, submit_job;"
        self.write("it's \"x\"/inc/extra.h", ours)
        edits = [(STARTS_ADAPTER, '#include "extra.h"'), ('"mine"', '"<a&b>"')]
        source = self.skeleton(*edits, name="it's \"x\"/my pool.c")
        self.verify("--source", source, "--cflags", '-I"it\'s \\"x\\"/inc"', *QUICK)
        suite = xml.parse(self.folder / "out/junit.xml").find("testsuite")
        self.assertEqual(suite.get("name"), "<a&b>")

    def test_a_changed_header_is_compiled_again(self):
        source = self.skeleton((WAKE_WORKER, '#include "wake.h"\n'))
        arguments = ["--source", source, "--engines", "explore", *QUICK]
        self.write("wake.h", WAKE_WORKER)
        self.verify(*arguments)
        self.write("wake.h", "")
        self.assertEqual(self.finding(*arguments)["kind"], "deadlock")

    def test_bad_input_names_its_cause(self):
        good = self.skeleton()
        cases = {
            "undeclared_name": ["--source", self.write("a.c", "int x = undeclared_name;")],
            "PB_BACKEND": ["--source", self.write("b.c", "int x;")],
            "no such file": ["--source", "absent.c"],
            "missing_function": [
                "--source",
                self.skeleton(in_create("void missing_function(void); missing_function();"), name="c.c"),
            ],
            "version": [
                "--source",
                self.skeleton((".name =", ".abi_version = 99, .name ="), name="d.c"),
            ],
            "'explore'": ["--engines", "explor"],
            "'ring'": ["--pools", "rign"],
            "--budget": ["--budget", "-1"],
            "--shard": ["--shard", "3/2"],
            "token": ["--replay", "nonsense"],
            "'meet'": ["--source", good, "--scenarios", "met"],
            "colour": ["--source", good, "--pools", "mine:colour=red"],
        }
        for word, arguments in cases.items():
            with self.subTest(word):
                self.assert_refused(["verify", "--engines", "explore", *arguments], word)

    def test_link_flags_for_the_users_own_program_do_no_harm(self):
        arguments = ["--source", self.skeleton(), "--engines", "explore", *QUICK]
        self.verify(*arguments, "--ldflags=-s -static")

    def test_calls_that_take_a_clock_order_threads(self):
        far = "CLOCK_MONOTONIC, &(struct timespec){1L << 31}"
        counts = f"""static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
            static volatile int count;
            if (!pthread_rwlock_clockwrlock(&lock, {far})) count++, pthread_rwlock_unlock(&lock);
            if (!pthread_rwlock_clockrdlock(&lock, {far})) (void)count, pthread_rwlock_unlock(&lock);
        """
        source = self.skeleton(
            ("pthread_join(pool->threads[i], NULL", f"pthread_clockjoin_np(pool->threads[i], NULL, {far}"),
            ("my_pool *pool = arg;", f"my_pool *pool = arg; {counts}"),
        )
        self.verify("--source", source, "--cflags=-D_GNU_SOURCE", "--engines", "tsan", *QUICK)

    def test_a_cxx_pool(self):
        source = ["--source", SOURCE / "harness/tests/verify/cxx_pool.cpp"]
        scenarios = ["--scenarios", "exactly_once,many_producers,thread_failure,allocation_failure"]
        self.verify(*source, *scenarios, schedules=40)
        explore = ["--engines", "explore"]
        self.verify(*source, *explore, schedules=1000)
        found = self.finding(*source, *explore, "--cflags=-DSTOPS_OUTSIDE_LOCK")
        self.assertEqual(found["kind"], "deadlock")
        text = source[1].read_text().replace("catch (const std::exception &)", "catch (int)")
        found = self.finding("--source", self.write("throws.cpp", text), *explore)
        self.assertIn("exception", found["message"])
        self.assertNotIn("0x", found["text"])
        self.assertIn("cxx", self.poolbench("list", *source).stdout)

    def test_a_sanitizer_that_misses_the_canary_is_no_pass(self):
        blind = self.write("cc", '#!/bin/sh\ncase "$*" in *" -c "*payload.c*)\n'
                           'exec cc "$@" -fno-sanitize=all;; esac\nexec cc "$@"\n')
        blind.chmod(0o755)
        causes = self.causes("--source", self.skeleton(), "--cc", blind, "--engines", "tsan")
        self.assertIn("deliberate fault", causes["tsan"])

    def test_what_an_engine_cannot_see_is_no_pass_and_no_finding(self):
        self.write("library.c", "void prebuilt(void) {}")
        subprocess.run(["cc", "-shared", "-o", "libpre.so", "library.c"], cwd=self.folder, check=True)
        source = self.skeleton(in_create("void prebuilt(void); prebuilt();"))
        causes = self.causes("--source", source, "--ldflags", "-L. -lpre", *QUICK)
        self.assertIsNone(causes["stress"])
        self.assertIn("prebuilt", causes["tsan"])
        self.assertIn("prebuilt", causes["explore"])

        fence = '\n#ifdef __x86_64__\n__asm__("mfence");\n#else\n__asm__("dmb ish");\n#endif\n'
        source = self.skeleton(in_create(fence), name="fence.c")
        self.assertIn("assembly", self.causes("--source", source, "--engines", "tsan")["tsan"])

    def test_memory_that_stays_reachable_is_no_leak(self):
        keeps = "static void *volatile table; if (!table) table = malloc(64); puts(\"hello\");"
        source = self.skeleton(("#include <stdlib.h>", "#include <stdlib.h>\n#include <stdio.h>"),
                               in_create(keeps))
        self.verify("--source", source, "--engines", "stress,explore", *QUICK)

    def test_a_pool_without_wait_idle_is_not_drained_for(self):
        no_wait = (".wait_idle = wait_idle,", "")
        drops = [("pool->first || !pool->stopping", "!pool->stopping"),
                 ("    my_pool_wait(pool);\n    pthread", "    pthread")]
        arguments = ["--engines", "explore"]
        self.verify("--source", self.skeleton(no_wait), *arguments, schedules=2000)
        found = self.finding("--source", self.skeleton(no_wait, *drops, name="drops.c"), *arguments)
        self.assertEqual(found["waiver"], "PB_LACKS_DRAIN")
        waives = (".wait_idle = wait_idle,", ".lacks = PB_LACKS_DRAIN,")
        source = self.skeleton(waives, *drops, name="waives.c")
        (pool,) = self.verify("--source", source, "--budget", 2, schedules=2000)
        self.assertIn({"name": "destroy_backlog", "reason": "waived by PB_LACKS_DRAIN"}, pool["skipped"])

    def test_a_blocking_call_that_never_ran_is_listed(self):
        source = self.skeleton(in_create("int usleep(unsigned); if (config->workers > 99) usleep(1);"))
        (pool,) = self.verify("--source", source, "--engines", "explore", schedules=2000)
        self.assertRegex("\n".join(pool["unreached"]), r"^usleep at pool.c:\d+$")


class FindingTest(VerifyTest):
    def test_a_finding_says_where_and_replays(self):
        source = self.skeleton((WAKE_WORKER, ""), name="lost wake-up.c")
        waits = source.read_text().splitlines().index(
            "            pthread_cond_wait(&pool->has_work, &pool->lock);") + 1
        for engine in ("explore", "stress"):
            with self.subTest(engine):
                found = self.finding("--source", source.name, "--engines", engine)
                places = [frame for thread in found["threads"] for frame in thread["frames"]]
                self.assertIn(f"lost wake-up.c:{waits} in my_pool_work", places)
                self.assertTrue(self.last.stdout.rstrip().endswith(found["replay"]))
                failures = xml.parse(self.folder / "out/junit.xml").findall(".//failure")
                self.assertEqual([failure.text for failure in failures], [found["text"]])
                again = subprocess.run(found["replay"], shell=True, cwd=self.folder,
                                       capture_output=True, text=True)
                self.assertEqual(again.returncode, 1, again.stderr)
                self.assertIn(found["message"], again.stdout)

    @unittest.skipUnless(shutil.which("gdb"), "needs gdb")
    def test_gdb_stops_at_the_fault(self):
        source = self.skeleton((WAKE_WORKER, ""))
        token = self.finding("--source", source, "--engines", "explore")["token"]
        done = self.poolbench("verify", "--source", source, "--replay", token, "--gdb",
                              stdin=subprocess.DEVNULL)
        self.assertIn("SIGTRAP", done.stdout)

    def test_a_pool_that_exits_or_spins_is_a_finding(self):
        cases = {"exit(0);": "crash", "for (volatile int spin = 1; spin;) {}": "livelock"}
        for statement, kind in cases.items():
            source = self.skeleton(in_create(statement), name=f"{kind}.c")
            self.assertEqual(self.finding("--source", source, "--engines", "stress")["kind"], kind)


class MutateTest(VerifyTest):
    def mutate(self, *arguments, status):
        limits = ["--engines", "explore", "--schedules", 3000, "--seed", 1, "--out", "out"]
        self.poolbench("mutate", *arguments, *limits, status=status)
        return read_json(self.folder / "out/mutate.json")["mutants"]

    def test_fates_of_a_users_mutants(self):
        self.write("inc/extra.h", """#include <stdatomic.h>
static atomic_int count;
static inline void unused(void) { atomic_load(&count); }
static inline void too_strong(void) { atomic_store_explicit(&count, 1, memory_order_release); }
/* mutate: nothing reads it */
static inline void argued(void) { atomic_fetch_add(&count, 1); }



static inline void skipped(void) { atomic_thread_fence(memory_order_acquire); }
""")
        source = self.skeleton((STARTS_ADAPTER, "#include <extra.h>"), in_create("too_strong(); argued(); if (config->workers > 99) skipped();"))
        before = source.read_text()
        mutants = self.mutate("--source", source, "--cflags=-Iinc", status=1)
        fates = [mutant["fate"] for mutant in mutants]
        self.assertEqual(fates, ["inert", "survived", "explained"] + ["survived"] * 2 + ["killed"] * 3)
        self.assertEqual((mutants[1]["note"], mutants[3]["note"]), (None, "no schedule ran this code"))
        self.assertEqual(mutants[2]["note"], "nothing reads it")
        self.assertEqual(source.read_text(), before)

    def test_a_design_is_mutated_in_its_headers_too(self):
        mutants = self.mutate("--pools", "ring", "--only", "monitor.h", status=0)
        self.assertIn("killed", [mutant["fate"] for mutant in mutants])

    def test_a_pool_that_fails_unchanged_is_not_mutated(self):
        self.assertEqual(self.mutate("--source", self.skeleton((WAKE_WORKER, "")), status=1), [])


if __name__ == "__main__":
    unittest.main()
