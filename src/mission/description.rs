//! `description.ext`: the mission's own config, with its lobby parameters, functions and dialogs.

use std::sync::Arc;

use super::MissionFiles;
use crate::sqf::config::{Config, ConfigValue, NodeId};
use crate::sqf::syntax::SyntaxError;

pub const DESCRIPTION_FILE: &str = "description.ext";

#[derive(Clone, Debug, Default)]
pub struct Description {
    /// `missionConfigFile`. Dialogs are classes at its root, and titles are in its class `RscTitles`.
    pub config: Arc<Config>,
}

/// A setting in the lobby. Its place in the list is its place in `paramsArray`.
#[derive(Debug)]
pub struct Parameter<'a> {
    pub name: &'a str,
    /// 0 if the class gives no number.
    pub default: f32,
    /// What the lobby offers.
    pub values: Vec<f32>,
}

/// A function that the game's Functions module compiles from `CfgFunctions`.
#[derive(Debug)]
pub struct Function {
    /// The global variable, such as `TAG_fnc_name`.
    pub name: String,
    pub path: String,
}

impl Description {
    /// A mission without the file has an empty description.
    pub fn read(files: &MissionFiles) -> Result<Description, SyntaxError> {
        let Some(file) = files.get(DESCRIPTION_FILE) else { return Ok(Description::default()) };
        Ok(Description { config: Arc::new(Config::read(files, &file.path, &file.bytes)?) })
    }

    pub fn parameters(&self) -> Vec<Parameter<'_>> {
        let config = &*self.config;
        let Some(list) = config.find(&["Params"]) else { return Vec::new() };
        let parameter = |node| Parameter {
            name: config.name(node),
            default: config.number(node, "default").unwrap_or_default(),
            values: config.array(node, "values").iter().filter_map(ConfigValue::to_number).collect(),
        };
        config.classes(list).map(parameter).collect()
    }

    pub fn functions(&self) -> Vec<Function> {
        let config = &*self.config;
        let Some(list) = config.find(&["CfgFunctions"]) else { return Vec::new() };
        let mut functions = Vec::new();
        for tag in config.classes(list) {
            let prefix = config.text(tag, "tag").unwrap_or(config.name(tag));
            for category in config.classes(tag) {
                functions.extend(config.classes(category).map(|node| Function {
                    name: format!("{prefix}_fnc_{}", config.name(node)),
                    path: function_path(config, category, node),
                }));
            }
        }
        functions
    }
}

fn function_path(config: &Config, category: NodeId, function: NodeId) -> String {
    if let Some(file) = config.text(function, "file") {
        return file.into();
    }
    let name = config.name(function);
    let extension = config.text(function, "ext").unwrap_or(".sqf");
    match config.text(category, "file") {
        Some(folder) => format!("{}\\fn_{name}{extension}", folder.trim_end_matches('\\')),
        None => format!("functions\\{}\\fn_{name}{extension}", config.name(category)),
    }
}

/// The properties of dialogs and controls that hold code: `action`, and event handlers such as `onLoad`.
pub(super) fn handlers(config: &Config) -> impl Iterator<Item = NodeId> {
    // At the root and in classes such as `CfgSounds`, names of this form hold plain text or paths.
    let is_dialog = |class: &NodeId| !config.name(*class).to_ascii_lowercase().starts_with("cfg");
    let in_dialogs = config.classes(Config::ROOT).filter(is_dialog).flat_map(|class| config.descendants(class));
    in_dialogs.filter(|&node| {
        let text = config.value(node).and_then(ConfigValue::as_text);
        is_handler_name(config.name(node)) && text.is_some_and(|text| !text.starts_with("__EVAL"))
    })
}

fn is_handler_name(name: &str) -> bool {
    /// How the names of the interface's events go on after `on`.
    const EVENTS: [&str; 23] = [
        "button",
        "candestroy",
        "char",
        "check",
        "child",
        "destroy",
        "draw",
        "html",
        "ime",
        "joystick",
        "key",
        "kill",
        "lb",
        "menu",
        "mouse",
        "object",
        "setfocus",
        "slider",
        "timer",
        "toolbox",
        "tree",
        "unload",
        "video",
    ];
    let name = name.to_ascii_lowercase();
    let is_event = |event: &str| event == "load" || EVENTS.iter().any(|start| event.starts_with(start));
    name == "action" || name.strip_prefix("on").is_some_and(is_event)
}
