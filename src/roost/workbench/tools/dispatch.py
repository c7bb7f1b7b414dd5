"""From a tool's name and arguments to its result, whichever door the call came through."""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from roost.model import mcp
from roost.model.errors import Invalid, NotFound, Refusal, not_text
from roost.model.input_limits import require_within_limits
from roost.model.text import as_unicode, listed
from roost.workbench.access import authorize
from roost.workbench.bench import log
from roost.workbench.tools import asking, handing_back, picking_up, planning, reviewing, services
from roost.workbench.tools.call import Call, Result
from roost.workbench.tools.catalogue import tools_for
from roost.workbench.variables.hiding import hidden_arguments

_HANDLERS: tuple[Callable[[Call, Any], Awaitable[Result]], ...] = (
    *(picking_up.start_task, picking_up.report_progress, asking.ask_user),
    *(handing_back.attach_image, handing_back.finish_task),
    *(planning.get_task, planning.list_tasks, planning.get_next_task, planning.list_sessions),
    *(planning.create_task, planning.update_task, planning.connect_tasks, planning.disconnect_tasks),
    *(planning.start_session, planning.request_changes),
    *(reviewing.read_change, reviewing.draft_comment),
    *(services.list_services, services.start_service, services.read_service_logs),
)
_BY_NAME = {handler.__name__: handler for handler in _HANDLERS}
# What a reply waits for, given the call's result.
_WAITS: dict[str, Callable[[Call, Result], Awaitable[Result]]] = {
    "ask_user": lambda call, result: asking.answer_to(call.bench, result["ask"]),
    "start_service": services.see_the_start_through,
}


@dataclass(frozen=True)
class Made:
    """A call whose effect is stored. Its reply may still have to wait, for the user or for a Service."""

    result: Result | Refusal
    wait: Callable[[Result], Awaitable[Result]] | None = None

    async def reply(self) -> mcp.Message:
        if isinstance(self.result, Refusal):
            return mcp.tool_result(as_unicode(str(self.result)), is_error=True)
        try:
            result = await self.wait(self.result) if self.wait else self.result
        except Refusal as refusal:
            return await Made(refusal).reply()
        except Exception:
            return await Made(_own_fault("A tool failed as it waited")).reply()
        return mcp.tool_result(as_unicode(json.dumps(result, ensure_ascii=False)))


async def make(call: Call, name: str, arguments: Mapping[str, Any]) -> Made:
    wait = partial(_WAITS[name], call) if name in _WAITS else None
    try:
        authorize(call.caller.user, "change", call.caller.project)
        if stored := call.bench.read.tool_results.find(call=call.id):
            return Made(json.loads(stored.text), wait)
        require_within_limits(arguments)
        given = _checked(call, name, hidden_arguments(call.mask, arguments))
        return Made(await _BY_NAME[name](call, given), wait)
    except Refusal as refusal:
        return Made(refusal)
    except UnicodeEncodeError as error:
        return Made(not_text(error))
    except Exception:  # the agent must get a reply, and its journal must go on being read
        return Made(_own_fault(f"The tool {name} failed"))


def _own_fault(for_the_log: str) -> Refusal:
    log.exception(for_the_log)
    return Refusal("roost ran into a fault of its own.", hint="Tell the user; its log has the details.")


def _checked(call: Call, name: str, arguments: Mapping[str, Any]) -> object:
    tools = tools_for(reviews=call.reviewer() is not None)
    if name not in tools:
        raise NotFound(f"There is no tool named {as_unicode(name)}.", hint=f"There are {', '.join(tools)}.")
    given = {key: value for key, value in arguments.items() if value is not None}
    try:
        # Half of a surrogate pair is valid in JSON, and can be neither stored nor shown.
        return tools[name].model_validate_json(as_unicode(json.dumps(given, ensure_ascii=False)))
    except ValidationError as error:
        faults = listed(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise Invalid(
            f"{name} can't take that. {faults}.", f"It takes {listed(tools[name].model_fields, 20)}."
        ) from None
