"""The manual says what the code does. `scripts/docs` rewrites the parts that are generated."""

import re
import shlex
from functools import cache

import click
import pytest
from markdown_it import MarkdownIt

from roost.agents.acp.known import KNOWN
from roost.cli.main import roost
from roost.model import project_text, service_text
from roost.model.inbox import NEEDS
from scripts.references import DOCS, all_settings, regenerated, shown_default, subcommands

TOP = DOCS.parent
SOURCE = TOP / "src/roost"
PAGES = [TOP / "README.md", TOP / "web/README.md", *sorted(DOCS.glob("*.md"))]
# Their flags are mostly those of other programs.
ABOUT_OTHER_PROGRAMS = {"harnesses.md", "opencode.md", "pi.md", "containers.md", "development.md"}
OTHER_PROGRAMS_FLAGS = {
    *("--approve-for-me", "--cloud", "--disable-slash-commands", "--force-with-lease", "--no-skills"),
    *("--full", "--tools"),
}

settings = cache(lambda: {each.key: each for each in all_settings()})
commands_of = cache(subcommands)


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [each for block in blocks for each in (block, *(block.children or ()))]


def spans(page):
    return [each.content for each in tokens(page) if each.type == "code_inline"]


def fences(page, *languages):
    return [each.content for each in tokens(page) if each.type == "fence" and each.info in languages]


def anchors(page):
    found = tokens(page)
    titles = (found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    targets = (each.attrs.get("href") or each.attrs.get("src") for each in tokens(page))
    for target in filter(None, targets):
        if "://" not in target:
            file, _, anchor = target.partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


def table(page, heading):
    """The first table with that first heading, as the code spans in each cell of each row."""
    text = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", (DOCS / page).read_text(), re.M)[1]
    return [[re.findall("`(.+?)`", cell) for cell in row.split("|")[1:-1]] for row in text.splitlines()]


@cache
def source_text():
    return "\n".join(file.read_text() for file in SOURCE.rglob("*.py"))


def options(command):
    found = (each for each in command.params if isinstance(each, click.Option))
    return {"--help": None} | {name: each for each in found for name in (*each.opts, *each.secondary_opts)}


def family(command):
    return [command, *(each for below in commands_of(command).values() for each in family(below))]


def fault_in(line):
    """Of a command line, from the word after `roost`. Capitals and … stand for anything."""
    command, words = roost, iter(shlex.split(line, comments=True))
    for word in words:
        if word in ("--", "|", "&&", "…", "COMMAND"):
            break
        # These two groups take a first word that is no command as an argument of this one.
        usual = commands_of(command).get({"compare": "start", "comments": "list"}.get(command.name))
        if re.fullmatch(r"--?[a-z][a-z-]*(=.*)?", word):
            known = options(command) | options(usual or command)
            if (name := word.partition("=")[0]) not in known:
                return f"there is no flag {name}"
            if known[name] and not known[name].is_flag and name == word:
                next(words, None)
        elif below := commands_of(command):
            first, *others = word.split("|")
            if not usual and not {first, *others} <= below.keys():
                return f"there is no command {word}"
            command = below.get(first, usual)
        elif command.name in ("set", "get", "unset") and command in family(commands_of(roost)["config"]):
            return None if word.isupper() or is_setting(word) else f"there is no setting {word}"
    return None


def is_setting(key):
    """NAME and * stand for any part of a key."""
    pattern = re.sub(r"NAME|\\\*", ".+", re.escape(key))
    return any(re.fullmatch(pattern, each) for each in settings()) or re.fullmatch(r"acp\.\w+\.command", key)


def command_lines(page):
    for text in (*fences(page, "sh", "console"), *spans(page)):
        yield from re.findall(r"(?:^(?:\$ )?|\$\(|\| |-- )roost ([^\n]*?)(?:\)\"?)?$", text, re.M)
    for span in spans(page):  # `task edit KEY --autopilot`
        if (words := re.match("([a-z]+) [a-z]", span)) and commands_of(commands_of(roost).get(words[1])):
            yield span


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("task edit APP-1 --status todo # --not-a-flag", None),
        ("claude 'Fix --it' -- --their-own", None),
        ("compare APP-1 --with claude", None),
        ("task polish APP-1", "there is no command polish"),
        ("stop 12 --gently", "there is no flag --gently"),
        ("config set no.such true", "there is no setting no.such"),
    ],
)
def test_a_wrong_command_line_is_noticed(line, fault):
    assert fault_in(line) == fault


