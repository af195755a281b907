//! The keys of a `graph` exercise, checked.

use super::analysis::Analysis;
use super::program::Program;
use super::{Given, Graphed, edges};
use crate::base::words::{or, suggest};
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Never, Sequence, Shape};
use crate::testing::graph::criteria::Criterion;
use crate::testing::graph::data::Variable;
use crate::testing::graph::touring::Touring;
use crate::testing::graph::{Digraph, Path};
use crate::topics::shared::distinct_names;
use crate::topics::{Loaded, Reading};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// "1-2 1-5 5-5", or one pair of nodes a line. Give this or `code`.
    edges: Option<Shape<Sequence, Never>>,
    /// The node or nodes at which a test path starts. The default is the first one written.
    initial: Option<Sequence>,
    /// The node or nodes at which a test path ends. The default is those with no edge out.
    #[serde(rename = "final")]
    finals: Option<Sequence>,
    /// For each variable, the nodes that define it.
    #[serde(default)]
    defs: IndexMap<String, Sequence>,
    /// For each variable, the nodes that use it. In one node the use comes first.
    #[serde(default)]
    uses: IndexMap<String, Sequence>,
    /// Test paths, each from an initial node to a final one.
    #[serde(default)]
    paths: IndexMap<String, Sequence>,
    /// Paths for the test paths to tour.
    #[serde(default)]
    subpaths: IndexMap<String, Sequence>,
    /// Requirements to leave out: paths, or a variable with its definition and use.
    infeasible: Option<Shape<Sequence, Never>>,
    touring: Option<Touring>,
    /// Criteria to compare: does each subsume the others on this graph?
    compare: Option<Sequence>,
    /// With `code`: the function to draw. The default is the one that the first test calls, or the last.
    pub function: Option<String>,
    /// With `code`: whether the nodes are basic blocks instead of lines.
    pub blocks: Option<bool>,
    /// With `code`: count the paths in which each loop turns up to this often.
    pub loop_bound: Option<u32>,
}

#[derive(Deserialize)]
struct Present {
    code: Option<IgnoredAny>,
    tests: Option<IgnoredAny>,
    variables: Option<IgnoredAny>,
}

pub fn load(reading: &Reading) -> Loaded {
    let (keys, present): (Keys, Present) = (reading.document.read()?, reading.document.read()?);
    let has_code = present.code.is_some();
    let (own, needed) = if has_code {
        let own = [
            keys.edges.is_some(),
            keys.initial.is_some(),
            keys.finals.is_some(),
            !keys.defs.is_empty(),
            !keys.uses.is_empty(),
        ];
        (["edges", "initial", "final", "defs", "uses"].into_iter().zip(own).collect::<Vec<_>>(), "edges")
    } else {
        let own = [
            present.tests.is_some(),
            keys.function.is_some(),
            keys.blocks.is_some(),
            keys.loop_bound.is_some(),
            present.variables.is_some(),
        ];
        (["tests", "function", "blocks", "loop_bound", "variables"].into_iter().zip(own).collect(), "code")
    };
    if let Some((name, _)) = own.into_iter().find(|(_, is_there)| *is_there) {
        let cause = format!("`{name}` belongs to a graph that is made from `{needed}`");
        return Err(Fault::new(cause, "remove it, or give only one of `edges` and `code`").at(key![name]));
    }
    let mut given = if has_code { Program::read(reading, &keys)?.into_given() } else { from_edges(&keys)? };
    given.touring = keys.touring.unwrap_or(Touring::Direct);
    given.read_paths(&keys)?;
    given.infeasible =
        given.read_infeasible(&items(&keys.infeasible, ";")).map_err(|fault| fault.at(key!["infeasible"]))?;
    given.compared = given.read_criteria(&keys.compare).map_err(|fault| fault.at(key!["compare"]))?;
    let analysis = Analysis::of(&given, reading.progress)?;
    Ok(Box::new(Graphed { given, analysis }))
}

