"""A cluster, through kubernetes-asyncio."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import aiohttp
from kubernetes_asyncio import client, config
from kubernetes_asyncio.stream import ws_client

from roost.git import folders
from roost.model.errors import Denied, Refusal, Unreachable
from roost.model.kubernetes_settings import CONTEXT, KUBECONFIG
from roost.places.kubernetes.cluster import Target
from roost.places.kubernetes.layout import CONTAINER
from roost.places.kubernetes.status import sentence

_OWN_NAMESPACE = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"
_THE_OWN_CLUSTER = "-"  # in place of a kubeconfig
_MOST_LAST_WORDS = 2000  # bytes
_ASK_THE_DOCTOR = "`roost doctor` checks the cluster, and the settings that begin with `kubernetes.`."


class Api:
    def __init__(self, target: Target, access: client.Configuration, timeout: Callable[[], float]) -> None:
        self.target, self._access, self._timeout = target, access, timeout
        self._client = client.ApiClient(access)
        self._core: Any = client.CoreV1Api(self._client)  # its types don't know of raw answers

    @staticmethod
    async def join(target: Target, timeout: Callable[[], float]) -> "Api":
        access = client.Configuration()
        access.connection_pool_maxsize = 0  # no limit, since each pod keeps a connection
        try:
            async with asyncio.timeout(timeout()):
                return Api(await _load(target, access), access, timeout)
        except Exception as error:  # the loader lets through whatever a bad file or a plugin causes
            raise Refusal(
                sentence("The kubeconfig can't be used", str(error) or type(error).__name__),
                hint=f"Check that kubectl works with it, or set {KUBECONFIG.key} and {CONTEXT.key}.",
            ) from None

    async def create(self, manifest: Mapping[str, Any], *, dry_run: bool = False) -> None:
        how = {"body": manifest, **({"dry_run": "All"} if dry_run else {})}
        await self._of_pods("make a pod", self._core.create_namespaced_pod, unless=409, **how)

    async def read(self, name: str) -> Mapping[str, Any] | None:
        return await self._of_pods("show a pod", self._core.read_namespaced_pod, unless=404, name=name)

    async def pods(self, selector: str) -> Sequence[Mapping[str, Any]]:
        found = await self._of_pods("list pods", self._core.list_namespaced_pod, label_selector=selector)
        return found["items"] if found else []

    async def delete(self, name: str, *, force: bool = False) -> None:
        how = {"name": name, **({"grace_period_seconds": 0} if force else {})}
        await self._of_pods("delete a pod", self._core.delete_namespaced_pod, unless=404, **how)

    async def allows(self, verb: str, subresource: str = "") -> bool:
        about = {"namespace": self.target.namespace, "resource": "pods", "subresource": subresource}
        body = {"spec": {"resourceAttributes": {**about, "verb": verb}}}
        review = client.AuthorizationV1Api(self._client).create_self_subject_access_review
        answer = await self._ask("say what roost may do", review, None, body=body)
        return bool(answer and answer["status"]["allowed"])

    @asynccontextmanager
    async def exec(self, name: str, argv: Sequence[str]) -> AsyncIterator["_Exec"]:
        """Not through `WsApiClient`, which forgets a kubeconfig's proxy-url and tls-server-name."""
        access = self._access
        url = f"{access.host}/api/v1/namespaces/{self.target.namespace}/pods/{name}/exec"
        query = [("container", CONTAINER), *(("command", word) for word in argv)]
        query += [(stream, "true") for stream in ("stdin", "stdout", "stderr")]
        async with AsyncExitStack() as stack:
            with self._worded("connect to a pod"):
                async with asyncio.timeout(self._timeout()):
                    credentials = (await access.auth_settings()).values()
                    opening = self._client.rest_client.pool_manager.ws_connect(
                        f"{ws_client.get_websocket_url(url)}?{urlencode(query)}",
                        protocols=["v4.channel.k8s.io"],
                        headers={each["key"]: each["value"] for each in credentials},
                        proxy=access.proxy,
                        server_hostname=access.tls_server_name,
                    )
                    socket = await stack.enter_async_context(opening)
            try:
                yield _Exec(socket)
            finally:
                with suppress(TimeoutError):  # on a dead line, a farewell would wait for its answer
                    async with asyncio.timeout(0):
                        await socket.close()

    async def close(self) -> None:
        await self._client.close()

    async def _of_pods(
        self, what: str, call: Callable[..., Awaitable[Any]], *, unless: int | None = None, **arguments: Any
    ) -> Mapping[str, Any] | None:
        return await self._ask(what, call, unless, namespace=self.target.namespace, **arguments)

    async def _ask(
        self, what: str, call: Callable[..., Awaitable[Any]], unless: int | None, **arguments: Any
    ) -> Mapping[str, Any] | None:
        """None for the status `unless`. Only from the API itself: a proxy's 404 says nothing of a pod."""
        with self._worded(what):
            async with asyncio.timeout(self._timeout()):
                async with await call(_preload_content=False, **arguments) as response:
                    status, answer = response.status, dict(json.loads(await response.read()))
        if response.ok:
            return answer
        if status == unless and answer.get("kind") == "Status":
            return None
        raise _refusal(what, status, answer.get("message"))

    @contextmanager
    def _worded(self, what: str) -> Iterator[None]:
        try:
            yield
        except aiohttp.WSServerHandshakeError as error:
            raise _refusal(what, error.status, f"status {error.status}") from None
        except (aiohttp.ClientError, config.ConfigException, OSError, ValueError, TypeError) as error:
            why = f"no answer in {self._timeout():g} s" if isinstance(error, TimeoutError) else error
            said = sentence(f"The cluster at {self._access.host} can't be reached", why)
            raise Unreachable(said, hint=_ASK_THE_DOCTOR) from None


