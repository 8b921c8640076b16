import json

import pytest

from acp_core.acs import AgentControl, Limits, ManifestError
from tests.acs.conftest import ALLOW, EXAMPLE, VERSION, control, manifest

ANNOTATOR = {"annotators": {"a": {"type": "classifier"}}}


def policy(**fields):
    return manifest(top={"policies": {"p": fields}})


INVALID = {
    "not one of 0.3.1-beta": manifest(top={"agent_control_specification_version": "0.4.0"}),
    "no key 'policy'": manifest(top={"policy": {}}),
    "policies needs at least one": manifest(top={"policies": {}}),
    "intervention_points needs at least one": manifest(top={"intervention_points": {}}),
    "no key 'state'": manifest("state"),
    "no key 'annotation'": manifest(annotation={}),
    "must start at $snap": manifest(target="$pi.snapshot"),
    "at character 8": manifest(target="$.input[-1]"),
    "at character 2": manifest(target="$.*"),
    "does not start with": manifest(target="$snapshot"),
    "only a tool point": manifest(tool_name_from="$.name"),
    "id is 'q'": manifest(policy={"id": "q"}),
    "as its query": policy(type="rego"),
    "as its adapter": policy(type="custom"),
    "either policy_set or policy_path": policy(type="cedar"),
    "type is 'lua'": policy(type="lua"),
    "a path or a list of paths": policy(type="rego", query="x", data={"a": 1}),
    "bundle_url: URLs are not loaded": policy(type="rego", query="x", bundle_url={}),
    "must name one of annotators": manifest(annotations={"a": {"from": "$"}}),
    "the key itself": manifest(annotations={"a": {"from": "$", "annotator": "a"}}, top=ANNOTATOR),
    "cannot read the": manifest(annotations={"a": {"from": "$pi.annotations.b"}}, top=ANNOTATOR),
    "tools.t must be a mapping": manifest(top={"tools": {"t": []}}),
    "on_timeout is 'ask'": manifest(top={"approval": {"on_timeout": "ask"}}),
    "timeout_seconds must be": manifest(top={"approval": {"timeout_seconds": True}}),
    "use from_path": manifest(top={"extends": ["base.yaml"]}),
    "the manifest must be a mapping": "",
    "line 2: found duplicate key": "policies: {}\npolicies: {}",
    "line 1: could not determine a constructor": "a: !!python/object/apply:os.getpid []",
    "holds NaN": "metadata: {a: .nan}",
}


@pytest.mark.parametrize("problem", INVALID)
def test_a_mistake_is_named(problem):
    with pytest.raises(ManifestError) as caught:
        control(source=INVALID[problem])
    assert problem in str(caught.value)
    assert caught.value.reason == "runtime_error:manifest_invalid"


def test_only_rego_runs_without_a_dispatcher():
    with pytest.raises(ManifestError, match="type test needs a policy_dispatcher"):
        AgentControl.from_native(manifest())


@pytest.fixture
def tree(tmp_path):
    def load(files, **setup):
        for name, content in files.items():
            file = tmp_path / "top" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps({**VERSION, **content}, indent="\t"))
        seen = []
        made = AgentControl.from_path(
            tmp_path / "top/child.json",
            policy_dispatcher=lambda invocation: seen.append(invocation) or ALLOW,
            annotator_dispatcher=lambda name, config, given: config,
            **setup,
        )
        made.evaluate_intervention_point("input", {"input": "x"})
        return seen[0]

    return load


