# acp install --judge acs:manifest.yaml, or AgentControl.from_path("manifest.yaml").
agent_control_specification_version: 0.3.1-beta
metadata:
  name: no-destruction-no-secrets
policies:
  guard:
    type: rego
    data: guard.rego
# Coding agents have open-ended tool names, so there is no tool_name_from, which denies unknown ones.
intervention_points:
  pre_tool_call:
    policy_target: $.tool_call.args
    policy: {id: guard, query: data.guard.call}
  post_tool_call:
    policy_target: $.tool_result
    policy: {id: guard, query: data.guard.result}
