//! The server's state as the recorder's rows have told it so far.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use std::collections::BTreeMap;

use crate::log::recording::{GroupRow, Held, HullRow, Id, Members, Names, Row, SideRow, TownRow, UnitRow};
use crate::wasp::world::{Pos, Side, Value};

/// Far more things than a server sees between two full states.
const ROWS_MAX: usize = 200_000;

#[derive(Default)]
pub struct Mirror {
    pub names: Names,
    pub is_three_way: bool,
    pub settings: Vec<Value>,
    /// In the order of `towns`.
    pub held: IndexMap<Id, Held>,
    pub towns: HashMap<Id, TownRow>,
    pub sides: BTreeMap<Side, SideRow>,
    pub group_order: Vec<Id>,
    pub hull_order: Vec<Id>,
    pub groups: HashMap<Id, GroupRow>,
    pub spots: HashMap<Id, Pos>,
    pub units: HashMap<Id, UnitRow>,
    pub hulls: HashMap<Id, HullRow>,
    pub flags: HashMap<Id, Vec<Value>>,
    pub gone: HashSet<Id>,
    /// The groups whose last leader was the server's. An empty group keeps its owner.
    pub led_from_server: HashSet<Id>,
}

impl Mirror {
    /// Forgets what a full state tells again.
    pub fn start_over(&mut self) {
        let Mirror { mut led_from_server, group_order, .. } = std::mem::take(self);
        let listed: HashSet<Id> = group_order.into_iter().collect();
        led_from_server.retain(|group| listed.contains(group));
        self.led_from_server = led_from_server;
    }

    pub fn take(&mut self, rows: Vec<Row>) -> Result<(), String> {
        self.gone.clear();
        for row in rows {
            self.take_row(row);
        }
        let sizes = [self.held.len(), self.towns.len(), self.groups.len(), self.spots.len(), self.units.len()];
        if sizes.iter().sum::<usize>() + self.hulls.len() + self.flags.len() > ROWS_MAX {
            *self = Mirror::default();
            return Err(format!("the state has more than {ROWS_MAX} rows"));
        }
        Ok(())
    }

    fn take_row(&mut self, row: Row) {
        match row {
            Row::Names(names) => self.names = names,
            Row::Settings { is_three_way, values } => (self.is_three_way, self.settings) = (is_three_way, values),
            Row::Town(id, town) => drop(self.towns.insert(id, town)),
            Row::Held(held) => drop(self.held.insert(held.id, held)),
            Row::Side(side, row) => drop(self.sides.insert(side, row)),
            Row::Groups(order) => self.group_order = order,
            Row::Hulls(order) => self.hull_order = order,
            Row::Group(id, group) => {
                if group.is_local {
                    self.led_from_server.insert(id);
                } else if !is_empty(&group) {
                    self.led_from_server.remove(&id);
                }
                self.groups.insert(id, group);
            }
            Row::At(id, pos) => drop(self.spots.insert(id, pos)),
            Row::Unit(id, unit) => drop(self.units.insert(id, unit)),
            Row::Hull(id, hull) => drop(self.hulls.insert(id, hull)),
            Row::Flags(id, values) => drop(self.flags.insert(id, values)),
            Row::Gone(ids) => self.gone = ids.into_iter().collect(),
        }
    }
}

fn is_empty(group: &GroupRow) -> bool {
    match &group.members {
        Members::Listed(units) => units.is_empty(),
        Members::Counted { all, .. } => *all == 0,
    }
}
