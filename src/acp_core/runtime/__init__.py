"""The hook: read a payload, run the judges, answer the host. Import it through `acp_core`."""
