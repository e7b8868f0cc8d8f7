//! Making objects, and where they are.

use super::operand::{Array, Object, Place, Text, element, optional};
use crate::engine::{Engine, EventKind, Vector};
use crate::sqf::{Halt, Handle, Value};

const NULL_DISTANCE_M: f32 = 1e10;
const FLYING_HEIGHT_M: f32 = 50.0;

commands! {
    Approximate "getPos" | "position" | "getPosATL" | "visiblePosition" (e, object: Object) => position(e, object);
    Approximate "getPosASL" | "visiblePositionASL" (e, object: Object) => position(e, object) + ground(e)?;
    Approximate "ATLToASL" (e, position: Vector) => position + ground(e)?;
    Approximate "ASLToATL" (e, position: Vector) => position - ground(e)?;
    Approximate "getTerrainHeightASL" (e, _: Array) => ground(e)?.z;
    Approximate "setPos" | "setPosATL" (e, object: Object, to: Place) => e.put(object.0, e.destination(to)?)?;
    Approximate "setPosASL" (e, object: Object, to: Place) => {
        let to = e.destination(to)? - ground(e)?;
        e.put(object.0, to)?
    };
    Approximate "distance" (e, from: Place, to: Place) => match (e.locate(from)?, e.locate(to)?) {
        (Some(from), Some(to)) => from.distance(to),
        _ => NULL_DISTANCE_M,
    };
    Approximate "modelToWorld" (e, object: Object, offset: Vector) => position(e, object) + offset.turned(e.read_number(object.0, "dir", 0.0)?);
    Approximate "worldToModel" (e, object: Object, point: Vector) => (point - position(e, object)).turned(-e.read_number(object.0, "dir", 0.0)?);
    Approximate "attachTo" (e, object: Object, arguments: Array) => {
        let Object(carrier) = element(&arguments, 0)?;
        let offset = optional(&arguments, 1)?.filter(|offset: &Vector| offset.is_finite()).unwrap_or_default();
        e.record(EventKind::Action, "attachTo", || [Some(Value::Object(object.0)), Some(arguments.into())])?;
        if !e.entities.is_gone(carrier.into()) && e.object_mut(object.0).is_some() {
            e.entities.attach(object.0, Some((carrier, offset)));
        }
    };
    Exact "detach" (e, object: Object) => {
        e.record(EventKind::Action, "detach", || [None, Some(Value::Object(object.0))])?;
        e.entities.attach(object.0, None)
    };

    Approximate "createVehicle" (e, class: Text, at: Place) => Value::Object(create(e, &class, at)?);
    Approximate "createVehicleLocal" (e, class: Text, at: Place) => {
        let handle = create(e, &class, at)?;
        if let Some(object) = e.object_mut(handle) {
            object.is_private = true;
        }
        Value::Object(handle)
    };
    Approximate "createVehicle" | "createMine" | "createAgent" (e, arguments: Array) => {
        let handle = create(e, &element::<Text>(&arguments, 0)?, element(&arguments, 1)?)?;
        e.apply_placement(handle, &arguments)?;
        Value::Object(handle)
    };
}

fn position(engine: &Engine, object: Object) -> Vector {
    engine.entities.position(object.0).unwrap_or_default()
}

/// The ground is flat, at one height above the sea.
fn ground(engine: &mut Engine) -> Result<Vector, Halt> {
    Ok(Vector::new(0.0, 0.0, engine.environment_number("ground", 0.0)?))
}

fn create(engine: &mut Engine, class: &Text, at: Place) -> Result<Handle, Halt> {
    let position = engine.destination(at)?;
    let class = engine.class(class)?;
    if engine.lacks_class(&class) { Ok(Handle::NULL) } else { engine.create_vehicle(class, position) }
}

impl Engine {
    /// Only a whole dump can tell.
    pub(super) fn lacks_class(&self, class: &crate::engine::Class) -> bool {
        class.name.is_empty() || (class.node.is_none() && self.setup.game.is_whole())
    }

    /// A unit leaves its vehicle.
    fn put(&mut self, handle: Handle, to: Vector) -> Result<(), Halt> {
        if self.object_mut(handle).is_some() {
            self.tape_change(handle, "is put at", || Some(to.into()));
            self.dismount(handle)?;
            self.entities.move_to(handle, to);
        }
        Ok(())
    }

    /// The markers, radius and special wish that follow the position in a list of arguments. The object is not scattered.
    pub(super) fn apply_placement(&mut self, handle: Handle, arguments: &Array) -> Result<(), Halt> {
        if let Some(markers) = optional::<Array>(arguments, 2)?.filter(|markers| markers.len() > 0) {
            self.set_property(handle, "placement markers", markers)?;
        }
        if let Some(radius) = optional::<f32>(arguments, 3)?.filter(|&radius| radius != 0.0) {
            self.set_property(handle, "placement radius", radius)?;
        }
        let Some(special) = optional::<Text>(arguments, 4)?.filter(|special| !special.eq_ignore_ascii_case("NONE"))
        else {
            return Ok(());
        };
        let flies = self.entities.object(handle).is_some_and(|object| object.class.family.flies());
        if let Some(position) = self.entities.position(handle).filter(|_| flies && special.eq_ignore_ascii_case("FLY"))
        {
            self.entities.move_to(handle, Vector { z: position.z.max(FLYING_HEIGHT_M), ..position });
        }
        self.set_property(handle, "placement", special.to_ascii_uppercase())
    }
}
