"""What a person connects to a server: accounts with model providers, and ways to reach git hosts."""

import re
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from roost.model.errors import Invalid
from roost.model.text import listed

CredentialKind: TypeAlias = Literal["provider", "token", "ssh"]

CODEX = "codex"
LONGEST_SECRET = 20_000

_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+")
_LONGEST_NAME = 100
_SITE = re.compile(
    r"(?:(?P<scheme>https?)://)?(?P<host>[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?/?"
)
_USUAL_PORTS = {"https": "443", "http": "80"}


@dataclass(frozen=True)
class Provider:
    name: str
    title: str
    variable: str | None  # by which a harness gets it; None for a login that the server renews and lends


PROVIDERS = {
    each.name: each
    for each in (
        Provider("claude", "Claude Code token", "CLAUDE_CODE_OAUTH_TOKEN"),
        Provider("anthropic", "Anthropic API key", "ANTHROPIC_API_KEY"),
        Provider(CODEX, "Codex login", None),
        Provider("openai", "OpenAI API key", "OPENAI_API_KEY"),
        Provider("gemini", "Gemini API key", "GEMINI_API_KEY"),
        Provider("openrouter", "OpenRouter API key", "OPENROUTER_API_KEY"),
    )
}


@dataclass(frozen=True)
class Credential:
    owner_id: str
    kind: CredentialKind
    name: str  # a provider's, or for a token its site; empty for the SSH key
    stored: str = field(repr=False)  # encrypted
    updated_at: float
    public: str = ""  # an SSH key's other half
    problem: str | None = None  # why a login can no longer be renewed

    @property
    def title(self) -> str:
        if self.kind == "provider":
            return provider_named(self.name).title
        return f"token for {self.name}" if self.kind == "token" else "SSH key"


@dataclass(frozen=True)
class MaskedValue:
    """A secret that a person has, or had. Their processes and records may hold it long after its removal."""

    number: int
    owner_id: str
    name: str
    stored: str = field(repr=False)


@dataclass(frozen=True)
class GitAuthor:
    owner_id: str
    author: str


def provider_named(name: str) -> Provider:
    """Any other provider goes by the variable that holds its key."""
    for provider in PROVIDERS.values():
        if name in (provider.name, provider.variable):
            return provider
    if len(name) > _LONGEST_NAME or not _VARIABLE.fullmatch(name):
        raise Invalid(  # not quoted: it may be the key, misplaced
            "That names no provider.",
            hint=f"Choose from {listed(PROVIDERS)}, or name the variable for its key, such as GROQ_API_KEY.",
        )
    return Provider(name, name, name)


def checked_secret(text: str, what: str) -> str:
    if not (secret := text.strip()):
        raise Invalid(f"The {what} is empty.", hint="Paste it, or pipe it in.")
    if len(secret) > LONGEST_SECRET or not re.fullmatch(r"[!-~]+", secret):
        raise Invalid(
            f"That is no {what}: it has spaces, line breaks or other odd characters, or is far too long.",
            hint="Copy it again, with nothing around it.",
        )
    return secret


def site_named(host: str) -> str:
    """As "https://example.com". A token goes over plain HTTP only if it was given for that."""
    if len(host) > 3 * _LONGEST_NAME or not (found := _SITE.fullmatch(host.strip().lower())):
        raise Invalid(
            "That names no host.", hint="Write it as github.com, or as http://git.example.com:3000."
        )
    scheme = found["scheme"] or "https"
    port = "" if found["port"] in (None, _USUAL_PORTS[scheme]) else f":{found['port']}"
    return f"{scheme}://{found['host']}{port}"
