//! Control-flow graphs against the lines that random programs really run, and drawings against their edges.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::work::Progress;
use evotutor::lesson::Sketch;
use evotutor::lesson::figure::{Edge, Graph, Node};
use evotutor::notation::call::WrittenTest;
use evotutor::testing::flow::{Flow, Kind};
use evotutor::testing::suite::{Runner, Test, parse};
use serde_json::json;
use std::collections::BTreeSet;

fn from_code(code: &str, more: &str) -> serde_json::Value {
    results(&format!("kind = 'graph'\ncode = '''\n{code}\n'''\n{more}"))
}

fn edges(code: &str) -> String {
    let flow = Flow::of(&parse(code).unwrap(), code, "f").unwrap();
    let edge = |(from, to): (usize, usize)| {
        format!("{}-{}", flow.nodes[from].name, flow.nodes[to].name).replace('L', "")
    };
    flow.graph.edges().map(edge).collect::<Vec<_>>().join(" ")
}

/// Each line that can calls `at`, which notes the line, tosses a coin and sometimes raises.
fn block(lines: &mut Vec<String>, depth: usize, in_loop: bool, dice: &mut Dice) {
    for _ in 0..1 + dice.below(2) {
        let mut add = |text: &str, inner: Option<bool>, dice: &mut Dice| {
            lines.push(format!(
                "{}{}",
                " ".repeat(depth),
                text.replace('@', &format!("at({})", lines.len() + 1))
            ));
            inner.into_iter().for_each(|in_loop| block(lines, depth + 1, in_loop, dice));
        };
        let own = Some(in_loop);
        let parts = match dice.below(if depth < 4 { 12 } else { 6 }) {
            0 => vec![("return @", None)],
            1 => vec![("raise KeyError(@)", None)],
            2 => vec![(if in_loop { *dice.pick(&["break", "continue"]) } else { "@" }, None)],
            3..=5 => vec![("@", None)],
            6 | 7 => vec![("if @:", own), ("elif @:", own), ("else:", own)],
            8 | 9 => vec![("while @:", Some(true)), ("else:", own)],
            10 => vec![("try:", own), ("finally:", own)],
            _ => vec![
                ("try:", own),
                ("except KeyError:", own),
                ("except ValueError:", own),
                ("else:", own),
                ("finally:", own),
            ],
        };
        for (index, (text, inner)) in parts.iter().enumerate() {
            if index <= usize::from(parts[0].0 == "try:") || dice.chance(0.5) {
                add(text, *inner, dice);
            }
        }
    }
}

#[test]
fn a_traced_path_follows_the_edges_and_is_what_ran() {
    const HARNESS: &str = "log = []\nstate = [0]\ndef at(line):\n log.append(line)\n state[0] = (state[0] * 75 + 74) % 65537\n \
        if state[0] % 7 == 0:\n  raise ValueError\n return state[0] % 5 < 2\n\
        def run(seed):\n state[0] = seed\n try:\n  f()\n except Exception:\n  return log + [0]\n return log\ndef f():";
    for seed in 0..400 {
        let mut lines: Vec<String> = HARNESS.lines().map(Into::into).collect();
        block(&mut lines, 1, false, &mut Dice::new(seed));
        let code = lines.join("\n");
        let module = parse(&code).unwrap();
        let flow = Flow::of(&module, &code, "f").unwrap();
        let test = |input: u64| Test {
            name: String::new(),
            written: WrittenTest::read(&format!("run({})", input * 977 + seed), ""),
        };
        let tests: Vec<Test> = (0..8).map(test).collect();
        for trace in flow.trace(&module, &tests, &Runner::new(100_000, &Progress::default())).unwrap() {
            let mut ran: Vec<usize> = serde_json::from_str(&trace.result.returns).unwrap();
            let (has_raised, path) = (ran.pop_if(|last| *last == 0).is_some(), &trace.paths[0]);
            let noted = path
                .iter()
                .flat_map(|&node| &flow.nodes[node].lines)
                .filter(|&&line| lines[line - 1].contains("at("));
            assert_eq!(noted.copied().collect::<Vec<_>>(), ran, "{code}");
            assert!(
                flow.graph.is_path(path) && (has_raised || flow.graph.is_test_path(path)),
                "{code}\n{path:?}"
            );
        }
    }
}

