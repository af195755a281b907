//! Colours by role, for white paper. The hues are Okabe and Ito's, darkened to read as text.

use crate::lesson::figure::Role;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

pub const INK: Colour = Colour(26, 26, 26);
pub const GREY: Colour = Colour(102, 102, 102);
pub const FAINT: Colour = Colour(217, 217, 217);
pub const WHITE: Colour = Colour(255, 255, 255);
pub const BLUE: Colour = Colour(0, 98, 163);
const ORANGE: Colour = Colour(176, 92, 0);
const GREEN: Colour = Colour(0, 120, 86);
const RED: Colour = Colour(190, 40, 30);
const PURPLE: Colour = Colour(146, 56, 140);
const OCHRE: Colour = Colour(128, 104, 0);
const TEAL: Colour = Colour(0, 122, 138);

impl Colour {
    /// A pale background of the same hue.
    pub fn tint(self) -> Self {
        WHITE.towards(self, 0.15)
    }

    fn towards(self, other: Self, share: f64) -> Self {
        let mix =
            |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
        Self(mix(self.0, other.0), mix(self.1, other.1), mix(self.2, other.2))
    }
}

/// As six hexadecimal digits.
impl std::fmt::Display for Colour {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:02X}{:02X}{:02X}", self.0, self.1, self.2)
    }
}

pub fn ink(role: Role) -> Colour {
    match role {
        Role::Plain | Role::Heading => INK,
        Role::Muted => GREY,
        Role::Focus | Role::ParentA => BLUE,
        Role::New | Role::Good => GREEN,
        Role::Bad => RED,
        Role::ParentB | Role::Literal => ORANGE,
        Role::Mutated | Role::Keyword => PURPLE,
        Role::Asked => OCHRE,
        Role::Series(index) => [BLUE, ORANGE, GREEN, PURPLE, OCHRE, TEAL][index % 6],
    }
}

pub fn is_bold(role: Role) -> bool {
    !matches!(role, Role::Plain | Role::Muted | Role::Keyword | Role::Literal | Role::Series(_))
}

/// From pale for 0 to dark for 1, which a printer without colour keeps.
pub fn heat(level: f64) -> Colour {
    Colour(244, 248, 252).towards(Colour(8, 69, 130), level.clamp(0.0, 1.0))
}
