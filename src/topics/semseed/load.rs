//! The keys of a `semseed` file, checked.

use super::mutants::Runs;
use super::{MOST_FIXES_BY_HAND, MOST_LINES_BY_HAND, MOST_SITES_BY_HAND, SemSeed, forms};
use crate::base::ratio::{self, Ratio};
use crate::base::work::Cancelled;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Exact, Never, Shape};
use crate::python::Listing;
use crate::python::fragments::Outline;
use crate::testing::semseed::matching::MOST_MATCHES;
use crate::testing::semseed::pattern::{MOST_WORDS, Pattern, Side, Unfit};
use crate::testing::semseed::vectors::{Flaw, Vectors};
use crate::testing::semseed::{DEFAULT_THRESHOLD, MOST_BUGS, MOST_FIXES, Scope, Seeder, Site, TooLarge};
use crate::topics::shared::code::refused;
use crate::topics::shared::distinct_names;
use crate::topics::shared::scores::wording;
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::cmp::Reverse;

pub const MOST_CANDIDATES: usize = 100;

/// How many fixes of a large exercise the lesson goes through.
const FIXES_SAMPLED: usize = 3;

/// A list of numbers, or the same as text. A table is a number such as `0.5` that lacks its quotes.
type WrittenVector = Shape<f64, IndexMap<String, Vec<f64>>>;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// The Python to seed bugs in. Lines count from 1 here.
    code: String,
    /// Past fixes, each one expression or simple statement: F1 = { buggy = "a <= b", fixed = "a < b" }.
    fixes: IndexMap<String, FixKeys>,
    /// Token = list of numbers (or the same as text), or the name of a .vec file in or below the exercise's folder.
    vectors: Option<Shape<Never, IndexMap<String, WrittenVector>>>,
    /// The least similarity at which a match is seeded. The default is 0.2.
    threshold: Option<Exact>,
    /// K, how many tokens are tried in place of an unbound one. The default is 1.
    candidates: Option<usize>,
    /// Where those tokens come from: all of `vectors` (the default), the file or the function.
    scope: Option<Scope>,
    /// Where `code` is several files joined: each file's name, and the line on which it starts.
    #[serde(default)]
    files: IndexMap<String, usize>,
    /// Calls to run on the seeded bugs, each with an optional expected value: "fee(5) -> 0".
    #[serde(default)]
    tests: IndexMap<String, String>,
    /// How many steps a call may take. The default is 10,000,000.
    #[expect(dead_code, reason = "it is read with the tests")]
    max_steps: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FixKeys {
    /// The code before the fix.
    buggy: String,
    /// The code after it.
    fixed: String,
}

pub fn load(reading: &Reading) -> Loaded {
    let keys: Keys = reading.document.read()?;
    // A project's own files stay as they are. Typed code may come off a slide, indented and numbered.
    let listing =
        (keys.files.is_empty() || !keys.tests.is_empty()).then(|| Listing::new(&keys.code).ok()).flatten();
    let code =
        listing.as_ref().map_or_else(|| Outline::parse(&keys.code), Outline::of_listing).map_err(refused)?;
    if code.words.is_empty() {
        return Err(Fault::new("the code is empty", "give the Python to seed bugs in").at(key!["code"]));
    }
    let threshold = threshold(keys.threshold.as_ref())?;
    let seeder = Seeder {
        file_starts: file_starts(&keys.files, code.line_count())?,
        code,
        patterns: patterns(&keys.fixes).map_err(|fault| fault.at(key!["fixes"]))?,
        vectors: vectors(&keys, reading).map_err(|fault| fault.at(key!["vectors"]))?,
        threshold: ratio::float(&threshold),
        candidates: candidates(keys.candidates)?,
        scope: keys.scope.unwrap_or(Scope::All),
    };
    let sites = seeder.seed(reading.progress).map_err(too_large)?;
    let (fixes, lines) = (Names::new(keys.fixes.keys()), Names::numbered("L", seeder.code.line_count()));
    let bare_numbers = (0..lines.len().min(MOST_LINES_BY_HAND)).map(|line| ((line + 1).to_string(), line));
    let mut problem = SemSeed {
        featured: featured(&fixes, &sites, &wording(reading)?),
        lines: lines.with_aliases(bare_numbers),
        files: keys.files.into_keys().collect(),
        has_own_vectors: matches!(keys.vectors, Some(Shape::Table(_))),
        seeder,
        fixes,
        sites,
        threshold,
        runs: None,
        records: Default::default(),
    };
    problem.runs = (!keys.tests.is_empty()).then(|| Runs::new(&problem, reading)).transpose()?;
    Ok(Box::new(problem))
}

