"""The manual's lines for a restore under Compose and systemd, run by a shell with stand-ins for those two."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.standin.process import ROOT
from tests.support.decks import FIXTURES

STAND_INS = """
war() { "$PYTHON" -m bot "$@"; }
sudo() { "$@"; }
systemctl() { if [ "$1" = start ]; then touch started; fi; }
docker() {
    shift 3
    case "$*" in
        "up -d") touch started ;;
        "run --rm --entrypoint sh bot "*) shift 5; (cd data && sh "$@") ;;
        "run --rm -T bot "*) shift 4; (cd data && war "$@") ;;
    esac
}
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the lines are for Linux")
@pytest.mark.parametrize("first_line", ["docker compose -f deploy/compose.yaml stop", "sudo systemctl stop"])
def test_repeating_a_failed_restore_keeps_the_old_database_with_its_log(tmp_path, first_line):
    [lines] = re.findall(f"```sh\n({first_line}.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
    lines = lines.replace("/var/lib/casualty-war", "data").replace("/etc/casualty-war.env", str(tmp_path / "env"))
    lines = lines.replace("/opt/casualty-war/bin/casualty-war", '"$PYTHON" -m bot')
    lines = lines.replace(" FILE", f" {tmp_path / 'backup'}")
    env = {"PATH": os.environ["PATH"], "PYTHON": sys.executable, "PYTHONPATH": str(ROOT)}
    old = {"casualty-war.db": "the database", "casualty-war.db-wal": "its newest moves"}
    (tmp_path / "data").mkdir()
    for name, text in old.items():
        (tmp_path / "data" / name).write_text(text)
    (tmp_path / "env").touch()

    (tmp_path / "backup").write_text("not a backup")
    assert subprocess.run(["sh", "-c", STAND_INS + lines], cwd=tmp_path, env=env, check=False).returncode == 1
    assert not (tmp_path / "started").exists()
    [folder] = tmp_path.glob("data/old-*")

    shutil.copyfile(FIXTURES / "formats/0015/export.jsonl", tmp_path / "backup")
    subprocess.run(["sh", "-c", STAND_INS + lines], cwd=tmp_path, env=env, check=True)
    assert (tmp_path / "started").exists()
    assert {file.name: file.read_text() for file in folder.iterdir()} == old
