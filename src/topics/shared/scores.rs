//! Scores and their ranks in lessons, for the kinds that rank suspects.

use crate::base::ratio::{self, Ratio};
use crate::base::words::{agree, count};
use crate::key;
use crate::lesson::figure::{Cell, Role, Row};
use crate::lesson::forms::{Form, Members, Number, Real};
use crate::lesson::{Ask, OTHER_CONVENTION, Paper, Value};
use crate::notation::fault::Fault;
use crate::notation::matrix::Matrix;
use crate::notation::names::Names;
use crate::notation::shape::{Sequence, Shape};
use crate::testing::amount::Amount;
use crate::testing::ranking::{Ranking, Standing};
use crate::topics::Reading;
use std::borrow::Cow;
use std::collections::HashMap;

/// A longer denominator says less than a decimal does.
const LONGEST_DENOMINATOR: i128 = 999;
/// A figure shows part of a longer list.
pub const MOST_ROWS: usize = 30;

/// A fraction, a decimal, a calculation with square roots, or infinity.
#[derive(Clone, Copy)]
pub struct Score;

impl Form for Score {
    type Answer = Amount;

    fn wanted(&self) -> String {
        Number::Any.wanted()
    }

    fn read(&self, text: &str) -> Result<Amount, String> {
        match without_roots(text) {
            Some(text) => Real.read(&text?).map(Amount::Real),
            None => Number::Any
                .read(text)
                .map(|exact| Amount::from(&exact))
                .or_else(|_| Real.read(text).map(Amount::Real)),
        }
    }

    fn write(&self, answer: &Amount) -> String {
        answer.ratio().map_or_else(|| format!("{:?}", answer.float()), |exact| ratio::exact(&exact))
    }

    fn show(&self, answer: &Amount) -> String {
        short_fraction(*answer).map_or_else(|| decimal(*answer), |exact| ratio::both(&exact))
    }

    fn value(&self, answer: &Amount) -> Value {
        answer.ratio().map_or(Value::Real(answer.float()), Value::Exact)
    }

    fn spoil(&self, answer: &Amount) -> Option<Amount> {
        Real.spoil(&answer.float()).map(Amount::Real)
    }

    fn agrees(&self, text: &str, given: &Amount, target: &Amount) -> bool {
        given == target
            || match target.ratio() {
                Some(exact) => Number::Any.agrees(text, &exact, &exact),
                None => Real.agrees(text, &given.float(), &target.float()),
            }
    }

    fn locate(&self, text: &str, given: &Amount, right: &Amount) -> String {
        Real.locate(text, &given.float(), &right.float())
    }

    fn admits(&self, given: &Amount, _: &Amount) -> bool {
        given.float().abs() < 1e12
    }
}

/// The calculation with each `√2` or `sqrt(1 * 2)` worked out, if it has any.
fn without_roots(text: &str) -> Option<Result<String, String>> {
    let text = text.rsplit(['=', '≈']).next()?.to_lowercase().replace("sqrt", "√");
    let text = text.replace(['[', '{'], "(").replace([']', '}'], ")");
    let work_out = |mut text: String| {
        while let Some((before, after)) = text.rsplit_once('√') {
            let (after, mut depth) = (after.trim_start(), 0);
            let end = after.find(|character: char| {
                let is_past = depth == 0 && !character.is_ascii_digit() && !".,(".contains(character);
                depth += i32::from(character == '(') - i32::from(character == ')');
                is_past
            });
            let (inside, rest) = after.split_at(end.unwrap_or(after.len()));
            let before = before.trim_end();
            let factor = before.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            if factor.len() < before.len() && factor.trim_end().ends_with('/') {
                return Err("a root after a fraction needs brackets, as in 1/(2√2) or (1/2)√2".into());
            }
            let times = if before.ends_with(|c: char| c.is_ascii_digit() || c == ')') { "*" } else { "" };
            text = format!("{before}{times}{}{rest}", Real.read(inside)?.sqrt());
        }
        Ok(text)
    };
    (text.contains('√') && text.len() < 200).then(|| work_out(text))
}

fn short_fraction(amount: Amount) -> Option<Ratio> {
    amount.ratio().filter(|exact| *exact.denom() <= LONGEST_DENOMINATOR.into())
}

/// For a table: `0.833`.
pub fn decimal(amount: Amount) -> String {
    match amount.float() {
        f64::INFINITY => "inf".into(),
        tiny if tiny != 0.0 && tiny.abs() < 1e-4 => format!("{tiny:.2e}"),
        number => {
            amount.ratio().or(Ratio::from_float(number)).as_ref().map(ratio::decimal).unwrap_or_default()
        }
    }
}

/// For a calculation: `1/3`, `0.25` or `0.707`.
pub fn operand(amount: Amount) -> String {
    short_fraction(amount).map_or_else(|| decimal(amount), |exact| ratio::exact(&exact))
}

/// To end a calculation with: `= 0.5`, `= 5/6 ≈ 0.833` or `≈ 0.707`.
pub fn equals(amount: Amount) -> String {
    match (short_fraction(amount), amount.ratio()) {
        (Some(exact), _) if ratio::exact(&exact).contains('/') => format!("= {}", ratio::both(&exact)),
        (_, Some(exact)) => ratio::equals(&exact),
        _ if amount.float().is_infinite() => "= inf".into(),
        _ => format!("≈ {}", decimal(amount)),
    }
}

/// From red for the most suspicious to grey for what is cleared. `share` is of the highest score.
pub fn heat(share: f64) -> Role {
    match share {
        1.0.. => Role::Bad,
        0.66.. => Role::Series(1),
        _ if share > 0.0 => Role::Plain,
        _ => Role::Muted,
    }
}

