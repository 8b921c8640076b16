//! Run this with `cargo test`. The guard sees each command as an agent sends it. None is executed.

use std::process::Command;

use acp_contract::{Decision, Verdict};
use serde_json::Value;

/// Returns the guard's verdict on a shell command. It panics if the guard fails.
fn verdict_on(command: &str) -> Verdict {
    let judge = format!("exec:\"{}\"", env!("CARGO_BIN_EXE_guard"));
    let output = Command::new("acp")
        .args(["try", "--json", "--effects", "--judge", &judge])
        .args(["--agent", "claude", "--shell", command])
        .output()
        .expect("acp should be on PATH");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "acp try: {printed}");
    let outcomes: Value = serde_json::from_str(&printed).unwrap();
    serde_json::from_value(outcomes[0]["verdict"].clone()).unwrap()
}

#[test]
fn ordinary_work_is_allowed() {
    let verdict = verdict_on("git commit -m 'Explain rm -rf'");
    assert_eq!(verdict.decision, Decision::Allow);
}

#[test]
fn a_recursive_delete_is_blocked() {
    for command in ["sudo rm -r -f build", "git push && rm -rf build"] {
        let verdict = verdict_on(command);
        assert_eq!(verdict.decision, Decision::Deny, "{command}");
        assert_eq!(verdict.rule.as_deref(), Some("no-rm-rf"));
    }
}

#[test]
fn a_push_needs_a_person() {
    let verdict = verdict_on("git push");
    assert_eq!(verdict.decision, Decision::Ask);
    assert_eq!(verdict.rule.as_deref(), Some("ask-before-push"));
}
