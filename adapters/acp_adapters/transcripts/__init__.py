"""Reading the transcripts that hosts keep, as the payloads that their hooks would have got.

There is one module for each host's format. Nothing here is on the hook path, or public API.
"""
