//! Making up a history with a culprit in it.

use super::Fonte;
use super::accuracy::random_rank;
use crate::base::dice::Dice;
use crate::base::ratio;
use crate::base::words::join;
use crate::key;
use crate::notation::edit::{self, Edit};
use crate::notation::names::Names;
use crate::testing::fonte::Bisection;
use crate::topics::shared::matrices;
use crate::topics::shared::scores::operand;
use crate::topics::variant::Difficulty;

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let commits = Names::numbered("c", difficulty.pick(5, 7, 8));
    let body = match (style % 8, difficulty) {
        (0, Difficulty::Easy) => {
            let ranks = edit::list((0..5).map(|_| random_rank(dice)));
            return format!("\n# The rank of the real culprit, for each bug.\nranks = {ranks}\n");
        }
        (1, Difficulty::Easy | Difficulty::Exam) => {
            let score =
                |name: &str| format!("{name} = {}", if dice.chance(0.25) { 0 } else { dice.within(1..=9) });
            format!("scores = {{ {} }}\n", join(commits.iter().map(score), ", "))
        }
        _ => draft_election(dice, difficulty, style, &commits),
    };
    format!(
        "\ncommits = {}  # oldest first\nculprit = \"{}\"  # optional: gives the two bisections\n{body}",
        edit::list(commits.iter()),
        commits[1 + dice.below(commits.len() - 1)]
    )
}

fn draft_election(dice: &mut Dice, difficulty: Difficulty, style: usize, commits: &Names) -> String {
    let statements = Names::numbered("S", difficulty.pick(3, 5, 5));
    let evidence = if difficulty == Difficulty::Hard && (style / 8).is_multiple_of(2) {
        let matrix = matrices::random(&Names::numbered("T", 4), &statements, 0.6, dice);
        format!("failing = [\"T{}\"]\ncoverage = '''\n{}'''\n", 1 + dice.below(4), matrix.to_block())
    } else {
        let mut tenths: Vec<usize> =
            dice.distinct(9, statements.len()).into_iter().map(|tenth| tenth + 1).collect();
        if difficulty != Difficulty::Easy {
            (tenths[0], tenths[1]) = (0, tenths[2]);
            dice.shuffle(&mut tenths);
        }
        let entry =
            |(name, tenths): (&str, usize)| format!("{name} = {}", ratio::exact(&ratio::share(tenths, 10)));
        format!("suspiciousness = {{ {} }}\n", join(statements.iter().zip(tenths).map(entry), ", "))
    };
    let style_only =
        (difficulty != Difficulty::Easy).then(|| commits[2 + dice.below(commits.len() - 2)].as_str());
    let history = |name: &str| {
        let length = dice.within(difficulty.pick(1..=2, 1..=3, 2..=3)) as usize;
        let mut changed = dice.distinct(commits.len(), length);
        changed.sort_unstable();
        format!("{name} = {}\n", edit::list(commits.pick(&changed)))
    };
    let histories: String = statements.iter().map(history).collect();
    let is_hard = difficulty == Difficulty::Hard;
    format!(
        "style_only = {}\n{evidence}\nalpha = {}  # 0: a vote is 1 / rank; 1: suspiciousness / rank\nties = \"{}\"  \
         # or \"{}\"\ndecay = {}\n\n# The commits that changed each statement.\n[history]\n{histories}",
        edit::list(style_only),
        u8::from(is_hard && style / 8 % 4 == 1),
        ["max", "dense"][usize::from(is_hard) * (style / 32 % 2)],
        ["dense", "max"][usize::from(is_hard) * (style / 32 % 2)],
        difficulty.pick("0.5", ["0.1", "0.2"][style / 64 % 2], "0.1"),
    )
}

/// No two suspects tie, the search space is smaller than the history, and the scores help.
pub fn is_instructive(fonte: &Fonte) -> bool {
    let space = fonte.space();
    let helps = |culprit: usize| {
        let (weighted, standard) =
            (Bisection::weighted(&fonte.scores), Bisection::standard(fonte.commits.len()));
        let [quick, slow] = [weighted, standard].map(|mut bisection| bisection.finish(culprit));
        space.contains(&culprit) && quick.len() <= slow.len() && quick != slow
    };
    let has_depth = fonte.election.histories.iter().any(|history| history.len() > 1);
    (3..fonte.commits.len()).contains(&space.len())
        && space.iter().all(|&commit| fonte.scores.standing(commit).tied == 1)
        && fonte.culprit.is_none_or(helps)
        && (fonte.evidence.is_none()
            || (has_depth && (fonte.style_only().is_empty() || fonte.has_two_stages())))
}

/// The culprit, the style-only commits and whatever the wording names stay as they are.
pub fn vary(fonte: &Fonte, dice: &mut Dice, wording: &str) -> Vec<Edit> {
    let commits = &fonte.commits;
    let is_free = |commit: &usize| {
        Some(*commit) != fonte.culprit
            && !fonte.election.is_style_only[*commit]
            && !wording.contains(&commits[*commit])
    };
    let free: Vec<usize> = (0..commits.len()).filter(is_free).collect();
    let Some(evidence) = &fonte.evidence else {
        let moved = free.iter().zip(dice.permutation(free.len()));
        let score = |(&commit, other): (&usize, usize)| {
            Edit::set(key!["scores", commits[commit]], edit::number(&operand(fonte.scores[free[other]])))
        };
        return moved.map(score).collect();
    };
    let redraw = |(name, history): (&str, &Vec<usize>)| {
        let mut changed: Vec<usize> =
            history.iter().copied().filter(|commit| free.binary_search(commit).is_err()).collect();
        changed.extend(
            dice.distinct(free.len(), history.len() - changed.len()).into_iter().map(|place| free[place]),
        );
        changed.sort_unstable();
        Edit::set(key!["history", name], edit::list(commits.pick(&changed)))
    };
    let statements = evidence.statements.iter().zip(&evidence.histories);
    statements.filter(|(name, history)| !history.is_empty() && !wording.contains(name)).map(redraw).collect()
}
