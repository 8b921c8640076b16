"""One adapter for each host. Pure: no I/O. Import them through `acp_core`."""
