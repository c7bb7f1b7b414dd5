"""The command line that runs a steward from a runtime copy."""

_PROGRAM = (
    "import sys; sys.path.insert(0, sys.argv[1]); from roost.steward.main import main; main(sys.argv[1])"
)


def steward_command(python: str, runtime: str) -> list[str]:
    """Takes requests on stdin and answers on stdout, until stdin closes."""
    return [python, "-I", "-S", "-c", _PROGRAM, runtime]
