//! The values of the type `SIDE`.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Side {
    West,
    East,
    #[strum(to_string = "GUER")]
    Resistance,
    #[strum(to_string = "CIV")]
    Civilian,
    Logic,
    Enemy,
    Friendly,
    /// The side of a null object.
    Unknown,
}
