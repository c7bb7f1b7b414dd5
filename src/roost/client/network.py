"""A connection to a remote server: verified, and given up when it falls silent."""

import os
import socket
import ssl
from functools import cache
from urllib.parse import urlsplit

from roost.client.line import Away
from roost.client.logins import Login
from roost.model.errors import Invalid, Refusal


def seconds_from(variable: str, default: float) -> float:
    """These times can't be settings, which are the server's."""
    try:
        if 0 <= (seconds := float(os.environ.get(variable) or default)) <= 86_400:
            return seconds
    except ValueError:
        pass
    raise Invalid(f"{variable} is no number of seconds up to a day's.", hint="Correct it, or unset it.")


def longest_silence() -> float:
    return max(seconds_from("ROOST_SILENCE_SECONDS", 30), 1)


def dial_server(login: Login, patience: float) -> socket.socket:
    site = urlsplit(login.url)
    is_secure = site.scheme == "https"
    try:
        connection = socket.create_connection(
            (site.hostname, site.port or (443 if is_secure else 80)), patience
        )
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        _notice_silence(connection, longest_silence())
        if is_secure:
            return trusting(login.authority).wrap_socket(connection, server_hostname=site.hostname)
    except ssl.SSLCertVerificationError as error:
        raise Refusal(
            f"The certificate of {login.url} is not trusted: {error.verify_message.rstrip('.')}.",
            hint=f"If a private authority has signed it, run `roost login {login.url} --ca FILE`.",
        ) from None
    except UnicodeError:
        raise Invalid(f"{site.hostname} is no host name.", hint="Check the address.") from None
    except OSError as error:
        if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError | ssl.SSLSyscallError):
            raise Refusal(
                f"No TLS connection could be made to {login.url}: {error.reason}.",
                hint="Check the address, and that the server has a proxy with HTTPS in front.",
            ) from None
        raise away(login, f"Can't reach {login.url}: {error.strerror or 'it does not answer'}.") from None
    return connection


def away(login: Login, message: str) -> Away:
    instead = " `roost --local COMMAND` uses this machine's own server." if login.token else ""
    return Away(message, hint=f"Check your network, and that the server runs.{instead}")


@cache
def trusting(authority: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cadata=authority)
    except (ssl.SSLError, ValueError, TypeError):
        raise Invalid("The authority's file has no certificate.", hint="Give --ca a file in PEM.") from None


def _notice_silence(connection: socket.socket, seconds: float) -> None:
    """A network that has gone sends no word of it. The kernel asks, so a suspended command is spared."""
    pause = max(int(seconds / 3), 1)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    options = {
        "TCP_KEEPIDLE": pause,
        "TCP_KEEPALIVE": pause,  # the same, on macOS
        "TCP_KEEPINTVL": pause,
        "TCP_KEEPCNT": 2,
        "TCP_USER_TIMEOUT": int(seconds * 1000),  # for what was sent and is not acknowledged
    }
    for name, value in options.items():
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
