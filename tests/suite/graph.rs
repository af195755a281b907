//! Paths, tours and criteria against brute force, and the `graph` kind as a student meets it.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::work::Progress;
use evotutor::lesson::Verdict;
use evotutor::testing::graph::criteria::{Criterion, Feasibility, Requirement, tours};
use evotutor::testing::graph::data::Variable;
use evotutor::testing::graph::simple::{Census, rounds};
use evotutor::testing::graph::suites::{counterexample, suite};
use evotutor::testing::graph::touring::Touring;
use evotutor::testing::graph::{Budget, Digraph, Path};
use serde_json::json;

const LOOP: &str = "kind = 'graph'\nedges = '1-2 2-3 3-2 2-4'\ninitial = 1\nfinal = 4\n";

fn problems(count: u64) -> impl Iterator<Item = (Digraph, Variable, Dice)> {
    (0..count).map(|seed| {
        let mut dice = Dice::new(seed);
        let nodes = 1 + dice.below(5);
        let edges: Vec<_> =
            (0..dice.below(2 * nodes + 2)).map(|_| (dice.below(nodes), dice.below(nodes))).collect();
        let [defs, uses, kills] =
            [0.4, 0.5, 0.1].map(|chance| (0..nodes).filter(|_| dice.chance(chance)).collect());
        let variable = Variable { name: "x".into(), kills: &kills - &defs, defs, uses };
        (Digraph::new(nodes, edges, vec![0], vec![nodes - 1]), variable, dice)
    })
}

/// Every path of up to this many nodes.
fn walks(graph: &Digraph, most: usize) -> Vec<Path> {
    let mut all: Vec<Path> = graph.nodes().map(|node| vec![node]).collect();
    for at in 0.. {
        let Some(path) = all.get(at).filter(|path| path.len() < most).cloned() else { break };
        all.extend(graph.next[path[path.len() - 1]].iter().map(|&next| [&path[..], &[next]].concat()));
    }
    all.sort();
    all
}

fn simple_paths(graph: &Digraph) -> Vec<Path> {
    let is_simple = |path: &Path| {
        (0..path.len()).all(|late| {
            (0..late).all(|early| path[early] != path[late] || (early, late) == (0, path.len() - 1))
        })
    };
    walks(graph, graph.next.len() + 1).into_iter().filter(is_simple).collect()
}

fn holds(path: &[usize], part: &[usize]) -> bool {
    (0..path.len()).any(|at| path[at..].starts_with(part))
}

fn du_paths(graph: &Digraph, variable: &Variable) -> Vec<Path> {
    let progress = Progress::default();
    variable
        .du_paths(graph, &mut Budget::new(100_000, &progress), &mut Budget::new(100_000, &progress))
        .unwrap()
}

fn requirements(graph: &Digraph, variable: &Variable, criterion: Criterion) -> Vec<Requirement> {
    let lists = match criterion {
        Criterion::Node | Criterion::Edge => vec![],
        Criterion::EdgePair => graph.edge_pairs().unwrap(),
        _ if criterion.is_data_flow() => du_paths(graph, variable),
        _ => Census::of(graph, &Progress::default()).unwrap().primes,
    };
    let mut requirements = criterion.requirements(graph, &[&lists]);
    Feasibility::new(graph, &[]).prune(&mut requirements, Touring::Direct);
    requirements
}

fn meets(suite: &[Path], requirement: &Requirement) -> bool {
    suite.iter().any(|path| requirement.options.iter().any(|part| holds(path, part)))
}

#[test]
fn prime_paths_are_the_simple_paths_that_lie_inside_no_other() {
    for (graph, ..) in problems(600) {
        let simple = simple_paths(&graph);
        let is_maximal = |path: &&Path| simple.iter().all(|other| other == *path || !holds(other, path));
        let census = Census::of(&graph, &Progress::default()).unwrap();
        assert_eq!(census.primes, simple.iter().filter(is_maximal).cloned().collect::<Vec<_>>(), "{graph:?}");
        assert_eq!(census.count(), simple.len());
        assert_eq!(census.by_length, rounds(&graph).map(|round| round.len()).collect::<Vec<_>>());
    }
}

