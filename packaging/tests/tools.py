"""Runs the tools that a user has beside poolbench."""

import os
import subprocess

from support import CommandTest


class ToolTest(CommandTest):
    def sh(self, *command, fails=False, **variables):
        """Runs a command in the test's folder, with more variables, and returns all that it wrote."""
        done = subprocess.run(
            list(map(str, command)), cwd=self.folder, env={**os.environ, **variables},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
        )
        self.assertEqual(done.returncode != 0, fails, f"{command}\n{done.stdout}")
        return done.stdout
