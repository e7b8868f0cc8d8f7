//! What a log holds, whatever its form.

use serde::de::{self, MapAccess};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::fmt;

use crate::wasp::model::Call;
use crate::wasp::world::{Assumptions, Edit, WorldSpec, is_default};

/// The version of the events, and so of the text form.
pub const VERSION: u32 = 1;
pub const VERSION_KEY: &str = "wasp-replay";

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The line of the file in which the event was first written. Conversions keep it.
    pub line: u64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The server started, at this local time.
    Server(String),
    Match(MatchStart),
    World(Box<WorldSpec>),
    Note(String),
    Edit(Edit),
    /// Seconds pass, and the collector runs.
    Wait(f32),
    Ask(Call),
    Log(LogLine),
    Error(ScriptError),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MatchStart {
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub simulated: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub assume: Assumptions,
}

/// A line that the mission logged, without its timestamp and outer quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct LogLine {
    pub text: String,
    pub cut: Option<Cut>,
}

/// Where a line lost its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cut {
    /// At the engine's line limit, or in a crash.
    MidFile,
    /// The file was still being written.
    EndOfFile,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScriptError {
    #[serde(skip_serializing_if = "is_default")]
    pub message: String,
    /// The first line of the code at which the engine stopped.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
    /// The code around it, on one line. It is kept where no file says where the error is.
    #[serde(skip_serializing_if = "is_default")]
    pub expression: String,
    #[serde(skip_serializing_if = "is_default")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<u32>,
}

/// One JSON object of a replay: an event, or the header alone.
pub struct JsonRecord {
    pub line: Option<u64>,
    pub event: Option<Event>,
}

/// An event for writing, with its line where its place in the file does not say it.
pub struct Written<'a>(pub &'a Event, pub Option<u64>);

impl Serialize for Written<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.0 {
            Event::Server(time) => map.serialize_entry("server", time),
            Event::Match(start) => map.serialize_entry("match", start),
            Event::World(world) => map.serialize_entry("world", world),
            Event::Note(note) => map.serialize_entry("note", note),
            Event::Edit(Edit::Add(entities)) => map.serialize_entry("add", entities),
            Event::Edit(Edit::Set(patch)) => map.serialize_entry("set", patch),
            Event::Edit(Edit::Remove(name)) => map.serialize_entry("remove", name),
            Event::Edit(Edit::Flag(write)) => map.serialize_entry("flag", write),
            Event::Edit(Edit::Vars(vars)) => map.serialize_entry("vars", vars),
            Event::Edit(Edit::Enlist(group)) => map.serialize_entry("enlist", group),
            Event::Edit(Edit::Hq(change)) => map.serialize_entry("hq", change),
            Event::Wait(seconds) => map.serialize_entry("wait", seconds),
            Event::Ask(call) => map.serialize_entry("ask", call),
            Event::Log(line) => map.serialize_entry("log", &line.text),
            Event::Error(error) => map.serialize_entry("error", error),
        }?;
        if let Event::Log(LogLine { cut: Some(cut), .. }) = self.0 {
            map.serialize_entry("cut", cut)?;
        }
        if let Some(line) = self.1 {
            map.serialize_entry("line", &line)?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for JsonRecord {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<JsonRecord, D::Error> {
        deserializer.deserialize_map(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> de::Visitor<'de> for EntryVisitor {
    type Value = JsonRecord;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"an event, such as {"wait": 60}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<JsonRecord, A::Error> {
        let mut line = None;
        let mut event = None;
        let mut cut = None;
        let mut is_header = false;
        while let Some(key) = map.next_key::<SmolStr>()? {
            match key.as_str() {
                "line" => line = Some(map.next_value()?),
                "cut" => cut = Some(map.next_value()?),
                VERSION_KEY => {
                    check_version(map.next_value()?, VERSION).map_err(de::Error::custom)?;
                    is_header = true;
                }
                _ => {
                    if event.replace(read_event(&key, &mut map)?).is_some() {
                        return Err(de::Error::custom("two events in one object: give each its own"));
                    }
                }
            }
        }
        match &mut event {
            Some(Event::Log(logged)) => logged.cut = cut,
            None if !is_header => return Err(de::Error::custom("the object holds no event")),
            _ if cut.is_some() => return Err(de::Error::custom(r#""cut" belongs with "log""#)),
            _ => {}
        }
        Ok(JsonRecord { line, event })
    }
}

fn read_event<'de, A: MapAccess<'de>>(key: &str, map: &mut A) -> Result<Event, A::Error> {
    Ok(match key {
        "server" => Event::Server(map.next_value()?),
        "match" => Event::Match(map.next_value()?),
        "world" => Event::World(map.next_value()?),
        "note" => Event::Note(map.next_value()?),
        "add" => Event::Edit(Edit::Add(map.next_value()?)),
        "set" => Event::Edit(Edit::Set(map.next_value()?)),
        "remove" => Event::Edit(Edit::Remove(map.next_value()?)),
        "flag" => Event::Edit(Edit::Flag(map.next_value()?)),
        "vars" => Event::Edit(Edit::Vars(map.next_value()?)),
        "enlist" => Event::Edit(Edit::Enlist(map.next_value()?)),
        "hq" => Event::Edit(Edit::Hq(map.next_value()?)),
        "wait" => Event::Wait(map.next_value()?),
        "ask" => Event::Ask(map.next_value()?),
        "log" => Event::Log(LogLine { text: map.next_value()?, cut: None }),
        "error" => Event::Error(map.next_value()?),
        _ => {
            return Err(de::Error::custom(format_args!(
                "{key:?} is no event; there are: match, world, note, add, set, remove, flag, vars, enlist, hq, wait, \
                 ask, log, error, server"
            )));
        }
    })
}

pub fn check_version(found: u32, newest: u32) -> Result<(), String> {
    match found {
        0 => Err("there is no format version 0".into()),
        _ if found > newest => {
            Err(format!("format version {found} is newer than this program, which reads up to {newest}: upgrade it"))
        }
        _ => Ok(()),
    }
}

impl Serialize for Event {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Written(self, None).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Event, D::Error> {
        JsonRecord::deserialize(deserializer)?.event.ok_or_else(|| de::Error::custom("the object holds no event"))
    }
}

/// As the engine logs it: code that was compiled from a string has no file, and no hint follows the message.
impl From<&crate::sqf::Fault> for ScriptError {
    fn from(fault: &crate::sqf::Fault) -> ScriptError {
        let place = fault.stack.first().cloned().unwrap_or_default();
        let has_file = !place.file.is_empty() && !place.file.starts_with('(');
        ScriptError {
            message: fault.cause().into(),
            position: place.excerpt.chars().skip(place.caret).collect(),
            file: has_file.then(|| place.file.to_string()),
            line: has_file.then_some(place.line),
            ..ScriptError::default()
        }
    }
}
