//! Random graphs with the shapes of structured code, and other numbers for an author's problem.

use super::Given;
use crate::base::dice::Dice;
use crate::base::words::join;
use crate::key;
use crate::notation::edit::{self, Edit};
use crate::testing::graph::{Digraph, Path, Ways};
use crate::topics::shared::code::inputs::{agreed_test, perturb};
use crate::topics::shared::code::programs::Program;
use crate::topics::shared::numbered_lines;
use crate::topics::variant::Difficulty;

/// A larger graph keeps its edges when it is varied.
const MOST_REDRAWN: usize = 12;

#[derive(Clone, Copy)]
struct Loops {
    any: bool,
    on_one_node: bool,
}

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    if style.is_multiple_of(5) {
        return draft_code(dice, difficulty, style / 5);
    }
    let nodes = difficulty.pick(4, 6, 7) + dice.below(2);
    let loops = Loops { any: true, on_one_node: dice.chance(0.2) };
    let graph = random_graph(nodes, loops, dice);
    let written = |path: Path| join(path.iter().map(|node| node + 1), " ");
    let tests: Vec<Path> = (0..difficulty.pick(2, 2, 3)).map(|_| random_test(&graph, dice)).collect();
    let mut text = format!(
        "\nedges = \"{}\"  # or give `code` and [tests] in place of the graph\ninitial = 1\nfinal = {nodes}\n\
         touring = \"direct\"  # or \"sidetrip\", or \"detour\"\n",
        join(graph.edges().map(|(from, to)| format!("{}-{}", from + 1, to + 1)), " ")
    );
    if style % 5 == 1 {
        let [defs, uses] = random_accesses(nodes, 2, difficulty.pick(2, 2, 3), dice).map(written);
        text += &format!(
            "\n# In a node that has both, the use comes first.\ndefs = {{ x = \
                 \"{defs}\" }}\nuses = {{ x = \"{uses}\" }}\n"
        );
    }
    if style % 5 != 2 {
        text += &format!(
            "\n# Test paths, from an initial node to a final one.\n[paths]\n{}",
            numbered_lines("t", tests.into_iter().map(written))
        );
    }
    if style % 5 == 3 {
        let parts = (0..difficulty.pick(1, 2, 2)).map(|_| written(random_subpath(&graph, dice)));
        text += &format!("\n# Paths for them to tour.\n[subpaths]\n{}", numbered_lines("q", parts));
    }
    text
}

fn draft_code(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let program = Program::random(dice, difficulty, style);
    let tests: Vec<String> = (0..2).map(|_| program.call(dice)).collect();
    let has_loop = program.code.contains("for ") || program.code.contains("while ");
    let bound = if has_loop {
        format!("loop_bound = {}  # count the paths with up to this many turns\n", dice.within(2..=5))
    } else {
        String::new()
    };
    format!(
        "\nblocks = true  # false makes each line a node\n{bound}max_steps = 10000\ncode = '''\n{}'''\n\n\
         # Each test takes one path through the graph.\n[tests]\n{}",
        program.code,
        numbered_lines("T", tests)
    )
}

/// From node 0 to the last, by branches and loops that nest.
fn random_graph(nodes: usize, loops: Loops, dice: &mut Dice) -> Digraph {
    loop {
        let mut edges = vec![];
        fill(0, nodes - 1, loops.any, &mut edges, dice);
        if loops.any == edges.iter().any(|(from, to)| to < from) {
            edges.extend(loops.on_one_node.then(|| 1 + dice.below(nodes - 2)).map(|node| (node, node)));
            return Digraph::new(nodes, edges, vec![0], vec![nodes - 1]);
        }
    }
}

/// Adds edges that lead from `first` to `last` through the nodes between them.
fn fill(first: usize, last: usize, has_loops: bool, edges: &mut Vec<(usize, usize)>, dice: &mut Dice) {
    let inside = last - first;
    if inside <= 1 {
        return edges.extend((inside == 1).then_some((first, last)));
    }
    let cut = first + 1 + dice.below(inside - 1);
    let (own, stretches) = match dice.below(if has_loops { 6 } else { 4 }) {
        0 => (vec![(first, first + 1), (first, last)], vec![(first + 1, last)]),
        1 | 2 if cut + 1 < last => {
            (vec![(first, first + 1), (first, cut + 1), (cut, last)], vec![(first + 1, cut), (cut + 1, last)])
        }
        4 => (vec![(first, first + 1), (last - 1, first), (first, last)], vec![(first + 1, last - 1)]),
        5 => (vec![(last - 1, first), (last - 1, last)], vec![(first, last - 1)]),
        _ => (vec![], vec![(first, cut), (cut, last)]),
    };
    edges.extend(own);
    stretches.into_iter().for_each(|(first, last)| fill(first, last, has_loops, edges, dice));
}

