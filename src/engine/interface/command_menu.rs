//! The command menus that a mission defines in global arrays, and opens as `#USER:NAME`.

use smol_str::SmolStr;
use std::rc::Rc;

use crate::engine::Engine;
use crate::sqf::{Halt, Symbol, Text, Value};

const USER_MENU: &str = "#USER:";

pub struct MenuEntry {
    submenu: SmolStr,
    expression: Option<Rc<Text>>,
}

impl MenuEntry {
    /// `None` for the menu's title, and for an entry that is hidden or disabled.
    fn read(entry: &Value) -> Option<MenuEntry> {
        let Value::Array(entry) = entry else { return None };
        let [_label, _keys, Value::Text(submenu), _command, Value::Array(parameters), conditions @ ..] =
            &*entry.items()
        else {
            return None;
        };
        let is_off = |condition: &Value| matches!(condition, Value::Text(text) if text.trim() == "0");
        let entry = MenuEntry {
            submenu: SmolStr::new(&***submenu),
            expression: parameters.items().iter().find_map(expression),
        };
        (!conditions.iter().any(is_off)).then_some(entry)
    }
}

fn expression(parameter: &Value) -> Option<Rc<Text>> {
    let Value::Array(pair) = parameter else { return None };
    match &*pair.items() {
        [Value::Text(name), Value::Text(code)] if name.eq_ignore_ascii_case("expression") => Some(code.clone()),
        _ => None,
    }
}

impl Engine {
    /// What can be chosen in the open menu. The game's own menus have no entries here.
    pub fn menu_entries(&mut self) -> Result<Vec<MenuEntry>, Halt> {
        let menu = self.screen().commanding_menu.clone();
        let Some(name) = menu.strip_prefix(USER_MENU) else { return Ok(Vec::new()) };
        let Value::Array(entries) = self.global_named(name)? else { return Ok(Vec::new()) };
        Ok(entries.items().iter().filter_map(MenuEntry::read).collect())
    }

    /// The menu closes or gives way to the submenu, unless the entry's code has opened another.
    pub fn choose_entry(&mut self, entry: MenuEntry) -> Result<(), Halt> {
        let menu = self.screen().commanding_menu.clone();
        if let Some(expression) = entry.expression {
            let code = self.vm.compile(&expression)?;
            self.run_now(self.here, code, vec![(Symbol::THIS, Value::Nil)])?;
        }
        if self.screen().commanding_menu == menu {
            self.screen_mut().commanding_menu = entry.submenu;
        }
        Ok(())
    }
}
