//! `--html`.
