//! Fresh problems: new ones of a kind, and an author's own with other numbers.

use super::{Exercise, Topic};
use crate::base::dice::Dice;
pub use crate::base::difficulty::Difficulty;
use crate::base::work::Progress;
use crate::notation::document::Document;
use crate::notation::edit;
use crate::notation::fault::{Fault, InputError};
use crate::notation::source::Source;

const MOST_DRAFTS: usize = 3000;
const MOST_VARIATIONS: usize = 300;
/// Varying a larger problem is costly, and nobody works one by hand.
const MOST_BYTES_TO_POLISH: usize = 8000;
/// No further variation is tried after this much work, which is about a second's.
const MOST_WORK: u64 = 100_000_000;
const GENERATED: &str = "# Made by: evotutor new ";

/// A seed from the clock, short enough to tell a friend.
pub fn fresh_seed() -> u64 {
    let now = std::time::SystemTime::now().duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    Dice::new(now.as_nanos() as u64).below(1_000_000) as u64
}

/// The first draft that shows the kind's point.
pub fn generate(
    topic: &Topic,
    seed: u64,
    difficulty: Difficulty,
    progress: &Progress,
) -> Result<Exercise, InputError> {
    let kind = topic.kind;
    let mut dice = Dice::for_purpose(seed, &format!("{kind} {difficulty}"));
    let head = format!(
        "{GENERATED}{kind} --seed {seed} --difficulty {difficulty}\n\
         # Optional for every kind: title, statement, difficulty, ask, seed and [[parts]].\nkind = \"{kind}\"\n"
    );
    // The style of problem is drawn first, or the one that is easiest to draft would crowd out the rest.
    let style = dice.below(usize::MAX);
    for _ in 0..MOST_DRAFTS {
        progress.check().map_err(Fault::from)?;
        let source = Source::new(
            format!("{kind}-{seed}"),
            &(head.clone() + &(topic.draft)(&mut dice, difficulty, style)),
        );
        match Exercise::load(source, progress) {
            Ok(exercise) if exercise.problem.is_instructive() => return Ok(exercise),
            _ => {}
        }
    }
    Err(Fault::new(format!("seed {seed} gives no {kind} problem that is worth doing"), "try another seed")
        .into())
}

/// The same problem with other numbers. A generated one is simply generated again.
pub fn vary(exercise: &Exercise, seed: u64, progress: &Progress) -> Result<Exercise, InputError> {
    let text = exercise.source.text();
    let wording = Document::parse(text)?.wording();
    let heading = text.lines().next().and_then(|line| line.strip_prefix(GENERATED));
    if let Some((first_seed, difficulty)) = heading.and_then(read_heading) {
        // A generated quiz has wording, but none of it is an author's until the file is edited.
        let is_untouched = || {
            generate(exercise.topic, first_seed, difficulty, progress)
                .is_ok_and(|made| made.source.text() == text)
        };
        if exercise.paper.ask.is_none() && (wording.is_empty() || is_untouched()) {
            return generate(exercise.topic, seed, difficulty, progress);
        }
    }
    let (mut dice, mut fallback) = (Dice::for_purpose(seed, "variant"), None);
    // A problem that misses its kind's usual point may be meant to, or be too small to show it.
    let patience = if exercise.problem.is_instructive() { MOST_VARIATIONS } else { MOST_VARIATIONS / 10 };
    let most = progress.spent() + MOST_WORK;
    for attempt in (0..patience).take_while(|_| progress.spent() < most) {
        progress.report(attempt, patience).map_err(Fault::from)?;
        let varied = edit::apply(text, &exercise.problem.vary(&mut dice, &wording))?;
        let is_large = varied.len() > MOST_BYTES_TO_POLISH;
        match (varied != text).then(|| Exercise::load(exercise.source.with_text(&varied), progress)) {
            Some(Ok(variant)) if is_large || variant.problem.is_instructive() => return Ok(variant),
            Some(Ok(variant)) => fallback = fallback.or(Some(variant)),
            _ => {}
        }
    }
    let remedy = format!("make a new one instead: evotutor new {}", exercise.topic.kind);
    let cause = match progress.spent() < most {
        true => "nothing in this problem can be varied without making its wording false",
        false => "the variants of this problem take too long to work out",
    };
    fallback.ok_or_else(|| Fault::new(cause, remedy).into())
}

/// The seed and difficulty of `KIND --seed 7 --difficulty exam`.
fn read_heading(heading: &str) -> Option<(u64, Difficulty)> {
    let [_, "--seed", seed, "--difficulty", difficulty] = heading.split(' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    Some((seed.parse().ok()?, Difficulty::named(difficulty)?))
}
