//! All that a run did which no world holds, as lines that are equal when two runs did the same.
//!
//! The lines have no order of their own. Where order or time can be observed, a line says which it was and when.

use foldhash::HashMap;
use std::fmt::Write;

use super::Mirror;
use super::read_back::KEPT_PROPERTIES;
use crate::engine::{Clock, Engine, EntityRef, Event, EventKind, MachineId, Properties};
use crate::sqf::{Code, Halt, Pause, Value};
use crate::wasp::model::Effect;

/// The name under which the mission knows some code, if it has one.
pub type FunctionNames<'a> = &'a dyn Fn(&Code) -> Option<&'a str>;

struct Describer<'a> {
    mirror: &'a mut Mirror,
    function_names: FunctionNames<'a>,
    lines: Vec<String>,
}

impl Mirror {
    /// Those that the models know too.
    pub fn reveals(&self) -> Vec<Effect> {
        let name = |value: &Option<Value>| Some(self.thing(EntityRef::of(value.as_ref()?)?)?.name());
        let events = self.engine.journal.iter().flat_map(|journal| &journal.events);
        let reveals = events.filter(|event| event.kind == EventKind::Reveal);
        reveals
            .filter_map(|event| Some(Effect::Reveal { observer: name(&event.left)?, target: name(&event.right)? }))
            .collect()
    }

    /// `result` is the call's value, and the frame in which it returned.
    pub fn side_effects<'a>(
        &'a mut self,
        result: Option<(&Value, u64)>,
        function_names: FunctionNames<'a>,
    ) -> Result<Vec<String>, Halt> {
        let events =
            self.engine.journal.as_mut().map(|journal| std::mem::take(&mut journal.events)).unwrap_or_default();
        let mut describer = Describer { mirror: self, function_names, lines: Vec::new() };
        describer.add_events(&events)?;
        describer.add_entities()?;
        describer.add_variables()?;
        describer.add_markers()?;
        describer.add_properties("the environment", &describer.mirror.engine.environment.clone(), &[])?;
        describer.add_sleepers();
        if let Some((value, frame)) = result {
            describer.add_if_code("return", value)?;
            describer.lines.extend(describer.when(frame).map(|when| format!("return{when}")));
        }
        Ok(describer.lines)
    }
}

