//! What a reader can change.

use super::Given;
use crate::base::words::join;
use crate::key;
use crate::lesson::knob::{Control, Knob};
use crate::testing::graph::touring::Touring;
use crate::topics::shared::MOST_SHOWN;

impl Given {
    pub(super) fn written<'a>(&self, nodes: impl IntoIterator<Item = &'a usize>) -> String {
        join(nodes.into_iter().map(|&node| &self.symbols[node]), " ")
    }

    pub(super) fn knobs(&self) -> Vec<Knob> {
        let line = |label: &str, name: &str, text: String| Knob::new(label, key![name], Control::Line(text));
        let entries =
            |noun: &str, table: &str, prefix: &str, entries: &mut dyn Iterator<Item = (&String, String)>| {
                let entries: Vec<(String, String)> =
                    entries.take(MOST_SHOWN).map(|(name, text)| (name.clone(), text)).collect();
                Knob::entries(noun, table, prefix, &entries)
            };
        let mut knobs =
            vec![Knob::choice("Touring", key!["touring"], Touring::NAMES, self.touring.name()).convention()];
        if let Some(program) = &self.program {
            knobs.push(Knob::new("Basic blocks", key!["blocks"], Control::Switch(program.blocks)));
            knobs.extend(
                program
                    .loop_bound
                    .map(|bound| Knob::count("Loop bound", key!["loop_bound"], bound as usize, 0, 1_000_000)),
            );
            let functions: Vec<&str> = program.code.module.functions.iter().map(String::as_str).collect();
            if functions.len() > 1 && functions.contains(&program.lines.function.as_str()) {
                knobs.push(Knob::choice("Function", key!["function"], &functions, &program.lines.function));
            }
            knobs.extend(program.code.knobs());
        } else {
            let edges = self
                .written_edges
                .iter()
                .map(|&(from, to)| format!("{}-{}", self.names[from], self.names[to]));
            knobs.push(line("Edges", "edges", join(edges, " ")));
            knobs.push(line("Initial nodes", "initial", self.written(&self.graph.initial)));
            knobs.push(line("Final nodes", "final", self.written(&self.graph.finals)));
            knobs.extend(entries(
                "definitions of",
                "defs",
                "x",
                &mut self.variables.iter().map(|variable| (&variable.name, self.written(&variable.defs))),
            ));
            knobs.extend(entries(
                "uses of",
                "uses",
                "x",
                &mut self.variables.iter().map(|variable| (&variable.name, self.written(&variable.uses))),
            ));
        }
        if self.program.as_ref().is_none_or(|program| program.traces.is_empty()) {
            knobs.extend(entries(
                "test path",
                "paths",
                "t",
                &mut self.test_names.iter().zip(self.tests.iter().map(|path| self.written(path))),
            ));
        }
        knobs.extend(entries(
            "subpath",
            "subpaths",
            "q",
            &mut self.subpaths.iter().map(|(name, path)| (name, self.written(path))),
        ));
        knobs.push(line(
            "Infeasible",
            "infeasible",
            join(self.infeasible.iter().map(|path| self.written(path)), "; "),
        ));
        knobs.push(line("Criteria to compare", "compare", join(&self.compared, " ")));
        knobs.into_iter().map(Knob::given).collect()
    }
}
