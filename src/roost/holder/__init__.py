"""The holder, which owns one process for life; its record, its protocol and the hook command."""
