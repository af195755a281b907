//! What the `variation` kind refuses, draws from its seed, hides and follows through.

use crate::support::*;
use evotutor::base::work::Progress;
use evotutor::lesson::Verdict;
use evotutor::search::variation::Operator;
use evotutor::topics::lint::lint;
use evotutor::tui::{Mode, Start};

const TREES: &str = "parents = ['(+ x (* y 2))', '(- (/ a c) b)']\n";

fn file(operator: &str, keys: &str) -> String {
    format!("kind = 'variation'\noperator = '{operator}'\n{keys}")
}

#[test]
fn every_operator_works_with_choices_from_any_seed() {
    for (&operator, seed) in
        Operator::ALL.iter().flat_map(|operator| (0..20).map(move |seed| (operator, seed)))
    {
        let parents = match operator {
            _ if operator.needs_trees() => ["'(+ x (* y 2))'", "'(- (sin x) y)'"],
            Operator::BitFlip => ["'0110'"; 2],
            _ => ["'12345'", "'35142'"],
        };
        let parents = parents[..=usize::from(operator.is_crossover())].join(", ");
        let text = file(operator.name(), &format!("seed = {seed}\nparents = [{parents}]"));
        assert!(lint(&source(&text), &Progress::default()).is_empty(), "{text}");
    }
}

#[test]
fn an_operator_that_does_not_fit_is_refused() {
    for (operator, keys, cause) in [
        ("pmx", "parents = ['ABC', 'ABB']", "parent 2 repeats B"),
        ("bit-flip", "parents = ['ABAB']", "works only on bits"),
        ("swap", "parents = ['AB', 'BA']", "takes 1 parent, not 2"),
        ("uniform", "parents = ['AB', 'BAC']", "have 2 and 3 genes"),
        ("arithmetic", "parents = ['AB', 'BA']", "is not a number"),
        ("swap", "parents = ['(+ x y)']", "does not work on trees"),
        ("subtree", "parents = ['A B', 'B A']", "each operator first"),
        ("cycle", "parents = ['AB', 'BA']\ncuts = [1]", "no use for `cuts`"),
        ("creep", "parents = [[1, 2]]\npositions = [1]\nvalues = [1, 1]", "one amount for each"),
        ("node-replacement", "parents = ['(+ x y)']\nnodes = [2]\nvalues = ['+']", "takes 2 arguments"),
        ("tree-one-point", "parents = ['(+ x y)', '(sin x)']\nnodes = [2]", "outside the common region"),
    ] {
        let refusal = refusal(&file(operator, keys));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn the_second_child_follows_from_a_slip_in_the_first() {
    for (operator, keys, first, second) in [
        ("one-point", "parents = ['1111', '0000']\ncuts = [2]", "1000", "0111"),
        ("arithmetic", "parents = [[0, 4], [8, 0]]\nweight = 0.25", "4, 2", "4, 2"),
        // The segment is taken to start at position 2.
        ("order", "parents = ['ABCDEF', 'CFAEBD']\ncuts = [2, 4]", "FBCDAE", "BFAECD"),
        ("pmx", "parents = ['ABCDEF', 'CFAEBD']\ncuts = [2, 4]", "ABCDFE", "CFAEDB"),
        ("subtree", &format!("{TREES}nodes = [2, 2]"), "(+ x b)", "(- (/ a c) (* y 2))"),
        ("tree-one-point", &format!("{TREES}nodes = [2]"), "(+ x b)", "(- (/ a c) (* y 2))"),
        ("tree-uniform", &format!("{TREES}nodes = [2]"), "(- x b)", "(+ (/ a c) (* y 2))"),
    ] {
        let marks = mark(&load(&file(operator, keys)), &[("child.1", first), ("child.2", second)]);
        assert_eq!(
            (marks[0].verdict, marks[1].verdict),
            (Verdict::Wrong, Verdict::FollowThrough),
            "{operator}"
        );
    }
}

#[test]
fn a_hidden_tree_is_a_single_node() {
    let mut desk = Desk::start(Start::Open(Mode::Practise, vec![source("subtree-crossover")]), DARK, 80, 24);
    desk.until("Enter", "Enter check");
    let figures: String = desk.text().lines().filter(|line| line.starts_with('│')).collect();
    assert_eq!(figures.matches('?').count(), 1, "{}", desk.text());
}

#[test]
fn a_second_child_that_goes_with_nothing_is_wrong() {
    let exercise = load(&file("order", "parents = ['123456789', '937826514']\ncuts = [3, 7]"));
    // The other convention for both children, and then no operator at all.
    for (first, second) in [("382456719", "347826591"), ("987654321", "123456789")] {
        assert_eq!(mark(&exercise, &[("child.1", first), ("child.2", second)])[1].verdict, Verdict::Wrong);
    }
}

#[test]
fn parents_are_read_as_slides_write_them() {
    for (operator, clean, written) in [
        ("one-point", "['1011', '0100']\ncuts = [3]", "['101|1', '010|0']"),
        ("one-point", "['1011', '0100']\ncuts = [1]", "['101 | 1', '010 | 0']\ncuts = [1]"),
        ("pmx", "['1 2 3 10', '10 3 1 2']\ncuts = [1, 3]", "['(1 | 2 3 | 10)', '(10 | 3 1 | 2)']"),
        ("cycle", "['A B C', 'B A C']", "['A-B-C', 'B – A – C']"),
        ("inversion", "[[1, -2, -3]]", "['⟨1 -2 -3⟩']"),
        ("swap", "['A B C']\npositions = [1, 3]", "['A B C']\ngenes = 'a c'"),
        ("arithmetic", "[[0.5, 1.5], [2.5, -3]]", "['0,5; 1,5', '(2,5  −3)']"),
        ("arithmetic", "[[1, 5], [2, 3]]", "['1,5', '2, 3']"),
        ("arithmetic", "[[0.5], [2.5]]", "['0.5', '2.5']"),
        ("subtree", "['(- x (/ y 2))', '(* x y)']", "['(– x (÷ y 2))', '(× x, y)']"),
    ] {
        let solved = |parents| results(&file(operator, &format!("parents = {parents}")));
        assert_eq!(solved(written), solved(clean), "{written}");
    }
}
