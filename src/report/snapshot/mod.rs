//! What changed in locked results.
