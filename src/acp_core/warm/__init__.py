"""`--warm`: a small client hands each call to a process that has the judges loaded.

client (started by the host)
  -> server (keeps the judges loaded, and judges nothing itself)
     -> worker (a fork for one call, which runs the same pipeline as a cold hook)
        -> judge process (the worker's fork, in which the judges run)

Both forks are made before the call comes, and rehearse while they wait. docs/performance.md
says why.
"""