impl Describer<'_> {
    fn engine(&self) -> &Engine {
        &self.mirror.engine
    }

    /// Once a script has used up a time slice, times depend on how much work it does, which is no behaviour.
    fn when(&self, frame: u64) -> Option<String> {
        (frame > 0 && !self.engine().was_preempted()).then(|| format!(" after {} s", Clock::seconds_in(frame)))
    }

    fn text(&mut self, value: &Value) -> Result<String, Halt> {
        let mut text = String::new();
        self.write(value, &mut text, 0).map(|()| text)
    }

    fn write(&mut self, value: &Value, text: &mut String, depth: usize) -> Result<(), Halt> {
        let written = match value {
            Value::Array(array) => {
                let depth = self.mirror.engine.vm.descend(depth, array.len())?;
                text.push('[');
                for (index, item) in array.items().iter().enumerate() {
                    text.push_str(if index == 0 { "" } else { ", " });
                    self.write(item, text, depth)?;
                }
                text.write_char(']')
            }
            Value::Code(module, block) => {
                match (self.function_names)(&Code { module: module.clone(), block: *block }) {
                    Some(name) => text.write_str(name),
                    None => {
                        self.mirror.engine.vm.spend(module.compiled.span(*block).len() / 4)?;
                        write!(text, "{{code {:08x}}}", module.compiled.fingerprint(*block))
                    }
                }
            }
            _ => match EntityRef::of(value) {
                Some(entity) => text.write_str(self.mirror.label(entity).unwrap_or("null")),
                None => write!(text, "{}", self.mirror.export(value)?),
            },
        };
        debug_assert!(written.is_ok(), "a String takes any text");
        self.engine().vm.check_text_length(text.len())
    }

    /// Events of one channel have an order that can be observed.
    fn channel(&mut self, event: &Event) -> Result<Option<String>, Halt> {
        let mut target = event.left.clone().or(event.right.clone()).unwrap_or_default();
        if let Value::Array(list) = &target {
            target = list.get(0).unwrap_or_default();
        }
        let is_named = event.left.is_some() || matches!(target, Value::Object(_) | Value::Group(_) | Value::Number(_));
        let target = if is_named { Some(self.text(&target)?) } else { None };
        let command = event.command.split(':').next().unwrap_or_default();
        Ok(match (event.kind, target) {
            (EventKind::Visible | EventKind::Reveal, _) => None,
            (EventKind::Network, _) => Some("network".into()),
            (EventKind::Action, Some(target)) => Some(target),
            (_, target) => Some(format!("{command} {}", target.unwrap_or_default())),
        })
    }

    fn add_events(&mut self, events: &[Event]) -> Result<(), Halt> {
        let mut counts = HashMap::<String, usize>::default();
        for event in events.iter().filter(|event| event.kind != EventKind::Reveal) {
            let left = event.left.as_ref().map(|value| self.text(value)).transpose()?;
            let right = event.right.as_ref().map(|value| self.text(value)).transpose()?;
            let parts: Vec<&str> =
                [left.as_deref(), Some(&event.command), right.as_deref()].into_iter().flatten().collect();
            let mut line = parts.join(" ");
            if let Some(channel) = self.channel(event)? {
                let count = counts.entry(channel).or_default();
                *count += 1;
                line.extend((*count > 1).then(|| format!(" (as number {count})")));
            }
            line.extend(self.when(event.frame));
            if event.kind != EventKind::Visible || !self.engine().was_preempted() {
                self.lines.push(line);
            }
        }
        Ok(())
    }

    fn add_properties(&mut self, owner: &str, properties: &Properties, except: &[&str]) -> Result<(), Halt> {
        for (name, value) in properties.changes().filter(|(name, _)| !except.contains(name)) {
            let value = self.text(value)?;
            self.lines.push(format!("set {name} of {owner} to {value}"));
        }
        Ok(())
    }

    fn add_entities(&mut self) -> Result<(), Halt> {
        let changed: Vec<EntityRef> =
            self.engine().journal.iter().flat_map(|journal| &journal.entities).copied().collect();
        for entity in changed {
            let entities = &self.mirror.engine.entities;
            let Some((label, properties)) = entities.label(entity).zip(entities.properties(entity)) else { continue };
            if entities.is_gone(entity) {
                continue;
            }
            let label = label.to_owned();
            let mut lists = vec![(label.clone(), properties.clone())];
            match entity {
                EntityRef::Group(handle) => {
                    let waypoints =
                        entities.group(handle).into_iter().flat_map(|group| group.waypoints.iter().enumerate());
                    lists.extend(waypoints.map(|(index, waypoint)| {
                        (format!("waypoint {index} of {label}"), waypoint.properties.clone())
                    }));
                }
                EntityRef::Object(handle) => {
                    let is_private = entities.object(handle).is_some_and(|object| object.is_private);
                    self.lines.extend(is_private.then(|| format!("make {label} on this machine only")));
                }
            }
            let in_world: &[&str] = if self.mirror.thing(entity).is_some() { &KEPT_PROPERTIES } else { &[] };
            lists.iter().try_for_each(|(owner, properties)| self.add_properties(owner, properties, in_world))?;
        }
        Ok(())
    }

    /// A world holds code only as a placeholder.
    fn add_if_code(&mut self, what: &str, value: &Value) -> Result<(), Halt> {
        if holds_code(value, 0) {
            let value = self.text(value)?;
            self.lines.push(format!("{what} {value}"));
        }
        Ok(())
    }

    fn add_variables(&mut self) -> Result<(), Halt> {
        for (slot, value) in self.mirror.changed_globals() {
            let name = self.engine().vm.symbols.key(slot.name).clone();
            match Engine::namespace_name(slot) {
                Some(namespace) => {
                    let value = self.text(&value)?;
                    self.lines.push(format!("set {name} of {namespace} to {value}"));
                }
                None => self.add_if_code(&format!("set {name} to"), &value)?,
            }
        }
        for (entity, name) in self.mirror.changed_variables() {
            let engine = self.engine();
            let value = engine.entities.variable(entity, engine.here, name).cloned().unwrap_or_default();
            let what = format!(
                "set {} of {} to",
                engine.vm.symbols.key(name),
                engine.entities.label(entity).unwrap_or_default()
            );
            self.add_if_code(&what, &value)?;
        }
        Ok(())
    }

    fn add_markers(&mut self) -> Result<(), Halt> {
        for (machine, place) in [(self.engine().here, "here"), (MachineId::LATE_JOINERS, "elsewhere")] {
            let markers: Vec<_> =
                self.engine().markers(machine).map(|(name, marker)| (name.clone(), marker.clone())).collect();
            for (name, marker) in markers {
                let owner = format!("marker {name} {place}");
                self.lines.extend(
                    marker.exists.map(|exists| format!("{} {owner}", if exists { "create" } else { "delete" })),
                );
                self.add_properties(&owner, &marker.properties, &[])?;
            }
        }
        Ok(())
    }

    /// What a script would do after the call's time is not seen, but when it would do it is.
    fn add_sleepers(&mut self) {
        let tasks = self.engine().tasks();
        let sleepers =
            tasks.iter().filter(|(_, task)| matches!(task.script.pause, Some(Pause::Sleep(_) | Pause::UiSleep(_))));
        let lines: Vec<String> =
            sleepers.filter_map(|(_, task)| Some(format!("wake a script{}", self.when(task.wakes_at)?))).collect();
        self.lines.extend(lines);
    }
}

fn holds_code(value: &Value, depth: usize) -> bool {
    const DEPTH_MAX: usize = 8;
    match value {
        Value::Array(array) => depth < DEPTH_MAX && array.items().iter().any(|item| holds_code(item, depth + 1)),
        other => matches!(other, Value::Code(..)),
    }
}
