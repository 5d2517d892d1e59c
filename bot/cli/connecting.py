"""Discord's addresses, and plain messages for each way in which connecting can fail."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from urllib.parse import urlsplit

import aiohttp
import discord

from bot.cli.config import Config
from bot.cli.mistakes import Mistake, counted
from bot.discord_ui import internals
from bot.discord_ui.sending.errors import retry_after_of

_GET_A_TOKEN = (
    "At https://discord.com/developers/applications open or make your application, press Reset Token on its"
    " Bot page, and put DISCORD_TOKEN=that-token in .env."
)
_LOOKALIKES = {r"\d{15,22}": "the application id", r"[0-9a-f]{64}": "the public key", r"[\w-]{32}": "the client secret"}
_CLOSE_CODES = {
    4004: f"Discord refused DISCORD_TOKEN. {_GET_A_TOKEN}",
    4010: "Discord refused the shard. Correct SHARD_IDS and SHARD_COUNT.",
    4011: "Discord wants more shards. Raise SHARD_COUNT, or leave it out.",
}


def point_at_discord(config: Config) -> None:
    """Make discord.py use the API, gateway and CDN addresses that the settings give, if any."""
    internals.use_addresses(config.api_url, config.gateway_url, config.cdn_url)


def no_token_message(config: Config) -> str:
    """Return the message for a missing token, with any doubts about the settings that may explain it."""
    return " ".join(["DISCORD_TOKEN is not set.", *config.doubts, _GET_A_TOKEN])


def lookalike_message(token: str) -> str | None:
    """Return a message if the token has the shape of another of the application's values, or else None.

    The Developer Portal shows several long strings, and only one of them is the token.
    """
    for pattern, what in _LOOKALIKES.items():
        if re.fullmatch(pattern, token):
            return f"DISCORD_TOKEN looks like {what}, not the bot's token. {_GET_A_TOKEN}"
    return None


@contextmanager
def explain_discord_errors(config: Config) -> Iterator[None]:
    """Turn a failure to log in or connect within the block into a Mistake that names the cure."""
    try:
        yield
    except discord.LoginFailure:
        message = lookalike_message(config.token or "") or _CLOSE_CODES[4004]
        raise Mistake(" ".join([message, *config.doubts])) from None
    except (discord.ConnectionClosed, discord.PrivilegedIntentsRequired) as error:
        code = getattr(error, "code", 4014)  # PrivilegedIntentsRequired stands for this code, but does not carry it
        bug = f"Discord closed the gateway with code {code}. Upgrade casualty-war, or report it as a bug."
        raise Mistake(_CLOSE_CODES.get(code, bug)) from None
    except discord.RateLimited as error:
        raise Mistake(_rate_limit_message(error)) from None
    except discord.HTTPException as error:
        if error.status == 429:
            raise Mistake(_rate_limit_message(error)) from None
        raise Mistake(f"Discord answered {error.status} at login. Check DISCORD_API_URL, or try again later.") from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise Mistake(_certificate_message(error)) from None
    except (aiohttp.ClientError, discord.GatewayNotFound, OSError):
        host = urlsplit(internals.api_url()).hostname
        raise Mistake(f"cannot reach Discord at {host}. Check the network, and DISCORD_API_URL if it is set.") from None


def _rate_limit_message(error: Exception) -> str:
    wait = counted(ceil(retry_after_of(error) / 60), "minute")
    return (
        f"Discord is rate limiting this address (429), and asks for a wait of {wait}. On a shared host, other bots can"
        " bring that on. Start again after the wait, or move to a host with an address of its own."
    )


def _certificate_message(error: aiohttp.ClientConnectorCertificateError) -> str:
    why = getattr(error.certificate_error, "verify_message", "it cannot be verified")
    script = f"/Applications/Python {sys.version_info.major}.{sys.version_info.minor}/Install Certificates.command"
    return (
        f'Python does not trust the certificate of {error.host} ({why}). On macOS, run "{script}".'
        " Elsewhere, check the system's date and its ca-certificates, or name your proxy's certificate in"
        " the environment variable SSL_CERT_FILE."
    )
