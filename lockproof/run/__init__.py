"""Carries checks out: the pool, its workers, shards and a cluster."""
