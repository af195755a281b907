//! Shrinking the search space: by coverage, and then by dropping style-only commits.

use super::Fonte;
use crate::base::words::{agree, and, chain, count};
use crate::lesson::forms::Members;
use crate::lesson::{Ask, Sheet, Step};
use crate::testing::fonte::search_space;

pub const TOUCHED: &str = "touched";
pub const SEARCH_SPACE: &str = "search_space";

impl Fonte {
    pub(super) fn space(&self) -> Vec<usize> {
        Members::sorted(search_space(&self.scores))
    }

    /// Whether the second stage drops anything. If not, the two stages are one question.
    pub(super) fn has_two_stages(&self) -> bool {
        self.evidence.is_some() && self.election.touched() != self.space()
    }

    pub(super) fn ask_search_space(&self, sheet: &mut Sheet) {
        let (model, has_two_stages) = (self.election.touched(), self.has_two_stages());
        let mut space = self.space();
        if self.evidence.is_some() {
            let touched = sheet.ask(TOUCHED, Members::of(&self.commits), model.clone(), |q| {
                self.first_stage(self.presented(q).label("Commits left by coverage"))
                    .prompt("Which commits changed a statement that a failing test executes?")
            });
            sheet.explain(TOUCHED, || self.first_stage_step(TOUCHED));
            let is_dropped = |commit: &usize| {
                self.election.is_style_only[*commit]
                    || (model.binary_search(commit).is_ok() && !self.scores[*commit].is_positive())
            };
            space = touched.into_iter().filter(|commit| !is_dropped(commit)).collect();
        }
        sheet.ask(SEARCH_SPACE, Members::of(&self.commits), space, |q| {
            let q = self.presented(q).label("Search space").prompt("Which commits are in the search space?");
            match &self.evidence {
                None => q
                    .hint("A commit that scores 0 cannot have brought in the bug.")
                    .hint("The search space is every commit that scores above 0.")
                    .hint(format!("Leave out {}.", count(self.commits.len() - self.space().len(), "commit")))
                    .mistake("nothing-dropped", (0..self.commits.len()).collect(), "That is every commit. Drop those that score 0."),
                Some(_) if !has_two_stages => self.first_stage(q),
                Some(_) => q
                    .uses([TOUCHED])
                    .hint("A commit that cannot change what the code does cannot bring in a bug.")
                    .hint("Take the commits that changed a voter, and drop those that get no vote, as style-only ones do.")
                    .hint(format!("Drop {}.", and(self.commits.pick(&self.dropped()))))
                    .mistake("style-only-kept", model.clone(), "That is the first stage alone. Style-only commits go too."),
            }
        });
        sheet.explain(SEARCH_SPACE, || match &self.evidence {
            None => Step::new("The search space")
                .figure(self.timeline_figure(Some(SEARCH_SPACE)))
                .say(self.shrinkage(self.space().len())),
            Some(_) if has_two_stages => self.second_stage_step(),
            Some(_) => self.first_stage_step(SEARCH_SPACE),
        });
        if self.is_by_hand() {
            (has_two_stages.then_some(TOUCHED).into_iter().chain([SEARCH_SPACE]))
                .for_each(|id| sheet.usually_ask(id));
        }
    }

    /// The commits that changed a voter, yet score 0.
    fn dropped(&self) -> Vec<usize> {
        self.election.touched().into_iter().filter(|&commit| !self.scores[commit].is_positive()).collect()
    }

    fn voters(&self) -> Vec<&str> {
        self.evidence.iter().flat_map(|evidence| evidence.statements.pick(&evidence.voters)).collect()
    }

    fn first_stage<'a>(&self, q: Ask<'a, Vec<usize>>) -> Ask<'a, Vec<usize>> {
        let everyone = self.evidence.iter().flat_map(|evidence| evidence.histories.iter().flatten().copied());
        let latest = self.election.histories.iter().filter_map(|history| history.first().copied());
        q.hint("Code that no failing test executes cannot have made a test fail.")
            .hint("Take the statements whose suspiciousness is above 0, and put their histories together.")
            .hint(format!("Put together the histories of {}.", and(self.voters())))
            .mistake(
                "every-statement",
                Members::sorted(everyone),
                "That takes in statements that no failing test executes. Their commits do not count.",
            )
            .mistake(
                "newest-only",
                Members::sorted(latest),
                "That takes only each statement's newest commit. Older ones count too.",
            )
    }

    fn shrinkage(&self, left: usize) -> String {
        format!("That leaves {left} of the {}.", count(self.commits.len(), "commit"))
    }

    fn first_stage_step(&self, id: &str) -> Step {
        Step::new("Shrinking the search by coverage")
            .lead("The bug lies in code that a failing test executes, so only the history of that code matters.")
            .figures([self.timeline_figure(Some(id))])
            .figures(self.statements_figure())
            .say(format!(
                "A failing test executes {}: these are the voters. {}",
                and(self.voters()),
                self.shrinkage(self.election.touched().len())
            ))
    }

    fn second_stage_step(&self) -> Step {
        let dropped = self.dropped();
        let why = match dropped.iter().all(|&commit| self.election.is_style_only[commit]) {
            true => agree(dropped.len(), "is style-only", "are style-only"),
            false => "can get no vote",
        };
        Step::new("Dropping style-only commits")
            .lead("A commit that leaves the syntax tree as it was, such as a change of layout, brings in no bug.")
            .figures([self.timeline_figure(Some(SEARCH_SPACE)), self.funnel_figure().spare()])
            .say(format!("{} {why}. {}", chain(self.commits.pick(&dropped), ", "), self.shrinkage(self.space().len())))
    }
}
