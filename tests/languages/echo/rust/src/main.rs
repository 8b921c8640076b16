//! Answers with the verdict in the event's input, or else with the event itself.

use acp_contract::{run_judge, Verdict};

fn main() -> std::io::Result<()> {
    run_judge(|event| match event.input.get("verdict") {
        Some(given) => serde_json::from_value(given.clone()).unwrap(),
        None => Verdict::allow().with_mutated_output(serde_json::to_value(event).unwrap()),
    })
}
