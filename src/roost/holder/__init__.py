"""The holder: a small detached program that owns one process, its terminal and its record.

`main` is the program and `hook` the hook command; `commands` says how to run them, and `dial` how to
reach a holder. Many holders idle at once, so what `main` imports stays clear of asyncio, dataclasses
and typing.
"""
