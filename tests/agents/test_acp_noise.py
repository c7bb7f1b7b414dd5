"""An ACP agent that says anything at all."""

from hypothesis import given
from hypothesis import strategies as st

from roost.model.activity import Blocked
from tests.agents.acp_journal import in_a_turn, started

_FIELDS = """sessionUpdate content type text data toolCallId toolCall status kind locations path rawInput
    oldText entries cost amount configOptions options category requestedSchema
    properties enum oneOf items mode usage stopReason code message agentCapabilities modes requestId"""
_WORDS = """tool_call tool_call_update agent_message_chunk plan usage_update config_option_update notice
    diff image edit model form"""
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(_WORDS.split()),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_FIELDS.split()), inner, max_size=5)
    ),
    max_leaves=12,
)
_METHODS = st.sampled_from(["session/request_permission", "elicitation/create", "$/cancel_request"])


@given(st.lists(st.tuples(_METHODS, st.sampled_from(_WORDS.split()), _JSON), max_size=4))
def test_no_line_makes_it_raise(lines):
    journal, opening = in_a_turn(approvals="edits"), started(model="large")
    for method, kind, value in lines:
        fields = value if isinstance(value, dict) else {"content": value}
        journal.line(
            method="session/update", params={"sessionId": "one", "update": fields | {"sessionUpdate": kind}}
        )
        journal.line(id=value, method=method, params=value)
        journal.line(id=value, result=value)
        opening.line(id=opening.sent[-1]["id"], result=value)
    assert journal.error(-32603, "It broke")[-1] == Blocked("error", "It broke")
