//! Cuts the match of each finding down to the fewest hardships, players and minutes that still show it.
//!
//! A try costs a whole match, so all findings are shrunk together, in rounds. Each proposes one smaller match, like
//! proposals are played once, and every finding learns from every match. The rounds do not depend on the threads.

use super::{Hardship, Mix};
use crate::diagnostic::Diagnostic;
use crate::soak::findings::{FindingKey, Sighting};
use crate::soak::series::{Case, Series, Trial, TrialResult};
use crate::soak::{Client, Evidence, Soak};

/// An endless wait is judged only this long after it began.
const JUDGING_MINUTES: f32 = 6.0;

struct Target<'a> {
    key: &'a FindingKey,
    evidence: &'a mut Evidence,
}

/// Spends at most about the time of that many whole matches. Says how many findings were left unfinished.
pub fn shrink(series: &Series, soak: &mut Soak, findings: &[Diagnostic], matches: u32) -> usize {
    let keys: Vec<FindingKey> = findings.iter().map(FindingKey::of).collect();
    let wanted = soak.evidence_mut().filter(|(key, _)| keys.contains(key));
    let mut targets: Vec<Target> = wanted.map(|(key, evidence)| Target { key, evidence }).collect();
    let Some(shared_seed) = targets.iter().map(|target| target.evidence.case.seed).min() else { return 0 };
    let mut budget = matches as f32 * Trial::cost_of(series.plan.minutes);
    let mut played: Vec<TrialResult> = Vec::new();
    loop {
        let proposals: Vec<Trial> = targets.iter().filter_map(|it| it.propose(series, shared_seed, &played)).collect();
        let unfinished = proposals.len();
        let trials = affordable(merged(proposals), budget);
        if trials.is_empty() || series.is_stopped() {
            return unfinished;
        }
        for result in series.try_all(series.mission, &trials) {
            budget -= Trial::cost_of(result.minutes_played());
            targets.iter_mut().for_each(|target| target.learn(&result));
            played.push(result);
        }
    }
}

/// One match serves all that ask for the same seed, players and mix.
fn merged(proposals: Vec<Trial>) -> Vec<Trial> {
    let mut trials: Vec<Trial> = Vec::new();
    for proposal in proposals {
        match trials.iter_mut().find(|trial| trial.case.starts_like(&proposal.case)) {
            Some(trial) => {
                trial.case.minutes = trial.case.minutes.max(proposal.case.minutes);
                trial.wanted.extend(proposal.wanted);
            }
            None => trials.push(proposal),
        }
    }
    trials
}

/// Those that serve the most findings for their cost come first.
fn affordable(mut trials: Vec<Trial>, mut budget: f32) -> Vec<Trial> {
    let cost_each = |trial: &Trial| Trial::cost_of(trial.case.minutes) / trial.wanted.len() as f32;
    trials.sort_by(|a, b| cost_each(a).total_cmp(&cost_each(b)));
    trials.retain(|trial| {
        let cost = Trial::cost_of(trial.case.minutes);
        let is_affordable = cost <= budget;
        budget -= if is_affordable { cost } else { 0.0 };
        is_affordable
    });
    trials
}

impl Target<'_> {
    fn propose(&self, series: &Series, shared_seed: u64, played: &[TrialResult]) -> Option<Trial> {
        let sighting = self.evidence.sighting;
        let is_untried = |case: &Case| !played.iter().any(|result| result.answers(case, sighting));
        let case = smaller_cases(&self.evidence.case, sighting, series, shared_seed).into_iter().find(is_untried)?;
        Some(Trial { case, wanted: vec![(self.key.clone(), sighting)] })
    }

    fn learn(&mut self, result: &TrialResult) {
        let Some(sighting) = result.sighting_of(self.key, self.evidence.sighting.severity) else { return };
        let case = result.case.cut_at(sighting);
        if case.size() < self.evidence.case.size() {
            self.evidence.case = case;
            self.evidence.sighting = sighting;
            self.evidence.is_shrunk = true;
        }
    }
}

/// The boldest cuts first.
fn smaller_cases(best: &Case, sighting: Sighting, series: &Series, shared_seed: u64) -> Vec<Case> {
    // Any change reshuffles the match, so a finding may come somewhat later than it did.
    let patient_minutes = if sighting.needs_end { best.minutes } else { (best.minutes * 2.0).min(series.plan.minutes) };
    let patient = Case { minutes: patient_minutes, ..best.clone() };
    let calm = |seed, players| Case { seed, players, mix: Mix::default(), minutes: patient_minutes };
    let mut cases = vec![calm(shared_seed, 0), calm(shared_seed, best.players)];
    if sighting.needs_end {
        let first = sighting.minutes();
        let lengths = [first, first + JUDGING_MINUTES, (best.minutes / 2.0).ceil()];
        cases.extend(lengths.map(|minutes| Case { minutes, ..best.clone() }));
    }
    cases.extend(smaller_mixes(&best.mix).into_iter().map(|mix| Case { mix, ..patient.clone() }));
    for players in [0, 1, best.players / 2, best.players.saturating_sub(1)] {
        cases.extend((players < best.players).then(|| with_players(&patient, players)));
    }
    cases.extend((best.players == 0).then(|| calm(best.seed, 0)));
    cases.retain(|case| case.size() < best.size());
    cases
}

/// Without each half, then without each quarter, and so on.
fn smaller_mixes(mix: &Mix) -> Vec<Mix> {
    let hardships = mix.hardships();
    let mut mixes = Vec::new();
    let mut length = hardships.len().div_ceil(2);
    while length > 0 {
        for start in (0..hardships.len()).step_by(length) {
            let after = hardships.iter().skip(start + length);
            mixes.push(hardships[..start].iter().chain(after).cloned().collect());
        }
        length = if length == 1 { 0 } else { length.div_ceil(2) };
    }
    mixes
}

fn with_players(case: &Case, players: u8) -> Case {
    let is_kept =
        |hardship: &&Hardship| !matches!(hardship, Hardship::Visits(Client::Player(number), _) if *number > players);
    Case { players, mix: case.mix.hardships().iter().filter(is_kept).cloned().collect(), ..case.clone() }
}
