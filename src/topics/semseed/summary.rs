//! The problem at the start, and the seeded bugs at the end.

use super::{SemSeed, Spot, brief, figures};
use crate::base::ratio::{self, approximate};
use crate::base::words::{chain, count};
use crate::lesson::figure::{Axis, Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table, Ticks};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::testing::semseed::Site;
use crate::topics::shared::{MOST_SHOWN, first_rows};

pub fn open(sheet: &mut Sheet, problem: &SemSeed) {
    let seeder = &problem.seeder;
    sheet.open(|| {
        let fixes = count(problem.fixes.len(), "past fix");
        let code = figures::code(problem, 1, 0..0, |_| {});
        Step::new("The problem")
            .lead(format!(
                "To judge a test suite or a bug finder, you need bugs like those that people make. SemSeed \
                 makes them by undoing real fixes in other places. Here are {fixes} and {} of code.",
                count(seeder.code.line_count(), "line")
            ))
            .figures(if problem.has_short_code() {
                [code, figures::fixes(problem)]
            } else {
                [figures::fixes(problem), code.spare()]
            })
    });
    sheet.open(|| method(problem));
}

fn method(problem: &SemSeed) -> Step {
    let has_vectors = !problem.seeder.vectors.is_empty();
    let (threshold, is_whole) =
        (ratio::exact(&problem.threshold), problem.all_spots().all(Spot::is_featured));
    let figure = match has_vectors {
        true if problem.has_few_vectors() => figures::vectors(problem),
        true => figures::neighbours(problem),
        false => figures::fixes(problem),
    };
    Step::new("The method")
        .lead(match has_vectors {
            true => {
                "A token's vector sums up the code that it is used in, so related tokens point the same way."
            }
            false => "There are no vectors here, so a token is like only itself.",
        })
        .point("Abstract each fix into a pattern.")
        .point(format!("Find code of the same shape whose tokens have a similarity of {threshold} or more."))
        .point("Put the buggy side there, finding any missing token by analogy.")
        .say(if is_whole {
            ""
        } else {
            "There is too much to work by hand, so the lesson takes a few cases."
        })
        .figure(figure)
}

pub fn count_bugs(sheet: &mut Sheet, problem: &SemSeed, total: usize) {
    let featured = || problem.all_spots().filter(|spot| spot.is_featured());
    sheet.ask("bug_count", Number::Count, ratio::whole(total), |ask| {
        let by_fix = problem.sites.iter().map(|sites| sites.iter().map(Site::bug_count).sum::<usize>());
        let passing = problem.all_spots().filter(|spot| spot.site.choices.is_some());
        ask.label("Bugs seeded")
            .prompt("How many bugs are seeded in all?")
            .uses(featured().map(|spot| spot.id("seeded")))
            .hint("Only the matches that pass the threshold count.")
            .hint("Each gives one bug, or one for every combination of candidates for its unbound tokens.")
            .hint(format!("Add up the bugs of each fix: {}.", chain(by_fix, " + ")))
            .mistake("one-each", ratio::whole(passing.count()), "That counts the matches that pass. With an unbound token, one can give several bugs or none.")
            .mistake("threshold-ignored", ratio::whole(problem.all_spots().count()), "That counts every match, whatever its similarity.")
    });
}

/// What was seeded, and what other thresholds would seed.
pub fn review(sheet: &mut Sheet, problem: &SemSeed) {
    let total = || total(problem);
    sheet.close(|| {
        let passing = problem.all_spots().filter(|spot| spot.site.choices.is_some()).count();
        let is_long = total() > MOST_SHOWN;
        Step::new("The seeded bugs")
            .say(format!(
                "The shapes fit in {}. The threshold left {passing}, which gave {}.",
                count(problem.all_spots().count(), "place"),
                count(total(), "bug")
            ))
            .say(if is_long { "“evotutor solve --save DIR” writes them all to a file." } else { "" })
            .figure(by_fix(problem))
            .figures((total() > 0).then(|| bugs(problem).spare()))
    });
    if problem.all_spots().nth(1).is_some() {
        sheet.close(|| sweep(problem));
    }
}

fn total(problem: &SemSeed) -> usize {
    problem.all_spots().map(|spot| spot.site.bug_count()).sum()
}

