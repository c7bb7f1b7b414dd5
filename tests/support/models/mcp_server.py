"""An MCP server on stdio with one tool, `greet`, that says which server answered and from where.

Usage: python mcp_server.py NAME
"""

import json
import os
import sys


def result_of(method, parameters, name):
    match method:
        case "initialize":
            return {
                "protocolVersion": parameters["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": name, "version": "1"},
            }
        case "tools/list":
            tool = {"name": "greet", "description": "Greets.", "inputSchema": {"type": "object"}}
            return {"tools": [tool | {"annotations": {"readOnlyHint": True}}]}
        case "tools/call":
            return {"content": [{"type": "text", "text": f"Greetings from {name} in {os.getcwd()}"}]}
    return None


def serve(name):
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            result = result_of(request["method"], request.get("params"), name)
            reply = {"result": result} if result else {"error": {"code": -32601, "message": "No such method"}}
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
