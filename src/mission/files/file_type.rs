//! What a file's name says of its content.

/// Pictures, sounds, models and programs.
const MEDIA_EXTENSIONS: [&str; 23] = [
    "paa", "pac", "jpg", "jpeg", "png", "tga", "gif", "bmp", "psd", "ogg", "ogv", "wss", "wav", "mp3", "lip", "p3d",
    "rtm", "bin", "dll", "exe", "zip", "7z", "rar",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Script,
    /// A user's test or invariant, which the game never runs.
    Test(TestKind),
    /// A script in the engine's older language.
    Sqs,
    StateMachine,
    /// `description.ext` or `mission.sqm`.
    Config,
    /// A header, a template or a string table.
    Supporting,
    Archive,
    Media,
    /// It may be text that a script includes or runs.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestKind {
    /// `*.test.sqf`.
    Test,
    /// `*.invariant.sqf`.
    Invariant,
}

impl TestKind {
    pub fn of(path: &str) -> Option<TestKind> {
        let path = path.to_ascii_lowercase();
        [TestKind::Test, TestKind::Invariant].into_iter().find(|kind| path.ends_with(kind.ending()))
    }

    pub fn ending(self) -> &'static str {
        match self {
            TestKind::Test => ".test.sqf",
            TestKind::Invariant => ".invariant.sqf",
        }
    }
}

impl FileType {
    pub fn of(path: &str) -> FileType {
        let name = path.rsplit(['\\', '/']).next().unwrap_or(path);
        let Some((stem, extension)) = name.rsplit_once('.') else { return FileType::Other };
        match extension.to_ascii_lowercase().as_str() {
            // macOS keeps a file's attributes in a binary twin whose name starts so.
            _ if name.starts_with("._") => FileType::Media,
            "sqf" => TestKind::of(name).map_or(FileType::Script, FileType::Test),
            "sqs" => FileType::Sqs,
            "fsm" => FileType::StateMachine,
            "ext" | "sqm" => FileType::Config,
            "hpp" | "h" | "inc" | "cpp" | "template" => FileType::Supporting,
            "xml" | "csv" if stem.eq_ignore_ascii_case("stringtable") => FileType::Supporting,
            "pbo" => FileType::Archive,
            other if MEDIA_EXTENSIONS.contains(&other) => FileType::Media,
            _ => FileType::Other,
        }
    }

    /// Whether its content is part of what the mission does.
    pub fn is_code(self) -> bool {
        !matches!(self, FileType::Test(_) | FileType::Archive | FileType::Media | FileType::Other)
    }

    pub fn may_be_text(self) -> bool {
        !matches!(self, FileType::Archive | FileType::Media)
    }
}
