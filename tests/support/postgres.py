"""A real PostgreSQL server in a temporary folder, on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

# PostgreSQL refuses to run as root. None is whoever runs the tests.
ORDINARY_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def ordinary_users_folder():
    folder = Path(tempfile.mkdtemp())
    if ORDINARY_USER:
        shutil.chown(folder, ORDINARY_USER)
    return folder


def programs():
    """Return the folder that holds initdb and pg_ctl, which Debian keeps off the PATH, or None."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    return Path(found[0]).resolve().parent if found[0] else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class PostgresServer:
    def __init__(self, durable=False):
        self.port = free_port()
        self._options = f"-p {self.port} -h 127.0.0.1 -k ''"
        if not durable:
            self._options += " -c fsync=off -c full_page_writes=off -c autovacuum=off"

    def __enter__(self):
        self.folder = ordinary_users_folder()
        self._run("initdb", "-D", "data", "-U", "war", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *exception):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "-D", "data", "-o", self._options, "-l", "log", "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")

    def new_database(self, copy_of=None):
        """Create an empty database, or a copy of the one at `copy_of`, and return its address."""
        name = f"war_{secrets.token_hex(6)}"
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "war"]
        if copy_of:
            options.append(f"--template={copy_of.rpartition('/')[2]}")
        if int((self.folder / "data/PG_VERSION").read_text()) >= 15:
            options.append("--strategy=file_copy")  # the quicker way, and the only one before 15
        self._run("createdb", *options, name)
        return f"postgresql://war@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *args):
        subprocess.run(
            [programs() / program, *args], cwd=self.folder, user=ORDINARY_USER, check=True, capture_output=True
        )


class ProvidersServer(PostgresServer):
    """A server like a provider's: it wants passwords from all but `war`, offers TLS, and has a Unix socket too."""

    def start(self):
        key_pair = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout data/server.key -out data/server.crt"
        subject = "-subj /CN=provider -addext subjectAltName=IP:127.0.0.1"
        self._run(shutil.which("openssl"), "req", "-x509", *key_pair.split(), *subject.split())
        self.certificate = self.folder / "data/server.crt"
        rules = "host all war 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\nlocal all all trust\n"
        (self.folder / "data/pg_hba.conf").write_text(rules)
        self._options += f" -c ssl=on -k {self.folder}"
        super().start()


def pgbouncer_program():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


@contextmanager
def pgbouncer(server):
    """Run a real pooler in transaction mode, which hands its sessions round, and yield its port."""
    port = free_port()
    folder = ordinary_users_folder()
    (folder / "users").write_text('"war" ""\n')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
    )
    command = [pgbouncer_program(), "--quiet", "pgbouncer.ini"]
    with subprocess.Popen(command, cwd=folder, user=ORDINARY_USER) as process:
        try:
            while not _is_listening(port):
                assert process.poll() is None, "pgbouncer did not start"
                time.sleep(0.01)
            yield port
        finally:
            process.kill()
            shutil.rmtree(folder)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