/// A string as it is, or the items of a list with a separator between them.
fn items(written: &Option<Shape<Sequence, Never>>, separator: &str) -> String {
    let text = |item: &Sequence| {
        if let Shape::Word(word) = item { word.text.clone() } else { item.items().join(" ") }
    };
    match written {
        Some(Shape::Word(word)) => word.text.clone(),
        Some(Shape::List(list)) => list.iter().map(text).collect::<Vec<_>>().join(separator),
        _ => String::new(),
    }
}

fn unknown_node(word: &str, names: &Names) -> Fault {
    Fault::new(format!("`{word}` is not a node of this graph"), names.remedy())
}

fn from_edges(keys: &Keys) -> Result<Given, Fault> {
    if keys.edges.is_none() {
        return Err(Fault::new("there is no graph", "give `edges`, such as \"1-2 2-3\", or Python `code`")
            .at(key!["kind"]));
    }
    let (names, written_edges) =
        edges::read(&items(&keys.edges, "\n")).map_err(|fault| fault.at(key!["edges"]))?;
    let nodes = |written: &Sequence| -> Result<Vec<usize>, Fault> {
        let found = written
            .items()
            .into_iter()
            .map(|item| names.find(&item).ok_or_else(|| unknown_node(&item, &names)));
        Ok(crate::lesson::forms::Members::sorted(found.collect::<Result<Vec<_>, _>>()?))
    };
    let mut graph = Digraph::new(names.len(), written_edges.iter().copied(), vec![], vec![]);
    let ends = |name: &str, written: &Option<Sequence>, default: Vec<usize>| {
        let found = written.as_ref().map_or(Ok(default), nodes).map_err(|fault| fault.at(key![name]))?;
        let place = if written.is_some() { name } else { "edges" };
        let none = || {
            Fault::new(
                format!("the graph has no {name} node"),
                format!("name one, as in {name} = {}", toml_edit::Value::from(&names[0])),
            )
            .at(key![place])
        };
        if found.is_empty() { Err(none()) } else { Ok(found) }
    };
    graph.initial = ends("initial", &keys.initial, vec![written_edges[0].0])?;
    graph.finals =
        ends("final", &keys.finals, graph.nodes().filter(|&node| graph.next[node].is_empty()).collect())?;
    let all: IndexSet<&String> = keys.defs.keys().chain(keys.uses.keys()).collect();
    distinct_names(all.iter().copied())
        .map_err(|fault| fault.at(key![if keys.defs.is_empty() { "uses" } else { "defs" }]))?;
    let variable = |name: &String| {
        let within = |table: &str, entries: &IndexMap<String, Sequence>| {
            entries
                .get(name)
                .map_or(Ok(vec![]), nodes)
                .map(FromIterator::from_iter)
                .map_err(|fault| fault.at(key![table, name]))
        };
        Ok(Variable {
            name: name.clone(),
            defs: within("defs", &keys.defs)?,
            uses: within("uses", &keys.uses)?,
            ..Variable::default()
        })
    };
    let variables = all.into_iter().map(variable).collect::<Result<_, Fault>>()?;
    Ok(Given { written_edges, ..Given::new(graph, names, vec![], variables) })
}

impl Given {
    pub(super) fn new(
        graph: Digraph,
        names: Names,
        aliases: Vec<(String, usize)>,
        variables: Vec<Variable>,
    ) -> Self {
        let symbols: IndexSet<&str> =
            names.iter().chain(variables.iter().map(|variable| variable.name.as_str())).collect();
        Self {
            symbols: Names::new(symbols).with_aliases(aliases.clone()),
            names: names.with_aliases(aliases),
            graph,
            variables,
            test_names: vec![],
            tests: vec![],
            subpaths: vec![],
            infeasible: vec![],
            touring: Touring::Direct,
            compared: vec![],
            program: None,
            written_edges: vec![],
        }
    }

