//! The commit that a night compares with, if the user names none.

use crate::mission::History;

pub struct DefaultBase {
    pub commit: String,
    /// Why it is this one, in words that follow its name.
    pub reason: &'static str,
}

/// Takes the older of two commits. Going by the remote alone would pass all that a pull brings in. Going by the last
/// night alone would leave the first night with nothing to compare.
pub fn default_base(history: &History, last_green: Option<&str>) -> Option<DefaultBase> {
    let last_green = last_green.and_then(|commit| history.common_ancestor(&history.commit, commit));
    let published = history.last_published();
    let (commit, reason) = match (last_green, published) {
        (Some(green), None) => (green, "where the nights were last green"),
        (Some(green), Some(published)) if is_older(history, &green, &published) => {
            (green, "where the nights were last green")
        }
        (_, Some(published)) => (published, "the newest commit here that the remote's main branch has"),
        (None, None) if history.is_edited => (history.commit.clone(), "the last commit"),
        (None, None) => (history.parent()?, "the commit before this one"),
    };
    Some(DefaultBase { commit, reason })
}

fn is_older(history: &History, commit: &str, other: &str) -> bool {
    commit != other && history.common_ancestor(commit, other).as_deref() == Some(commit)
}
