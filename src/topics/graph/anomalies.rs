//! Data-flow anomalies in code.

use super::Given;
use super::forms::{Item, Paths, sorted};
use super::program::Program;
use crate::base::words::{agree, and};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::notation::names::Names;
use crate::testing::flow::{Anomaly, Pattern};
use crate::testing::graph::Path;
use crate::topics::shared::first_rows;
use indexmap::IndexSet;

/// More anomalies than this have no step each.
const MOST_EXPLAINED: usize = 8;

impl Given {
    pub(super) fn ask_anomalies(&self, sheet: &mut Sheet, program: &Program) {
        let Some(anomalies) = &program.anomalies else {
            let reason = "The function has too many variables to search for anomalies.";
            return sheet.omit_results(["anomalies".into()], reason.into());
        };
        let (id, flow) = ("anomalies", &program.lines);
        let variables = flow.locals.iter().filter(|name| !name.is_empty()).cloned();
        let lines = flow.nodes.iter().flat_map(|node| &node.lines).map(ToString::to_string);
        let symbols: IndexSet<String> =
            Pattern::NAMES.iter().map(ToString::to_string).chain(variables).chain(lines).collect();
        let at = |text: &str| symbols.get_index_of(text).unwrap_or(0);
        let aliases = symbols
            .iter()
            .zip(0..)
            .filter(|(symbol, _)| symbol.parse::<usize>().is_ok())
            .map(|(line, index)| (format!("L{line}"), index));
        let undefined = ["ubd", "~u", "use-before-definition"]
            .map(|alias| (alias.to_string(), Pattern::UsedUndefined as usize));
        let form = Paths::of(&Names::new(&symbols).with_aliases(aliases.chain(undefined)), Item::Anomaly);
        let only = |keep: fn(&Anomaly) -> bool| {
            sorted(anomalies.iter().filter(|anomaly| keep(anomaly)).map(|anomaly| {
                vec![anomaly.pattern as usize, at(&flow.locals[anomaly.slot]), at(&anomaly.line.to_string())]
            }))
        };
        sheet.ask(id, form, only(|_| true), |ask| {
            let suspects: IndexSet<&String> =
                anomalies.iter().map(|anomaly| &flow.locals[anomaly.slot]).collect();
            ask.label("Anomalies")
                .prompt(
                    "List the anomalies on any path as pattern, variable and line of the second action: dd, \
                     dk, ku or ubd (use before definition). A value that is never used is dk where it is \
                     defined.",
                )
                .hint("Take one variable at a time, and write its d, u and k along each path.")
                .hint(
                    "dd: defined twice with no use between. dk: defined, then killed unused. ku: used after \
                     a kill.",
                )
                .hint(if suspects.is_empty() {
                    "Check that each value is used before it is replaced or lost.".into()
                } else {
                    format!("Look closely at {}.", and(suspects))
                })
                .mistake(
                    OTHER_CONVENTION,
                    only(|anomaly| !anomaly.is_lost_at_the_end),
                    "That counts only `del` as a kill. Here the end of the function kills too, so a value \
                     that is never used is dk.",
                )
                .mistake(
                    "faults-only",
                    only(|anomaly| {
                        matches!(anomaly.pattern, Pattern::UsedAfterKill | Pattern::UsedUndefined)
                    }),
                    "Those can crash, but dd and dk are anomalies too: a wasted value often points to a \
                     slip.",
                )
        });
        for anomaly in anomalies.iter().filter(|_| anomalies.len() <= MOST_EXPLAINED) {
            sheet.work(id, || self.explain_anomaly(program, anomaly));
        }
        sheet.explain(id, || {
            let row = |anomaly: &Anomaly| {
                Row::new(
                    [
                        anomaly.line.to_string(),
                        flow.locals[anomaly.slot].clone(),
                        anomaly.pattern.to_string(),
                    ]
                    .map(Cell::from),
                )
            };
            let table = Table::new(["line", "of", "pattern"], first_rows(anomalies.iter().map(row)));
            let table = (!anomalies.is_empty()).then(|| Figure::new("Anomalies", table).after(id));
            Step::new("Anomalies").figures(self.listing(&[], None).into_iter().chain(table)).say(
                match anomalies.len() {
                    0 => "On every path each value is defined before it is used, and none is wasted.".into(),
                    many => format!(
                        "{many} {} found without running anything. Each is a reason to look: its path may \
                         be infeasible, or harmless.",
                        agree(many, "anomaly is", "anomalies are")
                    ),
                },
            )
        });
    }

    fn explain_anomaly(&self, program: &Program, anomaly: &Anomaly) -> Step {
        let (name, line, flow) = (&program.lines.locals[anomaly.slot], anomaly.line, &program.lines);
        let first = flow.nodes[anomaly.path[0]].lines.first().unwrap_or(&line);
        let what = match anomaly.pattern {
            _ if anomaly.is_lost_at_the_end => {
                format!("gets a value on line {line} that no path uses, so it is lost when the function ends")
            }
            Pattern::DefinedTwice => format!(
                "is defined on line {first}, and on this path again on line {line} with no use between"
            ),
            Pattern::KilledUnused => format!(
                "is defined on line {first}, and on this path killed on line {line} with no use between"
            ),
            Pattern::UsedAfterKill => format!(
                "is killed on line {first}, and on this path used on line {line}, which would raise an \
                 error"
            ),
            Pattern::UsedUndefined => format!(
                "is used on line {line}, but this path gets there without defining it, which would raise an \
                 error"
            ),
        };
        let block = |&node: &usize| program.starts[..=node].iter().rev().flatten().next().copied();
        let mut path: Path = anomaly.path.iter().filter_map(block).collect();
        path.dedup();
        Step::new(format!("An anomaly of {name}"))
            .figure(program.annotated_listing(Some(line), |slot| slot == anomaly.slot))
            .figures(self.lit(&path, Role::Bad))
            .say(format!("{name} {what}: {}.", anomaly.pattern))
    }
}
