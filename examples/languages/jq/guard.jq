def deny($reason): {decision: "deny", reason: $reason};

.meta.cwd as $cwd
| if .event != "pre_tool" then
    {decision: "allow"}
  elif .tool == "Bash" and (.input.command | test("rm -rf")) then
    deny("rm -rf is not allowed.")
  elif .tool == "Bash" and .input.command == "npm install" then
    {decision: "allow", mutated_input: (.input + {command: "npm ci"})}
  elif (.tool == "Write" or .tool == "Edit")
    and ($cwd == null or (.input.file_path | startswith($cwd + "/") | not)) then
    deny("Write only below the working directory.")
  elif .tool == "WebFetch" and (.input.url | startswith("https://") | not) then
    {decision: "ask", reason: "This fetch is not encrypted."}
  else
    {decision: "allow"}
  end
