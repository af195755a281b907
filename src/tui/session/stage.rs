//! Lecturing: figures one at a time, pauses for the room, and the way from a step to its what-if.

use super::Session;
use crate::base::words::mentions;
use crate::lesson::figure::{Body, Figure};
use crate::lesson::knob::Knob;
use crate::tui::Mode;

/// The lecturer's settings, which last from one exercise to the next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stage {
    pub is_projector: bool,
    pub asks_the_room: bool,
}

fn is_bare_axes(figure: &Figure) -> bool {
    matches!(&figure.body, Body::Chart(chart) if chart.series.iter().all(|series| series.points.is_empty()))
}

impl Session {
    pub fn set_stage(&mut self, stage: Stage) {
        if std::mem::replace(&mut self.stage, stage).is_projector != stage.is_projector {
            self.show_first_slide();
        }
    }

    /// The figures that this step changes. If it changes none, the one on show stays.
    pub(super) fn choose_slides(&mut self, before: &[Figure], shown: usize) {
        let figures = &self.view.figures;
        let is_news = |index: &usize| {
            let figure = &figures[*index];
            let is_fresh = !is_bare_axes(figure) && !before.contains(figure);
            // An animation changes every figure as it goes.
            !figure.is_spare && (is_fresh || self.view.animation.is_some())
        };
        self.slides = (0..figures.len()).filter(is_news).collect();
        if self.slides.is_empty() {
            self.slides.extend(figures.iter().position(|figure| Some(figure) == before.get(shown)));
        }
        self.show_first_slide();
    }

    fn show_first_slide(&mut self) {
        self.gallery.page = self.slides.first().copied().filter(|_| self.stage.is_projector).unwrap_or(0);
    }

    /// Turns to the step's next figure, so that a clicker alone gets through all of them.
    pub(super) fn next_slide(&mut self) -> bool {
        let turns = self.stage.is_projector && self.mode == Mode::Present && self.view.animation.is_none();
        let next = self.slides.iter().find(|&&slide| turns && slide > self.gallery.page);
        next.map(|&slide| self.gallery.page = slide).is_some()
    }

    /// Puts the question whose working starts here, if one does.
    pub(super) fn ask_the_room(&mut self) {
        let posed = (self.mode == Mode::Present).then(|| self.route.pose(&self.lesson, self.at)).flatten();
        if let Some(view) = posed.filter(|view| view.animation.is_none()) {
            (self.view, self.is_asking_the_room, self.player.due) = (view, true, None);
            self.choose_slides(&[], 0);
        }
    }

    /// Which of these knobs has most to do with this step.
    pub fn nearest_knob(&self, knobs: &[Knob]) -> usize {
        let id = self.stop().and_then(|stop| stop.question.as_deref()).unwrap_or("");
        let wording = self.wording().to_lowercase();
        let nearness = |knob: &Knob| {
            let name = knob.label.rsplit(' ').next().unwrap_or("").trim_matches(['(', ')']);
            let is_subject = id.split('.').skip(1).any(|subject| knob.path.iter().any(|key| key == subject));
            let is_in_heading = self.view.heading.split([' ', ':']).any(|word| word == name);
            (is_in_heading, is_subject, mentions(&wording, &knob.label.to_lowercase(), true))
        };
        (0..knobs.len()).rev().max_by_key(|&index| nearness(&knobs[index])).unwrap_or(0)
    }
}
