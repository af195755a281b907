//! A graph, in whichever direction suits the room.

use super::{Drawing, cell_spans};
use crate::lesson::Sketch;
use crate::lesson::figure::Graph;
use crate::tui::theme::Theme;
use ratatui::layout::Size;
use ratatui::text::Line;
use std::cell::RefCell;
use std::collections::VecDeque;

const MOST_KEPT: usize = 8;

thread_local! {
    /// A figure is measured several times for each frame, and finding ways for its edges is costly.
    static RECENT: RefCell<VecDeque<(Size, Graph, Sketch)>> = RefCell::default();
}

pub fn draw(graph: &Graph, room: Size, theme: Theme) -> Drawing {
    RECENT.with_borrow_mut(|recent| {
        let known = recent.iter().position(|(size, drawn, _)| *size == room && drawn == graph);
        let at = known.unwrap_or_else(|| {
            recent.truncate(MOST_KEPT - 1);
            recent.push_front((
                room,
                graph.clone(),
                Sketch::of(graph, room.width.into(), room.height.into()),
            ));
            0
        });
        let sketch = &recent[at].2;
        let body = sketch.lines.iter().map(|line| Line::from(cell_spans(line, theme))).collect();
        Drawing { body, focus: sketch.focus.map(|line| (line, line)), ..Drawing::default() }
    })
}
