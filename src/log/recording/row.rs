//! The rows of the server's state. Each replaces the last of its kind about the same thing.

use smol_str::SmolStr;

use super::Id;
use crate::wasp::world::{Behaviour, Bunker, Kind, Owner, Pos, Side, Value};

/// Far more than the engine lets a group have.
const MEMBERS_MAX: usize = 500;

pub enum Row {
    Names(Names),
    Settings {
        is_three_way: bool,
        values: Vec<Value>,
    },
    Town(Id, TownRow),
    Held(Held),
    Side(Side, SideRow),
    /// `allGroups`.
    Groups(Vec<Id>),
    /// The vehicles that the collector may look at.
    Hulls(Vec<Id>),
    Group(Id, GroupRow),
    /// Where a far group is, to the metre.
    At(Id, Pos),
    Unit(Id, UnitRow),
    Hull(Id, HullRow),
    Flags(Id, Vec<Value>),
    /// What a pass left null.
    Gone(Vec<Id>),
}

/// The variables whose values other rows give by position.
#[derive(Default)]
pub struct Names {
    pub settings: Vec<SmolStr>,
    pub of_groups: Vec<SmolStr>,
    pub of_hulls: Vec<SmolStr>,
}

pub struct TownRow {
    pub name: SmolStr,
    pub pos: Pos,
    pub camps: Vec<Pos>,
}

/// Who holds a town and its camps.
#[derive(Clone)]
pub struct Held {
    pub id: Id,
    /// To the metre. Ids differ from machine to machine, and this does not.
    pub pos: Pos,
    pub owner: Option<Owner>,
    pub camps_listed: bool,
    /// A camp without an id is a null object.
    pub camps: Vec<(Option<Id>, Option<Owner>, Bunker)>,
}

pub struct SideRow {
    pub hq: Option<Id>,
    pub teams: Vec<Option<Id>>,
}

pub struct GroupRow {
    pub side: Side,
    /// Of the leader: the engine cannot be asked about an empty group.
    pub is_local: bool,
    pub members: Members,
}

pub enum Members {
    /// The leader first.
    Listed(Vec<Id>),
    Counted {
        all: usize,
        living: usize,
        players: usize,
        is_leader_alive: bool,
    },
}

pub struct UnitRow {
    pub pos: Pos,
    pub alive: bool,
    pub damage: f32,
    pub player: bool,
    pub playable: bool,
    pub behaviour: Behaviour,
}

pub struct HullRow {
    pub kind: Kind,
    pub pos: Pos,
    pub alive: bool,
    pub damage: f32,
    pub speed: f32,
    pub can_move: bool,
    pub local: bool,
    pub crew: Vec<Id>,
}

/// Reads an array's items in order. `None` is one that is missing or of another type.
pub(super) struct Items<'a>(pub std::slice::Iter<'a, Value>);

impl<'a> Items<'a> {
    pub fn next<T>(&mut self, read: impl FnOnce(&'a Value) -> Option<T>) -> Option<T> {
        read(self.0.next()?)
    }

    pub fn number(&mut self) -> Option<f32> {
        self.next(Value::as_number)
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.next(Value::as_bool)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        self.next(Value::as_text)
    }

    pub fn pos(&mut self) -> Option<Pos> {
        self.next(Value::as_pos)
    }

    /// A name as the text form of a replay writes it.
    pub fn named<T: serde::de::DeserializeOwned>(&mut self) -> Option<T> {
        serde_json::from_value(self.text()?.into()).ok()
    }

    fn id(&mut self) -> Option<Id> {
        self.next(Id::of)
    }

    fn count(&mut self) -> Option<usize> {
        self.number().map(|count| count as usize).filter(|&count| count <= MEMBERS_MAX)
    }

    /// An id that the mission does not have is as good as none.
    fn owner(&mut self) -> Option<Option<Owner>> {
        self.next(|value| Some(value.as_number().and_then(Owner::from_id)))
    }

    fn list<T>(&mut self, read: impl Fn(&'a Value) -> Option<T>) -> Option<Vec<T>> {
        self.next(Value::as_list)?.iter().map(read).collect()
    }

    /// What turned null while it was being listed is left out.
    fn ids(&mut self) -> Option<Vec<Id>> {
        Some(self.next(Value::as_list)?.iter().filter_map(Id::of).collect())
    }

    fn names(&mut self) -> Option<Vec<SmolStr>> {
        self.list(|name| name.as_text().map(SmolStr::new))
    }

    pub fn values(&mut self) -> Option<Vec<Value>> {
        self.next(Value::as_list).map(<[Value]>::to_vec)
    }

    pub fn held(&mut self) -> Option<Held> {
        let id = self.id()?;
        let pos = Pos::flat(self.number()?, self.number()?);
        let owner = self.owner()?;
        let camps_listed = self.flag()?;
        let camps = self.list(|camp| {
            let mut items = Items(camp.as_list()?.iter());
            Some((items.id(), items.owner()?, items.named()?))
        })?;
        Some(Held { id, pos, owner, camps_listed, camps })
    }

    fn group(&mut self, members: impl FnOnce(&mut Self) -> Option<Members>) -> Option<Row> {
        let id = self.id()?;
        let side = self.next(Value::as_side);
        let is_local = self.flag()?;
        let side = side.filter(|side| side.as_owner().is_some()).unwrap_or(Side::Civilian);
        Some(Row::Group(id, GroupRow { side, is_local, members: members(self)? }))
    }

    pub fn row(&mut self, kind: &str) -> Option<Row> {
        Some(match kind {
            "names" => Row::Names(Names { settings: self.names()?, of_groups: self.names()?, of_hulls: self.names()? }),
            "settings" => Row::Settings { is_three_way: self.flag()?, values: self.values()? },
            "town" => {
                let id = self.id()?;
                let name = self.text().unwrap_or_default().into();
                Row::Town(id, TownRow { name, pos: self.pos()?, camps: self.list(Value::as_pos)? })
            }
            "held" => Row::Held(self.held()?),
            "side" => {
                let side = self.next(Value::as_side)?;
                let hq = self.id();
                Row::Side(side, SideRow { hq, teams: self.list(|team| Some(Id::of(team))).unwrap_or_default() })
            }
            "groups" => Row::Groups(self.ids()?),
            "hulls" => Row::Hulls(self.ids()?),
            "close" => self.group(|items| items.ids().map(Members::Listed))?,
            "far" => self.group(|items| {
                let all = items.count()?;
                let is_leader_alive = items.flag()?;
                let players = items.count()?;
                Some(Members::Counted { all, living: items.count().unwrap_or(all), players, is_leader_alive })
            })?,
            "at" => Row::At(self.id()?, self.pos()?),
            "unit" => Row::Unit(
                self.id()?,
                UnitRow {
                    pos: self.pos()?,
                    alive: self.flag()?,
                    damage: self.number()?.clamp(0.0, 1.0),
                    player: self.flag()?,
                    playable: self.flag()?,
                    behaviour: self.named().unwrap_or_default(),
                },
            ),
            "hull" => Row::Hull(
                self.id()?,
                HullRow {
                    kind: self.named()?,
                    pos: self.pos()?,
                    alive: self.flag()?,
                    damage: self.number()?.clamp(0.0, 1.0),
                    speed: self.number()?,
                    can_move: self.flag()?,
                    local: self.flag()?,
                    crew: self.ids()?,
                },
            ),
            "flags" => Row::Flags(self.id()?, self.values()?),
            "gone" => Row::Gone(self.ids()?),
            _ => return None,
        })
    }
}