def test_a_child_adds_to_its_parents_and_paths_start_at_their_own_file(tree, tmp_path):
    base = manifest(annotations={"a": {"from": "$.input"}}, top=ANNOTATOR)
    base |= {"metadata": {"x": {"a": 1}}, "policies": {"p": {"type": "rego", "bundle": "rules"}}}
    base["intervention_points"]["input"]["policy"] |= {"query": "data.q", "data": ["../d.json"]}
    more = {"policy_target_kind": "text", "annotations": {"b": {"from": "$", "k": 2}}}
    child = {"extends": ["lib/base.json", "mid.json"], "intervention_points": {"input": more}}
    child |= {"annotators": {"b": {"type": "llm", "k": 1}}, "metadata": {"x": {"b": 2}}}
    mid = {"extends": ["lib/base.json"]}
    got = tree({"lib/base.json": base, "mid.json": mid, "child.json": child})
    assert got["bundle"] == str(tmp_path / "top/lib/rules")
    assert got["adapter_config"] == {"data": [str(tmp_path / "top/d.json")]}
    assert got["input"]["policy_target"]["kind"] == "text"
    assert got["input"]["annotations"] == {
        "a": {"type": "classifier", "from": "$.input"},
        "b": {"type": "llm", "k": 2, "from": "$"},
    }


@pytest.mark.parametrize(
    ("child", "problem"),
    [
        ({"policies": {"p": {"type": "test", "more": 1}}}, "policies.p differs"),
        (manifest(target="$.other"), "input.policy_target differs"),
        (manifest(policy={"id": "p", "query": "q"}), "input.policy differs"),
        ({"agent_control_specification_version": "0.3.0-alpha"}, "version differs"),
        ({"extends": ["child.json"]}, "leads back"),
        ({"extends": ["gone.json"]}, "gone.json: No such file"),
        ({"extends": ["../outside.json"]}, "lies outside"),
        ({"extends": ["link.json"]}, "lies outside"),
        ({"extends": ["https://example.invalid/a.yaml"]}, "URLs are not loaded"),
        ({"extends": [{"url": "https://example.invalid/a.yaml"}]}, "URLs are not loaded"),
    ],
)
def test_a_child_changes_nothing_and_stays_in_its_folder(tree, tmp_path, child, problem):
    (tmp_path / "top").mkdir()
    (tmp_path / "top/link.json").symlink_to(tmp_path / "outside.json")
    files = {"base.json": manifest(), "../outside.json": manifest()}
    with pytest.raises(ManifestError, match=problem):
        tree({**files, "child.json": {"extends": ["base.json"], **child}})


def test_the_limits_of_loading(tree):
    files = {"child.json": {"extends": ["a.json"]}, "a.json": {"extends": ["b.json"]}}
    files["b.json"] = manifest()
    assert tree(files, limits=Limits(max_extends_depth=2))["type"] == "test"
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))
    for load in (
        lambda: tree(files, limits=Limits(max_extends_depth=1)),
        lambda: tree(files, limits=Limits(max_merged_manifest_bytes=100)),
        lambda: control(source=bomb, setup={"limits": Limits(max_merged_manifest_bytes=9999)}),
    ):
        with pytest.raises(ManifestError) as caught:
            load()
        assert caught.value.reason == "runtime_error:resource_limit_exceeded"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "m.yaml").write_text(EXAMPLE.read_text(), encoding, newline="\r\n")
    made = AgentControl.from_path(tmp_path / "m.yaml", policy_dispatcher=lambda given: ALLOW)
    assert made.run_tool("t", {}, str).value == "{}"


def test_a_json_file_with_comments(tmp_path):
    source = manifest("pre_tool_call", "$", tool_name_from="$.name")
    name = 'a" // b /* c */'
    text = json.dumps({**source, "tools": {name: {}}}, indent="\t").replace(",\n", ', // "é\n')
    (tmp_path / "m.json").write_text(f"/* one\ntwo */ {text} // end", "utf-8-sig")
    made = AgentControl.from_path(tmp_path / "m.json", policy_dispatcher=lambda given: ALLOW)
    result = made.evaluate_intervention_point("pre_tool_call", {"name": name})
    assert result.policy_input["tool"] == {"name": name}


def test_an_escaped_emoji_and_an_empty_section():
    source = manifest("pre_tool_call", "$", tool_name_from="$.name")
    text = json.dumps({**source, "tools": {"😀": {}}, "metadata": None})
    result = control(source=text).evaluate_intervention_point("pre_tool_call", {"name": "😀"})
    assert result.policy_input["tool"] == {"name": "😀"}
