//! Reading and checking the keys.

use super::accuracy::{Accuracy, WrittenRanks};
use super::bisection::MOST_ROUNDS;
use super::{Evidence, Fonte, MOST_TAUGHT};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{agree, and, suggest};
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::matrix::{Matrix, WrittenMatrix};
use crate::notation::names::Names;
use crate::notation::shape::{Exact, Sequence, Shape, Word};
use crate::testing::amount::Amount;
use crate::testing::fonte::{Aggregate, Bisection, Election, Settings, Ties, Voting};
use crate::testing::localisation::{Formula, spectra};
use crate::testing::ranking::Ranking;
use crate::topics::shared::distinct_names;
use crate::topics::shared::scores::{read_failing, read_set, wording};
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use num_traits::{One, Signed, Zero};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Oldest first.
    commits: Option<Sequence>,
    /// Each statement's score from fault localisation. One that scores 0 does not vote.
    suspiciousness: Option<IndexMap<String, Exact>>,
    /// In place of `suspiciousness`: which statements each test executes, to be scored by Ochiai.
    coverage: Option<WrittenMatrix>,
    /// Every statement of `coverage`, where some appear in no test's set.
    statements: Option<Sequence>,
    /// The tests of `coverage` that fail.
    failing: Option<Sequence>,
    /// The commits that changed each statement, in any order.
    history: Option<IndexMap<String, Sequence>>,
    /// The commits that cannot have changed what the code does.
    style_only: Option<Sequence>,
    /// 0 (the default) for a vote of 1 / rank, or 1 for suspiciousness / rank.
    alpha: Option<Exact>,
    ties: Option<Ties>,
    /// The share of a vote that is lost with each step back in a history. The default is 0.1.
    decay: Option<Exact>,
    voting: Option<Voting>,
    aggregate: Option<Aggregate>,
    /// The commit that really brought in the bug. Bisection needs it.
    culprit: Option<Word>,
    /// Each commit's score, in place of statements and their history.
    scores: Option<IndexMap<String, Exact>>,
    /// A line about a commit, to show beside it.
    #[serde(default)]
    messages: IndexMap<String, String>,
    /// In place of everything else: the culprit's rank for each of several bugs.
    ranks: Option<WrittenRanks>,
}

pub fn load(reading: &Reading) -> Loaded {
    let keys: Keys = reading.document.read()?;
    let sources = [
        ("suspiciousness", keys.suspiciousness.is_some()),
        ("coverage", keys.coverage.is_some()),
        ("scores", keys.scores.is_some()),
        ("ranks", keys.ranks.is_some()),
    ];
    let remedy = "give one of `suspiciousness`, `coverage`, `scores` and `ranks`";
    match sources.iter().filter(|(_, is_given)| *is_given).map(|(key, _)| key).collect::<Vec<_>>()[..] {
        [] => return Err(Fault::new("there is nothing to score the commits by", remedy)),
        [one, other, ..] => {
            return Err(
                Fault::new(format!("the file has both `{one}` and `{other}`"), remedy).at(key![other])
            );
        }
        _ => refuse_unused(&keys)?,
    }
    let wording = wording(reading)?;
    match &keys.ranks {
        Some(ranks) => {
            Ok(Box::new(Accuracy::read(ranks, &wording).map_err(|fault| fault.at(key!["ranks"]))?))
        }
        None => Ok(Box::new(fonte(&keys, &wording, reading)?)),
    }
}

/// A key that would have no effect is more likely a misunderstanding than a leftover.
fn refuse_unused(keys: &Keys) -> Result<(), Fault> {
    let has_statements = keys.suspiciousness.is_some() || keys.coverage.is_some();
    let needs = [
        ("history", keys.history.is_some() && !has_statements, "`suspiciousness` or `coverage`"),
        ("failing", keys.failing.is_some() && keys.coverage.is_none(), "`coverage`"),
        ("statements", keys.statements.is_some() && keys.coverage.is_none(), "`coverage`"),
        ("commits", keys.commits.is_some() && keys.ranks.is_some(), "scores, not with `ranks`"),
        ("culprit", keys.culprit.is_some() && keys.ranks.is_some(), "`commits`, not with `ranks`"),
    ];
    needs.into_iter().find(|(_, is_unused, _)| *is_unused).map_or(Ok(()), |(key, _, partner)| {
        Err(Fault::new(format!("`{key}` goes with {partner}"), format!("remove `{key}`")).at(key![key]))
    })
}

