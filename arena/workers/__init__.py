"""The processes that play batches, on this machine or on a cluster."""
