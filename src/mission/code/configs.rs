//! The code inside config files, and the faults that keep the game from loading them.

use std::sync::Arc;

use super::{MissionCode, PieceKind};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::mission::{Description, Sqm, description, sqm};
use crate::sqf::config::{Config, Fsm, NodeId};
use crate::sqf::syntax::{Source, SyntaxError};
use crate::sqf::{Assumptions, Files};

impl MissionCode {
    pub(super) fn add_state_machine(
        &mut self,
        files: &dyn Files,
        path: &str,
        bytes: &[u8],
        engine: Assumptions,
    ) -> Result<(), SyntaxError> {
        for state in Fsm::read(files, path, bytes)?.states {
            let links = state.links.into_iter().flat_map(|link| [link.precondition, link.condition, link.action]);
            for source in [state.init, state.precondition].into_iter().chain(links).flatten() {
                self.add(PieceKind::StateMachine, path, source, engine);
            }
        }
        Ok(())
    }

    pub(super) fn add_description(
        &mut self,
        files: &dyn Files,
        path: &str,
        bytes: &[u8],
        engine: Assumptions,
    ) -> Result<(), SyntaxError> {
        let config = Config::read(files, path, bytes)?;
        self.check_redefinitions(&config);
        let sources = description::handlers(&config).filter_map(|node| config.source(node));
        for source in sources.filter(|source| !source.text.trim().is_empty()) {
            self.add(PieceKind::Handler, path, source, engine);
        }
        if is_at_root(path) {
            self.description = Some(Description { config: Arc::new(config) });
        }
        Ok(())
    }

    pub(super) fn add_sqm(
        &mut self,
        files: &dyn Files,
        path: &str,
        bytes: &[u8],
        engine: Assumptions,
    ) -> Result<(), SyntaxError> {
        let config = Config::read(files, path, bytes)?;
        self.check_redefinitions(&config);
        self.check_item_counts(&config);
        let sqm = Sqm::from_config(&config, path)?;
        let mut add = |kind, fields: &[&Option<Source>]| {
            for source in fields.iter().copied().flatten() {
                self.add(kind, path, source.clone(), engine);
            }
        };
        for object in sqm.objects() {
            add(PieceKind::InitField, &[&object.presence_condition, &object.init]);
        }
        for waypoint in sqm.groups.iter().flat_map(|group| &group.waypoints) {
            add(PieceKind::Trigger, &[&waypoint.condition, &waypoint.on_activation]);
        }
        for trigger in &sqm.triggers {
            add(PieceKind::Trigger, &[&trigger.condition, &trigger.on_activation, &trigger.on_deactivation]);
        }
        if is_at_root(path) {
            self.sqm = Some(sqm);
        }
        Ok(())
    }

    fn check_redefinitions(&mut self, config: &Config) {
        for redefinition in config.redefinitions() {
            let name = config.path(redefinition.node).join("/");
            let message = format!("{name} is defined twice, which the game refuses with \"Member already defined\"");
            let location = location_of(config, redefinition.node);
            let first = Location::in_mission(&redefinition.first_file, redefinition.first_line);
            let diagnostic = Diagnostic::new(Severity::Error, "defined-twice", location, &name, message);
            self.diagnostics.push(diagnostic.with_related(first, "first defined here"));
        }
    }

    /// The game reads the classes from `Item0` up to the number that `items` gives, whatever else the list holds.
    fn check_item_counts(&mut self, config: &Config) {
        for list in config.descendants(Config::ROOT) {
            let Some(node) = config.child(list, "items") else { continue };
            let Some(count) = config.number(list, "items").map(|count| count as u32) else { continue };
            let mut numbers: Vec<u32> = sqm::numbered_items(config, list).map(|(number, _)| number).collect();
            numbers.sort_unstable();
            let message = match (0..count).find(|number| numbers.binary_search(number).is_err()) {
                Some(missing) => format!("items is {count}, but there is no class Item{missing}"),
                None if numbers.len() > count as usize => {
                    format!("items is {count}, but the list has {}, so the game leaves some out", numbers.len())
                }
                None => continue,
            };
            let subject = config.path(list).join("/");
            let location = location_of(config, node);
            self.diagnostics.push(Diagnostic::new(Severity::Warning, "wrong-item-count", location, &subject, message));
        }
    }
}

/// A plain folder of scripts may hold whole missions further down.
fn is_at_root(path: &str) -> bool {
    !path.contains('\\')
}

fn location_of(config: &Config, node: NodeId) -> Location {
    let (file, line) = config.file_and_line(node);
    Location::in_mission(file, line)
}
