//! A whole match through a mission's scripts, with the log that they write.
