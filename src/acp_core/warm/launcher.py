# Installed as acp-warm-hook, and run as `python -I -S acp-warm-hook AGENT [flags]`. Entries name
# it, so it must never move. It is compiled on every call, so it must stay this short.
import sys

file = f"{__file__.rsplit('/', 2)[0]}/lib/python3.{sys.version_info[1]}/site-packages/acp_core/warm/client.py"  # noqa: E501
client = {"__name__": "acp_core.warm.client", "__file__": file}
try:  # an import would search three folders first
    exec(type(__loader__)("", file).get_code(""), client)  # type: ignore[name-defined]
except FileNotFoundError:  # the environment has another layout, which only `site` knows
    __import__("site").main()
    client = vars(__import__(client["__name__"], fromlist=["main"]))
client["main"](sys.argv.pop(1))  # type: ignore[operator]
