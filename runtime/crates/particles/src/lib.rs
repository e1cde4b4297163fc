//! Feelwright's deterministic, pooled particle emitters
