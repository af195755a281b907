//! A graph, in whichever direction suits the room.

use super::{Drawing, cell_spans};
use crate::lesson::Sketch;
use crate::lesson::figure::Graph;
use crate::tui::theme::Theme;
use ratatui::layout::Size;
use ratatui::text::Line;

pub fn draw(graph: &Graph, room: Size, theme: Theme) -> Drawing {
    let sketch = Sketch::of(graph, room.width.into(), room.height.into());
    let body = sketch.lines.iter().map(|line| Line::from(cell_spans(line, theme))).collect();
    Drawing { body, focus: sketch.focus.map(|line| (line, line)), ..Drawing::default() }
}