fn fonte(keys: &Keys, wording: &str, reading: &Reading) -> Result<Fonte, Fault> {
    let listed = keys.commits.as_ref().ok_or_else(|| Fault::missing_key("commits"))?.items();
    let commits = distinct_names(&listed).map_err(|fault| fault.at(key!["commits"]))?;
    if commits.is_empty() {
        return Err(Fault::new("there are no commits", "list them, oldest first").at(key!["commits"]));
    }
    let find = |key: &str, name: &str| {
        commits.find(name).ok_or_else(|| no_commit(name, &commits).at(key![key, name]))
    };
    let (settings, mut omissions) = (settings(keys)?, vec![]);
    let mut election = Election { is_style_only: vec![false; commits.len()], ..Election::default() };
    let style_only = keys.style_only.as_ref().map_or(Ok(vec![]), |written| among(written, &commits));
    for commit in style_only.map_err(|fault| fault.at(key!["style_only"]))? {
        election.is_style_only[commit] = true;
    }
    let mut messages = vec![String::new(); commits.len()];
    for (name, message) in &keys.messages {
        messages[find("messages", name)?] = message.lines().next().unwrap_or_default().into();
    }
    let evidence = keys
        .scores
        .is_none()
        .then(|| evidence(keys, &commits, wording, reading, &mut omissions))
        .transpose()?;
    if let Some(Evidence { voters, suspiciousness, histories, .. }) = &evidence {
        election.suspiciousness = voters.iter().map(|&statement| suspiciousness[statement]).collect();
        election.histories = voters.iter().map(|&statement| histories[statement].clone()).collect();
    }
    let mut scores = election.scores(&settings).to_vec();
    for (name, Exact(score)) in keys.scores.iter().flatten() {
        let (commit, score) =
            (find("scores", name)?, amount(score).map_err(|fault| fault.at(key!["scores", name]))?);
        if score.float() < 0.0 {
            return Err(Fault::new(format!("the score of {name} is negative"), "give 0 or more")
                .at(key!["scores", name]));
        }
        scores[commit] = if election.is_style_only[commit] { Amount::ZERO } else { score };
    }
    let scores = Ranking::new(scores);
    let culprit = keys.culprit.as_ref().map(|word| find("culprit", &word.text)).transpose()?;
    let mut bisection = Bisection::weighted(&scores);
    let rounds = match culprit {
        Some(culprit) => bisection.finish(culprit).len().min(MOST_ROUNDS),
        None => usize::from(!bisection.open().is_empty()),
    };
    let mut taught =
        scores.leading(MOST_TAUGHT, |commit| Some(commit) == culprit || wording.contains(&commits[commit]));
    taught.reverse();
    Ok(Fonte { commits, messages, evidence, election, settings, scores, culprit, taught, rounds, omissions })
}

fn settings(keys: &Keys) -> Result<Settings, Fault> {
    let usual = Settings::default();
    if keys.alpha.as_ref().is_some_and(|Exact(alpha)| !alpha.is_zero() && !alpha.is_one()) {
        let remedy = "give 0 for a vote of 1 / rank, or 1 for suspiciousness / rank";
        return Err(Fault::new("`alpha` is neither 0 nor 1", remedy).at(key!["alpha"]));
    }
    if keys.decay.as_ref().is_some_and(|Exact(decay)| decay.is_negative() || *decay > Ratio::one()) {
        let remedy = "give the share of a vote that each step back loses, such as 0.1";
        return Err(Fault::new("`decay` is not between 0 and 1", remedy).at(key!["decay"]));
    }
    Ok(Settings {
        alpha: keys.alpha.as_ref().is_some_and(|Exact(alpha)| alpha.is_one()),
        ties: keys.ties.unwrap_or(usual.ties),
        decay: keys.decay.as_ref().map_or(usual.decay, |Exact(decay)| decay.into()),
        voting: keys.voting.unwrap_or(usual.voting),
        aggregate: keys.aggregate.unwrap_or(usual.aggregate),
    })
}

