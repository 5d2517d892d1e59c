"""The rules of style in CONTRIBUTING.md, as far as a program can check them."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CONTINUES_A_THOUGHT = re.compile(r"(It|Its|Of|For|By|With|As|In|On|At|To|From|If|When|Only|So|And|But|Or|Not)\b")


def assigns_twice(node):
    match node:
        case ast.Assign(targets=[_, _, *_]) | ast.Assign(targets=[ast.Tuple()], value=ast.Tuple()):
            return True
    return False


def nests_conditionals(node):
    return isinstance(node, ast.IfExp) and sum(isinstance(each, ast.IfExp) for each in ast.walk(node)) > 1


def has_a_fragment_as_docstring(node):
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    if not is_function or node.name.startswith("test_"):
        return False
    return CONTINUES_A_THOUGHT.match(ast.get_docstring(node) or "") is not None


def asserts_several_facts(node):
    match node:
        case ast.Assert(test=ast.Compare(left=ast.Tuple(), ops=[ast.Eq()])):
            return True
    return False


def imports_a_test(node):
    return isinstance(node, ast.ImportFrom) and re.search(r"\.(test_\w+|conftest)$", node.module or "") is not None


BREACHES = {
    assigns_twice: "first, second = 1, 2",
    nests_conditionals: "1 if first else 2 if second else 3",
    has_a_fragment_as_docstring: 'def left(): """By resigning."""',
    asserts_several_facts: "assert (first, second) == (True, False)",
    imports_a_test: "from tests.games.test_boards import play",
}


@cache
def breaches_in_the_project():
    """Return the places at which each rule is broken."""
    places = {rule: [] for rule in BREACHES}
    for folder in ("benchmarks", "bot", "engine", "scripts", "tests"):
        for path in sorted((ROOT / folder).rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.stmt | ast.IfExp):
                    for rule in (rule for rule in BREACHES if rule(node)):
                        places[rule].append(f"{path.relative_to(ROOT)}:{node.lineno}")
    return places


@pytest.mark.parametrize("rule", BREACHES, ids=lambda rule: rule.__name__)
def test_no_code(rule):
    assert any(map(rule, ast.walk(ast.parse(BREACHES[rule])))), "the check misses its own example"
    assert breaches_in_the_project()[rule] == []
