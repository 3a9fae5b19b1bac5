"""Runs explore-cases, under an emulator if there is one."""

import os
import subprocess

PROGRAM = [*os.environ.get("EMULATOR", "").split(), os.environ["EXPLORE_CASES"]]


def run(*arguments, **environment):
    command = [*PROGRAM, *map(str, arguments)]
    environment = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
