//! The keys of the screen underneath, and how to write answers.

use super::Overlay;
use crate::lesson::figure::Role;
use crate::tui::canvas::{Canvas, centred, overflow};
use crate::tui::command::{Command, Screen, moved};
use crate::tui::keys::{self, Action, Context};
use crate::tui::text::{self, fit, span};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

const KEY_COLUMN: usize = 15;
const ANSWERS: [(&str, &str); 6] = [
    (
        "A number",
        "0.85, 85%, 17/20 or (0.6+0.8+1+1)/4. If you round, keep three significant digits, or two below 1.",
    ),
    ("A list", "0.4, 0.6, 1"),
    ("An order", "T2 T1 T3, or with commas or arrows"),
    ("A set", "S1 S3, in any order and any letter case, or none"),
    ("Yes or no", "yes, no, y, n, O, X, 예, 아니오"),
    ("A pair", "TTF FTF, or two tests by their names"),
];

pub struct Help {
    about: Context,
    top: usize,
}

impl Help {
    pub fn new(about: Context) -> Self {
        Self { about, top: 0 }
    }
}

impl Overlay for Help {}

impl Screen for Help {
    fn context(&self) -> Context {
        Context::Help
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        self.top = moved(self.top, usize::MAX, action)?;
        Some(Command::Nothing)
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, width) = (canvas.theme, usize::from(area.width.min(90)).saturating_sub(4));
        let entry = |name: &str, help: &str| {
            text::signed(&fit(name, KEY_COLUMN), help, theme.accent(), Style::new(), width)
        };
        let mut lines = vec![];
        for binding in keys::bindings(self.about) {
            let names = binding.key_names(self.about);
            lines.extend(entry(
                &if names.is_empty() { "in F2".into() } else { names[..names.len().min(2)].join(" ") },
                binding.help,
            ));
        }
        lines.extend([Line::default(), Line::from(span("Writing answers", theme.style(Role::Heading)))]);
        lines.extend(ANSWERS.iter().flat_map(|(name, help)| entry(name, help)));
        lines.extend(text::paragraph(
            "An answer that cannot be read costs nothing. The mouse clicks and scrolls too.",
            theme.muted(),
            width,
        ));
        let panel = centred(area, 90, lines.len() as u16 + 2);
        let inner = canvas.panel(panel, "Help", true);
        let hidden = lines.len().saturating_sub(inner.height.into());
        self.top = self.top.min(hidden);
        canvas.edge_note(
            panel,
            false,
            Line::from(span(overflow(self.top, hidden - self.top, false, false), theme.accent())),
        );
        canvas.lines(lines.into_iter().skip(self.top), inner);
    }
}
