"""Turns a TLA+ spec and an inductive invariant into questions for Z3. See docs/proofs.md."""
