"""A stand-in for a provider's login service, whose refresh tokens each work once."""

import base64
import json
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.tls import make_certificate

_CLAUDES_SERVICE = "platform.claude.com"  # it takes no other, so this is its proxy and answers itself
_A_DAY = 86400
_DEVICE_LOGIN = {  # its user approves at once
    "/api/accounts/deviceauth/usercode": {"device_auth_id": "1", "user_code": "ABCD-1234", "interval": "0"},
    "/api/accounts/deviceauth/token": {
        "authorization_code": "1",
        "code_challenge": "1",
        "code_verifier": "1",
    },
}


def _jwt(**claims):
    parts = (json.dumps(part).encode() for part in ({"alg": "none"}, claims, "unsigned"))
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


class Account:
    """Signs a real Claude Code or Codex in with it, in the place of a key."""

    def __init__(self, agent, folder):
        self.agent = agent
        self.refreshed_with = []
        self._serial = 0
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.account = self
        certificate, key = make_certificate(folder, _CLAUDES_SERVICE)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        self.url = url = f"http://127.0.0.1:{self._http.server_port}"
        del agent.environment[agent.key_variable]
        if agent.name == "claude":
            self.file = agent.home / ".claude/.credentials.json"
            agent.environment.update(
                HTTPS_PROXY=url, NO_PROXY="127.0.0.1", NODE_EXTRA_CA_CERTS=str(certificate)
            )
        else:
            self.file = agent.home / ".codex/auth.json"
            agent.environment["CODEX_REFRESH_TOKEN_URL_OVERRIDE"] = f"{url}/oauth/token"
            provider = {"name": "Account", "base_url": f"{agent.model.url}/v1", "requires_openai_auth": True}
            agent.configure(
                model_provider="account",
                model_providers={"account": provider},
                chatgpt_base_url=url,
                features={"apps": False, "plugins": False},
            )

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._http.shutdown()
        self._http.server_close()

    def issue(self, seconds=_A_DAY):
        self._serial += 1
        whose = {"chatgpt_plan_type": "plus", "chatgpt_account_id": "ada", "chatgpt_user_id": "ada"}
        plan = {"https://api.openai.com/auth": whose}
        self.access_token = _jwt(exp=int(time.time() + seconds), serial=self._serial, **plan)
        self.refresh_token = f"fake-refresh-token-{self._serial}"
        return {
            "access_token": self.access_token,
            "refresh_token": self.refresh_token,
            "id_token": _jwt(email="ada@example.com", **plan),
            "expires_in": seconds,
            "scope": "user:inference user:profile",
        }

    def sign_in(self, seconds=_A_DAY):
        """By a rename, as both write that file."""
        tokens = self.issue(seconds)
        if self.agent.name == "claude":
            login = {
                "claudeAiOauth": {
                    "accessToken": self.access_token,
                    "refreshToken": self.refresh_token,
                    "expiresAt": int((time.time() + seconds) * 1000),
                    "scopes": tokens["scope"].split(),
                    "subscriptionType": "max",
                },
                "mcpOAuth": {"tracker": {"accessToken": "fake-tracker-token"}},
            }
        else:
            kept = {name: text for name, text in tokens.items() if name.endswith("_token")}
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            login = {"auth_mode": "chatgpt", "tokens": kept | {"account_id": "ada"}, "last_refresh": now}
        self.file.parent.mkdir(exist_ok=True)
        (draft := self.file.with_suffix(".draft")).write_text(json.dumps(login))
        draft.replace(self.file)


class _Handler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        if self.path != f"{_CLAUDES_SERVICE}:443":
            self.send_error(403)
            return
        self.send_response(200)
        self.end_headers()
        with suppress(OSError), self.server.account.tls.wrap_socket(self.connection, True) as inner:
            _Handler(inner, self.client_address, self.server)

    def do_GET(self):
        if not self.path.endswith("/accounts/check"):
            self.send_error(404)
            return
        origin = f"https://127.0.0.1:{self.server.server_port}"
        routing = {"workspace_backend_origin": origin, "account_routing_override": "NO_CONSTRAINT"}
        self._reply({"accounts": [{"id": "ada", **routing}]})

    def do_POST(self):
        account, body = self.server.account, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if step := _DEVICE_LOGIN.get(self.path):
            self._reply(step)
            return
        if not self.path.endswith("/oauth/token"):
            self.send_error(404)
            return
        if b"authorization_code" in body:
            self._reply(account.issue())
            return
        account.refreshed_with.append(given := json.loads(body)["refresh_token"])
        if given != account.refresh_token:
            self.send_error(401)
            return
        self._reply(account.issue())

    def _reply(self, document):
        content = json.dumps(document).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        """Say nothing."""
