//! A graph that is made from Python: its function, and the paths that its tests take.

use super::Given;
use super::edges::MOST_NODES;
use super::load::Keys;
use crate::base::words::suggest;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::testing::domain::Domain;
use crate::testing::flow::{Anomaly, Flow, Infeasible, Trace};
use crate::topics::Reading;
use crate::topics::shared::code::variables::VariableKeys;
use crate::topics::shared::code::{Code, troubled};

const MOST_TURNS: u32 = 1_000_000;
/// Finding anomalies costs this product.
const MOST_NODES_BY_VARIABLES: usize = 1_000_000;

pub struct Program {
    pub code: Code,
    /// The graph of lines, and the one that is shown, which may be of blocks.
    pub lines: Flow,
    pub shown: Flow,
    /// For each line's node, the shown node that it starts.
    pub starts: Vec<Option<usize>>,
    pub blocks: bool,
    pub loop_bound: Option<u32>,
    pub traces: Vec<Trace>,
    pub anomalies: Option<Vec<Anomaly>>,
    pub has_written_paths: bool,
    /// With `variables`: the inputs, and the paths that none of them takes.
    pub solved: Option<(Domain, Infeasible)>,
}

impl Program {
    pub fn read(reading: &Reading, keys: &Keys) -> Result<Self, Fault> {
        let code = Code::read_untested(reading)?;
        let flow = |name: &str| Flow::of(&code.module, &code.text, name);
        let lines = match &keys.function {
            Some(name) => flow(name).ok_or_else(|| {
                let remedy = suggest(name, code.module.functions.iter().map(String::as_str));
                Fault::new(format!("the code defines no function `{name}`"), remedy).at(key!["function"])
            })?,
            None => {
                let called = code.tests.first().and_then(|test| test.written.call.split('(').next());
                let names = called
                    .map(str::trim)
                    .into_iter()
                    .chain(code.module.functions.iter().rev().map(String::as_str));
                let none = || {
                    Fault::new("the code has no function to draw", "define one with `def`").at(key!["code"])
                };
                names.into_iter().find_map(flow).ok_or_else(none)?
            }
        };
        if lines.nodes.len() > MOST_NODES {
            let cause = format!("`{}` has more than {MOST_NODES} statements", lines.function);
            return Err(Fault::new(cause, "use a shorter function").at(key!["code"]));
        }
        if keys.loop_bound.is_some_and(|bound| bound > MOST_TURNS) {
            return Err(Fault::new(
                "`loop_bound` is too large",
                format!("give a number from 0 to {MOST_TURNS}"),
            )
            .at(key!["loop_bound"]));
        }
        let traces = lines
            .trace(&code.module, &code.tests, &code.runner(reading))
            .map_err(|trouble| troubled(trouble, "tests"))?;
        let blocks = keys.blocks.unwrap_or(false);
        let (shown, starts) =
            if blocks { lines.in_blocks() } else { (lines.clone(), lines.graph.nodes().map(Some).collect()) };
        let anomalies =
            (lines.nodes.len() * lines.locals.len() <= MOST_NODES_BY_VARIABLES).then(|| lines.anomalies());
        let variables: VariableKeys = reading.document.read()?;
        let domain = (!variables.variables.is_empty())
            .then(|| variables.domain(&code.module, &lines.function))
            .transpose()?;
        let solved = domain.map(|domain| {
            let infeasible =
                lines.infeasible(&shown, &starts, (&code.module, &code.text), &domain, reading.progress);
            (domain, infeasible)
        });
        Ok(Self {
            solved,
            code,
            lines,
            shown,
            starts,
            blocks,
            loop_bound: keys.loop_bound,
            traces,
            anomalies,
            has_written_paths: false,
        })
    }

    /// A test that calls the function again has further paths: `T1`, `T1#2` and so on.
    pub fn into_given(self) -> Given {
        let names = Names::new(self.shown.nodes.iter().map(|node| &node.name));
        let bare = names
            .iter()
            .zip(0..)
            .filter_map(|(name, node)| Some((name.strip_prefix('L')?.to_string(), node)))
            .collect();
        let mut given = Given::new(self.shown.graph.clone(), names, bare, self.shown.variables());
        for (test, trace) in self.code.tests.iter().zip(&self.traces) {
            for (call, path) in (1..).zip(&trace.paths) {
                given.test_names.push(if call == 1 {
                    test.name.clone()
                } else {
                    format!("{}#{call}", test.name)
                });
                given.tests.push(path.iter().filter_map(|&node| self.starts[node]).collect());
            }
        }
        Given { program: Some(self), ..given }
    }
}