def test_the_generated_parts_are_up_to_date():
    stale = [page.name for page in PAGES if regenerated(page.read_text()) != page.read_text()]
    assert not stale, "Run scripts/docs."


def test_every_link_leads_somewhere():
    assert not [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def test_every_page_is_in_the_index():
    index = DOCS / "README.md"
    assert set(DOCS.glob("*.md")) - {file for file, _ in links(index)} == {index}


def test_every_page_that_the_code_names_exists():
    named = set(re.findall(r"\bdocs/([\w-]+\.md)", source_text()))
    assert named
    assert not [name for name in named if not (DOCS / name).exists()]


def test_every_command_line_would_be_understood():
    lines = [(page, line) for page in PAGES if page.name != "cli.md" for line in command_lines(page)]
    assert len(lines) > 300
    assert not [f"{page.name}: {line}: {fault}" for page, line in lines if (fault := fault_in(line))]


def test_every_flag_that_stands_alone_exists():
    known = {name for command in family(roost) for name in options(command)} | OTHER_PROGRAMS_FLAGS
    assert not [
        f"{page.name}: {span}"
        for page in PAGES
        if page.name not in ABOUT_OTHER_PROGRAMS
        for span in spans(page)
        if (flag := re.match(r"--[a-z][a-z-]*", span)) and flag[0] not in known
    ]


def test_every_setting_exists():
    """Some events and files are named like settings."""
    sections = "|".join({key.partition(".")[0] for key in settings()})
    assert not [
        f"{page.name}: {span}"
        for page in PAGES
        for span in spans(page)
        if (key := re.match(rf"(?:{sections})\.[\w.*]+", span))
        and not (is_setting(key[0]) or f'"{key[0]}"' in source_text() or key[0].endswith((".py", ".yaml")))
    ]


def test_a_number_in_brackets_after_a_setting_is_its_default():
    said = [
        (page.name, key, number.replace(",", ""))
        for page in PAGES
        for key, number in re.findall(r"`([\w.]+)`\s+\((\d[\d,.]*)(?: s)?[);]", page.read_text())
        if key in settings()
    ]
    assert said
    assert said == [(page, key, shown_default(settings()[key])) for page, key, _ in said]


def test_every_source_file_exists():
    folders = "|".join(each.name for top in (SOURCE, TOP) for each in top.glob("[a-z]*") if each.is_dir())
    assert not [
        f"{page.name}: {span}"
        for page in PAGES
        if page.parent == DOCS
        for span in spans(page)
        if re.fullmatch(rf"({folders})/[a-z_./-]*", span)
        and not ((SOURCE / span).exists() or (TOP / span).exists())
    ]


def test_roost_toml_has_exactly_the_keys_that_are_listed():
    listed, title = {}, None
    for tables, keys, _ in table("roost-toml.md", "Table"):
        title = tables[0] if tables else title
        listed.setdefault(title, set()).update(keys)
    assert listed == {
        "[setup]": set(project_text._SETUP),
        "[check.NAME]": set(project_text._CHECK),
        "[repo.NAME]": set(project_text._REPO),
        "[service.NAME]": set(service_text._KEYS),
    }
    for page, title in (("services.md", "[service.NAME]"), ("repositories.md", "[repo.NAME]")):
        assert {key for keys, _ in table(page, "Key") for key in keys} == listed[title]


@pytest.mark.parametrize("page", ["roost-toml.md", "setup.md", "services.md", "repositories.md"])
def test_the_examples_of_roost_toml_can_be_read(page):
    declared = service_text.wholly_declared_in(fences(DOCS / page, "toml")[0], page)
    assert declared != project_text.declared_in("", page)


def test_the_inbox_lists_every_kind_in_its_order():
    assert tuple(kind for kinds, _ in table("inbox.md", "Kind, most urgent first") for kind in kinds) == NEEDS


def test_the_acp_agents_are_those_that_roost_knows():
    cells = [cell[0] for row in table("acp.md", "Name") for cell in row if cell]
    listed = dict(zip(cells[::2], cells[1::2], strict=True))
    assert listed == {name: known.command for name, known in KNOWN.items()}


def test_every_event_that_is_announced_by_name_is_listed():
    listed, topic = set(), None
    for names, _ in table("scripting.md", "Event"):
        for name in names:
            topic = name.partition(".")[0] or topic
            listed.add(f"{topic}.{name.partition('.')[2]}")
    announced = set(re.findall(r'\bannounce\(\s*db,[^,]+,[^,]+,\s*"([\w.]+)"', source_text()))
    assert announced
    assert announced - listed == set()
