//! Every algorithm and problem, against brute force and published figures.

use crate::support::*;
use evotutor::base::dice::Dice;
use evotutor::base::work::Progress;
use evotutor::lesson::Verdict;
use evotutor::search::local::{Ascent, LocalSearch, Strategy, TurnResult};
use evotutor::search::problem::{Problem, Space};
use evotutor::search::problems::Queens;
use evotutor::search::run::{Budget, Run, Schedule};
use evotutor::search::statistics;
use evotutor::tui::Mode;
use serde_json::{Value, json};
use std::sync::Arc;

const KNAPSACK: &str =
    "type = 'knapsack'\nweights = [5, 4, 3, 6, 2]\nvalues = [7, 6, 4, 9, 1]\ncapacity = 11";
const PROBLEMS: [&str; 8] = [
    KNAPSACK,
    "type = 'onemax'\nlength = 1",
    "type = 'password'\nsecret = 'a b'",
    "type = 'queens'\nsize = 7",
    "type = 'tsp'\ncities = { A = [0, 0], B = [3, 4], C = [3, 0], D = [0, 4] }",
    "type = 'function'\nfunction = 'x * sin(y)'\nvariables = { x = [-3, 3], y = [0, 4.0] }",
    "type = 'prioritisation'\nrandom = { tests = 9, statements = 70, density = 0.2 }",
    "type = 'minimisation'\nrandom = { tests = 9, statements = 70, density = 0.2 }",
];