#[test]
fn du_paths_and_du_pairs_follow_their_definitions() {
    for (graph, x, _) in problems(600) {
        let is_du = |path: &Path| match &path[..] {
            [def, between @ .., used] => {
                x.defs.contains(def)
                    && x.uses.contains(used)
                    && between.iter().all(|node| !x.defs.contains(node) && !x.kills.contains(node))
            }
            _ => false,
        };
        assert_eq!(
            du_paths(&graph, &x),
            simple_paths(&graph).into_iter().filter(is_du).collect::<Vec<_>>(),
            "{graph:?} {x:?}"
        );
        let pairs: std::collections::BTreeSet<Path> = walks(&graph, 7)
            .into_iter()
            .filter(is_du)
            .map(|path| vec![path[0], path[path.len() - 1]])
            .collect();
        assert_eq!(x.du_pairs(&graph), Vec::from_iter(pairs));
    }
}

#[test]
fn a_tour_is_some_choice_of_positions() {
    for seed in 0..3000 {
        let dice = &mut Dice::new(seed);
        let [path, part]: [Path; 2] =
            [8, 3].map(|most| (0..1 + dice.below(most)).map(|_| dice.below(3)).collect());
        let redefines = dice.below(5);
        let choices = (1_u32..1 << path.len())
            .map(|mask| Vec::from_iter((0..path.len()).filter(|at| mask >> at & 1 == 1)));
        let choices: Vec<Path> =
            choices.filter(|at| at.iter().map(|&at| path[at]).eq(part.iter().copied())).collect();
        for touring in [Touring::Sidetrip, Touring::Detour] {
            let is_tour = |at: &Path| {
                let arrives_by_its_edge = (1..at.len()).all(|step| path[at[step] - 1] == part[step - 1]);
                (at[0] + 1..at[at.len() - 1]).all(|at| path[at] != redefines)
                    && (arrives_by_its_edge || touring == Touring::Detour)
            };
            assert_eq!(
                touring.tours(&path, &part, |node| node != redefines),
                choices.iter().any(is_tour),
                "{path:?} {part:?} {redefines}"
            );
            assert_eq!(touring.positions(&path, &part).is_some(), touring.tours(&path, &part, |_| true));
        }
    }
}

#[test]
fn suites_meet_their_criteria_and_coverage_is_measured_by_searching() {
    let progress = Progress::default();
    for (graph, x, mut dice) in problems(300) {
        let all: Vec<Path> = walks(&graph, 6).into_iter().filter(|path| graph.is_test_path(path)).collect();
        let tests: Vec<Path> = (0..all.len().min(2)).map(|_| dice.pick(&all).clone()).collect();
        for &criterion in Criterion::ALL {
            let (wanted, budget) =
                (requirements(&graph, &x, criterion), &mut Budget::new(1_000_000, &progress));
            let made = suite(&Feasibility::new(&graph, &[]), &wanted, budget).unwrap();
            assert!(
                made.iter().all(|path| graph.is_test_path(path))
                    && wanted.iter().all(|each| meets(&made, each)),
                "{graph:?}"
            );
            let found = tours(&graph, &[], &wanted, &tests, Touring::Direct, budget).unwrap();
            assert!(
                wanted.iter().zip(found).all(|(each, tour)| meets(&tests, each) == tour.is_some()),
                "{graph:?}"
            );
        }
    }
}

