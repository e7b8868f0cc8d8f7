//! What a test asks of the [`Checker`](super::Checker).
//!
//! The game's `assert` takes no array, so a test is compiled to `assert [request, operands...]`. That needs no new
//! command and no global, and unlike a bare operand the array reaches the checker even if a value is nil.

use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray, strum::FromRepr)]
pub enum Request {
    /// Its offset in the source, the condition, and perhaps the user's message.
    Assert,
    /// The result that the assertion needs, the command, both values, and the code of both.
    Compare,
    /// The value that the assertion needs, the value, and its code.
    Flag,
    /// This one and the rest are functions, and take `_this`.
    SwitchTo,
    Logged,
    LoggedAtBoot,
    Broadcasts,
    Errors,
}

impl Request {
    /// The name by which a test calls it.
    pub fn function_name(self) -> Option<&'static str> {
        match self {
            Request::Assert | Request::Compare | Request::Flag => None,
            Request::SwitchTo => Some("TEST_fnc_switchTo"),
            Request::Logged => Some("TEST_fnc_logged"),
            Request::LoggedAtBoot => Some("TEST_fnc_loggedAtBoot"),
            Request::Broadcasts => Some("TEST_fnc_broadcasts"),
            Request::Errors => Some("TEST_fnc_errors"),
        }
    }

    pub fn of_function(name: &str) -> Option<Request> {
        let is_named = |request: &Request| request.function_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        Request::VARIANTS.iter().copied().find(is_named)
    }
}
