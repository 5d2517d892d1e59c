"""Marks that choose which databases a test runs on."""

import pytest

both_databases = pytest.mark.parametrize("address", ["sqlite", "postgres"], indirect=True)
# For two writers: they can corrupt a file of SQLite before 3.51.3.
on_postgres = pytest.mark.parametrize("address", ["postgres"], indirect=True)


def through(*ways):
    """Return a mark that runs a test once for each way of reaching the database. See hosting/conftest.py."""
    return pytest.mark.parametrize("address", ways, indirect=True)
