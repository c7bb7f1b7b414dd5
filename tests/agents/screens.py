"""Screens of the tested versions, as (title, text), with their widths cut."""
# ruff: noqa: RUF001

_RULE = "─" * 40


def _claude(title, above, footer):
    return title, f"{above}\n{_RULE}\n❯\u00a0\n{_RULE}\n  ⏵⏵ accept edits on{footer}\n"


CLAUDE_IDLE = _claude("✳ Claude Code", "❯ hi\n● Done\n✻ Brewed for 2s", "")
CLAUDE_BUSY = _claude("◐ Claude Code", "❯ hi\n✻ Propagating… (2s)", " · esc to interrupt")
CLAUDE_QUOTING = _claude("✳ Claude Code", "● Do you want to proceed?\n ❯ 1. Yes\n esc to interrupt", "")
CLAUDE_PERMISSION = (
    "✳ Claude Code",
    f"""❯ hi
{_RULE}
 Bash command
 make
 Do you want to proceed?
 ❯ 1. Yes
   2. No
 tab to amend · esc to cancel
""",
)
CLAUDE_TRUST = (
    "",
    f"""{_RULE}
 Trust this repository?
 /home/ada/work/app
 ❯ No, exit
   Yes, I trust this repository
 enter to confirm · esc to cancel
""",
)


def _codex(title, above):
    return (
        title,
        f"""  >_ OpenAI Codex (v0.177.3)
{above}
› Ask Codex to do anything

  GPT-6.3-Astra high · /home/ada/fix
  ← for agents · ? for shortcuts
""",
    )


CODEX_STARTING = ("", "  >_ OpenAI Codex (v0.177.3)\n› Ask Codex to do anything\n  ? for shortcuts\n")
CODEX_IDLE = _codex("hi | fix", "› hi\n• Done")
CODEX_BUSY = _codex("⠦ hi | fix", "› hi\n• Working (2s • esc to interrupt)")
CODEX_BACKGROUND = _codex("hi | fix", "• Done\n  1 background terminal running · /ps to view")
CODEX_QUOTING = _codex(
    "hi | fix", "• Would you like to run the following command?\n› 1. Yes\n  Press enter to"
)
CODEX_PERMISSION = (
    "[ ! ] Action Required | hi | fix",
    """› hi
  Would you like to run the following command?
  $ make
› 1. Yes, proceed (y)
  2. No, and tell Codex what to do differently (esc)
  Press enter to confirm or esc to cancel
""",
)
CODEX_TRUST = (
    "",
    """  Folder access
  Trust this folder? Codex can read, edit, and run files here, subject to your permission
› 1. Trust and continue
  2. Back to Agent Command Center
  enter continue · esc back · ^c quit
""",
)
CODEX_OFFER = (
    "",
    """  Meet GPT-6 Sol
› 1. Try new model
  2. Use existing model
  enter/esc confirm · ^c quit
""",
)
CODEX_SIGN_IN = (
    "",
    """  Welcome to Codex, OpenAI's command-line coding agent
> 1. Sign in with ChatGPT
  2. Sign in with Device Code
  Press enter to continue
""",
)
CODEX_MCP_TOOL = (
    "[ ! ] Action Required | hi | fix",
    """› hi
  Field 1/1
  Allow the docs MCP server to run tool "greet"?
  › 1. Allow                   Run the tool and continue
    2. Allow for this session  Run the tool and remember this choice for this session
    3. Always allow            Run the tool and remember this choice for future tool calls
    4. Cancel                  Cancel this tool call
  enter to submit | esc to cancel
""",
)
CODEX_ASKING_BESIDE_WORK = _codex(
    "[ ! ] Action Required | hi | fix",
    "◦ Working (3s • esc to interrupt)\n• Queued follow-up inputs\n  ? 1 question\n    shift+← to answer",
)
CODEX_DRAFT = (CODEX_IDLE[0], CODEX_IDLE[1].replace("Ask Codex to do anything", "half a thou"))

CLAUDE_DRAFT = (CLAUDE_IDLE[0], CLAUDE_IDLE[1].replace("❯\u00a0", "❯\u00a0half a thou"))
CLAUDE_NAMED_IDLE = (CLAUDE_IDLE[0], CLAUDE_IDLE[1].replace(_RULE, " A very long na… ─", 1))
CLAUDE_NAMED_PERMISSION = (CLAUDE_PERMISSION[0], f"{CLAUDE_PERMISSION[1]}{_RULE} A name ─")