#[test]
fn the_path_count_is_what_walking_every_path_gives() {
    fn walk(flow: &Flow, node: usize, turns: &[u32], bound: u32) -> u64 {
        let onward = flow.graph.next[node].iter().map(|&next| {
            let mut turns = turns.to_vec();
            turns[node] += u32::from(matches!(flow.nodes[node].kind, Kind::While(_)) && next == node + 1);
            turns[next] *= u32::from(next < node);
            if turns[node] > bound { 0 } else { walk(flow, next, &turns, bound) }
        });
        onward.sum::<u64>() + u64::from(flow.graph.next[node].is_empty())
    }
    for (seed, bound) in (0..600).zip((0..3).cycle()) {
        let mut lines = vec!["def f():".to_string()];
        block(&mut lines, 1, false, &mut Dice::new(seed));
        let code = lines.join("\n");
        let flow = Flow::of(&parse(&code).unwrap(), &code, "f").unwrap();
        let (count, _) = flow.path_count(bound).unwrap();
        if count < 2000_u32.into() {
            assert_eq!(count, walk(&flow, 0, &vec![0; flow.nodes.len()], bound).into(), "{bound}\n{code}");
        }
    }
}

#[test]
fn jumps_and_clauses_make_the_edges_that_one_would_draw() {
    let search = "def f(xs):\n for x in xs:\n  if x < 0: continue\n  if x:\n   break\n else:\n  return 0\n return x\n print(x)";
    assert_eq!(edges(search), "1-2 2-3 2-7 3-3b 3-4 3b-2 4-2 4-5 5-8");
    assert_eq!(edges("def f(n):\n while n:\n  n -= 1"), "1-2 2-3 2-end 3-2");
    assert_eq!(edges("def f(n):\n while True:\n  if n:\n   return n"), "1-2 2-3 3-2 3-4");
    let guarded = "def f(s):\n try:\n  n = 0\n  n = int(s)\n except ValueError:\n  n = 1\n return n";
    assert_eq!(edges(guarded), "1-2 2-3 3-4 4-5 4-7 5-6 6-7");
}

#[test]
fn each_call_of_the_tested_function_is_a_path_of_its_own() {
    let code =
        "def fib(n):\n if n < 2:\n  return one()\n return fib(n - 1) + fib(n - 2)\ndef one():\n return 1";
    let found = from_code(code, "tests.T1 = 'fib(4) -> 5'");
    assert_eq!(
        (&found["path.T1"], &found["path.T1#2"]),
        (&json!(["L1", "L2", "L4"]), &json!(["L1", "L2", "L3"]))
    );
    assert_eq!((&found["satisfied.prime-path"], &found["cyclomatic_complexity"]), (&json!(true), &json!(2)));
}

#[test]
fn a_block_hides_the_values_that_stay_inside_it() {
    let code = "def f(n):\n s = 0\n while n:\n  t = n\n  s += t\n  n -= 1\n return s";
    let found = from_code(code, "blocks = true\ntests.T = 'f(1)'");
    assert_eq!(
        (&found["path.T"], &found["du_pairs.t"]),
        (&json!(["L1", "L3", "L4", "L3", "L7"]), &json!([]))
    );
    assert_eq!(found["du_pairs.s"], json!([["L1", "L4"], ["L1", "L7"], ["L4", "L4"], ["L4", "L7"]]));
}

#[test]
fn anomalies_are_found_and_an_ordinary_loop_has_none() {
    let wanted = json!([
        ["dd", "cost", 3],
        ["dk", "tax", 4],
        ["ku", "rate", 8],
        ["use before definition", "rebate", 8]
    ]);
    assert_eq!(results("anomalies")["anomalies"], wanted);
    let clean = "def f(xs):\n s = 0\n for x in xs:\n  s += x\n for _ in xs:\n  s = [y for y in xs if y > s]\n return s";
    assert_eq!(from_code(clean, "")["anomalies"], json!([]));
}

#[test]
fn generators_methods_and_closures_have_graphs_too() {
    let found = from_code(
        "def f(n):\n while n:\n  yield n\n  n -= 1",
        "tests = { A = 'list(f(1))', B = 'next(f(2))' }",
    );
    assert_eq!(found["path.A"], json!(["L1", "L2", "L3", "L4", "L2", "end"]));
    assert_eq!(found["path.B"], json!(["L1", "L2", "L3"]));
    let method = "class Bag:\n def top(self, *xs):\n  k = 2\n  if (n := len(xs)):\n   return max(x * k + n for x in xs)\n  return self";
    let found = from_code(method, "function = 'top'\ntests.T = 'Bag().top(3) -> 7'");
    assert_eq!((&found["path.T"], &found["anomalies"]), (&json!(["L2", "L3", "L4", "L5"]), &json!([])));
    assert_eq!(
        (&found["du_pairs.k"], &found["du_pairs.n"]),
        (&json!([["L3", "L5"]]), &json!([["L4", "L5"]]))
    );
}

