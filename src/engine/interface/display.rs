//! A dialog, a title, or one of the game's own displays.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::events::Handlers;
use super::{Control, ControlKind};
use crate::engine::Setup;
use crate::sqf::Handle;
use crate::sqf::config::{Config, NodeId};

const CONTROLS_MAX: usize = 5_000;
const CONTROL_LISTS: [&str; 3] = ["controlsBackground", "objects", "controls"];
/// The keys of the controls that no `idc` finds start here.
const FIRST_UNNAMED: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Game,
    Dialog,
    /// Of `cutRsc`, with its number.
    Cut(i32),
    /// Of `titleRsc`.
    Title,
    Closing,
}

pub struct Display {
    pub layer: Layer,
    pub idd: i32,
    /// By `idc`.
    pub controls: IndexMap<u32, Control, FixedState>,
    /// Its class in `description.ext`.
    pub node: Option<NodeId>,
    pub(in crate::engine) handlers: Handlers,
    pub(super) serial: u32,
    /// When a title has had its time.
    pub(super) ends_at: Option<f32>,
}

impl Display {
    fn empty(serial: u32, idd: i32, layer: Layer) -> Display {
        let controls = IndexMap::default();
        Display { layer, idd, controls, node: None, handlers: Handlers::default(), serial, ends_at: None }
    }

    pub(super) fn of_game(serial: u32, idd: i32, map_idcs: &[i32]) -> Display {
        let mut display = Display::empty(serial, idd, Layer::Game);
        map_idcs.iter().for_each(|&idc| display.add(idc, Control::new(ControlKind::Map)));
        display
    }

    pub(super) fn from_config(setup: &Setup, node: NodeId, serial: u32, layer: Layer, time: f32) -> Display {
        let config = &*setup.mission_config;
        let number = |name| config.number(node, name);
        let mut display = Display::empty(serial, number("idd").map_or(-1, |idd| idd as i32), layer);
        display.node = Some(node);
        let fades_s = number("fadeIn").unwrap_or(1.0) + number("fadeOut").unwrap_or(1.0);
        display.ends_at = number("duration").filter(|_| layer != Layer::Dialog).map(|shown_s| time + shown_s + fades_s);
        // A control group lists further controls. One that inherits from its owner would do so for ever.
        let mut holders = vec![node];
        while let Some(holder) = holders.pop().filter(|_| display.controls.len() < CONTROLS_MAX) {
            for control in listed_controls(config, holder) {
                let idc = config.number(control, "idc").map_or(-1, |idc| idc as i32);
                display.add(idc, Control::from_config(setup, control));
                holders.push(control);
            }
        }
        display
    }

    /// Of two controls with one `idc`, scripts find the first.
    fn add(&mut self, idc: i32, control: Control) {
        let named = u32::try_from(idc).ok().filter(|key| !self.controls.contains_key(key));
        self.controls.insert(named.unwrap_or(FIRST_UNNAMED + self.controls.len() as u32), control);
    }

    /// It holds the `idd`, so that it prints the same in every run.
    pub fn handle(&self) -> Handle {
        Handle { index: self.idd as u32, generation: self.serial }
    }

    pub fn control_handles(&self) -> impl Iterator<Item = Handle> {
        self.controls.keys().map(|&index| Handle { index, generation: self.serial })
    }

    pub fn find_control(&self, idc: f32) -> Option<Handle> {
        let index = u32::try_from(idc as i32).ok().filter(|key| self.controls.contains_key(key))?;
        Some(Handle { index, generation: self.serial })
    }
}

/// A list is a class of controls, or an array of their names.
fn listed_controls(config: &Config, holder: NodeId) -> Vec<NodeId> {
    let mut controls = Vec::new();
    for name in CONTROL_LISTS {
        controls.extend(config.child(holder, name).into_iter().flat_map(|list| config.classes(list)));
        controls.extend(config.array(holder, name).iter().filter_map(|name| config.child(holder, name.as_text()?)));
    }
    controls
}