#[test]
fn a_counterexample_is_one_and_none_is_overlooked() {
    let (progress, mut refuted) = (Progress::default(), std::collections::HashSet::new());
    for (graph, x, _) in problems(300) {
        let is_proper = graph.next.len() > 1
            && graph.nodes().all(|node| Feasibility::new(&graph, &[]).is_on_a_test_path(node));
        let tests: Vec<Path> = walks(&graph, 6).into_iter().filter(|path| graph.is_test_path(path)).collect();
        let all: Vec<_> = Criterion::ALL
            .iter()
            .map(|&criterion| (criterion, requirements(&graph, &x, criterion)))
            .collect();
        for ((one, met), (other, missed)) in
            all.iter().flat_map(|one| all.iter().map(move |other| (one, other)))
        {
            match counterexample(&graph, met, missed, &mut Budget::new(10_000_000, &progress)).unwrap() {
                Some((suite, spared)) => {
                    assert!(suite.iter().all(|path| graph.is_test_path(path)));
                    assert!(met.iter().all(|each| meets(&suite, each)) && !meets(&suite, &missed[spared]));
                    refuted.extend(is_proper.then_some((one.name(), other.name())));
                }
                None => {
                    for spared in missed {
                        let others: Vec<Path> = tests
                            .iter()
                            .filter(|&path| !meets(std::slice::from_ref(path), spared))
                            .cloned()
                            .collect();
                        assert!(!met.iter().all(|each| meets(&others, each)), "{one} {other} {graph:?}");
                    }
                }
            }
        }
    }
    for (one, other) in
        Criterion::ALL.iter().flat_map(|one| Criterion::ALL.iter().map(move |other| (*one, *other)))
    {
        assert!(
            !(one.always_subsumes(other) && refuted.contains(&(one.name(), other.name()))),
            "{one} {other}"
        );
    }
    assert!(refuted.contains(&("prime-path", "edge-pair")));
}

/// Figure 7.10 of Ammann and Offutt, second edition.
#[test]
fn the_textbook_graph_has_32_simple_paths_and_8_prime_ones() {
    let found = results("kind = 'graph'\nedges = '1-2 1-5 2-3 2-6 3-4 4-2 5-5 5-7 6-7'");
    assert_eq!(
        (&found["simple_path_count"], found["prime_paths"].as_array().unwrap().len()),
        (&json!(32), 8)
    );
}

#[test]
fn a_chain_of_forks_has_its_16384_prime_paths() {
    let forks = (0..14).map(|fork| 3 * fork).map(|n| format!("{n}-{}-{} {n}-{}-{1} ", n + 1, n + 3, n + 2));
    let found = results(&format!("kind = 'graph'\nedges = '{}'", forks.collect::<String>()));
    assert!(found["simple_path_count"].as_u64() > Some(100_000));
    assert_eq!(
        [&found["prime_paths"], &found["suite.prime-path"]].map(|paths| paths.as_array().unwrap().len()),
        [1 << 14; 2]
    );
}

#[test]
fn edges_and_answers_are_read_as_people_write_them() {
    let written = [
        "'1 -> 2 -> 3, 3→2; 2 - 4'",
        "'''\n1 2\n2,3 # body\n\n3\t2\n2 4\n'''",
        "[[1, 2], [2, 3], [3, 2], [2, 4]]",
        "'{(1,2), (2,3), (3,2), (2,4)}'",
        "'E = {⟨1,2⟩, ⟨2,3⟩, ⟨3,2⟩, ⟨2,4⟩}'",
        "'“1 ⟶ 2 –> 3 ➔ 2‑4”'",
        "'''From\tTo\n1\t2\n2\t3\n3\t2\n2\t4'''",
    ];
    for edges in written {
        assert_eq!(results(&format!("kind = 'graph'\nedges = {edges}")), results(LOOP), "{edges}");
    }
    let exercise = load(LOOP);
    for text in [
        "232; 323",
        "[3,2,3], [2,3,2]",
        "2-3-2, 3-2-3",
        "2 3 2, 3 2 3",
        "2,3,2 3,2,3",
        "{(2→3→2) (3→2→3)}",
        r#"[["2", "3", "2"], ["3", "2", "3"]]"#,
    ] {
        assert_eq!(
            mark(&exercise, &[("round_trips", text)])["round_trips"].verdict,
            Verdict::Correct,
            "{text}"
        );
    }
}

#[test]
fn a_forgotten_prime_path_is_followed_through() {
    let exercise = load(&format!("{LOOP}paths = {{ t1 = '1 2 4', t2 = '1 2 3 2 4' }}"));
    let marks = mark(
        &exercise,
        &[
            ("prime_paths", "124; 123; 324; 232"),
            ("missed.prime-path", "none"),
            ("satisfied.prime-path", "yes"),
        ],
    );
    assert_eq!(marks["prime_paths"].mistake, Some("rotations-left-out"));
    assert_eq!(
        [marks["missed.prime-path"].verdict, marks["satisfied.prime-path"].verdict],
        [Verdict::FollowThrough; 2]
    );
}

