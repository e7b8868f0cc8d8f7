//! Clients that come and go: how they start, what the server's scripts hear of them, and what they leave behind.

use super::{Clock, Engine, MachineId};
use crate::sqf::{Code, Halt, Handle, Symbol, Value};

/// A late joiner's clock runs while it takes in the world, so scripts that its init fields started can sleep and wake
/// before an init file gets its turn. Live logs of headless clients show a lead of over a second.
const INIT_DELAY_S_MAX: f32 = 3.0;

impl Engine {
    /// Starts the mission's init files on the machine that runs now.
    pub fn start_init_files(&mut self, files: Vec<Code>) -> Result<(), Halt> {
        let delay_s = if self.clock.has_started() && self.here != MachineId::SERVER {
            self.hardship_streams.named(self.here, &["init files"]).between(0.0, INIT_DELAY_S_MAX)
        } else {
            0.0
        };
        for code in files {
            self.start_after(Clock::frames_in(delay_s), self.here, code, vec![(Symbol::THIS, Value::Nil)], true)?;
        }
        Ok(())
    }

    /// Tells the server's `onPlayerConnected` of a machine.
    pub fn announce(&mut self, machine: MachineId) -> Result<(), Halt> {
        self.tell_server(self.machine(MachineId::SERVER).on_player_connected.clone(), machine)
    }

    /// Its scripts end. The AI takes its unit over, and the server all that was local to it.
    pub fn disconnect(&mut self, machine: MachineId) -> Result<(), Halt> {
        let tasks = self.tasks().into_iter().filter(|(_, task)| task.machine == machine);
        for script in tasks.map(|(script, _)| script).collect::<Vec<_>>() {
            self.terminate(script);
        }
        self.end_state_machines_of(machine);
        self.retire_machine(machine);
        if let Some(unit) = self.unit_mut(self.machine(machine).player) {
            unit.is_player = false;
        }
        self.hand_to_server(machine);
        self.tell_server(self.machine(MachineId::SERVER).on_player_disconnected.clone(), machine)
    }

    fn hand_to_server(&mut self, machine: MachineId) {
        let groups = self.entities.groups().filter(|(_, group)| group.owner == machine);
        for group in groups.map(|(handle, _)| handle).collect::<Vec<Handle>>() {
            self.set_group_owner(group, MachineId::SERVER);
        }
        for handle in self.entities.objects().map(|(handle, _)| handle).collect::<Vec<Handle>>() {
            let Some(object) = self.entities.object_mut(handle) else { continue };
            object.handlers.retain(|handler| handler.machine != machine || handler.event.starts_with("mp"));
            match (object.owner == machine, object.is_private) {
                (true, true) => self.remove_object(handle),
                (true, false) => object.owner = MachineId::SERVER,
                (false, _) => {}
            }
        }
    }

    fn tell_server(&mut self, handler: Option<Code>, machine: MachineId) -> Result<(), Halt> {
        let Some(handler) = handler else { return Ok(()) };
        let client = self.machine(machine);
        let facts = [
            ("_id", machine.owner_id().into()),
            ("_name", client.player_name.as_str().into()),
            ("_uid", client.player_uid.as_str().into()),
        ];
        let locals = facts.into_iter().map(|(name, value)| (self.vm.symbols.of(name), value)).collect();
        self.run_now(MachineId::SERVER, handler, locals).map(drop)
    }
}
