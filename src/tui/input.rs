//! Tidying the events that arrive together.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// Drops key releases, and a terminal's late answer to the question about its colours.
pub fn pressed(events: Vec<Event>) -> Vec<Event> {
    let mut in_answer = false;
    let is_kept = |event: &Event| {
        let Event::Key(KeyEvent { code, modifiers, kind, .. }) = event else { return true };
        let was_in_answer = in_answer;
        match (code, *modifiers) {
            (KeyCode::Char(']'), KeyModifiers::ALT) => in_answer = true,
            (KeyCode::Char('\\'), KeyModifiers::ALT) | (KeyCode::Char('g'), KeyModifiers::CONTROL) => {
                in_answer = false
            }
            _ => {}
        }
        !was_in_answer && !in_answer && *kind != KeyEventKind::Release
    };
    events.into_iter().filter(is_kept).collect()
}

/// The text that opens a burst of keys, and how many keys it took, if it can only be a paste:
/// nobody types on after a Tab or an Enter within the same instant. Windows pastes this way.
pub fn pasted(events: &[Event]) -> Option<(String, usize)> {
    let character = |event: &Event| match event {
        Event::Key(key) => match (key.code, key.modifiers - KeyModifiers::SHIFT) {
            (KeyCode::Char(character), KeyModifiers::NONE) => Some(character),
            (KeyCode::Enter, _) => Some('\r'),
            (KeyCode::Char('j'), KeyModifiers::CONTROL) => Some('\n'),
            (KeyCode::Tab, KeyModifiers::NONE) => Some('\t'),
            _ => None,
        },
        _ => None,
    };
    let text: String = events.iter().map_while(character).collect();
    let keys = text.chars().count();
    text.trim_matches(['\t', '\r', '\n']).contains(['\t', '\r', '\n']).then_some((text, keys))
}