fn threshold(written: Option<&Exact>) -> Result<Ratio, Fault> {
    let threshold =
        written.map_or(ratio::share((DEFAULT_THRESHOLD * 100.0) as usize, 100), |exact| exact.0.clone());
    if threshold < ratio::whole(-1) || threshold > ratio::whole(1) {
        let cause =
            format!("the threshold is {}, but a cosine lies between -1 and 1", ratio::exact(&threshold));
        return Err(Fault::new(cause, "give a number such as 0.2").at(key!["threshold"]));
    }
    Ok(threshold)
}

fn candidates(written: Option<usize>) -> Result<usize, Fault> {
    let candidates = written.unwrap_or(1);
    if !(1..=MOST_CANDIDATES).contains(&candidates) {
        let remedy = format!("give a number from 1 to {MOST_CANDIDATES}");
        return Err(Fault::new(format!("`candidates` is {candidates}"), remedy).at(key!["candidates"]));
    }
    Ok(candidates)
}

fn file_starts(files: &IndexMap<String, usize>, lines: usize) -> Result<Vec<usize>, Fault> {
    let mut previous = 0;
    for (name, &start) in files {
        if !(previous + 1..=lines).contains(&start) {
            let remedy =
                format!("list the files in order, each with its first line in `code`, up to {lines}");
            return Err(
                Fault::new(format!("{name} cannot start on line {start}"), remedy).at(key!["files", name])
            );
        }
        previous = start;
    }
    Ok(files.values().copied().collect())
}

fn patterns(fixes: &IndexMap<String, FixKeys>) -> Result<Vec<Pattern>, Fault> {
    distinct_names(fixes.keys())?;
    if fixes.is_empty() {
        return Err(Fault::new(
            "there are no fixes",
            "add one, such as F1 = { buggy = \"a <= b\", fixed = \"a < b\" }",
        ));
    }
    if fixes.len() > MOST_FIXES {
        return Err(Fault::new(
            format!("there are {} fixes", fixes.len()),
            format!("keep at most {MOST_FIXES}"),
        ));
    }
    let pattern = |(name, fix): (&String, &FixKeys)| {
        let pattern = Pattern::new(side(name, "fixed", &fix.fixed)?, side(name, "buggy", &fix.buggy)?);
        if !pattern.changes_something() {
            let remedy = "give the code before the fix as `buggy`, and the code after it as `fixed`";
            return Err(Fault::new(format!("the two sides of {name} are the same"), remedy).at(key![name]));
        }
        Ok(pattern)
    };
    fixes.iter().map(pattern).collect()
}

fn side(name: &str, key: &str, text: &str) -> Result<Side, Fault> {
    let listing = Listing::new(text.trim()).ok();
    Side::parse(listing.as_ref().map_or(text, Listing::text)).map_err(|unfit| {
        let is_header = text.trim_end().ends_with(':');
        let cause = match unfit {
            Unfit::Invalid(cause) if !is_header => format!("on the {key} side of {name}, {cause}"),
            Unfit::TooLong => format!("the {key} side of {name} has more than {MOST_WORDS} tokens"),
            _ => format!("the {key} side of {name} is not one expression or simple statement"),
        };
        let remedy = match is_header {
            true => "give only the expression that changed: `a < b`, not `if a < b:`",
            false => "give the part that changed, such as `a < b` or `return x + 1`",
        };
        Fault::new(cause, remedy).at(key![name, key])
    })
}

