"""The shapes of requests and responses.

They are `TypedDict`s, so the server validates with them and the client is typed by them without
importing pydantic. Fields are only ever added. Times are ISO 8601, in UTC.
"""
