//! Operators on strings of symbols, permutations among them.

use super::stages::{Stage, stages};
use super::{
    CHILDREN, IDS, MOST_WORKED, PARENTS, bracketed, choices, closing, heading, opening, question, ruler,
    sibling, sides,
};
use crate::base::dice::Dice;
use crate::base::words;
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Strips};
use crate::lesson::forms::Order;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::notation::edit::{self, Edit};
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::Sequence;
use crate::search::problem::Space;
use crate::search::variation::{Fill, Operator, Origin, Variation, alleles, number_cycles};
use crate::topics::Problem;
use crate::topics::shared::matrices::permutation_flaw;
use crate::topics::shared::operators::{self, Application, VariationKeys, gene_cells, indices, strip};
use crate::topics::shared::{are_distinct, distinct_names};
use indexmap::IndexSet;

pub struct Strings {
    application: Application,
    names: Names,
    space: Space,
}

impl Strings {
    pub fn read(operator: Operator, keys: &VariationKeys, dice: &mut Dice) -> Result<Self, Fault> {
        let genes = super::parents::read(operator, &keys.parents)?;
        let (title, length) = (operators::title(operator), genes[0].len());
        let refuse = |cause: String, remedy: &str| Err(Fault::new(cause, remedy).at(key!["parents"]));
        let stranger = genes.iter().flatten().find(|gene| !["0", "1"].contains(&gene.as_str()));
        let bits = ["0", "1"].map(String::from).into_iter().filter(|_| stranger.is_none());
        let mut alphabet: IndexSet<String> = bits.chain(genes.concat()).collect();
        match operator {
            Operator::BitFlip if let Some(gene) = stranger => {
                return refuse(format!("{title} works only on bits, and `{gene}` is not one"), "use reset");
            }
            Operator::Reset if alphabet.len() < 2 && keys.values.is_none() => {
                return refuse("the parent shows no other value for a gene".into(), "give it in `values`");
            }
            Operator::Reset => alphabet.extend(keys.values.iter().flat_map(Sequence::items)),
            Operator::BitFlip | Operator::Uniform => {}
            _ if length < 2 => return refuse(format!("{title} needs at least two genes"), "add genes"),
            _ => {}
        }
        let names = distinct_names(&alphabet).map_err(|fault| fault.at(key!["parents"]))?;
        let find = |_, gene: &str| {
            alphabet.get_index_of(gene).or_else(|| names.find(gene)).map(|allele| allele as u32)
        };
        let parent = |(genes, label): (&Vec<String>, &str)| {
            (label.to_lowercase(), genes.iter().filter_map(|gene| find(0, gene)).collect())
        };
        let parents = genes.iter().zip(PARENTS).map(parent).collect();
        let space = match operator.needs_permutations() {
            true => Space::Permutation(length),
            false => Space::Choices(vec![names.len(); length]),
        };
        let application = Application { variation: Variation::new(operator), parents };
        let mut own = Self { application, names: names.clone(), space };
        if operator.needs_permutations()
            && let Some((side, flaw)) =
                sides(operator).find_map(|side| Some((side, own.flaw(own.parent(side))?)))
        {
            let cause = format!("{title} needs two orders of the same genes, and parent {} {flaw}", side + 1);
            return refuse(cause, "put every gene once in each, or use one-point, two-point or uniform");
        }
        own.application.variation = keys.drawn(own.application.pair(), &own.space, &find, dice)?;
        Ok(own)
    }

    fn operator(&self) -> Operator {
        self.application.variation.operator
    }

    fn parent(&self, side: usize) -> &[u32] {
        self.application.parent(side)
    }

    fn name(&self) -> impl Fn(usize, u32) -> String {
        |_, allele| self.names[allele as usize].clone()
    }

    fn spell<'a>(&'a self, genes: &'a [u32]) -> impl Iterator<Item = &'a str> + Clone {
        genes.iter().map(|&allele| self.names[allele as usize].as_str())
    }

    fn flaw(&self, genes: &[u32]) -> Option<String> {
        permutation_flaw(&indices(genes), &self.names)
    }

    fn are_permutations(&self) -> bool {
        (0..2).all(|side| self.flaw(self.parent(side)).is_none())
    }

    /// The parents, and so many of the children.
    fn figure(&self, children: usize) -> Figure {
        let children: Vec<_> = (0..children).map(|side| (CHILDREN[side], Some(IDS[side]))).collect();
        Figure::new(heading(self.operator()), self.strips(&children))
    }