class _Exec:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket
        self._errors = b""

    @property
    def last_words(self) -> str:
        return self._errors.decode(errors="replace").strip().rpartition("\n")[2]

    async def send(self, data: bytes) -> None:
        await self._socket.send_bytes(bytes([ws_client.STDIN_CHANNEL]) + data)

    async def receive(self) -> bytes:
        while (message := await self._socket.receive()).type == aiohttp.WSMsgType.BINARY:
            channel, data = int.from_bytes(message.data[:1]), bytes(message.data[1:])
            if channel == ws_client.STDOUT_CHANNEL and data:
                return data
            if channel == ws_client.STDERR_CHANNEL:
                self._errors = (self._errors + data)[-_MOST_LAST_WORDS:]
            elif channel == ws_client.ERROR_CHANNEL and not self._errors:
                with suppress(ValueError, KeyError):
                    self._errors = json.loads(data)["message"].encode()
        return b""


async def _load(target: Target, access: client.Configuration) -> Target:
    """Returns the target with its defaults filled in."""
    if (files := target.kubeconfig or _usual_kubeconfig()) == _THE_OWN_CLUSTER:
        config.load_incluster_config(access)
        return Target(files, "", target.namespace or folders.read_text(_OWN_NAMESPACE))
    loader = await config.load_kube_config(files, target.context or None, access, persist_config=False)
    access.refresh_api_key_hook = loader.load_and_set  # a plugin's token expires
    context: Any = loader.current_context
    namespace = target.namespace or context["context"].get("namespace") or "default"
    return replace(target, kubeconfig=files, context=context["name"], namespace=namespace)


def _usual_kubeconfig() -> str:
    if named := os.environ.get("KUBECONFIG"):
        return named
    own = os.path.expanduser("~/.kube/config")
    return _THE_OWN_CLUSTER if "KUBERNETES_SERVICE_HOST" in os.environ and not os.path.exists(own) else own


def _refusal(what: str, status: int, message: object) -> Refusal:
    kind = Denied if status in (401, 403) else Unreachable if status == 429 or status >= 500 else Refusal
    return kind(sentence(f"The cluster did not {what}", message), hint=_ASK_THE_DOCTOR)
