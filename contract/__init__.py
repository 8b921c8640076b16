"""The contract and its generator. Not part of the distribution."""
