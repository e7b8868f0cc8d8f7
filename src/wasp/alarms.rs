//! What the mission expects of a server, and the lines in which it says that something has gone wrong.

/// A part of the line, and a name for that kind of alarm.
const ALARMS: [(&str, &str); 4] = [
    ("INITFAIL|", "initfail"),
    ("HANGGUARD|", "hangguard"),
    ("INIT-TIMEOUT]", "init-timeout"),
    ("SENDTOCLIENT|v1|DROPPED", "dropped"),
];

pub fn alarm_in(line: &str) -> Option<&'static str> {
    ALARMS.iter().find(|(part, _)| line.contains(part)).map(|(_, name)| *name)
}

/// The mission tells headless clients from players by their profile names. They are counted from 1.
pub fn headless_client_name(number: usize) -> String {
    format!("HC-AI-Control-{number}")
}
