//! The verdict of `check`.

use serde_json::{Value as Json, json};
use std::sync::Arc;

use super::annotations::annotations;
use super::html::findings_page;
use super::sarif::sarif;
use super::{diagnostic, plain};
use crate::check::{Checked, Finding, NOT_READ, Verdict, explained, is_syntax_error};
use crate::diagnostic::{Diagnostic, Severity};
use crate::mission::MissionFiles;
use crate::replay::words::counted;

const TITLE: &str = "wasp-replay check";

pub struct Report<'a> {
    pub missions: &'a [Arc<MissionFiles>],
    pub checked: &'a [Checked],
    pub base: Option<String>,
    pub verdict: &'a Verdict,
    /// The ids in the baseline that nothing matches.
    pub stale: &'a [String],
    pub has_booted: bool,
    pub shows_notes: bool,
}

impl Report<'_> {
    fn shown(&self) -> Vec<&Finding> {
        let is_shown = |it: &Diagnostic| self.shows_notes || it.severity != Severity::Note || it.code == NOT_READ;
        self.verdict.findings.iter().filter(|finding| is_shown(&finding.diagnostic)).collect()
    }

    /// What a reader sees first: if some code does not parse, that alone.
    fn first_news(&self) -> Vec<&Finding> {
        let (unparsed, others): (Vec<_>, Vec<_>) =
            self.shown().into_iter().partition(|it| is_syntax_error(&it.diagnostic));
        if unparsed.is_empty() { others } else { unparsed }
    }

    /// With paths from the mission's folder.
    fn in_mission(&self, findings: &[&Finding]) -> Vec<Diagnostic> {
        findings.iter().map(|finding| self.with_maps(finding)).collect()
    }

    /// With paths from the repository's root.
    fn in_repository(&self, findings: &[&Finding]) -> Vec<Diagnostic> {
        findings.iter().map(|it| self.with_maps(it).under(&self.missions[it.missions[0]].folder)).collect()
    }

    fn with_maps(&self, finding: &Finding) -> Diagnostic {
        if finding.missions.len() == self.missions.len() {
            return finding.diagnostic.clone();
        }
        let maps: Vec<&str> = finding.missions.iter().map(|&index| self.map_name(index)).collect();
        finding.diagnostic.clone().with_note(format!("only on {}", maps.join(" and ")))
    }

    /// Its map, unless another mission has the same.
    fn map_name(&self, index: usize) -> &str {
        let mission = &self.missions[index];
        let on_this_map = self.missions.iter().filter(|other| other.world_name == mission.world_name);
        if on_this_map.count() == 1 { &mission.world_name } else { &mission.label }
    }

    pub fn text(&self) -> String {
        let lines: String = self.summary().iter().map(|line| plain(line) + "\n").collect();
        diagnostic::text(&self.in_mission(&self.first_news())) + &lines
    }

    pub fn markdown(&self) -> String {
        diagnostic::markdown(TITLE, &self.summary(), &self.in_mission(&self.first_news()))
    }

    pub fn html(&self) -> String {
        findings_page(TITLE, &self.summary(), &self.in_mission(&self.first_news()))
    }

    pub fn annotations(&self) -> String {
        annotations(&self.in_repository(&self.first_news()))
    }

    pub fn sarif(&self) -> String {
        let codes = explained();
        let describe = |code: &str| codes.iter().find(|it| it.code == code).map(|it| it.summary.to_owned());
        sarif(&self.in_repository(&self.shown()), describe)
    }

    fn summary(&self) -> Vec<String> {
        let read = |(mission, checked): (&Arc<MissionFiles>, &Checked)| {
            format!("Read {} of {}.", counted(checked.files, "file"), mission.label)
        };
        let mut lines: Vec<String> = self.missions.iter().zip(self.checked).map(read).collect();
        let boot = if self.has_booted { "Booted a simulated server and its clients." } else { "No server was booted." };
        lines.push(boot.into());
        if let Some(base) = &self.base {
            lines.push(format!("Left out: {} that {base} has too.", counted(self.verdict.in_base, "finding")));
        }
        if self.verdict.accepted > 0 {
            lines.push(format!("Left out: {}.", counted(self.verdict.accepted, "accepted finding")));
        }
        if let hidden @ 1.. = self.verdict.findings.len() - self.shown().len() {
            lines.push(format!(
                "Left out: {} (weaker, or in files that nothing runs). --notes shows them.",
                counted(hidden, "note")
            ));
        }
        if !self.stale.is_empty() {
            lines.push(format!("No longer found: {}. --accept drops them.", counted(self.stale.len(), "baseline id")));
        }
        lines.push(self.conclusion());
        lines
    }

    fn conclusion(&self) -> String {
        let new = if self.base.is_some() { "new " } else { "" };
        let first_news = self.first_news();
        let held_back = self.shown().len() - first_news.len();
        if held_back > 0 {
            let errors = counted(first_news.len(), &format!("{new}syntax error"));
            return format!("{errors}. Fix what does not parse to see {}.", counted(held_back, "further finding"));
        }
        let count = |severity| counted(self.verdict.count(severity), &format!("{new}{severity}"));
        let counts = format!("{}, {}", count(Severity::Error), count(Severity::Warning));
        match (self.verdict.count(Severity::Unknown), first_news.first().map(|it| &it.diagnostic)) {
            (0, None) => format!("{counts}."),
            (0, Some(first)) => format!("{counts}. To learn more of one: wasp-replay explain {}", first.code),
            (unknown, _) => format!("{counts}, and {unknown} that could not be decided."),
        }
    }

    pub fn json(&self) -> Json {
        let files = self.checked.iter().map(|checked| checked.files).sum();
        let mut report = diagnostic::json(files, &self.in_mission(&self.shown()));
        report["summary"]["in_base"] = self.verdict.in_base.into();
        report["summary"]["accepted"] = self.verdict.accepted.into();
        report["summary"]["booted"] = self.has_booted.into();
        let mission =
            |it: &Arc<MissionFiles>| json!({ "mission": it.label, "folder": it.folder, "map": it.world_name });
        report["missions"] = self.missions.iter().map(mission).collect();
        report["base"] = json!(self.base);
        report["stale"] = json!(self.stale);
        report
    }
}
