//! A mission's towns and camps.

use super::Page;
use crate::replay::words::{counted, joined};
use crate::wasp::Map;

pub fn text(map: &Map) -> String {
    let mut page = Page::default();
    let camps: usize = map.towns.iter().map(|town| town.camps.len()).sum();
    page.line(format_args!("{}, {}", counted(map.towns.len(), "town"), counted(camps, "camp")));
    let width = map.towns.iter().map(|town| town.name.chars().count()).max().unwrap_or(0).min(40);
    for town in &map.towns {
        let (at, camps) = (town.pos.to_string(), counted(town.camps.len(), "camp"));
        let places = joined(town.camps.iter().map(|camp| camp.pos), " ");
        page.line(format_args!("  {:<width$}  {at:<20} {camps:<8} {places}", town.name));
    }
    if !map.warnings.is_empty() {
        page.heading(counted(map.warnings.len(), "warning"));
    }
    map.warnings.iter().for_each(|warning| page.line(format_args!("  line {}: {}", warning.line, warning.message)));
    page.take()
}
