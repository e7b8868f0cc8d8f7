//! Stores a night and shows its summary, for `night` and `merge`.

use std::path::Path;

use crate::cli::baseline::Accepting;
use crate::cli::hunt::{FILE_MIB_MAX, Format, Showing};
use crate::cli::{Exit, Failure, files, print, print_styled};
use crate::diagnostic::{Baseline, BaselineOwner};
use crate::encoding::decode_text;
use crate::night::{Colour, Night};
use crate::report::night::NightReport;
use crate::report::{self, SIGNATURE, markdown};

const MARKDOWN_FILE: &str = "night.md";

/// `None` if the folder has no such file.
pub fn read_stored<T>(path: &Path, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, Failure> {
    if !path.exists() {
        return Ok(None);
    }
    let text = decode_text(&files::read_own(path, FILE_MIB_MAX)?);
    parse(&text).map(Some).map_err(|cause| Failure::in_file(path.display(), cause))
}

/// The page is written each time too, so that a night which is killed does not leave the last one's green.
pub fn store(night: &Night, report: &NightReport<'_>, folder: &Path) -> Result<(), Failure> {
    files::create_folder(folder)?;
    let json = serde_json::to_string_pretty(night)? + "\n";
    files::write_own(&folder.join(Night::FILE_NAME), json.as_bytes(), |text| Night::parse(text).is_ok())?;
    let page = markdown::signed(&report.markdown());
    files::write_own(&folder.join(MARKDOWN_FILE), page.as_bytes(), |text| text.contains(SIGNATURE))
}

/// With `--accept`, adds the night's findings to the baseline. Earlier ones stay, since each night has other seeds.
pub fn accept(night: &Night, accepting: &Accepting, baseline: &mut Baseline) -> Result<(), Failure> {
    let mut ids = baseline.stale(BaselineOwner::Night, &[]);
    ids.extend(night.baseline_ids());
    ids.sort_unstable();
    ids.dedup();
    accepting.update(baseline, BaselineOwner::Night, &ids.iter().map(String::as_str).collect::<Vec<_>>())
}

pub fn show(report: &NightReport<'_>, format: Format) -> Result<Exit, Failure> {
    match format {
        Format::Text => print_styled(&report.text())?,
        Format::Markdown => print(&report.markdown())?,
        Format::Json => print(&report::json(&report.json())?)?,
    }
    Ok(Exit::of(report.colour == Colour::Red, report.colour == Colour::Undecided))
}

/// Ends a `merge` of nights or soaks.
pub fn finish_merged(night: &Night, accepting: &Accepting, showing: &Showing, folder: &Path) -> Result<Exit, Failure> {
    let mut baseline = accepting.read()?;
    accept(night, accepting, &mut baseline)?;
    let report = NightReport::new(night, &baseline, [night.missing_shards(), night.unfinished()].concat());
    store(night, &report, folder)?;
    if let Some(path) = &showing.html {
        files::write_bytes(path, report.html().as_bytes())?;
    }
    show(&report, showing.format)
}
