//! One control, and what has been written to it.

use smol_str::SmolStr;

use super::events::Handlers;
use crate::engine::{Properties, Setup};
use crate::sqf::config::NodeId;
use crate::sqf::{Code, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ControlKind {
    Button,
    /// A list box, a combo box or a table.
    List,
    Slider,
    Map,
    #[default]
    Other,
}

/// The default is a null control's.
#[derive(Default)]
pub struct Control {
    pub kind: ControlKind,
    pub is_shown: bool,
    pub is_enabled: bool,
    /// A list box has one cell in each row.
    pub rows: Vec<Vec<Cell>>,
    pub selected_row: Option<usize>,
    /// Its text, place, slider and whatever else one command sets and another reads.
    pub properties: Properties,
    /// Its class in `description.ext`.
    pub node: Option<NodeId>,
    /// From `buttonSetAction`.
    pub(in crate::engine) action: Option<Code>,
    pub(in crate::engine) handlers: Handlers,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: SmolStr,
    pub data: SmolStr,
    pub value: f32,
}

impl Control {
    pub(super) fn new(kind: ControlKind) -> Control {
        Control { kind, is_shown: true, is_enabled: true, ..Control::default() }
    }

    pub(super) fn from_config(setup: &Setup, node: NodeId) -> Control {
        let config = &*setup.mission_config;
        let type_number = config.number(node, "type").unwrap_or(0.0);
        let mut control = Control::new(ControlKind::of_type(type_number as u32));
        control.node = Some(node);
        control.is_shown = config.number(node, "show") != Some(0.0);
        control.properties.provide("type", type_number.into());
        let text = config.text(node, "text").unwrap_or_default();
        let translated = text.strip_prefix('$').and_then(|key| (setup.localize)(key));
        control.properties.provide("text", translated.as_deref().unwrap_or(text).into());
        // A place that the game would work out from an expression is 0 here.
        let place = ["x", "y", "w", "h"].map(|name| config.number(node, name).unwrap_or(0.0));
        control.properties.provide("position", Value::array(place));
        control
    }

    /// The lowest and the highest position of a slider.
    pub fn slider_range(&self) -> [f32; 2] {
        [self.properties.number("lowest").unwrap_or(0.0), self.properties.number("highest").unwrap_or(10.0)]
    }
}

impl ControlKind {
    /// By the game's `CT_` numbers.
    fn of_type(number: u32) -> ControlKind {
        match number {
            1 | 11 | 16 | 41 => ControlKind::Button,
            4 | 5 | 42 | 44 | 102 => ControlKind::List,
            3 | 43 => ControlKind::Slider,
            100 | 101 => ControlKind::Map,
            _ => ControlKind::Other,
        }
    }
}
