"""Installs the SDK as a user would, in an empty environment outside the checkout. It needs a package registry."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import SDK

WORKER = """
import importlib.metadata, importlib.resources, turnwire
assert [package.name for package in importlib.metadata.distributions()] == ["turnwire"]
assert importlib.resources.files(turnwire).joinpath("py.typed").is_file()
turnwire.serve(print)
"""


@pytest.mark.parametrize("way", ["git", "wheel"])
def test_it_installs_with_no_dependency_and_runs(tmp_path: Path, way: str) -> None:
    def run(*command: str | Path) -> bytes:
        return subprocess.check_output(command, cwd=tmp_path, stdin=subprocess.DEVNULL)

    python, pip = tmp_path / "venv/bin/python", [sys.executable, "-m", "pip", "--quiet"]
    shutil.copytree(SDK, tmp_path / "clone/sdks/python", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    if way == "git":
        git = ["git", "-C", "clone", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for arguments in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]:
            run(*git, *arguments)
        run(*pip, "--python", python, "install", f"git+{(tmp_path / 'clone').as_uri()}#subdirectory=sdks/python")
    else:
        run(*pip, "wheel", "./clone/sdks/python")
        run(*pip, "--python", python, "install", "--no-index", *tmp_path.glob("turnwire-*-py3-none-any.whl"))
    events = [json.loads(line)["type"] for line in run(python, "-I", "-c", WORKER).splitlines()]
    assert events == ["agent.ready", "agent.exited"]
