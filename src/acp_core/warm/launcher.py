# Installed as acp-warm-hook, and run as `python -I -S acp-warm-hook AGENT [flags]`. Entries name
# it, so it must never move. It is compiled on every call, so it must stay this short.
import sys

sys.path.append(f"{__file__.rsplit('/', 2)[0]}/lib/python3.{sys.version_info[1]}/site-packages")
try:
    from acp_core.warm.client import main
except ImportError:  # the environment has another layout, which only `site` knows
    sys.path.pop()
    __import__("site").main()
    from acp_core.warm.client import main
else:
    sys.path.pop()
main(sys.argv.pop(1))
