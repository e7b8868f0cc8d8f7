//! The types of argument that the modelled functions take.

use crate::wasp::world::{GroupId, Name, Object, Pos, Side, TownId, UnitId, Value, VehicleId, World};

pub trait Argument<'a>: Sized {
    fn read(value: &'a Value, world: &World) -> Option<Self>;
}

macro_rules! arguments {
    ($($type:ty = |$value:ident, $world:pat_param| $read:expr;)*) => {$(
        impl<'a> Argument<'a> for $type {
            fn read($value: &'a Value, $world: &World) -> Option<Self> {
                $read
            }
        }
    )*};
}

/// A position, or an object that stands for its own.
#[derive(Clone, Copy, Debug)]
pub struct Place(pub Pos);

/// A Boolean that may be left off the end of the list, and is false then.
#[derive(Clone, Copy, Debug)]
pub struct Optional(pub bool);

/// An object's name; `None` is a null object.
pub type Nullable = Option<Name>;

/// A unit or a vehicle.
#[derive(Clone, Copy, Debug)]
pub enum Body {
    Unit(UnitId),
    Vehicle(VehicleId),
}

arguments! {
    bool = |value, _| value.as_bool();
    f32 = |value, _| value.as_number();
    usize = |value, _| value.as_number().filter(|count| count.fract() == 0.0 && *count >= 0.0).map(|count| count as usize);
    Side = |value, _| value.as_side().filter(|side| side.as_owner().is_some());
    &'a str = |value, _| value.as_text();
    &'a [Value] = |value, _| value.as_list();
    &'a Value = |value, _| (!value.is_nil()).then_some(value);
    Name = |value, _| value.as_name();
    Optional = |value, _| if value.is_nil() { Some(Optional(false)) } else { value.as_bool().map(Optional) };
    TownId = |value, world| Some(world.town(TownId(value.as_name()?))?.id);
    GroupId = |value, world| Some(world.group(GroupId(value.as_name()?))?.id);
    UnitId = |value, world| Some(world.unit(UnitId(value.as_name()?))?.id);
    Place = |value, world| value.as_pos().or_else(|| Some(world.pos(world.object(value.as_name()?)?))).map(Place);
    Option<GroupId> = |value, world| if *value == Value::Null { Some(None) } else { GroupId::read(value, world).map(Some) };
    Nullable = |value, world| if *value == Value::Null { Some(None) } else { Some(Some(world.object(value.as_name()?)?.name())) };
    Body = |value, world| match world.object(value.as_name()?)? {
        Object::Unit(unit) => Some(Body::Unit(unit.id)),
        Object::Vehicle(vehicle) => Some(Body::Vehicle(vehicle.id)),
        Object::Town(_) | Object::Camp(_) => None,
    };
}

impl<'a, T: Argument<'a>> Argument<'a> for Vec<T> {
    fn read(value: &'a Value, world: &World) -> Option<Vec<T>> {
        value.as_list()?.iter().map(|item| T::read(item, world)).collect()
    }
}