fn search(problem: &str, algorithm: &str) -> String {
    format!("kind = 'search'\n[problem]\n{problem}\n[algorithm]\n{algorithm}\n")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn every_algorithm_keeps_to_its_budget_and_can_be_watched_on_every_problem() {
    for problem in PROBLEMS {
        for kind in ["random", "hill-climbing", "tabu", "annealing", "ga"] {
            let file = search(problem, &format!("type = '{kind}'\nevaluations = 77"));
            assert!((1.0..=77.0).contains(&number(&results(&file)["evaluations"])), "{file}");
            Desk::open(Mode::Present, &file).press("End Left Home Right*60 End").hides("NaN");
        }
    }
}

#[test]
fn searches_find_the_optimum_of_a_small_knapsack() {
    let total =
        |amounts: [u32; 5], subset: u32| (0..5).map(|item| amounts[item] * (subset >> item & 1)).sum::<u32>();
    let best = (0..32)
        .filter(|&subset| total([5, 4, 3, 6, 2], subset) <= 11)
        .map(|subset| total([7, 6, 4, 9, 1], subset))
        .max();
    for constraint in ["zero", "penalty", "repair"] {
        for algorithm in [
            "'random'",
            "'hill-climbing'\nrestarts = 60",
            "'tabu'\ntenure = 20",
            "'annealing'\ntemperature = 20",
            "'ga'",
        ] {
            let file =
                search(&format!("{KNAPSACK}\nconstraint = '{constraint}'"), &format!("type = {algorithm}"));
            assert_eq!(results(&file)["best_fitness"], json!(best), "{file}");
        }
    }
}

#[test]
fn a_real_function_is_minimised_and_a_formula_is_found() {
    let bowl = "type = 'function'\nfunction = '(x - 0.3) ** 2 + (y + 1.25) ** 2'\nvariables = { x = [-2.0, 2.0], y = [-2.0, 2] }\ngoal = 'min'";
    let best = &results(&search(bowl, "type = 'hill-climbing'"))["best"];
    assert!((number(&best[0]) - 0.3).abs() < 1e-4 && (number(&best[1]) + 1.25).abs() < 1e-4, "{best}");
    let found = results(&search(
        "type = 'regression'\npoints = [[-1, 0], [0, 0], [1, 2], [2, 6], [3, 12]]",
        "type = 'gp'\ntarget = 0",
    ));
    assert_eq!(found["stop_reason"], "target");
}

#[test]
fn nsga2_ends_on_the_true_front() {
    let problem = "type = 'minimisation'\ncosts = { T3 = 4, T1 = 1, T2 = 2 }\ncoverage = '''\nt S1 S2 S3 S4\nT1 1 0 0 0\nT2 0 1 1 0\nT3 1 1 1 1\n'''";
    let found = results(&search(problem, "type = 'nsga2'"));
    let list = |id: &str| found[id].as_array().unwrap().iter().map(number).collect::<Vec<_>>();
    assert_eq!(
        (list("front.cost"), list("front.coverage")),
        (vec![0.0, 1.0, 2.0, 3.0, 4.0], vec![0.0, 0.25, 0.5, 0.75, 1.0])
    );
}

#[test]
fn attacks_are_counted_pair_by_pair() {
    let (queens, mut dice) = (Queens(Space::Choices(vec![9; 9])), Dice::new(1));
    for rows in (0..200).map(|_| queens.0.random(&mut dice)) {
        let pairs = (0..9).flat_map(|a| (0..a).map(move |b| (a, b)));
        let attacks =
            pairs.filter(|&(a, b)| [0, (a - b) as u32].contains(&rows[a].abs_diff(rows[b]))).count();
        assert_eq!(queens.fitness(&rows), Ok(attacks as f64));
    }
}

fn walk(strategy: Strategy, rounds: usize) -> Run<LocalSearch> {
    let search = LocalSearch { strategies: Schedule(vec![(0, strategy)]), start: None };
    Run::new(
        search,
        Arc::new(Queens(Space::Permutation(6))),
        Budget { rounds: Some(rounds), ..Budget::default() },
        5,
        &Progress::default(),
    )
    .unwrap()
}

#[test]
fn tabu_search_never_returns_within_its_tenure() {
    let run = walk(Strategy::Tabu { tenure: 6 }, 80);
    let visited: Vec<_> = (0..=80).map(|round| run.replay(round, None).1.state.current.genome).collect();
    assert!(visited.windows(7).all(|recent| !recent[..6].contains(&recent[6])));
}

#[test]
fn annealing_takes_a_loss_as_often_as_the_formula_says() {
    let (run, mut near, mut offers) =
        (walk(Strategy::Anneal { temperature: Some(2.0), cooling: 1.0 }, 20_000), None, vec![]);
    for round in 0..=20_000 {
        let (turn, after) = run.replay(round, near.as_ref());
        near = Some(after);
        if turn.tried.first().is_some_and(|(_, fitness)| *fitness == Some(turn.from.fitness + 1.0)) {
            offers.push(turn.result == TurnResult::Moved);
        }
    }
    let share = offers.iter().filter(|&&moved| moved).count() as f64 / offers.len() as f64;
    assert!((share - (-0.5_f64).exp()).abs() < 0.03, "{share} of {}", offers.len());
}

#[test]
fn a_change_leaves_the_earlier_generations_as_they_were() {
    let plain = search("type = 'onemax'\nlength = 50", "type = 'ga'\ngenerations = 20");
    let changed = format!("{plain}[[changes]]\ngeneration = 10\npopulation = 7\nmutation = {{ rate = 0.5 }}");
    let [before, after] =
        [plain, changed].map(|file| results(&file)["mean_by_generation"].as_array().unwrap().clone());
    assert_eq!(before[..10], after[..10]);
    assert_ne!(before[10], after[10]);
}

#[test]
fn a_live_change_is_marked_on_the_chart_and_kept_in_the_file() {
    let mut desk =
        Desk::open(Mode::Present, &search("type = 'onemax'\nlength = 12", "type = 'ga'\npopulation = 4"));
    desk.press("End Left g").write("5").press("Enter F3").shows("From generation 6").press("Right Esc");
    desk.shows("generation 5/50").press("F9").shows("[[changes]]").shows("generation = 6");
}

#[test]
fn a_ga_that_starts_from_greedy_does_at_least_as_well() {
    let found = results("greedy-or-ga");
    let greedy = results(&search(
        "type = 'prioritisation'\nrandom = { tests = 200, statements = 2000, density = 0.05 }",
        "type = 'random'\ninitial = 'greedy'\nevaluations = 1",
    ));
    assert!(number(&found["best_fitness"]) < number(&greedy["best_fitness"]));
    assert!(number(&found["rival_fitness.seeded by greedy"]) >= number(&greedy["best_fitness"]));
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    let function =
        |text: &str| format!("type = 'function'\nfunction = \"{text}\"\nvariables = {{ x = [0, 1] }}");
    for (problem, algorithm, cause) in [
        (PROBLEMS[4], "'ga'\ncrossover = 'one-point'", "one-point"),
        (KNAPSACK, "'ga'\ncrossover = 'order'", "order"),
        (KNAPSACK, "'ga'\nmutation = { rate = 1.5 }", "from 0 to 1"),
        (KNAPSACK, "'tabu'\npopulation = 5", "no use for `population`"),
        (KNAPSACK, "'nsga2'", "two objectives"),
        ("type = 'onemax'\nlength = 10000", "'ga'\npopulation = 501", "at most 500"),
        (KNAPSACK, "'ga'\n[rivals.b]\ntenure = 2", "no use for `tenure`"),
        (&function("1 / x"), "'random'", "at x = 0, the function raises ZeroDivisionError"),
        (&function("float('nan')"), "'ga'", "nan"),
        (&function("x^2"), "'ga'", "not a power"),
    ] {
        let refusal = refusal(&search(problem, &format!("type = {algorithm}")));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn mann_whitney_agrees_with_scipy() {
    let samples: [(&[f64], &[f64], f64); 2] = [
        (&[19.0, 22.0, 16.0, 29.0, 24.0], &[20.0, 11.0, 17.0, 12.0], 0.11134688653314041),
        (
            &[1.0, 2.0, 2.0, 3.0, 3.0, 3.0, 5.0, 8.0],
            &[2.0, 3.0, 4.0, 4.0, 5.0, 6.0, 8.0, 8.0, 9.0],
            0.07148431079850935,
        ),
    ];
    for (first, second, p) in samples {
        let found = statistics::compare(first, second);
        assert_eq!((found.u, found.a12), (17.0, 17.0 / (first.len() * second.len()) as f64));
        assert!((found.p - p).abs() < 1e-12);
    }
}

#[test]
fn any_tie_break_is_accepted() {
    let valley = "kind = 'landscape'\nfunction = 'abs(x)'\nvariables = { x = [-2, 2] }\nstart = [0]";
    let twins = "kind = 'pareto'\npoints = { A = [1, 5], B = [2, 3], C = [2, 3], D = [5, 1] }";
    let climber = search("type = 'onemax'\nlength = 3", "type = 'hill-climbing'\ninitial = '100'");
    for (file, id, answer, verdict) in [
        (valley, "path.steepest", "0 1 2", Verdict::Correct),
        (valley, "path.steepest", "0 1", Verdict::Wrong),
        (valley, "path.first", "0 1 2", Verdict::Wrong),
        (twins, "crowding.B", "1.25", Verdict::Correct),
        (twins, "crowding.B", "2", Verdict::Wrong),
        (&climber, "move.1", "3", Verdict::Correct),
        (&climber, "move.1", "1", Verdict::Wrong),
    ] {
        assert_eq!(mark(&load(file), &[(id, answer)])[id].verdict, verdict, "{id} = {answer}");
    }
}

#[test]
fn a_climber_that_is_soon_stuck_can_race_a_ga() {
    let file = search("type = 'onemax'\nlength = 4", "type = 'hill-climbing'\n[rivals.ga]\ntype = 'ga'");
    assert_eq!(results(&file)["rival_fitness.ga"], 4);
}

#[test]
fn a_run_that_would_take_too_long_is_refused_before_it_starts() {
    let long = "type = 'onemax'\nlength = 10000";
    let cities: String =
        (0..3000).map(|city| format!("C{city} = [{city}, {}]\n", city * city % 101)).collect();
    for (problem, algorithm) in [
        (long, "'ga'\npopulation = 400\ngenerations = 10000"),
        (long, "'tabu'\ngenerations = 100000"),
        (
            "type = 'function'\nfunction = 'sum(i * x for i in range(50000))'\nvariables.x = [0, 9]",
            "'ga'\ngenerations = 9999",
        ),
        (KNAPSACK, "'ga'\npopulation = 100000\ngenerations = 100000"),
        (KNAPSACK, "'ga'\npopulation = 5000\nselection = { size = 5000, with_replacement = false }"),
        (KNAPSACK, "'ga'\npopulation = 100\ngenerations = 400000\n[rivals.b]\n[rivals.c]"),
        (&format!("type = 'tsp'\n[problem.cities]\n{cities}"), "'hill-climbing'"),
    ] {
        let refusal = refusal(&search(problem, &format!("type = {algorithm}")));
        assert!(refusal.contains("there is time for"), "{refusal}");
    }
    let soon_over = search(KNAPSACK, "type = 'ga'\npopulation = 1000\ngenerations = 1000000\ntarget = 15");
    assert_eq!(results(&soon_over)["stop_reason"], "target");
}

#[test]
fn a_run_of_unknown_length_fails_when_its_time_is_up() {
    let run = |restarts: usize| {
        let strategies = Schedule(vec![(0, Strategy::Climb { ascent: Ascent::Steepest, restarts })]);
        let (queens, budget) =
            (Queens(Space::Permutation(6)), Budget { affordable: Some(500), ..Budget::default() });
        Run::new(LocalSearch { strategies, start: None }, Arc::new(queens), budget, 5, &Progress::default())
            .err()
    };
    assert_eq!(run(1), None);
    assert!(run(1000).unwrap().contains("500 evaluations"));
}

#[test]
fn a_first_tree_must_be_whole_and_within_the_cap() {
    let deep = format!("'{}x{}'", "(+ 1 ".repeat(23), ")".repeat(23));
    for (initial, cause) in [("[['+', 'x']]", "one tree"), ("[['x', 'x']]", "one tree"), (&deep, "47 nodes")]
    {
        let file =
            search("type = 'regression'\npoints = [[0, 1]]", &format!("type = 'gp'\ninitial = {initial}"));
        assert!(refusal(&file).contains(cause), "{initial}");
    }
}

#[test]
fn a_tree_is_scored_on_every_point() {
    let points: Vec<[i32; 2]> = (-9..10).map(|x| [x, x % 4]).collect();
    let value = |x: f64| if x == 2.0 { 1.0 } else { (x * x + 3.0) / (x - 2.0) };
    let squares = points.iter().map(|&[x, y]| (value(x.into()) - f64::from(y)).powi(2));
    let found = results(&search(
        &format!("type = 'regression'\npoints = {points:?}"),
        "type = 'random'\nevaluations = 1\ninitial = '(/ (+ (* x x) 3) (- x 2))'",
    ));
    assert!((number(&found["best_fitness"]) - squares.sum::<f64>() / 19.0).abs() < 1e-9);
}

#[test]
fn a_narrow_real_variable_keeps_its_value() {
    let fixed = "type = 'function'\nfunction = 'x'\nvariables = { x = [5000.0, 5000.0] }";
    assert_eq!(results(&search(fixed, "type = 'random'\nevaluations = 3"))["best_fitness"], 5000);
}

#[test]
fn a_climber_cut_short_is_not_said_to_be_on_a_peak() {
    let file =
        search("type = 'onemax'\nlength = 6", "type = 'hill-climbing'\ninitial = '111000'\nevaluations = 3");
    Desk::open(Mode::Present, &file)
        .press("End Left")
        .until("Right", "so far none beats 3")
        .hides("local optimum");
}

#[test]
fn searches_that_all_reach_the_optimum_are_compared_by_how_soon() {
    let file = search(
        "type = 'onemax'\nlength = 30",
        "type = 'hill-climbing'\nevaluations = 2000\n[rivals.eager]\nascent = 'random'",
    );
    let report = evotutor::workflows::compare::compare(load(&file).contest().unwrap(), 10, || ()).unwrap();
    let [against_chance, _, climbers] = &report.comparisons[..] else { panic!("three pairs") };
    assert_eq!((report.top_fitness, against_chance.speed), (30.0, None));
    assert_eq!((climbers.fitness.a12, climbers.speed.unwrap().a12), (0.5, 0.0));
}

#[test]
fn the_last_step_of_a_race_tells_of_every_runner() {
    let text = "elitism-or-generational";
    let curve: Vec<f64> = serde_json::from_value(results(text)["best_by_generation"].clone()).unwrap();
    let losses = curve.windows(2).filter(|pair| pair[1] < pair[0]).count();
    Desk::open(evotutor::tui::Mode::Present, text)
        .press("End")
        .shows(&format!("generational reached 52, lost ground {losses} times and ended at 48"))
        .shows("elitism reached 59 and never lost ground");
}

#[test]
fn a_very_long_run_leaves_out_its_curves_and_is_varied_only_a_few_times() {
    let file = search("type = 'onemax'\nlength = 1", "type = 'ga'\npopulation = 2\ngenerations = 100001");
    let solved = results(&file);
    assert!(solved["best_by_generation"].is_null() && solved["best_fitness"] == 1.0);
    // No variant of this improves on its start, so the search for one would otherwise go on and on.
    let file = search("type = 'onemax'\nlength = 1", "type = 'ga'\npopulation = 100\ngenerations = 40000");
    let progress = Progress::default();
    evotutor::topics::variant::vary(&load(&file), 1, &progress).unwrap();
    assert!((100_000_000..200_000_000).contains(&progress.spent()));
}
