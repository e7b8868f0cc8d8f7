//! Notes on a whole match that tell of mistakes between machines. None of them is an error in the game.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use smol_str::SmolStr;
use std::collections::VecDeque;

use super::discards::Discards;
use super::{Engine, EntityRef, MachineId};
use crate::sqf::bytecode::CommandId;
use crate::sqf::{Handle, Site, Spot, Symbol, Value};

/// Past this many notes of one kind, no more are taken.
const NOTES_MAX: usize = 200_000;

/// Something that a script did, with the calls that led there.
#[derive(Clone)]
pub struct Sighting {
    pub sites: Vec<Site>,
    pub machine: MachineId,
    pub time: f32,
}

/// A command that needs its object to be local.
pub struct RemoteUse {
    pub command: &'static str,
    pub object: Handle,
    pub owner: MachineId,
    pub sighting: Sighting,
}

/// A variable of an object or group that was unset here, and set on another machine.
pub struct MissedVariable {
    pub name: SmolStr,
    pub set_on: MachineId,
    pub sighting: Sighting,
    symbol: Symbol,
}

/// The messages of one name that were sent to one machine.
pub struct Deliveries {
    pub name: SmolStr,
    pub first: Sighting,
    pub sent: usize,
    /// To a machine that was not connected.
    pub misaddressed: usize,
    /// To a machine with no handler for them.
    pub unheard: usize,
}

#[derive(Default)]
struct PrivateWrites {
    count: usize,
    sites: Vec<Site>,
}

#[derive(Default)]
pub struct Watch {
    /// `None` once the owner has run the same command on the object too, as code that runs everywhere does.
    local_only_uses: IndexMap<(Spot, CommandId, Handle), Option<RemoteUse>, FixedState>,
    missed_variables: IndexMap<(Spot, MachineId), MissedVariable, FixedState>,
    /// The names that each machine has set on any entity, without making them public.
    private_writes: HashMap<(MachineId, Symbol), PrivateWrites>,
    pub deliveries: IndexMap<Symbol, Deliveries, FixedState>,
    pub discards: Discards,
    /// Each `deleteGroup` of a group that had living members, oldest first.
    pub early_deletions: VecDeque<(Handle, Sighting)>,
}

impl Watch {
    pub fn remote_uses(&self) -> impl Iterator<Item = &RemoteUse> {
        self.local_only_uses.values().flatten()
    }

    /// Without the names that the reading machine sets for itself too, which are each machine's own.
    pub fn missed_variables(&self) -> impl Iterator<Item = &MissedVariable> {
        self.missed_variables
            .values()
            .filter(|missed| !self.private_writes.contains_key(&(missed.sighting.machine, missed.symbol)))
    }

    /// Some of the places where the other machine has set it.
    pub fn writers_of(&self, missed: &MissedVariable) -> &[Site] {
        self.private_writes.get(&(missed.set_on, missed.symbol)).map_or(&[], |writes| &writes.sites)
    }
}

impl Engine {
    /// Starts taking notes.
    pub fn start_watch(&mut self) {
        self.watch = Some(Watch::default());
        self.vm.globals.is_watched = true;
        self.rows = super::commands::rows_with_locality();
    }

    pub(super) fn sighting(&self) -> Sighting {
        Sighting { sites: self.vm.script.call_sites().take(4).collect(), machine: self.here, time: self.clock.time() }
    }

    fn spot(&self) -> Spot {
        self.vm.script.call_sites().next().map(|site| site.spot()).unwrap_or_default()
    }

    pub(super) fn watch_locality(&mut self, command: CommandId, subject: Option<&Value>) {
        let Some(&Value::Object(handle)) = subject else { return };
        let Some(owner) = self.entities.object(handle).map(|object| object.owner) else { return };
        let key = (self.spot(), command, handle);
        let remote = (owner != self.here).then(|| RemoteUse {
            command: command.name(),
            object: handle,
            owner,
            sighting: self.sighting(),
        });
        let Some(uses) = self.watch.as_mut().map(|watch| &mut watch.local_only_uses) else { return };
        if uses.len() < NOTES_MAX && !uses.contains_key(&key) {
            uses.insert(key, remote);
        } else if let Some(known) = uses.get_mut(&key).filter(|_| remote.is_none()) {
            *known = None;
        }
    }

    /// The variable is unset on this machine.
    #[inline]
    pub(super) fn watch_missed_variable(&mut self, entity: EntityRef, symbol: Symbol) {
        let Some(variables) = self.entities.variables(entity).filter(|_| self.watch.is_some()) else { return };
        let has_value = |&machine: &MachineId| variables.get(machine, symbol).is_some_and(|value| !value.is_nil());
        // A public variable can still be on its way.
        if has_value(&MachineId::LATE_JOINERS) {
            return;
        }
        let Some(set_on) = self.machine_ids().filter(|&machine| machine != self.here).find(has_value) else { return };
        let key = (self.spot(), self.here);
        if self.watch.as_ref().is_some_and(|watch| !watch.missed_variables.contains_key(&key)) {
            let missed = MissedVariable {
                name: self.vm.symbols.spelling(symbol).clone(),
                set_on,
                sighting: self.sighting(),
                symbol,
            };
            self.watch.get_or_insert_default().missed_variables.insert(key, missed);
        }
    }

    #[inline]
    pub(super) fn watch_written_variable(&mut self, symbol: Symbol, is_public: bool) {
        /// Finding the place of every write would slow a match down.
        const SAMPLE_INTERVAL: usize = 32;
        const SITES_MAX: usize = 8;
        self.note_effect();
        let Some(watch) = self.watch.as_mut().filter(|_| !is_public) else { return };
        let writes = watch.private_writes.entry((self.here, symbol)).or_default();
        writes.count += 1;
        if (writes.count < SAMPLE_INTERVAL || writes.count.is_multiple_of(SAMPLE_INTERVAL))
            && writes.sites.len() < SITES_MAX
        {
            let site = self.vm.script.call_sites().find(Site::is_in_file);
            writes.sites.extend(site.filter(|site| writes.sites.iter().all(|known| known.spot() != site.spot())));
        }
    }

    pub(super) fn watch_group_deletion(&mut self, group: Handle) {
        let members = self.entities.group(group).map_or(&[][..], |group| &group.units);
        if self.watch.is_none() || self.entities.first_living(members).is_none() {
            return;
        }
        let sighting = self.sighting();
        if let Some(watch) = self.watch.as_mut().filter(|watch| watch.early_deletions.len() < NOTES_MAX) {
            watch.early_deletions.push_back((group, sighting));
        }
    }

    /// A message for one machine, which is `None` if that is not connected.
    pub(super) fn watch_message(&mut self, symbol: Symbol, to: Option<MachineId>) {
        if self.watch.is_none() {
            return;
        }
        let is_unheard = to.is_some_and(|machine| !self.machine(machine).variable_handlers.contains_key(&symbol));
        let first = self.sighting();
        let name = self.vm.symbols.spelling(symbol).clone();
        let Some(watch) = &mut self.watch else { return };
        let deliveries =
            watch.deliveries.entry(symbol).or_insert(Deliveries { name, first, sent: 0, misaddressed: 0, unheard: 0 });
        deliveries.sent += 1;
        deliveries.misaddressed += usize::from(to.is_none());
        deliveries.unheard += usize::from(is_unheard);
    }
}
