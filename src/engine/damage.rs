//! Damage and death, and the handlers that they raise.

use super::Engine;
use super::handlers::Raised;
use crate::sqf::{Halt, Handle, Symbol, Value};

impl Engine {
    /// `setDamage`. It passes `HandleDamage` by, and the dead stay dead.
    pub fn set_damage(&mut self, handle: Handle, damage: f32, killer: Handle) -> Result<(), Halt> {
        self.tape_change(handle, "gets the damage", || Some(damage.into()));
        let Some(object) = self.object_mut(handle).filter(|object| object.is_alive) else { return Ok(()) };
        object.damage = if damage > 0.0 { damage.min(1.0) } else { 0.0 };
        object.is_alive = object.damage < 1.0;
        if object.is_alive {
            return Ok(());
        }
        object.speed_kmh = 0.0;
        self.raise(handle, "killed", Raised::WhereLocal, &[Value::Object(killer)])?;
        self.raise(handle, "mpkilled", Raised::Everywhere, &[Value::Object(killer)])
    }

    /// A hit by a weapon. The last `HandleDamage` handler that gives a number decides the new damage.
    pub fn hit(&mut self, handle: Handle, added: f32, attacker: Handle, ammo: &str) -> Result<(), Halt> {
        let Some(object) = self.entities.object(handle).filter(|object| object.is_alive) else { return Ok(()) };
        if matches!(object.properties.get("allowdamage"), Some(Value::Bool(false))) {
            return Ok(());
        }
        let proposed = object.damage + added;
        let mut damage = proposed;
        for handler in self.handlers_of(handle, "handledamage", Raised::WhereLocal) {
            let this =
                Value::array([Value::Object(handle), "".into(), proposed.into(), Value::Object(attacker), ammo.into()]);
            if let Value::Number(decided) = self.run_now(handler.machine, handler.code, vec![(Symbol::THIS, this)])? {
                damage = decided;
            }
        }
        self.raise(handle, "hit", Raised::WhereLocal, &[Value::Object(attacker), added.into()])?;
        self.set_damage(handle, damage, attacker)
    }
}
