"""Schemathesis against a scratch server: no request makes it fail, and every response fits the schema."""

import random
import time
import warnings
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings

from tests.fuzz.api_scope import LAST, LEFT_OUT, Board
from tests.fuzz.effort import FACTOR, IS_LONG
from tests.support.cli import PATIENCE
from tests.support.devices import Visitor

SECONDS = 100 * FACTOR  # after which no operation is begun
CASES = 4  # for each operation in a round, that fit the schema; and as many that don't


def can_be_malformed(definition):
    """Any text fits a name. Schemathesis would take seconds to find that out."""
    schemas = [parameter["schema"] for parameter in definition.get("parameters", ())]
    kinds = [kind for schema in schemas for kind in schema.get("anyOf", [schema])]
    return "requestBody" in definition or any(
        kind.get("type") not in ("string", "null") or "enum" in kind for kind in kinds
    )


def cases_of(operation, number):
    from schemathesis import GenerationMode

    cases, modes = [], [GenerationMode.POSITIVE]
    if can_be_malformed(operation.definition.raw):
        modes.append(GenerationMode.NEGATIVE)
    for mode in modes:

        @seed(number)
        @settings(
            max_examples=CASES,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(mode))
        def collect(case):
            cases.append(case)

        collect()
    return cases


@pytest.mark.full
@pytest.mark.timeout(SECONDS + 80)
def test_no_request_makes_the_server_fail(roost):
    # Only here, since it takes a second.
    import requests
    import schemathesis
    from schemathesis import checks
    from schemathesis.core.failures import FailureGroup

    deadline = time.monotonic() + SECONDS
    number = random.randrange(2**32) if IS_LONG else 1
    board = Board(roost, random.Random(number))
    link = roost.json("web", "--no-open")["url"]
    with Visitor(link) as visitor:
        visitor.redeem(link)
        document = visitor.get("/api/v1/openapi.json").json()
    operations = {
        operation.definition.raw["operationId"]: operation
        for operation in (each.ok() for each in schemathesis.openapi.from_dict(document).get_all_operations())
    }
    assert {*LEFT_OUT, *LAST} <= operations.keys()
    # What was stored must not break a listing, so those come after the writes.
    usual = sorted(
        operations.keys() - {*LEFT_OUT, *LAST}, key=lambda name: (operations[name].method == "get", name)
    )
    wanted = [
        checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    failures, statuses = {}, Counter()

    def try_out(name, session, number):
        for generated in cases_of(operations[name], number):
            for parts in board.requests_like(name, generated):
                case = operations[name].Case(**parts)
                headers = {"Authorization": f"Bearer {visitor.token}"}
                response = case.call(visitor.site, session, headers, timeout=PATIENCE, allow_redirects=False)
                statuses[response.status_code // 100] += 1
                try:
                    case.validate_response(response, checks=wanted)
                except FailureGroup as group:
                    failures.setdefault(
                        name, f"{parts!a:.600}: {group.exceptions[0]!s:.300} {response.text:.200}"
                    )

    plan = [(name, number + each) for each in range(FACTOR) for name in usual]
    with requests.Session() as session:
        session.trust_env = False
        for done, (name, round_number) in enumerate(plan):
            if time.monotonic() > deadline:
                warnings.warn(f"Time ran out after {done} of {len(plan)} operations.", stacklevel=1)
                break
            try_out(name, session, round_number)
        for name in LAST:
            try_out(name, session, number)
    print(f"Seed {number}; responses by their first digit: {dict(statuses)}")
    assert not failures, "\n".join(f"{name} {failure}" for name, failure in failures.items())
    assert statuses[2] > statuses.total() / 10, "Nearly all were refused, so little was tried."