#[test]
fn sidetrips_and_infeasible_paths_change_what_is_missed() {
    let missed = |more: &str, criterion: &str| {
        results(&format!("{LOOP}paths.t = '1 2 3 2 3 2 4'\nuses.x = 4\n{more}"))
            [format!("missed.{criterion}")]
        .take()
    };
    assert_eq!(missed("", "prime-path"), json!([["1", "2", "4"]]));
    assert_eq!(missed("touring = 'sidetrip'", "prime-path"), json!([]));
    assert_eq!(missed("infeasible = ['1 2 4']", "prime-path"), json!([]));
    assert_eq!(missed("touring = 'sidetrip'\ndefs.x = 1", "all-uses"), json!([]));
    assert_eq!(missed("touring = 'sidetrip'\ndefs.x = [1, 3]", "all-uses"), json!([["x", "1", "4"]]));
    assert_eq!(missed("infeasible = 'x 1 4'\ndefs.x = [1, 3]", "all-uses"), json!([]));
}

#[test]
fn bad_graphs_are_refused_with_the_reason() {
    for (more, reason) in [
        ("paths.t = '1 3 4'", "no edge from 1 to 3"),
        ("paths.t = '1 2'", "ends at 2"),
        ("defs.x = 12", "`12` is not a node"),
        ("blocks = true", "made from `code`"),
        ("compare = 'edge edge-pairs'", "`edge-pair`"),
    ] {
        assert!(refusal(&format!("{LOOP}{more}")).contains(reason), "{more}");
    }
    assert!(refusal("kind = 'graph'\nedges = '1-2 2-'").contains("a node on each side"));
}

#[test]
fn a_suite_must_avoid_what_the_solver_has_shown_infeasible() {
    let exercise = load("solver-and-paths");
    let verdict = |text| mark(&exercise, &[("suite.edge", text)])["suite.edge"].verdict;
    assert_eq!(verdict("1 2 3 4 5 6 7; 1 2 3 5 7"), Verdict::Correct);
    assert_ne!(verdict("1 2 3 5 6 7; 1 2 3 4 5 7"), Verdict::Correct);
}

#[test]
fn a_lesson_ends_on_what_it_asked_about() {
    use evotutor::lesson::{Answers, Depth, Route};
    for (id, point) in [("sidetrips-and-detours", "sidetrip"), ("round-trips", "round trip")] {
        let lesson = load(id).lesson(Depth::Steps, &Answers::new());
        let route = Route::new(&lesson);
        let last = route.present(&lesson, route.stops.len() - 1).working.to_string();
        assert!(last.contains(point) && !last.contains("subsume"), "{last}");
    }
}

#[test]
fn criteria_are_compared_by_their_names_as_spoken() {
    let comparing = |names: &str| results(&format!("{LOOP}compare = '{names}'"));
    assert_eq!(comparing("Prime path, edge pair"), comparing("prime-path edge-pair"));
}

#[test]
fn a_long_program_shows_its_function_and_explains_only_the_first_variables() {
    let solution = |more: &str| {
        let others = "def g():\n    pass\n".repeat(200);
        let body: String = (0..100).map(|at| format!("    v{} = v{at}\n", at + 1)).collect();
        let file = format!("kind = 'graph'\n{more}\ncode = '''\n{others}def f(v0):\n{body}'''");
        let lesson = load(&file).lesson(evotutor::lesson::Depth::Steps, &Default::default());
        evotutor::export::text::solution(&lesson)
    };
    let whole = solution("ask = ['suite.all-defs']");
    assert!(whole.contains("401  def f(v0):") && whole.contains("501      v100 = v99"));
    assert!(whole.contains("Following v11 ") && !whole.contains("Following v50 "));
    assert!(solution("ask = ['du_pairs.v50']").contains("Following v50 "));
}