fn vectors(keys: &Keys, reading: &Reading) -> Result<Vectors, Fault> {
    let mut vectors = Vectors::default();
    match &keys.vectors {
        Some(Shape::Word(file)) => {
            let unusable =
                |Flaw { cause, remedy }| Fault::new(format!("cannot use {}: {cause}", file.text), remedy);
            vectors =
                Vectors::read_vec(&reading.source.read_beside(&file.text)?, |_| true).map_err(unusable)?;
        }
        Some(Shape::Table(table)) => {
            for (token, written) in table {
                let numbers = match written {
                    Shape::List(numbers) => Ok(numbers.clone()),
                    Shape::Word(word) => forms::read_numbers(&word.text),
                    Shape::Table(inner) => {
                        let whole = format!("{token}.{}", inner.keys().next().map_or("", String::as_str));
                        Err(Fault::new(
                            format!("TOML reads `{whole}` as two keys"),
                            format!("write \"{whole}\" in quotes"),
                        ))
                    }
                };
                let added = numbers.and_then(|numbers| {
                    vectors.add(token, &numbers).map_err(|flaw| Fault::new(flaw.cause, flaw.remedy))
                });
                added.map_err(|fault| fault.at(key![token]))?;
            }
        }
        Some(Shape::List(_)) | None => {}
    }
    Ok(vectors)
}

fn too_large(why: TooLarge) -> Fault {
    match why {
        TooLarge::Matches => Fault::new(
            format!("the fixes match in more than {MOST_MATCHES} places"),
            "use less code, or fewer fixes: the shortest match most often",
        ),
        TooLarge::Bugs => Fault::new(
            format!("the fixes would seed more than {MOST_BUGS} bugs, or more than 200 MB of them"),
            "lower `candidates`, or raise `threshold`",
        ),
        TooLarge::Analogies => Fault::new(
            "finding the unbound tokens would compare too many vectors",
            "narrow `scope` to \"file\" or \"function\", or raise `threshold`",
        ),
        TooLarge::Cancelled => return Cancelled.into(),
    }
    .at(key!["fixes"])
}

/// A small exercise is worked whole. A large one is worked for its first few fixes that seed
/// anything, one of them with an analogy, at their best and worst matches, and wherever the file says.
fn featured(fixes: &Names, sites: &[Vec<Site>], wording: &str) -> Vec<Option<Vec<usize>>> {
    if fixes.len() <= MOST_FIXES_BY_HAND && sites.iter().map(Vec::len).sum::<usize>() <= MOST_SITES_BY_HAND {
        return sites.iter().map(|own| Some(own.iter().map(|site| site.at.line).collect())).collect();
    }
    let (mut featured, mut order) = (vec![None; fixes.len()], Vec::from_iter(0..fixes.len()));
    order.sort_by_key(|&fix| Reverse(sites[fix].iter().map(|site| site.bug_count() > 0).max()));
    let draws_an_analogy =
        |site: &Site| site.bug_count() > 0 && site.choices.iter().flatten().next().is_some();
    if let Some(at) = order.iter().position(|&fix| sites[fix].iter().any(draws_an_analogy)) {
        order.swap(at, at.min(FIXES_SAMPLED - 1));
    }
    let samples = |fix: usize| -> Vec<usize> {
        let mut ranked: Vec<&Site> = sites[fix].iter().collect();
        ranked.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        // The place that was fixed scores 1, and shows nothing of the vectors.
        let best_other = ranked.iter().find(|site| site.similarity < 1.0).or(ranked.first());
        best_other.into_iter().chain(ranked.last()).map(|site| site.at.line).collect()
    };
    order.into_iter().take(FIXES_SAMPLED).for_each(|fix| featured[fix] = Some(samples(fix)));
    // An id names a fix as `.F1`, and one of its lines as `.F1.L3`.
    for (fix, name) in fixes.iter().enumerate() {
        let subject = format!(".{name}");
        for after in wording.split(&subject).skip(1).filter(|after| !after.starts_with(char::is_alphanumeric))
        {
            let digits =
                after.strip_prefix(".L").and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
            let lines =
                digits.and_then(|digits| digits.parse().ok()).map_or_else(|| samples(fix), |line| vec![line]);
            featured[fix].get_or_insert_with(Vec::new).extend(lines);
        }
    }
    featured
}
