//! One idea on one screen.

use super::animation::Animation;
use super::figure::Figure;
use super::{Known, ParagraphKind, Prose};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Step {
    pub(super) heading: String,
    /// Said before the question. It must not give the answer away.
    pub(super) lead: Prose,
    /// Said once the answer is known.
    pub(super) working: Prose,
    pub(super) figures: Vec<Figure>,
    pub(super) animation: Option<Arc<dyn Animation>>,
}

/// A step as one reader may see it now.
#[derive(Clone, Default)]
pub struct View {
    pub heading: String,
    /// The author's wording of the part that starts here.
    pub part_prompt: Prose,
    pub lead: Prose,
    pub working: Prose,
    pub figures: Vec<Figure>,
    pub animation: Option<Arc<dyn Animation>>,
}

impl Step {
    pub fn new(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), ..Self::default() }
    }

    pub fn lead(mut self, text: impl Into<String>) -> Self {
        self.lead.push(ParagraphKind::Text, text);
        self
    }

    pub fn say(mut self, text: impl Into<String>) -> Self {
        self.working.push(ParagraphKind::Text, text);
        self
    }

    pub fn formula(mut self, text: impl Into<String>) -> Self {
        self.working.push(ParagraphKind::Formula, text);
        self
    }

    pub fn point(mut self, text: impl Into<String>) -> Self {
        self.working.push(ParagraphKind::Item("•".into()), text);
        self
    }

    pub fn figure(self, figure: Figure) -> Self {
        self.figures([figure])
    }

    pub fn figures(mut self, figures: impl IntoIterator<Item = Figure>) -> Self {
        self.figures.extend(figures);
        self
    }

    /// On a screen the run takes the place of the figures, which sum it up on paper.
    pub fn animate(self, animation: Arc<dyn Animation>) -> Self {
        Self { animation: Some(animation), ..self }
    }

    /// The step with nothing hidden, as an animation shows it.
    pub fn into_view(self) -> View {
        self.view(&Known::everything(), true)
    }

    pub(super) fn view(&self, known: &Known, with_working: bool) -> View {
        let mut view = View {
            heading: self.heading.clone(),
            part_prompt: Prose::default(),
            lead: self.lead.clone(),
            working: if with_working { self.working.clone() } else { Prose::default() },
            figures: self.figures.iter().filter_map(|figure| figure.veiled(known)).collect(),
            animation: self.animation.clone(),
        };
        view.lead.veil(known);
        view.working.veil(known);
        view
    }
}