/// A random walk, and then the shortest way out.
fn random_test(graph: &Digraph, dice: &mut Dice) -> Path {
    let (out, mut path) =
        (Ways::spreading(&graph.before, &graph.finals, |_| true), vec![*dice.pick(&graph.initial)]);
    for _ in 0..graph.next.len().min(20) + 2 {
        let next: Path =
            graph.next[path[path.len() - 1]].iter().copied().filter(|&node| out.reaches(node)).collect();
        path.extend((!next.is_empty()).then(|| *dice.pick(&next)));
    }
    path.extend(out.back_from(path[path.len() - 1]).skip(1));
    path
}

fn random_subpath(graph: &Digraph, dice: &mut Dice) -> Path {
    let test = random_test(graph, dice);
    let length = test.len().min(3 + dice.below(2));
    test[dice.below(test.len() - length + 1)..][..length].to_vec()
}

/// The first node defines the variable, so that no use comes before a definition.
fn random_accesses(nodes: usize, defs: usize, uses: usize, dice: &mut Dice) -> [Path; 2] {
    let mut later = |count: usize, limit: usize| {
        crate::lesson::forms::Members::sorted(dice.distinct(limit, count).into_iter().map(|node| node + 1))
    };
    [[vec![0], later(defs.saturating_sub(1), nodes.saturating_sub(2))].concat(), later(uses, nodes - 1)]
}

pub fn vary(given: &Given, dice: &mut Dice, wording: &str) -> Vec<Edit> {
    let is_mentioned =
        |name: &str| wording.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
    if let Some(program) = &given.program {
        let tests = program.code.tests.iter().filter(|test| !is_mentioned(&test.name)).filter_map(|test| {
            let (varied, _) =
                agreed_test(perturb(&test.written.call, &program.code.text, dice), &[&program.code.module])?;
            Some(Edit::set(key!["tests", test.name], varied.to_string()))
        });
        let tests: Vec<Edit> = tests.collect();
        let bound = program.loop_bound.filter(|bound| !is_mentioned(&bound.to_string()));
        let bound =
            bound.map(|bound| Edit::set(key!["loop_bound"], (i64::from(bound) + dice.within(-3..=3)).max(1)));
        return tests.into_iter().chain(bound).collect();
    }
    let (old, nodes) = (&given.graph, given.names.len());
    let written = |path: &[usize]| edit::sequence(given.names.pick(path));
    let is_redrawn = (4..=MOST_REDRAWN).contains(&nodes)
        && given.infeasible.is_empty()
        && !given.names.iter().any(is_mentioned);
    let loops = Loops {
        any: old.edges().any(|(from, to)| from != to && is_redrawn && old.reach(to).contains(&from)),
        on_one_node: old.edges().any(|(from, to)| from == to),
    };
    let (graph, mut edits) =
        (if is_redrawn { random_graph(nodes, loops, dice) } else { old.clone() }, vec![]);
    if is_redrawn {
        let edges = graph.edges().map(|(from, to)| format!("{}-{}", given.names[from], given.names[to]));
        edits.push(Edit::set(key!["edges"], join(edges, " ")));
        edits.extend(
            [("initial", 0), ("final", nodes - 1)]
                .map(|(name, node)| Edit::set(key![name], edit::number(&given.names[node]))),
        );
        for variable in &given.variables {
            let accesses = random_accesses(nodes, variable.defs.len(), variable.uses.len(), dice);
            edits.extend(
                ["defs", "uses"]
                    .into_iter()
                    .zip(accesses)
                    .map(|(table, nodes)| Edit::set(key![table, variable.name], written(&nodes))),
            );
        }
        for (name, _) in &given.subpaths {
            edits.push(Edit::set(key!["subpaths", name], written(&random_subpath(&graph, dice))));
        }
    }
    for name in given.test_names.iter().filter(|name| is_redrawn || !is_mentioned(name)) {
        edits.push(Edit::set(key!["paths", name], written(&random_test(&graph, dice))));
    }
    edits
}
