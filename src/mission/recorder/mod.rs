//! The recorder's script, and its hooks in a mission.
