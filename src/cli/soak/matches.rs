//! Plays the matches of a soak, and stores their logs.

use std::path::{Path, PathBuf};

use super::Soak;
use crate::cli::progress::Progress;
use crate::cli::replay::Night;
use crate::cli::{Failure, files, logs};
use crate::replay::{Clock, Settings};
use crate::report::{Choice, Report, Style};
use crate::search::in_parallel;
use crate::soak::{self, Case, Chaos, Mission, Played, Series};
use crate::wasp::Map;

/// Chaos learns between two batches, so their sizes must not depend on the threads. Each is twice the last.
const FIRST_BATCH: usize = 8;
const BATCH_MAX: usize = 64;
const BASE_FOLDER: &str = "base";

impl Soak {
    /// Gives what the mission's matches found, and then the base's.
    pub(super) fn play_all(&self, series: &Series) -> Result<(soak::Soak, soak::Soak), Failure> {
        let seeds = self.own_seeds();
        let progress = Progress::of_matches(seeds.len(), self.minutes * 60.0);
        let mut chaos = self.chaos.then(|| Chaos::new(series));
        let mut soak = soak::Soak::default();
        let mut base_soak = soak::Soak::default();
        let mut lines_run = 0;
        for batch in batches(&seeds) {
            let cases: Vec<Case> = batch.iter().map(|&seed| self.case(series, chaos.as_mut(), seed)).collect();
            let play = |(): &mut (), index: usize| {
                let is_due = !series.is_stopped() || batch[index] == seeds[0];
                is_due.then(|| self.play(series, &cases[index], &progress)).transpose()
            };
            for (case, played) in cases.iter().zip(in_parallel(cases.len(), series.threads, || (), play)) {
                let Some((played, base_played)) = played? else { continue };
                soak.add(case, played);
                if let Some(played) = base_played {
                    base_soak.add(case, played);
                }
                if let Some(chaos) = &mut chaos {
                    let lines_before = std::mem::replace(&mut lines_run, soak.lines_run());
                    chaos.learn(&case.mix, lines_run - lines_before);
                }
            }
        }
        Ok((soak, base_soak))
    }

    fn own_seeds(&self) -> Vec<u64> {
        let all = (u64::from(self.seed)..).take(self.seeds as usize);
        all.skip(self.shard.number as usize - 1).step_by(self.shard.of as usize).collect()
    }

    fn case(&self, series: &Series, chaos: Option<&mut Chaos>, seed: u64) -> Case {
        let mut mix = chaos.map(|chaos| chaos.draw(seed)).unwrap_or_default();
        self.mix.hardships().iter().for_each(|hardship| mix.set(hardship.clone()));
        series.case(seed, mix)
    }

    fn play(&self, series: &Series, case: &Case, progress: &Progress) -> Result<(Played, Option<Played>), Failure> {
        let plan = series.plan_of(case);
        let show_progress = |time: f32| progress.add_second(case.seed, Clock::from(time));
        let Some(base) = series.base else {
            let played = soak::play(series.mission, &plan, case.seed, series.stop, &show_progress);
            return Ok((store_logs(played, &self.out)?, None));
        };
        let (played, base_played) =
            soak::play_both([series.mission, base], &plan, case.seed, series.stop, &show_progress);
        Ok((store_logs(played, &self.out)?, Some(store_logs(base_played, &self.out.join(BASE_FOLDER))?)))
    }

    /// The page that `replay --html` makes of the servers' logs.
    pub(super) fn page(&self, mission: &Mission, soak: &soak::Soak) -> Result<String, Failure> {
        let map = Map::of(&mission.files).ok();
        let settings = Settings { map: map.as_ref(), ..Settings::default() };
        let mut report = Report::new(Style::Json, Choice::All, [settings.reference.name(), settings.variant.name()]);
        report.draw_page();
        let paths: Vec<PathBuf> =
            soak.matches.iter().map(|played| folder_of(&self.out, played.seed).join("server.rpt")).collect();
        let night = Night::of(logs::find(&paths)?)?;
        Progress::during("drawing", || night.play(settings, &mut report))?;
        Ok(report.take_page().unwrap_or_default())
    }
}

fn batches(mut seeds: &[u64]) -> Vec<&[u64]> {
    let mut batches = Vec::new();
    let mut size = FIRST_BATCH;
    while !seeds.is_empty() {
        let (batch, rest) = seeds.split_at(size.min(seeds.len()));
        batches.push(batch);
        seeds = rest;
        size = BATCH_MAX.min(size * 2);
    }
    batches
}

/// Gives the rest of the match.
fn store_logs(mut played: Played, out: &Path) -> Result<Played, Failure> {
    let folder = folder_of(out, played.summary.seed);
    files::create_folder(&folder)?;
    for log in std::mem::take(&mut played.logs) {
        files::write_log_bytes(&folder.join(format!("{}.rpt", log.name)), log.text.as_bytes())?;
    }
    Ok(played)
}

fn folder_of(out: &Path, seed: u64) -> PathBuf {
    out.join(format!("seed-{seed}"))
}