/// A score as a share of the highest one, for a bar.
pub fn share_of(score: Amount, highest: Amount) -> f64 {
    match score.is_positive() {
        true if score == highest => 1.0,
        true => score.float() / highest.float(),
        false => 0.0,
    }
}

/// The ranking by the student's own scores. Rounding one of several equal scores does not break their tie.
pub fn ranking_by<'a>(own: &[Amount], model: &'a Ranking) -> Cow<'a, Ranking> {
    let changed: Vec<usize> = (0..own.len()).filter(|&at| own[at] != model[at]).collect();
    if changed.is_empty() {
        return Cow::Borrowed(model);
    }
    let is_rounding =
        |at: usize| (own[at].float() - model[at].float()).abs() <= 0.00501 * model[at].float().abs().max(1.0);
    let roundings = changed.into_iter().filter(|&at| is_rounding(at));
    let rounded: HashMap<usize, Amount> = roundings.map(|at| (model.rank(at), own[at])).collect();
    let settle = |at: usize| match rounded.get(&model.rank(at)) {
        Some(&rounded) if is_rounding(at) => rounded,
        _ => own[at],
    };
    Cow::Owned((0..own.len()).map(settle).collect())
}

/// `2 statements score higher, and 1 other scores the same.`
pub fn standing_in_words(standing: Standing, noun: &str) -> String {
    let scoring =
        |many: usize, noun: &str| format!("{} {}", count(many, noun), agree(many, "scores", "score"));
    let higher = match standing.higher {
        0 => format!("No {noun} scores"),
        higher => scoring(higher, noun),
    };
    match standing.tied - 1 {
        0 => format!("{higher} higher, and none ties with it."),
        others => format!("{higher} higher, and {} the same.", scoring(others, "other")),
    }
}

/// The hints and the usual mistakes for the rank of a statement or a commit.
pub fn rank_question<'a>(
    q: Ask<'a, Ratio>,
    noun: &str,
    name: &str,
    score: Amount,
    standing: Standing,
) -> Ask<'a, Ratio> {
    let q = q
        .hint("The highest score has rank 1.")
        .hint(format!("Count the {noun}s that score at least as much as {name}, with {name} itself."))
        .hint(format!("{name} scores {}. {}", decimal(score), standing_in_words(standing, noun)));
    rank_mistakes(q, standing, 0)
}

/// The ranks that other rules give, each less `offset`.
pub fn rank_mistakes(q: Ask<'_, Ratio>, standing: Standing, offset: usize) -> Ask<'_, Ratio> {
    let rank = |rank: usize| ratio::whole(rank) - ratio::whole(offset);
    let (best, worst) = (rank(standing.higher + 1), rank(standing.rank()));
    let rule = "Here a tie takes the worst of its places.";
    q.mistake(OTHER_CONVENTION, best.clone(), format!("That gives a tie the best of its places. {rule}"))
        .mistake(
            OTHER_CONVENTION,
            (best + worst) / ratio::whole(2),
            format!("That gives a tie the mean of its places. {rule}"),
        )
        .mistake(
            OTHER_CONVENTION,
            rank(standing.dense),
            "That is the dense rank, which counts distinct scores. Here equal scores each take a place.",
        )
        .mistake(
            "wrong-direction",
            rank(standing.lower + standing.tied),
            "That counts from the lowest score. The highest comes first.",
        )
}

/// Some of the names. As text it reads like an answer, so `T1-T3` is a range and `none` is none.
pub fn read_set(
    written: &Sequence,
    names: &Names,
    unknown: impl Fn(&str) -> Fault,
) -> Result<Vec<usize>, Fault> {
    let listed = || written.among(names).map_err(|name| unknown(&name));
    match written {
        Shape::Word(word) if !written.items().is_empty() => Members::of(names)
            .read(&word.text)
            .map_err(|why| listed().err().unwrap_or(Fault::new(why, "put commas between the names"))),
        _ => listed(),
    }
}

/// For each test of a matrix, whether `failing` names it.
pub fn read_failing(failing: Option<&Sequence>, matrix: &Matrix) -> Result<Vec<bool>, Fault> {
    let unknown = |name: &str| match matrix.columns.find(name) {
        Some(_) => Fault::new(
            format!("`{name}` is a column of the matrix, but tests are its rows"),
            "turn the matrix so that each test has a row",
        ),
        None => Fault::new(format!("the matrix has no test `{name}`"), matrix.rows.remedy()),
    };
    let failing = read_set(failing.ok_or_else(|| Fault::missing_key("failing"))?, &matrix.rows, unknown);
    let mut fails = vec![false; matrix.rows.len()];
    failing.map_err(|fault| fault.at(key!["failing"]))?.into_iter().for_each(|test| fails[test] = true);
    Ok(fails)
}

/// The author's statement, parts and `ask`. Whatever they name keeps its results in a large lesson.
pub fn wording(reading: &Reading) -> Result<String, Fault> {
    let ask = reading.document.read::<Paper>()?.ask.unwrap_or_default();
    Ok(format!("{}\n{}", reading.document.wording(), ask.join("\n")))
}

/// As many of the items as a figure shows: the first, or those around the focus.
pub fn around(items: &[usize], focus: Option<usize>) -> &[usize] {
    let centre = items.iter().position(|&item| Some(item) == focus).unwrap_or(0);
    let start = centre.saturating_sub(MOST_ROWS / 2).min(items.len().saturating_sub(MOST_ROWS));
    &items[start..items.len().min(start + MOST_ROWS)]
}

/// The last row of a table that leaves some out.
pub fn more(left_out: usize) -> Option<Row> {
    (left_out > 0).then(|| Row::new([Cell::new(format!("+{left_out} more"), Role::Muted)]))
}
