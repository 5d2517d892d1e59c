"""An earlier release refuses a newer export instead of misreading it."""

import shutil
import subprocess

import pytest

from tests.support.decks import FIXTURES
from tests.support.releases import command_line


async def test_the_release_refuses_todays_export_rather_than_misreading_it(release, cli, tmp_path):
    released = FIXTURES / "formats/0001"
    shutil.copy(released / "casualty-war.db", tmp_path)
    url = f"sqlite:///{tmp_path / 'back.db'}"
    with pytest.raises(subprocess.CalledProcessError) as refused:
        command_line(release, url, "import", "-", given=(await cli("export")).out)
    assert "a newer casualty-war wrote this export" in refused.value.stderr
