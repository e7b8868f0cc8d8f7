//! The quirks: as a list, as one explanation, and as the manual's page.

use serde::Serialize;

use super::{Page, Story};
use crate::log::{LogError, Reader};
use crate::replay::{Clock, MatchVerdict, Observer, ReplayEvent, Session, Settings};
use crate::wasp::model::{Grade, Quirk, Quirks, REVISION, Remedy};

#[derive(Serialize)]
pub struct Described {
    name: &'static str,
    grade: &'static str,
    /// The disputed rules of the engine on which it rests.
    assumptions: Vec<&'static str>,
    place: &'static str,
    mission: &'static str,
    effect: &'static str,
    remedy: &'static str,
    /// The faults that the remedy alone would let do harm.
    exposes: Vec<&'static str>,
    /// The steps in which to fix them, this fault last.
    order: Vec<Vec<&'static str>>,
    #[serde(skip)]
    quirk: Quirk,
}

#[derive(Serialize)]
pub struct Catalogue {
    revision: &'static str,
    quirks: Vec<Described>,
}

#[derive(Serialize)]
pub struct Explanation {
    revision: &'static str,
    #[serde(flatten)]
    quirk: Described,
    /// A text replay.
    example: &'static str,
    story: String,
}

impl Described {
    fn of(quirk: Quirk) -> Described {
        let entry = quirk.entry();
        let (grade, assumptions) = match entry.grade {
            Grade::Fault => ("fault", Vec::new()),
            Grade::Engine(rules) => ("engine", rules.split(", ").collect()),
            Grade::Deliberate => ("deliberate", Vec::new()),
        };
        let (name, place, mission, effect, remedy) =
            (entry.name, entry.place, entry.mission, entry.effect, entry.remedy);
        let names = |quirks: Quirks| quirks.iter().map(|quirk| quirk.entry().name).collect();
        let plan = Remedy::of(quirk, Quirks::all());
        let exposes = names(plan.exposes());
        let order = plan.steps().into_iter().map(names).collect();
        Described { name, grade, assumptions, place, mission, effect, remedy, exposes, order, quirk }
    }

    fn plan(&self) -> Remedy {
        Remedy::of(self.quirk, Quirks::all())
    }

    fn standing(&self) -> String {
        match self.grade {
            "engine" => format!("a fault that rests on an engine assumption: {}", self.assumptions.join(", ")),
            "deliberate" => "deliberate, so fixed does the same".into(),
            _ => "a fault".into(),
        }
    }
}

impl Catalogue {
    pub fn new() -> Catalogue {
        Catalogue { revision: REVISION, quirks: Quirks::all().iter().map(Described::of).collect() }
    }

    pub fn text(&self) -> String {
        let mut page = Page::default();
        for quirk in &self.quirks {
            page.line(format_args!("{:<31} {:<10} {}", quirk.name, quirk.grade, quirk.mission));
        }
        page.heading(format_args!(
            "{} quirks at {REVISION}. `wasp-replay explain NAME` shows one on its smallest example.",
            self.quirks.len()
        ));
        page.take()
    }

    pub fn markdown(&self) -> String {
        let mut page = Page::default();
        page.line("# Quirks");
        page.heading(format_args!(
            "What the mission does at `{REVISION}` that it does not mean to, or that surprises. `wasp-replay explain NAME` \
             plays a quirk's smallest example, and `--quirk-off NAME` turns its switch off in `faithful`. \
             `wasp-replay quirks --format markdown` writes this page."
        ));
        page.heading(
            "One fault can hide another, so a remedy says what it would expose, and gives an order that exposes none of \
             them. `hunt` derived these pairs from the models. It is a search, so a rare pair may be missing.",
        );
        for quirk in &self.quirks {
            page.heading(format_args!("## {}", quirk.name));
            page.heading(format_args!("{} It is {}.", quirk.mission, quirk.standing()));
            page.heading(format_args!("- Where: `{}`", quirk.place));
            page.line(format_args!("- In a match: {}", quirk.effect));
            page.line(format_args!("- Remedy: {}", quirk.plan()));
        }
        page.take()
    }
}

/// Hears a replay's story, and keeps no verdict.
pub struct Narrator<'a>(pub Story<'a>);

impl Observer for Narrator<'_> {
    fn on_event(&mut self, time: Clock, event: ReplayEvent<'_>) {
        self.0.tell(time, event);
    }

    fn verdict(&mut self, verdict: MatchVerdict) {
        for assumption in verdict.assumptions.iter() {
            self.0.page.line(format_args!("         assuming {assumption}: {}", assumption.described()[0]));
        }
    }
}

impl Explanation {
    pub fn of(quirk: Quirk) -> Result<Explanation, LogError> {
        let (example, settings, mut page) = (quirk.entry().example, Settings::default(), Page::default());
        let story = Story { page: &mut page, names: [settings.reference.name(), settings.variant.name()] };
        Session::play(Reader::new(example.as_bytes())?, settings, 0, &mut Narrator(story))?;
        Ok(Explanation { revision: REVISION, quirk: Described::of(quirk), example, story: page.take() })
    }

    pub fn text(&self) -> String {
        let (quirk, mut page) = (&self.quirk, Page::default());
        page.line(format_args!("{}: {}", quirk.name, quirk.standing()));
        page.heading(format_args!("The mission  {}", quirk.mission));
        page.line(format_args!("Where        {} (at {REVISION})", quirk.place));
        page.line(format_args!("In a match   {}", quirk.effect));
        page.line(format_args!("Remedy       {}", quirk.remedy));
        let plan = quirk.plan();
        if !plan.exposes().is_empty() {
            page.heading("Take care. This fault hides others, and the remedy alone would expose them:");
            for hidden in plan.exposes() {
                page.line(format_args!("  {hidden}: {}", hidden.entry().effect));
            }
            page.heading("Fix them in this order:");
            for (number, step) in (1..).zip(plan.order()) {
                page.line(format_args!("  {number}. {step}"));
            }
        }
        page.heading("Smallest example");
        page.take() + &self.story
    }
}
