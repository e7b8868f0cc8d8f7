//! The game's classes: what each inherits from, and how sure we are of that.

mod game_config;

pub use game_config::GameConfig;

use foldhash::HashMap;
use std::rc::Rc;

use super::{Engine, Guess, Seat};
use crate::sqf::config::{Config, NodeId};
use crate::sqf::{Halt, Symbol, Text};

pub struct Class {
    pub name: Rc<Text>,
    pub family: Family,
    /// `None` where they are not known.
    pub seats: Option<Seats>,
    /// Its entry in the game's config, or that of the nearest class that has one.
    pub node: Option<NodeId>,
    /// Its own name, then those of its ancestors.
    lineage: Vec<Symbol>,
    certainty: Certainty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Certainty {
    /// The lineage is whole.
    Whole,
    /// It has all the ancestors that our table knows of, and perhaps others between.
    Family,
    /// The lineage is right as far as it goes.
    Partial,
    /// The mission's lists suggest its parent.
    Implied,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Man,
    Car,
    Tank,
    StaticWeapon,
    Helicopter,
    Plane,
    Ship,
    Logic,
    /// Buildings and things, which no one drives.
    Static,
    Unknown,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Seats {
    driver: usize,
    gunner: usize,
    commander: usize,
    turrets: usize,
    cargo: usize,
}

const FAMILIES: [(&str, Family); 11] = [
    ("Man", Family::Man),
    ("Car", Family::Car),
    ("Motorcycle", Family::Car),
    ("Tank", Family::Tank),
    ("StaticWeapon", Family::StaticWeapon),
    ("Helicopter", Family::Helicopter),
    ("Plane", Family::Plane),
    ("Ship", Family::Ship),
    ("Logic", Family::Logic),
    ("Static", Family::Static),
    ("Thing", Family::Static),
];

#[derive(Default)]
pub(super) struct ClassCache(HashMap<Symbol, Rc<Class>>);

impl Family {
    pub fn is_vehicle(self) -> bool {
        !matches!(self, Family::Man | Family::Logic | Family::Static | Family::Unknown)
    }

    pub fn flies(self) -> bool {
        matches!(self, Family::Helicopter | Family::Plane)
    }
}

impl Seats {
    fn of(config: &Config, class: NodeId) -> Seats {
        let number = |node: NodeId, name: &str| config.number(node, name).unwrap_or(0.0) as usize;
        let mut seats =
            Seats { driver: number(class, "hasDriver"), cargo: number(class, "transportSoldier"), ..Seats::default() };
        let mut lists: Vec<NodeId> = Vec::from_iter(config.child(class, "Turrets"));
        // A turret can inherit a list that holds itself, so the walk is bounded.
        for index in 0..16 {
            let Some(&list) = lists.get(index) else { break };
            for turret in config.classes(list).filter(|&turret| number(turret, "hasGunner") > 0) {
                match (number(turret, "primaryGunner"), number(turret, "primaryObserver")) {
                    (1.., _) if seats.gunner == 0 => seats.gunner = 1,
                    (_, 1..) if seats.commander == 0 => seats.commander = 1,
                    _ => seats.turrets += 1,
                }
                lists.extend(config.child(turret, "Turrets").filter(|inner| !lists.contains(inner)));
            }
        }
        seats
    }

    pub fn count(self, seat: Seat) -> usize {
        match seat {
            Seat::Driver => self.driver,
            Seat::Gunner => self.gunner,
            Seat::Commander => self.commander,
            Seat::Turret => self.turrets,
            Seat::Cargo => self.cargo,
        }
    }
}

impl Class {
    /// By what is known or guessed of it.
    #[inline]
    pub fn descends_from(&self, ancestor: &Class) -> bool {
        self.lineage.contains(&ancestor.lineage[0])
    }

    /// Whether [`Class::descends_from`] is sure.
    #[inline]
    fn is_sure_about(&self, ancestor: &Class) -> bool {
        match self.certainty {
            Certainty::Whole => true,
            Certainty::Implied => self.lineage[0] == ancestor.lineage[0],
            _ if self.descends_from(ancestor) => true,
            Certainty::Partial => false,
            Certainty::Family => match ancestor.certainty {
                Certainty::Whole => true,
                Certainty::Family => self.family != ancestor.family,
                Certainty::Partial | Certainty::Implied => false,
            },
        }
    }
}

impl Engine {
    pub fn class_named(&mut self, name: &str) -> Rc<Class> {
        let symbol = self.vm.symbols.of(name);
        self.class_with_symbol(symbol, name)
    }

    #[inline]
    pub(super) fn class(&mut self, name: &Text) -> Result<Rc<Class>, Halt> {
        let symbol = self.vm.symbol(name)?;
        Ok(self.class_with_symbol(symbol, name))
    }

    #[inline]
    fn class_with_symbol(&mut self, symbol: Symbol, name: &str) -> Rc<Class> {
        if let Some(class) = self.classes.0.get(&symbol) {
            return class.clone();
        }
        let (node, certainty) = self.setup.game.find_class(name);
        let class = Rc::new(self.build_class(name, node, certainty));
        self.classes.0.insert(symbol, class.clone());
        class
    }

    /// A class for a world that gives kinds and no classes. It has no other ancestors, and its seats are not known.
    pub fn kind_class(&mut self, name: &str, parent: &str) -> Rc<Class> {
        let (node, _) = self.setup.game.find_class(parent);
        Rc::new(Class { seats: None, ..self.build_class(name, node, Certainty::Whole) })
    }

    fn build_class(&mut self, name: &str, node: Option<NodeId>, certainty: Certainty) -> Class {
        let game = self.setup.game.clone();
        let ancestors: Vec<&str> =
            node.into_iter().flat_map(|node| game.tree.ancestry(node)).map(|node| game.tree.name(node)).collect();
        let family_of = |ancestor: &&str| FAMILIES.iter().find(|(name, _)| name.eq_ignore_ascii_case(ancestor));
        let family = ancestors.iter().find_map(family_of).map_or(Family::Unknown, |&(_, family)| family);
        let spelling = ancestors.first().filter(|own| own.eq_ignore_ascii_case(name)).unwrap_or(&name);
        Class {
            name: Text::new(*spelling),
            family,
            seats: node.filter(|_| family.is_vehicle()).map(|node| Seats::of(&game.tree, node)),
            node,
            lineage: [name].iter().chain(&ancestors).map(|name| self.vm.symbols.of(name)).collect(),
            certainty,
        }
    }

    /// `isKindOf`.
    #[inline]
    pub(super) fn is_kind_of(&mut self, class: &Class, ancestor: &Class) -> Result<bool, Halt> {
        if !class.is_sure_about(ancestor) {
            let doubtful = if class.certainty == Certainty::Family { ancestor } else { class };
            self.guess(Guess::Class((&**doubtful.name).into()))?;
        }
        Ok(class.descends_from(ancestor))
    }
}
