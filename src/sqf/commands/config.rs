//! `configFile`, which is the world's table.

use std::rc::Rc;

use super::operand::{Operand, Sort, Text, mistyped};
use crate::sqf::vm::{Clue, Fault, Halt, Value, Vm};
use crate::wasp::world::{self, Config};

type Path = Rc<Vec<String>>;

const DEPTH_MAX: usize = 64;

impl Operand for Path {
    fn read(value: Value) -> Result<Path, Halt> {
        if let Value::Config(path) = value { Ok(path) } else { Err(mistyped(&value, "CONFIG")) }
    }
}

commands! {
    "configFile" (vm) => match vm.is_starting_up {
        true => return Err(Fault::unknown("start-up has no config")),
        false => Value::Config(Path::default()),
    };
    ">>" (vm, path: Path, name: Text) => child(vm, &path, &name)?;
    "configName" (_, path: Path) => path.last().map_or("", String::as_str);
    "isClass" (vm, path: Path) => matches!(asked(vm, &path, None), Config::Class(_));
    "isNumber" (vm, path: Path) => matches!(asked(vm, &path, Some(Sort::Number)), Config::Property(world::Value::Number(_)));
    "isText" (vm, path: Path) => matches!(asked(vm, &path, Some(Sort::Text)), Config::Property(world::Value::Text(_)));
    "isArray" (vm, path: Path) => matches!(asked(vm, &path, Some(Sort::Array)), Config::Property(world::Value::List(_)));
    "getNumber" (vm, path: Path) => asked(vm, &path, Some(Sort::Number)).number();
    "getText" (vm, path: Path) => asked(vm, &path, Some(Sort::Text)).text();
    "getArray" (vm, path: Path) => {
        let items = asked(vm, &path, Some(Sort::Array)).array().to_vec();
        vm.make_room(items.len())?;
        vm.import(&items.into())
    };
}

/// No sort means a class.
fn asked<'a>(vm: &'a mut Vm, path: &Path, sort: Option<Sort>) -> &'a Config {
    vm.note(|_| Clue::Config(path.clone(), sort));
    entry(vm, path)
}

pub fn entry<'a>(vm: &'a Vm, path: &[String]) -> &'a Config {
    path.iter().fold(vm.world.config(), |config, name| config.child(name))
}

pub fn child(vm: &mut Vm, path: &[String], name: &str) -> Result<Value, Halt> {
    if path.len() == DEPTH_MAX || name.len() > 1024 {
        return Err(Fault::budget(format!(
            "a config path is deeper than {DEPTH_MAX}, or a name in it has over 1024 bytes"
        )));
    }
    vm.spend(path.len() * 16)?;
    Ok(Value::Config(Rc::new([path, &[name.to_owned()]].concat())))
}

pub fn nth(vm: &mut Vm, path: &[String], index: i64) -> Result<Value, Halt> {
    let entries = entry(vm, path).entries();
    let found = usize::try_from(index).ok().and_then(|at| entries.get(at));
    let name = found.ok_or_else(|| super::arrays::out_of_range(index, entries.len()))?.0.clone();
    child(vm, path, &name)
}