fn evidence(
    keys: &Keys,
    commits: &Names,
    wording: &str,
    reading: &Reading,
    omissions: &mut Vec<String>,
) -> Result<Evidence, Fault> {
    let (statements, suspiciousness, coverage) = match &keys.coverage {
        Some(written) => {
            let matrix = Matrix::read(written, keys.statements.as_ref(), "S", reading.source)
                .map_err(|fault| fault.at(key!["coverage"]))?;
            let fails = read_failing(keys.failing.as_ref(), &matrix)?;
            let spectra = spectra(&matrix.cells, &fails);
            (
                matrix.columns.clone(),
                Formula::Ochiai.ranking(&spectra).to_vec(),
                Some((matrix, fails, spectra)),
            )
        }
        None => {
            let written = || keys.suspiciousness.iter().flatten();
            let read =
                |(name, score): (&String, &Exact)| amount(&score.0).map_err(|fault| fault.at(key![name]));
            let within = |fault: Fault| fault.at(key!["suspiciousness"]);
            let names = distinct_names(written().map(|(name, _)| name)).map_err(within)?;
            (names, written().map(read).collect::<Result<_, _>>().map_err(within)?, None)
        }
    };
    // A table of sets has no column for a statement that no test executes.
    let may_be_unlisted = matches!(keys.coverage, Some(Shape::Table(_))) && keys.statements.is_none();
    let (mut histories, mut unlisted) = (vec![vec![]; statements.len()], vec![]);
    for (name, written) in keys.history.as_ref().ok_or_else(|| Fault::missing_key("history"))? {
        reading.progress.check()?;
        let history = among(written, commits).map_err(|fault| fault.at(key!["history", name]))?;
        match statements.find(name) {
            Some(statement) => histories[statement].extend(history),
            None if may_be_unlisted => unlisted.push(name),
            None => {
                let cause = format!("`{name}` has a history, but is not one of the statements");
                return Err(Fault::new(cause, suggest(name, statements.iter())).at(key!["history", name]));
            }
        }
    }
    for history in &mut histories {
        history.sort_unstable_by(|a: &usize, b| b.cmp(a));
        history.dedup();
    }
    omissions.extend((!unlisted.is_empty()).then(|| {
        format!(
            "No test executes {}, so {} no vote.",
            and(&unlisted),
            agree(unlisted.len(), "it has", "they have")
        )
    }));
    let voters: Vec<usize> =
        (0..statements.len()).filter(|&statement| suspiciousness[statement].is_positive()).collect();
    let scores: Ranking = voters.iter().map(|&statement| suspiciousness[statement]).collect();
    let taught = scores.leading(MOST_TAUGHT, |voter| wording.contains(&statements[voters[voter]]));
    Ok(Evidence { statements, suspiciousness, histories, voters, taught, coverage })
}

fn amount(written: &Ratio) -> Result<Amount, Fault> {
    match ratio::float(written).abs() {
        size if written.is_zero() || (1e-20..1e20).contains(&size) => Ok(written.into()),
        _ => Err(Fault::new(
            "this score is too large or too small",
            "keep its size between 1e-20 and 1e20, or give 0",
        )),
    }
}

fn among(written: &Sequence, commits: &Names) -> Result<Vec<usize>, Fault> {
    read_set(written, commits, |name| no_commit(name, commits))
}

fn no_commit(name: &str, commits: &Names) -> Fault {
    Fault::new(format!("there is no commit `{name}`"), suggest(name, commits.iter()))
}
