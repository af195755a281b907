//! Looking terms up.

use crate::support::*;
use evotutor::catalogue;
use evotutor::glossary::{search, terms};
use evotutor::tui::Mode;

#[test]
fn a_term_is_found_by_any_of_its_names_however_they_are_spaced() {
    for query in ["SBSE", "Search based soft", "탐색기반 소프트웨어", "검색 기반 소프ㅌ"] {
        assert_eq!(search(query)[0].term, "search-based software engineering", "{query}");
    }
    assert!(terms().iter().all(|term| search(&term.korean).iter().any(|found| found.term == term.term)));
}

#[test]
fn a_term_lists_the_exercises_that_mention_it_or_else_all_of_its_kinds() {
    let entries = catalogue::bundled();
    let ids = |query| {
        search(query)[0].exercises(&entries).iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>()
    };
    assert!(ids("cycle crossover").contains(&"cycle-crossover"));
    assert!(!ids("cycle crossover").contains(&"inversion-mutation"));
    let others: Vec<_> = entries.iter().filter(|entry| entry.id == "inversion-mutation").cloned().collect();
    assert_eq!(search("cycle crossover")[0].exercises(&others).len(), 1);
}

#[test]
fn it_opens_on_the_terms_of_the_step_and_leaves_the_answer_as_it_was() {
    let mut desk = Desk::open(Mode::Practise, "exam-4-faults");
    let before = desk.press("Enter").write("0.6").text();
    desk.press("F10")
        .shows("Glossary: prioritisation")
        .hides("software crisis")
        .press("Tab")
        .redraw()
        .shows("software crisis");
    assert_eq!(
        desk.write("휴리스틱")
            .redraw()
            .shows("A rule of thumb")
            .write("zz")
            .redraw()
            .shows("No term")
            .press("Esc")
            .redraw()
            .text(),
        before
    );
    desk.press("Ctrl-g")
        .answer("cycle crossover")
        .until("Down", "▸ Cycle")
        .press("Enter")
        .hides("Glossary")
        .hides("Exam 4");
}

#[test]
fn every_definition_fits_at_80_by_24() {
    let mut desk = Desk::home();
    desk.press("F10");
    for term in terms() {
        let panel: String =
            desk.text().lines().filter_map(|line| line.split_once("││")).map(|(_, right)| right).collect();
        let squeezed = |text: &str| text.replace([' ', '│', '\n'], "");
        let whole = format!("{}{}", term.definition, term.formula.as_deref().unwrap_or(""));
        assert!(squeezed(&panel).contains(&squeezed(&whole)), "{}", desk.text());
        desk.press("Down").redraw();
    }
}
