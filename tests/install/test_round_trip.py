"""TOML and YAML settings, as people save them, through install and uninstall."""

import re
import tomllib

import pytest
from ruamel.yaml import YAML

from tests.install.conftest import without_canaries

pytestmark = without_canaries

OWN_TOML = '[[hooks]]\nevent = "Stop"\ncommand = "notify"\n'
OWN_YAML = "hooks:\n  pre_tool_call:\n    - command: notify\n"
TOML = {
    "empty": "",
    "blank": "\n\n",
    "only comments": "# c1\n\n# c2\n",
    "plain": 'model = "a"\n\n[providers.a]\ntype = "openai"\n',
    "comments": (
        '# c1\nmodel = "a"  # c2\n\n# c3\n[[hooks]] # c4\n# c5\nevent = "Stop" # c6\n'
        'command = "notify"\n# c7\n\n# c8\n[providers.a] # c9\ntype = "openai"\n# c10\n'
    ),
    "no hooks": 'hooks = [] # c1\n# c2\nmodel = "a"\n\n[providers.a]\ntype = "openai"\n',
    "own hooks": OWN_TOML,
    "inline hooks": 'hooks = [{event = "Stop", command = "notify"}] # c1\nmodel = "a"\n',
    "inline lines": 'hooks = [\n  # c1\n  {event = "Stop", command = "notify"}, # c2\n]\n',
    "hooks apart": f"{OWN_TOML}\n[a]\nb = 1 # c1\n\n{OWN_TOML.replace('notify', 'ring')}",
    "tables apart": "[a.b]\nc = 1\n\n[d]\ne = 2 # c1\n\n[a.f]\ng = 3\n",
    "indented": "\t[a]\n\t\tb   =   1\n  [[hooks]]\n    event='Stop'\n    command='notify'\n",
    "values": "a.b = 0x10\nc = 1979-05-27\nd = 1_000\n'é f' = '''\n# text\n[[hooks]]\n'''\n",
}
YAML_FILES = {
    "empty": "",
    "blank": "\n\n",
    "only comments": "# c1\n\n# c2\n",
    "only a start": "# c1\n---\n# c2\n",
    "plain": "model:\n  default: a\ntoolsets:\n- web\n",
    "comments": (
        "# c1\nmodel: a  # c2\n\n# c3\nhooks: # c4\n  # c5\n  pre_tool_call: # c6\n"
        "    - command: notify # c7\n    # c8\n\n# c9\nlast: 1\n# c10\n"
    ),
    "same comment": "# c1\nmodel: a\n# c1\nhooks: {}\n# c1\nlast: 1\n",
    "no hooks": "hooks: {} # c1\n# c2\nmodel: a\n",
    "null hooks": "hooks: # c1\n  # c2\nmodel: a\n",
    "empty list": "hooks:\n  pre_tool_call: [] # c1\n  post_tool_call:\n# c2\nmodel: a\n",
    "own hooks": OWN_YAML,
    "flow": "hooks: {pre_tool_call: [{command: notify}]} # c1\nurls: [http://a/b, 'c: d']\n",
    "flow lines": "hooks:\n  pre_tool_call: [ # c1\n    {command: notify}, # c2\n  ]\n",
    "json": '{"model": "a", "hooks": {"pre_tool_call": [{"command": "notify"}]}}\n',
    "anchors": "base: &base {a: 1} # c1\nother:\n  <<: *base\n  b: &unused 2\nsame: *base\n",
    "shared list": "hooks:\n  pre_tool_call: &own\n    - command: notify\n  post_tool_call: *own\n",
    "shared hooks": "kept: &kept\n  pre_tool_call:\n    - command: notify\nhooks: *kept\n",
    "merged hooks": "kept: &kept\n  pre_tool_call:\n    - command: notify\nhooks:\n  <<: *kept\n",
    "deep": "a:\n     b: 1\nc:\n  -   d: 1\n      e: 2\nhooks:\n pre_tool_call:\n - command: x\n",
    "old words": "a: yes\nb: 010\nc: off\nd: 'no'\ne: 1:30\nf: ~\ng: 0o7\nh: 1e3\non: 1.10\n",
    "blocks": "a: |\n  one\n  # text\n\n  two\nb: >-\n  three\n  four\nc: |+\n  five\n\n",
    "unicode": 'a: "é \\u2028 \\x85 \\t"\nb: 日本 # c1\n',
    "markers": "# c1\n%YAML 1.1\n---\na: yes # c2\n...\n# c3\n",
    "start": "--- # c1\na: 1\n",
}
FILES = {"kimi": TOML, "hermes": YAML_FILES}
CASES = [(agent, name) for agent, files in FILES.items() for name in files]
SAVED = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "mixed newlines": lambda text: text.replace("\n", "\r\n", 1),
}
EVENTS = {"kimi": 5, "hermes": 4}


