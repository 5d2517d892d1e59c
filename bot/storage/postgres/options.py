"""What asyncpg is told for each parameter of an address."""

import os
import ssl
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from bot.storage.backend import TIMEOUT_SECONDS, NeedsAttention
from bot.storage.postgres import address as postgres_address

_CERTIFICATE_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
_READ_BY_ASYNCPG = {
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service"),
    *("sslmode", "sslpassword", "sslnegotiation", "ssl_min_protocol_version", "ssl_max_protocol_version"),
    *("target_session_attrs", "krbsrvname", "gsslib"),
    *_CERTIFICATE_FILES,
}
_TLS_MODES = ("require", "verify-ca", "verify-full")
_YES = ("true", "1", "on", "yes")


@dataclass(repr=False)
class Options:
    """How to connect to PostgreSQL. Any parameter that asyncpg does not read is offered to the server as a setting."""

    parameters: dict[str, str]
    warnings: list[str] = field(default_factory=list)
    pooled: bool = False
    connect_seconds: float = TIMEOUT_SECONDS
    tls: ssl.SSLContext | None = None

    @property
    def settings(self) -> dict[str, str]:
        """Return the parameters that asyncpg does not read itself, and so passes on to the server."""
        return {name: value for name, value in self.parameters.items() if name not in _READ_BY_ASYNCPG}

    def arguments(self) -> dict[str, Any]:
        """Return the keyword arguments for `asyncpg.connect` and `asyncpg.create_pool`."""
        return {"dsn": f"postgresql://?{urlencode(self.parameters)}", "ssl": self.tls, "timeout": self.connect_seconds}

    def drop(self, name: str) -> None:
        """Remove a parameter that the server refused, and add a warning.

        Raise NeedsAttention if it chose the schema.
        """
        value = self.parameters.pop(name)
        if "search_path" in name + value:  # without it, the bot would start afresh in another schema
            raise NeedsAttention(
                "the server does not take a schema from DATABASE_URL."
                " Take it out, and set it with ALTER ROLE ... SET search_path"
            )
        self.warnings.append(f"DATABASE_URL sets {name}, which is not supported and is ignored.")


def options_for(address: str) -> Options:
    """Turn an address into options for asyncpg, translating the parameters that other drivers spell differently."""
    parameters = postgres_address.parameters(address)
    options = Options(parameters)
    options.pooled = parameters.pop("pgbouncer", "").lower() in _YES
    timeout = parameters.pop("connect_timeout", "")
    if timeout.isdecimal() and int(timeout):
        options.connect_seconds = int(timeout)
    for name in ("schema", "currentSchema"):  # Prisma's and JDBC's
        schema = parameters.pop(name, "public")
        if schema != "public":
            parameters["search_path"] = schema
    _choose_tls_mode(options)
    _choose_certificates(options)
    _choose_hosts(options)
    return options


def _tls_mode(options: Options) -> str:
    """Return the `sslmode` in force: the address's, or else the environment's, or else the default."""
    return options.parameters.get("sslmode") or os.environ.get("PGSSLMODE", "prefer")


def _choose_tls_mode(options: Options) -> None:
    """Replace the other ways in which an address can ask for TLS with the `sslmode` that asyncpg reads."""
    parameters = options.parameters
    other_spelling = parameters.pop("ssl", "").lower() or parameters.pop("requiressl", "")
    if other_spelling in _TLS_MODES:
        parameters.setdefault("sslmode", other_spelling)
    required = other_spelling in _YES or parameters.get("sslmode") == "no-verify"
    for name in ("channel_binding", "gssencmode"):
        if parameters.pop(name, "") == "require":
            required = True
            options.warnings.append(f"DATABASE_URL requires {name}, which asyncpg lacks. TLS is required instead.")
    if required and _tls_mode(options) not in _TLS_MODES:
        parameters["sslmode"] = "require"


def _choose_certificates(options: Options) -> None:
    """Have the server verified by the system's root certificates, if the address asks for them or has no others.

    Having no others counts only with `sslmode=verify-full`. Raise NeedsAttention if the address names a certificate
    file that cannot be read.
    """
    parameters = options.parameters
    for name in parameters.keys() & _CERTIFICATE_FILES:
        if parameters[name] != "system" and not os.access(parameters[name], os.R_OK):
            raise NeedsAttention(f"the file that {name} names cannot be read. Correct its path in DATABASE_URL")

    root = parameters.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    usual_root = os.path.expanduser("~/.postgresql/root.crt")
    no_root = not root and not os.path.exists(usual_root) and "service" not in parameters
    if root == "system" or (no_root and _tls_mode(options) == "verify-full"):
        parameters["sslmode"] = "verify-full"
        options.tls = ssl.create_default_context()
        if "sslcert" in parameters:
            password = parameters.get("sslpassword", "")
            options.tls.load_cert_chain(parameters["sslcert"], parameters.get("sslkey"), password)


def _choose_hosts(options: Options) -> None:
    """Put the `host` parameter in the form that asyncpg reads.

    A numeric `hostaddr` takes its place, unless the host's name is needed to check the server's certificate.
    """
    parameters = options.parameters
    numeric = parameters.pop("hostaddr", "")
    name_is_checked = "host" in parameters and _tls_mode(options) == "verify-full"
    if numeric and not name_is_checked:
        parameters["host"] = numeric
    if "host" in parameters:
        parameters["host"] = ",".join(map(_bracketed, parameters["host"].split(",")))


def _bracketed(host: str) -> str:
    """Return a host as a URL has it: an IPv6 address in brackets, and an empty host as localhost."""
    bare_ipv6 = host.count(":") > 1 and not host.startswith(("[", "/"))
    if bare_ipv6:
        return f"[{host}]"
    return host or "localhost"