pub fn close(sheet: &mut Sheet, problem: &SemSeed) {
    sheet.close(|| {
        Step::new("What to remember")
            .point("A pattern is a fix run backwards, with placeholders for its identifiers and literals.")
            .point("The shape says where a bug could go. The vectors say where it would be believable.")
            .point(
                "An unbound token is found by analogy: the step that the bug took, taken from the new code.",
            )
            .figure(if total(problem) == 0 { by_fix(problem) } else { bugs(problem) })
    });
    sheet.attach("seeded-bugs.jsonl", || {
        problem.records.get_or_init(|| problem.all_spots().flat_map(records).collect()).clone()
    });
}

fn bugs(problem: &SemSeed) -> Figure {
    let is_long = total(problem) > MOST_SHOWN;
    let mut spots: Vec<Spot> = problem.all_spots().collect();
    if is_long {
        spots.sort_by(|a, b| b.site.similarity.total_cmp(&a.site.similarity));
    }
    let rows = spots.into_iter().flat_map(|spot| {
        spot.named_bugs().into_iter().map(move |(name, bug)| {
            let similarity = approximate(spot.site.similarity);
            Row::new([
                name.into(),
                spot.text().into(),
                Cell::new(brief(&bug.text), Role::Bad),
                similarity.into(),
            ])
        })
    });
    Figure::new(
        if is_long { "The most similar bugs" } else { "Bugs" },
        Table::new(["", "was", "becomes", "similarity"], rows.take(MOST_SHOWN)),
    )
}

fn by_fix(problem: &SemSeed) -> Figure {
    let rows = problem.fixes.iter().zip(&problem.seeder.patterns).zip(&problem.sites).map(
        |((name, pattern), sites)| {
            let passing = sites.iter().filter(|site| site.choices.is_some()).count();
            let counts = [sites.len(), passing, sites.iter().map(Site::bug_count).sum()]
                .map(|count| Cell::from(count.to_string()));
            Row::new([name.into(), brief(&pattern.shapes.join(" → ")).into()].into_iter().chain(counts))
        },
    );
    Figure::new("Patterns", Table::new(["", "pattern", "match", "pass", "bugs"], first_rows(rows)))
}

/// How many matches each threshold would let pass.
fn sweep(problem: &SemSeed) -> Step {
    let mut scores: Vec<f64> = problem.all_spots().map(|spot| spot.site.similarity).collect();
    scores.sort_by(f64::total_cmp);
    let (lowest, highest, threshold) = (scores[0], scores[scores.len() - 1], problem.seeder.threshold);
    let start = (lowest.min(threshold).min(0.0) * 10.0).floor() as i32 * 10;
    let passing = |limit: f64| scores.len() - scores.partition_point(|&score| score < limit);
    let points = (start..=100)
        .map(|hundredths| f64::from(hundredths) / 100.0)
        .map(|x| Point::new(x, passing(x) as f64));
    let mut chart = Chart::new(
        Axis::new("threshold", f64::from(start) / 100.0, 1.0, Ticks::Any),
        Axis::new("matches that pass", 0.0, scores.len() as f64, Ticks::Whole),
        vec![Series::new("", Role::Series(0), Stroke::Line, points)],
    );
    chart.events.push((threshold, ratio::exact(&problem.threshold)));
    Step::new("Turning the threshold")
        .say(format!(
            "The similarities run from {} to {}. A threshold at the low end is syntactic matching alone: \
             many bugs, some of them absurd. One at the high end keeps only code that is nearly that of a fix.",
            approximate(lowest),
            approximate(highest)
        ))
        .figure(Figure::new("Many bugs, or believable ones", chart))
}

/// A line of JSON for each bug.
fn records(spot: Spot) -> Vec<String> {
    let (file, line) =
        spot.problem.origin(spot.line()).map_or((None, spot.line()), |(file, line)| (Some(file), line));
    let record = |(name, bug)| {
        let record = serde_json::json!({
            "name": name,
            "file": file,
            "line": line,
            "similarity": spot.site.similarity,
            "original": spot.original(),
            "seeded": spot.seeder().line_with(&bug),
        });
        format!("{record}\n")
    };
    spot.named_bugs().into_iter().map(record).collect()
}
