"""The conformance harness for adapters. Import it through `acp_core`."""
