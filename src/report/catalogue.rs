//! The quirks: as a list, as one explanation, and as the manual's page.

use serde::Serialize;

use super::{Page, Story};
use crate::log::{LogError, Reader};
use crate::replay::{Audience, Clock, MatchVerdict, Scene, Session, Settings};
use crate::wasp::model::{Grade, Quirk, Quirks, REVISION};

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
        Described { name, grade, assumptions, place, mission, effect, remedy }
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
        for quirk in &self.quirks {
            page.heading(format_args!("## {}", quirk.name));
            page.heading(format_args!("{} It is {}.", quirk.mission, quirk.standing()));
            page.heading(format_args!("- Where: `{}`", quirk.place));
            page.line(format_args!("- In a match: {}", quirk.effect));
            page.line(format_args!("- Remedy: {}", quirk.remedy));
        }
        page.take()
    }
}

/// Hears a replay's story, and keeps no verdict.
pub struct Narrator<'a>(pub Story<'a>);

impl Audience for Narrator<'_> {
    fn scene(&mut self, time: Clock, scene: Scene<'_>) {
        self.0.tell(time, scene);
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
        page.heading("Smallest example");
        page.take() + &self.story
    }
}