    fn strips(&self, children: &[(&str, Option<&str>)]) -> Strips {
        let mut strips = self.application.strips(&self.name(), children);
        sides(self.operator()).for_each(|side| strips.strips[side].label = PARENTS[side].into());
        strips.strips.insert(0, ruler(self.parent(0).len()));
        strips
    }

    /// The child as far as the last of these stages has built it.
    fn stage(&self, side: usize, so_far: &[Stage]) -> Step {
        let (now, mut strips) = (&so_far[so_far.len() - 1], self.strips(&[]));
        let cells = gene_cells(&self.application.child(side == 1), &self.name()).into_iter().enumerate();
        let is_filled = |at: &usize| so_far.iter().any(|stage| stage.filled.contains(at));
        strips.strips.push(strip(
            CHILDREN[side],
            cells.map(|(at, cell)| if is_filled(&at) { cell } else { cell.blanked() }).collect(),
        ));
        let arrow = |at| Cell::new(if now.filled.contains(&at) { "▲" } else { "" }, Role::New);
        strips.strips.push(strip("", (0..self.parent(0).len()).map(arrow).collect()));
        for (row, strip) in strips.strips.iter_mut().enumerate() {
            for (at, cell) in strip.genes.iter_mut().enumerate() {
                *cell = match now.sources.contains(&(row.wrapping_sub(1), at)) {
                    true => bracketed(cell.clone()),
                    false => Cell::joined([
                        (" ".into(), Role::Plain),
                        (cell.text.clone(), cell.role),
                        (" ".into(), Role::Plain),
                    ]),
                };
            }
        }
        Step::new(format!("Building child {}", side + 1))
            .figure(Figure::new(heading(self.operator()), strips))
            .say(&now.sentence)
    }

    /// The children of cycle crossover under the rules that other books give.
    fn other_cycles(&self, side: usize) -> [(Vec<usize>, &'static str); 2] {
        let (own, mate, mut cycles) = (self.parent(side), self.parent(1 - side), vec![]);
        number_cycles(own, mate, &mut cycles);
        let longer: IndexSet<u32> =
            (0..own.len()).filter(|&at| own[at] != mate[at]).map(|at| cycles[at]).collect();
        let child = |is_kept: &dyn Fn(u32) -> bool| {
            (0..own.len()).map(|at| if is_kept(cycles[at]) { own[at] } else { mate[at] } as usize).collect()
        };
        [
            (
                child(&|cycle| cycle == 1),
                "That keeps only the first cycle, as some books do. Here the cycles alternate between the \
                 parents.",
            ),
            (
                child(&|cycle| longer.get_index_of(&cycle).is_some_and(|turn| turn.is_multiple_of(2))),
                "That passes over cycles of one gene, as some books do. Here they take their turn too.",
            ),
        ]
    }

    fn ask_child(&self, sheet: &mut Sheet, side: usize, first_child: Option<Vec<usize>>) -> Vec<usize> {
        let (id, operator, name) = (IDS[side], self.operator(), self.name());
        let model = sibling::model(&self.application, first_child);
        let is_permuted = self.are_permutations() && operator.fits(&Space::Permutation(model.len()));
        let child = sheet.ask(id, Order::separated(&self.names, " "), model, |q| {
            let others = (operator == Operator::Cycle).then(|| self.other_cycles(side));
            self.application
                .tutor(question(q, operator, side), side == 1, &name, is_permuted.then_some(&self.names))
                .each(others.into_iter().flatten(), |q, (child, why)| q.mistake(OTHER_CONVENTION, child, why))
        });
        sheet.usually_ask(id);
        if sheet.narrates() && child.len() <= MOST_WORKED {
            let stages = stages(&self.application, side, &self.names);
            (0..stages.len()).for_each(|last| sheet.work(id, || self.stage(side, &stages[..=last])));
        }
        sheet.explain(id, || {
            let convention = match operator {
                Operator::Cycle => {
                    " The cycles alternate between the parents, and one of a single gene counts."
                }
                _ => "",
            };
            let lead = format!("{}, {}.{convention}", heading(operator), self.application.choices(&name));
            self.application.with_rule(Step::new(CHILDREN[side]).lead(lead).figure(self.figure(side + 1)))
        });
        child
    }

    fn knobs(&self) -> Vec<Knob> {
        let rivals: &[Operator] = match self.operator() {
            Operator::Swap | Operator::Insert => &[Operator::Swap, Operator::Insert],
            _ if self.are_permutations() => &[Operator::Order, Operator::Pmx, Operator::TwoPoint],
            _ => &[],
        };
        let (variation, length) = (&self.application.variation, self.parent(0).len());
        let is_plain =
            self.names.iter().all(|name| name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)));
        let parent = |side: usize| {
            let genes: Vec<String> = self.spell(self.parent(side)).map(Into::into).collect();
            let control =
                if self.are_permutations() { Control::Order(genes) } else { Control::Line(genes.join(" ")) };
            Knob::new(PARENTS[side], key!["parents", side], control)
                .with(choices::pinned(variation, &self.name()))
        };
        let parents = sides(self.operator()).filter(|_| is_plain && length > 1).map(parent);
        choices::knobs(variation, &self.name(), rivals, length).into_iter().chain(parents).collect()
    }
}