    /// Why a sequence of nodes is not a path, or not a test path.
    pub(super) fn flaw(&self, path: &[usize], is_test: bool) -> Option<String> {
        let (names, graph) = (&self.names, &self.graph);
        let Some((first, last)) = path.first().zip(path.last()) else {
            return Some("it has no nodes".into());
        };
        let misplaced = |verb: &str, node: &usize, allowed: &[usize]| {
            (is_test && !allowed.contains(node))
                .then(|| format!("it {verb} at {}, and not at {}", names[*node], or(names.pick(allowed))))
        };
        let gap = graph
            .gap_in(path)
            .map(|(from, to)| format!("there is no edge from {} to {}", names[from], names[to]));
        gap.or_else(|| misplaced("starts", first, &graph.initial))
            .or_else(|| misplaced("ends", last, &graph.finals))
    }

    fn read_paths(&mut self, keys: &Keys) -> Result<(), Fault> {
        if !keys.paths.is_empty() && self.program.as_ref().is_some_and(|program| !program.traces.is_empty()) {
            return Err(
                Fault::new("there are both `paths` and `tests`", "keep one of them").at(key!["paths"])
            );
        }
        let read = |table: &str, entries: &IndexMap<String, Sequence>| {
            distinct_names(entries.keys()).map_err(|fault| fault.at(key![table]))?;
            let (noun, remedy) = match table {
                "paths" => ("test path", "follow the edges from an initial node to a final one"),
                _ => ("path", "follow the edges of the graph"),
            };
            let entry =
                |(name, written): (&String, &Sequence)| {
                    let path = written
                        .among(&self.names)
                        .map_err(|word| unknown_node(&word, &self.names).at(key![table, name]))?;
                    match self.flaw(&path, table == "paths") {
                        Some(flaw) => Err(Fault::new(format!("{name} is not a {noun}: {flaw}"), remedy)
                            .at(key![table, name])),
                        None => Ok((name.clone(), path)),
                    }
                };
            entries.iter().map(entry).collect::<Result<Vec<_>, Fault>>()
        };
        let (paths, subpaths) = (read("paths", &keys.paths)?, read("subpaths", &keys.subpaths)?);
        self.subpaths = subpaths;
        for (name, path) in paths {
            self.test_names.push(name);
            self.tests.push(path);
        }
        self.program.iter_mut().for_each(|program| program.has_written_paths = !keys.paths.is_empty());
        Ok(())
    }

    fn read_infeasible(&self, text: &str) -> Result<Vec<Path>, Fault> {
        let written =
            super::forms::sequences(&self.symbols, text).map_err(|word| unknown_node(&word, &self.names))?;
        let remedy = "list paths, or a variable with its definition and use, separated by `;`";
        for item in &written {
            let nodes = &item[usize::from(item[0] >= self.names.len())..];
            let flaw = match nodes.iter().all(|&node| node < self.names.len()) {
                true if nodes.len() == item.len() => self.flaw(item, false),
                true if (1..=2).contains(&nodes.len()) => None,
                _ => Some("a variable comes first, with one or two nodes".into()),
            };
            if let Some(flaw) = flaw {
                return Err(Fault::new(format!("{} is not a requirement: {flaw}", self.path(item)), remedy));
            }
        }
        Ok(written)
    }

    fn read_criteria(&self, written: &Option<Sequence>) -> Result<Vec<Criterion>, Fault> {
        let spaced = Criterion::NAMES.iter().map(|name| name.replace('-', " ")).zip(0..);
        let names = Names::new(Criterion::NAMES).with_aliases(spaced);
        let unknown = |name: String| {
            Fault::new(format!("`{name}` does not name a criterion"), suggest(&name, names.iter()))
        };
        let mut criteria = vec![];
        for index in written.as_ref().map_or(Ok(vec![]), |written| written.among(&names)).map_err(unknown)? {
            let criterion = Criterion::ALL[index];
            if criterion.is_data_flow() && self.variables.is_empty() {
                return Err(Fault::new(format!("{criterion} needs a variable"), "add `defs` and `uses`"));
            }
            criteria.extend(Some(criterion).filter(|criterion| !criteria.contains(criterion)));
        }
        match criteria.len() {
            1 => Err(Fault::new(
                "there is only one criterion to compare",
                "name another, as in \"prime-path edge-pair\"",
            )),
            _ => Ok(criteria),
        }
    }
}
