//! Each method in words and formulas.

use super::Choosing;
use crate::base::ratio::{self, Ratio, exact, whole};
use crate::lesson::Step;
use crate::search::Goal;
use crate::search::selection::Method;
use num_traits::Signed;

impl Choosing {
    pub fn title(&self) -> String {
        let rule = &self.rule;
        match (rule.method, &rule.base) {
            (Method::Roulette, _) => "roulette wheel".into(),
            (Method::Sus, _) => "stochastic universal sampling (SUS)".into(),
            (Method::LinearRanking, _) => format!("linear ranking with s = {}", exact(&rule.pressure)),
            (Method::ExponentialRanking, Some(base)) => {
                format!("exponential ranking with c = {}", exact(base))
            }
            (Method::ExponentialRanking, None) => "exponential ranking".into(),
            (Method::Tournament, _) => {
                format!("tournaments of {}, drawn {} replacement", rule.size, self.replacing(true))
            }
            (Method::Overselection, _) => {
                format!(
                    "overselection, where the best {} get {} of the wheel",
                    percent(&rule.top),
                    percent(&rule.share)
                )
            }
        }
    }

    pub fn idea(&self) -> &'static str {
        match self.rule.method {
            Method::Roulette => {
                "Each individual gets a slice of a wheel, as wide as its weight w. One spin picks one parent."
            }
            Method::Sus => {
                "Each individual gets a slice of a wheel, as wide as its weight w. One spin of evenly spaced \
                 pointers picks all the parents."
            }
            Method::LinearRanking => {
                "Only the order counts. The slices grow in equal steps from the worst (rank i = 0) to the \
                 best, which gets s times the average."
            }
            Method::ExponentialRanking => {
                "Only the order counts. Each rank i, from 0 for the worst, has a weight w, and the weights \
                 are scaled to fill the wheel."
            }
            Method::Tournament => {
                "Draw k of the μ individuals at random, and the fittest of them is a parent. Rank i (0 is \
                 the worst) wins when it is drawn and nobody better is."
            }
            Method::Overselection => {
                "The population is split in two. The best g = ⌈top × μ⌉ split a fixed share of the wheel \
                 equally, and the others split what is left."
            }
        }
    }

    /// The formula for a probability.
    pub fn law(&self) -> String {
        match self.rule.method {
            Method::LinearRanking => "p = (2 − s)/μ + 2i(s − 1)/(μ(μ − 1))".into(),
            Method::Tournament if self.rule.with_replacement => "p = ((i + 1)^k − i^k) / μ^k".into(),
            Method::Tournament => "p = C(i, k − 1) / C(μ, k)".into(),
            Method::Overselection => {
                "p = share / g in the top group, and (1 − share) / (μ − g) outside it".into()
            }
            _ => format!("p = w / Σw, where w = {}", self.weight_law()),
        }
    }

    pub fn weight_law(&self) -> &'static str {
        match self.goal {
            _ if !self.is_proportional() && self.rule.base.is_some() => "c^(μ − 1 − i)",
            _ if !self.is_proportional() => "1 − e^(−i)",
            Goal::Min => "max f − f",
            Goal::Max if self.is_shifted() => "f − min f",
            Goal::Max => "f",
        }
    }

    /// Whether fitness cannot serve as a weight as it stands.
    pub fn is_shifted(&self) -> bool {
        self.is_proportional() && (self.goal == Goal::Min || self.fitness.iter().any(Signed::is_negative))
    }

    /// The weight of a rank, with the numbers in.
    pub fn rank_formula(&self, rank: usize) -> String {
        let (rule, mu) = (&self.rule, self.names.len());
        let (k, favoured) = (rule.size, rule.favoured(mu));
        match (rule.method, &rule.base) {
            _ if mu == 1 => "1".into(),
            (Method::LinearRanking, _) => {
                format!(
                    "(2 − {s})/{mu} + 2 × {rank} × ({s} − 1)/({mu} × {})",
                    mu - 1,
                    s = exact(&rule.pressure)
                )
            }
            (Method::ExponentialRanking, Some(base)) => format!("{}^{}", ratio::operand(base), mu - 1 - rank),
            (Method::ExponentialRanking, None) => format!("(1 − e^(−{rank}))"),
            (Method::Tournament, _) if rule.with_replacement => {
                format!("({}^{k} − {rank}^{k}) / {mu}^{k}", rank + 1)
            }
            (Method::Tournament, _) => format!("C({rank}, {}) / C({mu}, {k})", k - 1),
            _ if favoured == mu => format!("1 / {mu}"),
            _ if rank + favoured >= mu => format!("{} / {favoured}", exact(&rule.share)),
            _ => format!("(1 − {}) / {}", exact(&rule.share), mu - favoured),
        }
    }

    /// Why the formula gives this rank its chance.
    pub fn rank_reason(&self, name: &str, rank: usize) -> String {
        let (rule, mu) = (&self.rule, self.names.len());
        let favoured = rule.favoured(mu);
        let reason = match rule.method {
            _ if mu == 1 => "It has no rival.".into(),
            Method::Tournament if !rule.with_replacement => {
                format!("It wins when it is drawn and the others all come from the {rank} below it.")
            }
            Method::Tournament if rank == 0 => "It wins only when every draw picks it.".into(),
            Method::Tournament => format!(
                "Count the draws from the {} that are no better, less those that miss {name}.",
                rank + 1
            ),
            Method::LinearRanking => {
                "The first term is the worst's chance, and each rank adds one step.".into()
            }
            Method::Overselection if favoured == mu => {
                "All are in one group, and so have the same chance.".into()
            }
            Method::Overselection if rank + favoured >= mu => {
                format!("It is in the top group of ⌈{} × {mu}⌉ = {favoured}.", exact(&rule.top))
            }
            Method::Overselection => {
                format!("It misses the top group of {favoured}, and so shares what is left.")
            }
            _ => "Its weight comes from that alone, and is divided by the total.".into(),
        };
        format!("{name} has rank i = {rank} among μ = {mu}. {reason}")
    }

    pub fn summary(&self) -> Step {
        let points = match self.rule.method {
            Method::Roulette => [
                "The wheel depends on the scale: one outstanding individual can crowd out the rest, and \
                 near-equal ones feel no pressure.",
                "The spins are independent, so even the best can be missed.",
            ],
            Method::Sus => [
                "SUS has the same probabilities as the roulette wheel, with less luck.",
                "Everyone gets their expected count, rounded down or up.",
            ],
            Method::LinearRanking => [
                "Ranking ignores how far ahead the best is, so the pressure stays the same all through a \
                 run.",
                "s = 1 is no pressure, and s = 2 is the most: the worst then has no chance.",
            ],
            Method::ExponentialRanking if self.rule.base.is_some() => [
                "Each step down the ranking multiplies the chance by c, so a smaller c is more pressure.",
                "Unlike linear ranking, it can give the best more than twice the average.",
            ],
            Method::ExponentialRanking => [
                "With 1 − e^(−i) the worst has no chance, and the upper ranks are nearly level.",
                "For strong pressure, give a base c, which multiplies the chance at each step down.",
            ],
            Method::Tournament => [
                "A tournament only compares, so it needs no total, no sorting and no scaling.",
                "A larger k is more pressure, and k = 1 is a blind pick.",
            ],
            Method::Overselection => [
                "Overselection keeps the pressure up in a large population.",
                "Within a group, being fitter earns nothing more.",
            ],
        };
        let step = Step::new("What to remember").figure(self.methods_compared());
        points.into_iter().fold(step, Step::point)
    }

    pub fn replacing(&self, is_own: bool) -> &'static str {
        if self.rule.with_replacement == is_own { "with" } else { "without" }
    }
}

pub fn percent(part: &Ratio) -> String {
    format!("{}%", ratio::decimal(&(part * whole(100))))
}
