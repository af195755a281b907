//! Styles by role, for dark and light backgrounds, for no colour at all, and in plain ASCII.
//!
//! The hues follow Okabe and Ito's palette for colour-blind eyes, from the 256 colours that every
//! terminal has.

use crate::lesson::figure::Role;
use ratatui::style::{Color, Style};
use std::time::Duration;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Appearance {
    /// Draw with ASCII only, for consoles that show symbols double width
    #[arg(long, global = true)]
    pub ascii: bool,
    /// The terminal's background. The default is to ask the terminal
    #[arg(long, global = true, value_enum, env = "EVOTUTOR_THEME")]
    pub theme: Option<Background>,
    /// For a lecture hall: high contrast, one figure at a time, and results in large type
    #[arg(long, global = true)]
    pub projector: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Background {
    Dark,
    Light,
}

#[derive(Debug, Clone, Copy)]
pub struct Theme {
    /// `None` for no colour.
    pub background: Option<Background>,
    pub is_ascii: bool,
    pub is_projector: bool,
}

/// Each for a dark background and a light one, and then the same on a projector.
type Shades = [u8; 4];
const BLUE: Shades = [75, 26, 117, 19];
const ORANGE: Shades = [215, 130, 214, 94];
const GREEN: Shades = [78, 29, 120, 22];
const RED: Shades = [210, 160, 217, 124];
const PURPLE: Shades = [177, 91, 219, 90];
const YELLOW: Shades = [221, 94, 226, 58];
const TEAL: Shades = [80, 30, 123, 23];
const GREY: Shades = [246, 242, 252, 237];
const FAINT: Shades = [240, 249, 248, 241];
const BLACK: Color = Color::Indexed(16);
const WHITE: Color = Color::Indexed(231);

impl Appearance {
    pub fn spell(&self, text: String) -> String {
        if self.ascii { text.chars().map(ascii).collect() } else { text }
    }

    pub(super) fn detect(&self) -> Theme {
        let is_colourless = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Theme {
            background: (!is_colourless).then(|| self.theme.unwrap_or_else(ask_the_terminal)),
            is_ascii: self.ascii,
            is_projector: self.projector,
        }
    }
}

fn ask_the_terminal() -> Background {
    // A local terminal answers at once or never; a remote one takes a round trip.
    let mut options = terminal_colorsaurus::QueryOptions::default();
    options.timeout = Duration::from_millis(if std::env::var_os("SSH_TTY").is_some() { 400 } else { 25 });
    match terminal_colorsaurus::theme_mode(options) {
        Ok(terminal_colorsaurus::ThemeMode::Light) => Background::Light,
        _ => Background::Dark,
    }
}

impl Theme {
    fn colour(self, shades: Shades) -> Style {
        let shade = |background| shades[background as usize + 2 * usize::from(self.is_projector)];
        self.background.map_or(Style::new(), |background| Style::new().fg(Color::Indexed(shade(background))))
    }

    /// The ink and the paper that a projector has in place of the terminal's own.
    pub fn stark(self) -> Option<(Color, Color)> {
        let background = self.background.filter(|_| self.is_projector)?;
        Some(if background == Background::Dark { (WHITE, BLACK) } else { (BLACK, WHITE) })
    }

    pub fn style(self, role: Role) -> Style {
        match role {
            Role::Plain => Style::new(),
            Role::Muted if self.background.is_none() && !self.is_projector => Style::new().dim(),
            Role::Muted => self.colour(GREY),
            Role::Heading => Style::new().bold(),
            Role::Focus => self.colour(BLUE).bold(),
            Role::New | Role::Good => self.colour(GREEN).bold(),
            Role::Bad => self.colour(RED).bold(),
            Role::ParentA => self.colour(BLUE).bold(),
            Role::ParentB => self.colour(ORANGE).bold().underlined(),
            Role::Mutated => self.colour(PURPLE).bold().reversed(),
            Role::Asked => self.colour(YELLOW).bold(),
            Role::Keyword => self.colour(PURPLE),
            Role::Literal => self.colour(ORANGE),
            Role::Series(index) => self.colour([BLUE, ORANGE, GREEN, PURPLE, YELLOW, TEAL][index % 6]),
        }
    }

    /// A tile from dark for 0 to bright for 1, on the viridis scale, with text that reads on it.
    pub fn heat(self, level: f64) -> Option<Style> {
        const RAMP: [u8; 10] = [53, 54, 61, 25, 31, 37, 72, 114, 149, 227];
        let step = (level * (RAMP.len() - 1) as f64).round() as usize;
        self.background.map(|_| {
            Style::new().bg(Color::Indexed(RAMP[step])).fg(Color::Indexed(if step < 5 { 231 } else { 16 }))
        })
    }

    pub fn square(self, is_dark: bool) -> Style {
        let shades = if is_dark { [235, 251] } else { [239, 255] };
        self.background
            .map_or(Style::new(), |background| Style::new().bg(Color::Indexed(shades[background as usize])))
    }

    pub fn muted(self) -> Style {
        self.style(Role::Muted)
    }

    pub fn accent(self) -> Style {
        self.style(Role::Focus)
    }

    pub fn border(self, has_focus: bool) -> Style {
        if has_focus { self.colour(BLUE) } else { self.colour(FAINT) }
    }
}

/// One ASCII character for each symbol that the app draws. Letters of any script stay.
pub fn ascii(character: char) -> char {
    match character {
        '─' | '━' | '−' | '–' | '—' => '-',
        '│' | '┃' | '▌' | '⏸' => '|',
        '░' | '┊' => ':',
        '▒' => '=',
        '▓' => '%',
        '♛' => 'Q',
        'δ' => 'd',
        'θ' => 'p',
        '√' => 'V',

        '▁' => '_',
        '\u{2500}'..='\u{257f}' | '✓' => '+',
        '\u{2580}'..='\u{259f}' | '■' | '◆' => '#',
        '●' | '•' | '×' | '★' => '*',
        '○' | '□' => 'o',
        '▲' | '↑' => '^',
        '▼' | '↓' => 'v',
        '→' | '▸' | '▶' | '›' | '↳' => '>',
        '←' | '◀' | '‹' | '⏎' => '<',
        '✗' => 'x',
        '·' | '…' | '\u{2800}'..='\u{28ff}' => '.',
        '≈' => '~',
        '′' | '‘' | '’' => '\'',
        '“' | '”' => '"',
        '␣' => '_',
        '⌈' => '[',
        '⌉' => ']',
        'μ' => 'u',
        'λ' => 'l',
        'Σ' => 'S',
        '\u{fffd}' => '?',
        other => other,
    }
}
