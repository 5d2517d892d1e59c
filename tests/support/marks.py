"""Marks that choose which databases and languages a test runs on."""

import pytest

from bot.core.languages import ENGLISH, catalogues

both_databases = pytest.mark.parametrize("address", ["sqlite", "postgres"], indirect=True)
# For two writers: they can corrupt a file of SQLite before 3.51.3.
on_postgres = pytest.mark.parametrize("address", ["postgres"], indirect=True)
# Only English is among the quick tests.
every_language = pytest.mark.parametrize(
    "locale", [ENGLISH, *(pytest.param(code, marks=pytest.mark.slow) for code in catalogues() if code != ENGLISH)]
)


def through(*ways):
    """Return a mark that runs a test once for each way of reaching the database. See hosting/conftest.py."""
    return pytest.mark.parametrize("address", ways, indirect=True)