impl Problem for Strings {
    fn teach(&self, sheet: &mut Sheet) {
        let operator = self.operator();
        sheet.open(|| opening(operator, &self.application.choices(&self.name()), self.figure(0)));
        sides(operator).fold(None, |first_child, side| Some(self.ask_child(sheet, side, first_child)));
        sheet.close(|| {
            let flaw =
                self.flaw(&alleles(&self.application.child(false))).filter(|_| self.are_permutations());
            let warning = flaw.filter(|_| operator.is_crossover()).map(|flaw| {
                format!(
                    "The parents are permutations, but child 1 {flaw}. Order, partially mapped and cycle \
                     crossover avoid that."
                )
            });
            closing(operator, [self.figure(sides(operator).len())]).say(warning.unwrap_or_default())
        });
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        let Variation { operator, cuts, positions, .. } = &self.application.variation;
        let (parents, own) = (self.application.pair(), &self.application.variation);
        let children = sides(*operator).map(|side| own.child(parents, side));
        let differs =
            |other: Variation| (0..2).all(|side| other.child(parents, side) != own.child(parents, side));
        let ordered = |fill| Variation { operator: Operator::Order, fill, ..own.clone() };
        are_distinct(children.chain(sides(*operator).map(|side| parents[side].to_vec())))
            && cuts.iter().all(|cut| (1..parents[0].len()).contains(cut))
            && cuts.windows(2).all(|pair| pair[1] - pair[0] >= 2)
            && match operator {
                Operator::Order => Fill::ALL.iter().any(|&fill| differs(ordered(fill))),
                Operator::Pmx => {
                    differs(ordered(Fill::LeftToRight))
                        && differs(Variation { operator: Operator::TwoPoint, ..own.clone() })
                }
                Operator::Swap | Operator::Insert => positions[0].abs_diff(positions[1]) > 1,
                Operator::Inversion => cuts[1] - cuts[0] > 3,
                Operator::Uniform => {
                    let kept = self
                        .application
                        .child(false)
                        .iter()
                        .filter(|gene| gene.origin == Origin::First)
                        .count();
                    (2..parents[0].len() - 1).contains(&kept)
                }
                _ => true,
            }
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        let mut parents = [0, 1].map(|side| self.parent(side).to_vec());
        let is_quoted = |genes: &Vec<u32>| {
            ["", " ", ", "].iter().any(|between| wording.contains(&words::join(self.spell(genes), between)))
        };
        if !parents.iter().any(is_quoted) {
            parents.iter_mut().for_each(|genes| dice.shuffle(genes));
        }
        let mut edits: Vec<Edit> = sides(self.operator())
            .filter(|&side| parents[side] != self.parent(side))
            .map(|side| Edit::set(key!["parents", side], edit::sequence(self.spell(&parents[side]))))
            .collect();
        if !choices::are_mentioned(wording) {
            let mut variation = self.application.variation.clone();
            variation.forget_choices();
            variation.draw(&parents[0], &parents[1], &self.space, dice);
            edits.extend(choices::pinned(&variation, &self.name()));
        } else if self.operator().cut_count() > 0 && !edits.is_empty() {
            // The cuts may have been bars in the old parents.
            edits.extend(choices::pinned(&self.application.variation, &self.name()));
        }
        edits
    }
}
