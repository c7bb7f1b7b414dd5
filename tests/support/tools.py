"""An MCP client on stdio."""

import itertools
import json
import subprocess


class Tools:
    def __init__(self, argv, environment, folder, name="tests"):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._server = subprocess.Popen(argv, env=environment, cwd=folder, text=True, **pipes)
        self._ids = itertools.count()
        self.request("initialize", protocolVersion="2025-06-18", clientInfo={"name": name, "version": "1"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._server:
            self._server.kill()

    def say(self, line):
        print(line, file=self._server.stdin, flush=True)

    def hear(self):
        return json.loads(self._server.stdout.readline())

    def request(self, method, **parameters):
        self._send(method, parameters)
        return self.hear()

    def begin(self, tool, **arguments):
        """Call it without waiting; `result` then waits."""
        self._send("tools/call", {"name": tool, "arguments": arguments})

    def result(self):
        __tracebackhide__ = True
        result = self.hear()["result"]
        assert not result["isError"], result["content"][0]["text"]
        return json.loads(result["content"][0]["text"])

    def call(self, tool, **arguments):
        __tracebackhide__ = True
        self.begin(tool, **arguments)
        return self.result()

    def refusal(self, tool, **arguments):
        self.begin(tool, **arguments)
        result = self.hear()["result"]
        assert result["isError"], result
        return result["content"][0]["text"]

    def _send(self, method, parameters):
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": parameters}
        self.say(json.dumps(message))
