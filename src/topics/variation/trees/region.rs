//! The question on where two trees have the same shape.

use super::Trees;
use super::forms::Nodes;
use crate::lesson::forms::Members;
use crate::lesson::{Sheet, Step};
use crate::notation::names::Names;
use crate::search::tree::branches;
use crate::topics::shared::operators::numbered;

pub const REGION: &str = "common_region";

impl Trees {
    pub(super) fn ask_region(&self, sheet: &mut Sheet) {
        let (region, first, second) = (self.region(), self.parent(0), self.parent(1));
        let those = |test: &dyn Fn(u32, u32) -> bool| -> Vec<usize> {
            region.iter().filter(|[a, b]| test(first[*a], second[*b])).map(|[a, _]| *a).collect()
        };
        let edge = those(&|a, b| branches(a) != branches(b));
        let rule = "The root is common. Where a common node has equally many children in both trees, they \
                    are common too.";
        sheet.ask(REGION, Nodes(Members::of(&Names::numbered("", first.len()))), those(&|_, _| true), |q| {
            q.label("The common region")
                .prompt("Which nodes of parent 1 lie in the common region?")
                .hint("Walk down both trees together. Only their shapes matter, not their labels.")
                .hint(rule)
                .hint(match edge.len() {
                    0 => "The numbers of children never differ.".into(),
                    _ => format!(
                        "The numbers of children differ at {}, so go no deeper there.",
                        numbered("node", edge.iter())
                    ),
                })
                .mistake(
                    "edge-left-out",
                    those(&|a, b| branches(a) == branches(b)),
                    "A node where the numbers of children differ is still common. Only what lies below it \
                     is not.",
                )
                .mistake(
                    "labels-compared",
                    those(&|a, b| a == b),
                    "Those are the nodes whose labels match. The region depends on shape alone.",
                )
                .mistake(
                    "too-deep",
                    (0..first.len()).collect(),
                    "That is the whole tree. The region ends where the numbers of children differ.",
                )
        });
        sheet.usually_ask(REGION);
        sheet.explain(REGION, || {
            Step::new("The common region")
                .lead("This crossover works only where the two trees overlap in shape.")
                .figure(self.parents("Parents", &region, Some(REGION)))
                .say(rule)
                .say(match edge.len() {
                    0 => "These trees have the same shape, so every node is common.".into(),
                    _ => format!(
                        "The region, in brackets, stops at {}, where the numbers of children differ.",
                        numbered("node", edge.iter())
                    ),
                })
        });
    }
}
