//! All that the machines of a match do to the world and to each other, as text, for comparing it with another build's.
//!
//! What a script only keeps to itself is left out, and so are code and the contents of menus: they show by what they
//! lead to. A feature that is off still has its row in the list of parameters, and often a hidden button or action.

use std::fmt::Write;

use super::{Engine, EntityRef, MachineId};
use crate::diagnostic::{Diagnostic, Location};
use crate::sqf::{Fault, Site, Value};

/// Of one event. What a longer one holds beyond this is not compared.
const TEXT_BYTES_MAX: usize = 64 << 10;
const DEPTH_MAX: usize = 16;
/// In one reading of the tape, which is a second of the match.
const EVENTS_MAX: usize = 200_000;

/// How the names of the commands start that fill a menu.
const MENU_COMMANDS: [&str; 9] =
    ["addAction", "removeAction", "button", "ctrl", "display", "lb", "lnb", "progress", "slider"];
/// Parts of the names of those that only tell a player something.
const NOTICE_COMMANDS: [&str; 7] = ["hint", "Hint", "Chat", "cutText", "titleText", "playSound", "playMusic"];

pub struct TapedEvent {
    pub frame: u64,
    pub time: f32,
    pub machine: MachineId,
    pub text: String,
    /// A line of a log, or a notice on a screen. It changes nothing in the match.
    pub is_only_text: bool,
    origin: Origin,
}

enum Origin {
    World,
    Script(Site),
    Error(Box<Location>),
}

impl TapedEvent {
    pub fn location(&self) -> Location {
        match &self.origin {
            Origin::World => Location::default(),
            Origin::Script(site) => Location::from(&site.place()),
            Origin::Error(location) => (**location).clone(),
        }
    }
}

impl Engine {
    /// A command with its operands.
    #[cold]
    pub(super) fn tape_command(&mut self, command: &str, [left, right]: [Option<Value>; 2]) {
        let is_of_menu = MENU_COMMANDS.iter().any(|start| command.starts_with(start));
        if is_of_menu || matches!(right, Some(Value::Code(..))) || command.contains(" handlers: ") {
            return;
        }
        // An object's name holds its class.
        let (command, right) = if command == "is made as" { ("is made", None) } else { (command, right) };
        let mut text = String::new();
        if let Some(left) = left {
            self.describe(&left, &mut text, 0);
            text.push(' ');
        }
        text.push_str(command);
        if let Some(right) = right {
            text.push(' ');
            self.describe(&right, &mut text, 0);
        }
        let is_notice = !command.contains(' ') && NOTICE_COMMANDS.iter().any(|part| command.contains(part));
        self.tape_text(text, is_notice);
    }

    /// A change of state, which a journal compares in its own way.
    #[inline]
    pub(super) fn tape_change(
        &mut self,
        entity: impl Into<EntityRef>,
        change: &str,
        value: impl FnOnce() -> Option<Value>,
    ) {
        if self.tape.is_some() {
            self.tape_command(change, [Some(entity.into().into()), value()]);
        }
    }

    #[inline]
    pub(super) fn tape_log_line(&mut self, line: &str) {
        if self.tape.is_some() {
            self.tape_text(format!("logs {line}"), true);
        }
    }

    /// Without its line, which any edit above it moves.
    pub fn tape_error(&mut self, machine: MachineId, fault: &Fault) {
        if self.tape.is_some() {
            let location = Diagnostic::from(fault).location;
            let text = format!("logs an error in {}: {}", location.file, fault.cause());
            self.tape_event(machine, text, true, Origin::Error(Box::new(location)));
        }
    }

    fn tape_text(&mut self, text: String, is_only_text: bool) {
        let site = self.vm.script.call_sites().find(Site::is_in_file);
        self.tape_event(self.here, text, is_only_text, site.map_or(Origin::World, Origin::Script));
    }

    fn tape_event(&mut self, machine: MachineId, text: String, is_only_text: bool, origin: Origin) {
        let event =
            TapedEvent { frame: self.clock.frame, time: self.clock.time(), machine, text, is_only_text, origin };
        if let Some(tape) = self.tape.as_mut().filter(|tape| tape.len() < EVENTS_MAX) {
            tape.push(event);
        }
    }

    /// Unlike `str` it costs the script no fuel, gives numbers in full, and leaves code out.
    fn describe(&self, value: &Value, text: &mut String, depth: usize) {
        let written = match value {
            Value::Array(array) if depth < DEPTH_MAX => {
                text.push('[');
                for (index, item) in array.items().iter().enumerate() {
                    if text.len() > TEXT_BYTES_MAX {
                        break;
                    }
                    text.push_str(if index == 0 { "" } else { "," });
                    self.describe(item, text, depth + 1);
                }
                text.write_char(']')
            }
            Value::Nil => text.write_str("nil"),
            Value::Bool(flag) => write!(text, "{flag}"),
            Value::Number(number) => write!(text, "{number}"),
            Value::Side(side) => write!(text, "{side}"),
            Value::Text(inner) | Value::StructuredText(inner) => {
                write!(text, "\"{}\"", &inner[..inner.floor_char_boundary(TEXT_BYTES_MAX)])
            }
            Value::Code(..) => text.write_str("{...}"),
            Value::Object(handle) if let Some(object) = self.entities.object(*handle) => {
                write!(text, "<{} #{}>", &**object.class.name, object.serial)
            }
            other => match EntityRef::of(other) {
                Some(entity) => write!(text, "<{}>", self.entities.label(entity).unwrap_or("null")),
                None => write!(text, "<{}>", other.type_name().to_lowercase()),
            },
        };
        debug_assert!(written.is_ok(), "a String takes any text");
    }
}