def read(agent, data):
    """Return what the host takes a file to say. Hermes reads YAML 1.1."""
    text = data.decode("utf-8-sig")
    if agent != "hermes":
        return tomllib.loads(text)
    yaml = YAML(typ="safe", pure=True)
    yaml.version = (1, 1)
    return yaml.load(text) or {}


def split(value):
    """Return the other settings, the user's hooks, and how many hooks are ours."""
    hooks = value.get("hooks") or {}
    lists = hooks if isinstance(hooks, dict) else {"": hooks}
    found = [(event, hook) for event, items in lists.items() for hook in items or ()]
    own = [(event, hook) for event, hook in found if "acp_core.hook" not in hook["command"]]
    return {key: value[key] for key in value if key != "hooks"}, own, len(found) - len(own)


def comments(data):
    return sorted(re.findall(rb"# c\d+", data))


def uninstall(box, agent):
    box.acp("uninstall", "--agent", agent)
    return box.file(agent).read_bytes()


@pytest.mark.filterwarnings("ignore::ruamel.yaml.error.MantissaNoDotYAML1_1Warning")
@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(("agent", "name"), CASES)
def test_a_file_keeps_its_meaning_and_comments_and_gets_its_bytes_back(box, agent, name, saved):
    before = SAVED[saved](FILES[agent][name]).encode()
    file = box.write(box.file(agent), before)
    box.install(agent)
    after = file.read_bytes()
    settings, own, _ = split(read(agent, before))
    assert split(read(agent, after)) == (settings, own, EVENTS[agent])
    assert comments(after) == comments(before)
    if saved == "crlf" and before:
        assert b"\n" not in after.replace(b"\r\n", b"")
    box.install(agent)
    assert file.read_bytes() == after
    assert uninstall(box, agent) == before


@pytest.mark.filterwarnings("ignore::ruamel.yaml.error.MantissaNoDotYAML1_1Warning")
@pytest.mark.parametrize(("agent", "name"), CASES)
def test_a_comment_that_is_added_in_between_survives(box, agent, name):
    before = FILES[agent][name].encode()
    file = box.write(box.file(agent), before)
    box.install(agent)
    file.write_bytes(b"# c90\n" + file.read_bytes() + b"# c91\n")
    box.install(agent, "--fail-open")
    after = uninstall(box, agent)
    assert split(read(agent, after)) == split(read(agent, before))
    assert comments(after) == comments(before + b"# c90 # c91")


@pytest.mark.parametrize(
    ("agent", "before", "added"),
    [
        ("kimi", 'model = "a"\n', f"\n# c1\n{OWN_TOML}\n# c2\n[b]\nc = 1 # c3\n"),
        ("vibe", "", '\n# c1\n[[hooks]]\nname = "a"\ntype = "pre_tool"\ncommand = "notify"\n'),
        (
            "hermes",
            "model: a\n",
            "  # c1\n  subagent_stop:\n  - command: notify\n# c2\nb: no # c3\n",
        ),
    ],
)
def test_a_hook_and_a_setting_that_are_added_in_between_survive(box, agent, before, added):
    file = box.write(box.file(agent), before)
    box.install(agent)
    edited = file.read_bytes() + added.encode()
    file.write_bytes(edited)
    after = uninstall(box, agent)
    settings, own, _ = split(read(agent, edited))
    assert len(own) == 1
    assert split(read(agent, after)) == (settings, own, 0)
    assert comments(after) == comments(edited)


@pytest.mark.parametrize(
    ("agent", "data", "cause"),
    [
        ("kimi", b"a = 1\nb = \n", "not valid TOML.* line 2"),
        ("kimi", b"a = 1\na = 2\n", "not valid TOML"),
        ("kimi", b"a = 1\nb = '\xff'\n", "line 2: not UTF-8"),
        ("kimi", b"[hooks]\na = 1\n", "hooks is not a list"),
        ("vibe", b"hooks = 3\n", "hooks is not a list"),
        ("vibe", b"a = " + b"[" * 5000, "not valid TOML"),
        ("hermes", b"a: 1\nb: [\n", "not valid YAML.* line"),
        ("hermes", b"a:\n\tb: 1\n", "not valid YAML.* line 2"),
        ("hermes", b"a: 1\na: 2\n", "duplicate key"),
        ("hermes", b"a: 1\n---\nb: 2\n", "single document"),
        ("hermes", b"a: *nowhere\n", "undefined alias"),
        ("hermes", b"a: " + b"[" * 5000, "not valid YAML"),
        ("hermes", "a: 1\n".encode("utf-16"), "not UTF-8"),
        ("hermes", b"- a\n", "not a mapping"),
        ("hermes", b"hooks: [a]\n", "hooks is not a mapping"),
        ("hermes", b"hooks: {pre_tool_call: a}\n", "hooks.pre_tool_call is not a list"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_broken_file_is_left_untouched(box, agent, data, cause):
    file = box.write(box.file(agent), data)
    output = " ".join(box.install(agent, code=1).output.split())
    assert re.search(f"is untouched: .*{cause}", output), output
    assert file.read_bytes() == data
