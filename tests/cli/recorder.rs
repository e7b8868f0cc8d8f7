//! `recorder`, and logs with its lines.
