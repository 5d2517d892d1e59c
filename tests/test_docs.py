"""The manual's examples run, and its links and names are real."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from bot.cli import config
from bot.core import settings
from tests.support.needs import need

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", text(page), re.DOTALL)[1]


def shell(script, cwd=None):
    """Run a script with this Python's programs on the path, and return its output. It must succeed."""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "PYTHONUTF8": "1"}
    done = subprocess.run(["sh", "-c", script], cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_deal_can_be_checked_with_sha256sum_and_sort():
    need(shutil.which("sha256sum"), "sha256sum")
    script = example("docs/checking.md", "sh")
    secret, salt = re.findall(r"^s\w+=(\w+)$", script, re.MULTILINE)
    commitment, *cards = shell(script).splitlines()
    assert commitment.split()[0] == engine.commitment(secret)
    assert [line.split()[-1] for line in cards] == [str(card) for deck in engine.deal(secret, salt) for card in deck]


def test_the_replay_example():
    assert shell(example("docs/data.md", "sh")).strip() == example("docs/data.md", "text").strip()


def test_the_python_example():
    failed, tried = doctest.testfile(str(ROOT / "docs/data.md"), module_relative=False, encoding="utf-8")
    assert tried > 0
    assert failed == 0


def add_lines(path, diff):
    """Apply a diff in which each run of added lines follows one line of context."""
    lines = path.read_text(encoding="utf-8").splitlines()
    for context, added in re.findall(r"^ (.*)\n((?:\+.*\n)+)", diff, re.MULTILINE):
        after = lines.index(context) + 1
        lines[after:after] = [line.removeprefix("+") for line in added.splitlines()]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_the_example_feature_passes_the_checks_and_its_tests(tmp_path):
    project = shutil.copytree(ROOT, tmp_path / "project", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for language, name, block in re.findall(r"```(python|diff)\n# (\S+)\n(.*?)```", text("CONTRIBUTING.md"), re.DOTALL):
        path = project / name
        if language == "diff":
            add_lines(path, block)
        else:
            path.parent.mkdir(exist_ok=True)
            (path.parent / "__init__.py").touch()
            path.write_text(block, encoding="utf-8")
    checks = re.search(r"^check:.*\n((?:\t.*\n)+)", text("Makefile"), re.MULTILINE)[1].replace("$(BIN)/", "")
    tests = "tests/features/luck tests/test_docs.py tests/test_structure.py tests/test_style.py"
    shell(f"set -e\nexport PYTHONPATH=.\n{checks}python -m pytest -m 'not slow' {tests}", cwd=project)


def test_every_public_name_is_in_the_manual():
    names = {
        "docs/admins.md": [f"`{each}`" for each in settings.OPTIONS],
        "docs/hosting.md": [f"`{each}`" for each in config.VARIABLES],
        "docs/data.md": [f"`{each}`" for each in engine.__all__],
    }
    assert [name for page, each in names.items() for name in each if name not in text(page)] == [], "describe it there"


async def test_the_readme_lists_each_command_once(live):
    table = text("README.md").partition("## Commands")[2].partition("\n## ")[0]
    commands = [each["name"] for each in live.discord.commands if each["type"] == 1]
    assert sorted(re.findall(r"`/(\w+)", table)) == sorted(commands), "list it there"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_files_named_exist(page):
    links = re.findall(r'(?:\]\(|src=")(?!http)([^)#"]+)', text(page))
    assert [each for each in links if not (page.parent / each).exists()] == []
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", text(page)):
        headings = re.findall(r"^#+ (.+)", text(page.parent / target if target else page), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
    files = re.findall(r"`([\w.]+/[\w/]+\.py)`", text(page))
    assert [each for each in files if not any((ROOT / base / each).exists() for base in (".", "bot", "tests"))] == []
