//! A world's table of config as the engine's tree.

use std::sync::Arc;

use crate::sqf::config::{Config, ConfigBuilder, ConfigValue, NodeId};
use crate::wasp::world::{self, Value};

thread_local! {
    /// Most worlds have no config. Threads would contend for the count of one shared tree.
    static EMPTY: Arc<Config> = Arc::default();
}

pub fn tree_of(config: &world::Config) -> Arc<Config> {
    if config.entries().is_empty() {
        return EMPTY.with(Arc::clone);
    }
    let mut builder = ConfigBuilder::default();
    add_entries(&mut builder, Config::ROOT, config);
    Arc::new(builder.finish())
}

fn add_entries(builder: &mut ConfigBuilder, owner: NodeId, class: &world::Config) {
    for (name, entry) in class.entries() {
        match entry {
            world::Config::Class(_) => {
                let inner = builder.class(owner, name);
                add_entries(builder, inner, entry);
            }
            world::Config::Property(value) => _ = builder.property(owner, name, property(value)),
        }
    }
}

/// Config has only numbers, text and arrays.
fn property(value: &Value) -> ConfigValue {
    match value {
        Value::Number(number) => ConfigValue::Number(*number),
        Value::List(items) => ConfigValue::Array(items.iter().map(property).collect()),
        other => ConfigValue::Text(other.bare_text().as_str().into()),
    }
}