#[test]
fn an_endless_test_has_no_path_and_the_others_still_count() {
    let found = from_code(
        "def f(n):\n while n:\n  n -= 1\n return n",
        "max_steps = 5000\ntests = { A = 'f(-1)', B = 'f(0)' }",
    );
    assert_eq!((&found["path.A"], &found["missed.node"]), (&json!(null), &json!([["L3"]])));
}

/// The edges of a drawing, found as a reader would: along each line, straight over crossings, to its arrowhead.
fn read_drawing(rows: &[Vec<char>]) -> BTreeSet<(char, char)> {
    const STEPS: [(isize, isize); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
    const OPEN_TO: [&str; 4] = ["│╰╯├┤┴┼", "─╰╭├┬┴┼", "│╭╮├┤┬┼", "─╯╮┤┬┴┼"];
    let at = |(x, y): (isize, isize)| {
        rows.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(' ')
    };
    let node = |(x, y): (isize, isize)| match at((x, y)) {
        '(' => Some(at((x + 1, y))),
        ')' | '↓' => Some(at((x - 1 - isize::from(at((x, y)) == '↓'), y))),
        name => name.is_alphabetic().then_some(name),
    };
    let step = |(x, y): (isize, isize), way: usize| (x + STEPS[way].0, y + STEPS[way].1);
    let mut found = BTreeSet::new();
    for spot in (0..rows.len() as isize).flat_map(|y| (0..120).map(move |x| (x, y))) {
        let Some(from) = node(spot) else { continue };
        found.extend(node((spot.0 - 2, spot.1 + 1)).filter(|_| at(spot) == '↓').map(|to| (from, to)));
        let mut waiting: Vec<_> = (0..4).map(|way| (step(spot, way), way, true)).collect();
        while let Some((spot, way, is_first)) = waiting.pop() {
            if let Some(head) =
                "▲▶▼◀".chars().position(|head| head == at(spot)).filter(|&head| !is_first || head == way)
            {
                found.insert((from, node(step(spot, head)).unwrap()));
            } else if OPEN_TO[(way + 2) % 4].contains(at(spot)) {
                let turns = (0..4).filter(|&turn| turn != (way + 2) % 4 && OPEN_TO[turn].contains(at(spot)));
                waiting.extend(
                    turns
                        .filter(|&turn| turn == way || at(spot) != '┼')
                        .map(|turn| (step(spot, turn), turn, false)),
                );
            }
        }
    }
    found
}

#[test]
fn a_drawing_shows_exactly_the_edges_of_its_graph() {
    let name = |node: usize| char::from(b'a' + node as u8);
    for seed in 0..300 {
        let dice = &mut Dice::new(seed);
        let nodes = 2 + dice.below(8);
        let mut edges: BTreeSet<_> = (1..nodes).map(|to| (to - 1 - dice.below(to.min(2)), to)).collect();
        edges.extend((0..dice.below(5)).map(|_| (dice.below(nodes), dice.below(nodes))));
        let mut graph = Graph::new(
            (0..nodes).map(|node| Node::new(name(node).to_string())),
            edges.iter().map(|&(from, to)| Edge::new(from, to, "")),
        );
        graph.follows_code = seed % 2 == 0;
        for height in [1, 100] {
            let lines: Vec<String> =
                Sketch::of(&graph, 120, height).lines.into_iter().map(|line| line.text).collect();
            let rows: Vec<Vec<char>> = lines.iter().map(|line| line.chars().collect()).collect();
            assert_eq!(
                read_drawing(&rows),
                edges.iter().map(|&(from, to)| (name(from), name(to))).collect(),
                "\n{}",
                lines.join("\n")
            );
        }
    }
}

#[test]
fn the_solver_leaves_out_just_the_prime_paths_that_no_input_takes() {
    for (first, second) in
        [("x > 2", "x > 4"), ("x % 2 == 0", "x == 3"), ("x < 0", "x < 9"), ("x > 2", "x % 2 == 1")]
    {
        let code =
            format!("def f(x):\n  y = 0\n  if {first}:\n    y = 1\n  if {second}:\n    y += 2\n  return y");
        let tests: String = (0..8).map(|x| format!("T{x} = 'f({x})'\n")).collect();
        let missed = |keys: &str, tests: &str| {
            let file = format!("kind = 'graph'\n{keys}\ncode = '''{code}'''\n[tests]\n{tests}");
            crate::support::results(&file)["missed.prime-path"].as_array().unwrap().len()
        };
        let (never_taken, one_test) = (missed("", &tests), "T = 'f(0)'");
        for keys in ["variables.x = [0, 7]", "variables.x = [0, 7]\nblocks = true"] {
            assert_eq!((missed(keys, &tests), missed(keys, one_test)), (0, 3 - never_taken), "{code}");
        }
    }
}
