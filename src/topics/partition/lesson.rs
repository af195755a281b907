//! For each input: its classes, a value from each, and its boundary values.

use super::forms::{Classes, Integers, describe};
use super::line::{marks, number_line, representatives};
use super::{Input, Partitioned};
use crate::base::ratio::{Ratio, whole};
use crate::base::words::{and, chain, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::{OTHER_CONVENTION, Sheet, Slip, Step};
use crate::testing::partition::{Class, NO_HIGH, boundary_values, classes, with_neighbours};

const SET: Integers = Integers { is_set: true };
/// With more borders there is no step for each.
const MOST_WALKED: usize = 6;

impl Partitioned {
    /// Returns how many classes there are to go on with.
    pub(super) fn ask_input(&self, sheet: &mut Sheet, input: &Input) -> usize {
        let classes = self.ask_classes(sheet, input);
        self.ask_representatives(sheet, input, &classes);
        let ends = self.ask_boundaries(sheet, input, &classes);
        self.ask_neighbours(sheet, input, &classes, &ends);
        let quantities = ["classes", "representatives", "boundary_values", "three_value_boundaries"];
        let asked = if self.inputs.len() == 1 { &quantities[..] } else { &[quantities[0], quantities[2]] };
        asked.iter().for_each(|quantity| sheet.usually_ask(&format!("{quantity}.{}", input.name)));
        classes.len()
    }

    fn step(&self, heading: String, input: &Input, line: Figure) -> Step {
        Step::new(heading).figures([line, self.inputs_figure(Some(&input.name))])
    }

    fn ask_classes(&self, sheet: &mut Sheet, input: &Input) -> Vec<Class> {
        let (name, [low, high], model) = (&input.name, input.range, &input.classes);
        let id = format!("classes.{name}");
        let carried = sheet.ask(&id, Classes, model.clone(), |ask| {
            let overlapping: Vec<Class> = model
                .iter()
                .map(|&class| Class {
                    high: class.high + i64::from(class.is_valid() && class.high < high),
                    ..class
                })
                .collect();
            let late: Vec<i64> = input.splits.iter().map(|split| split + 1).collect();
            let valid =
                |classes: &[Class]| classes.iter().copied().filter(|class| class.is_valid()).collect();
            ask.label(format!("Classes of {name}"))
                .prompt(format!("List the equivalence classes of {name}, invalid ones included."))
                .hint("Every integer belongs to exactly one class, even one that should be refused.")
                .hint(
                    "A split starts a class, so the class before it ends one lower. Add a class \
                 beyond each end of the range.",
                )
                .hint(format!("New classes start at {}.", and(model[1..].iter().map(|class| class.low))))
                .mistake(
                    OTHER_CONVENTION,
                    classes(input.range, &late),
                    "That takes a split as the last value of a class. Here it is the first \
                 value of the next.",
                )
                .mistake(
                    "invalid-left-out",
                    valid(model),
                    "The values below and above the range are classes too: the program must \
                 refuse them.",
                )
                .each(
                    [valid(&overlapping), overlapping].into_iter().filter(|classes| classes.len() > 1),
                    |ask, classes| {
                        ask.mistake(
                            "classes-overlap",
                            classes,
                            "Each split is in two classes there. It starts one, so the one before ends \
                 one lower.",
                        )
                    },
                )
        });
        sheet.work(&id, || {
            let whole = classes(input.range, &[]);
            self.step(
                format!("The range of {name}"),
                input,
                number_line(name, &whole, marks(&input.range, "●", Role::Focus)),
            )
            .say(format!(
                "{name} is valid from {low} to {high}. Whatever lies below should be \
                 refused, and so should whatever lies above: two invalid classes."
            ))
        });
        sheet.explain(&id, || {
            let ends = boundary_values(&carried);
            let line = number_line(name, &carried, marks(&ends, "●", Role::Plain)).after(&id);
            let cut = match input.splits.iter().find(|&&split| split > low) {
                Some(split) => format!(
                    "A split starts a class: {split} is the first value of one, so the one \
                 before ends at {}.",
                    split - 1
                ),
                None => "Nothing splits the range, so it is one class.".into(),
            };
            self.step(format!("The classes of {name}"), input, line)
                .say(format!("{cut} With the invalid ones that makes {}.", count(carried.len(), "class")))
        });
        carried
    }

    fn ask_representatives(&self, sheet: &mut Sheet, input: &Input, classes: &[Class]) {
        let (name, id) = (&input.name, format!("representatives.{}", input.name));
        let model = representatives(classes);
        let judge = |values: &Vec<i64>| match classes
            .iter()
            .find(|class| class.members(values, |value| *value).is_empty())
        {
            Some(class) if class.is_valid() => Err(Slip::named(
                "class-left-out",
                format!("No value stands for the class {}.", describe(*class)),
            )),
            Some(_) => Err(Slip::named("invalid-left-out", "Each invalid class needs a value too.")),
            None if values.len() > classes.len() => Err(Slip::named(
                "two-from-a-class",
                "One value for each class is enough: a second should behave as the first \
                 does.",
            )),
            None => Ok(()),
        };
        let values = sheet.ask(&id, Integers { is_set: false }, model.clone(), |ask| {
            let valid =
                representatives(&Vec::from_iter(classes.iter().copied().filter(|class| class.is_valid())));
            ask.label(format!("Representatives of {name}"))
                .prompt(format!("Give one value of {name} from each class."))
                .hint("Any value of a class can stand for all of it.")
                .hint("Take one from each valid class, one below the range and one above it.")
                .hint(format!(
                    "The classes are {}.",
                    chain(classes.iter().map(|&class| describe(class)), "; ")
                ))
                .uses([format!("classes.{name}")])
                .accept(judge)
                .admit(|_| false)
                .example("invalid-left-out", Some(valid))
                .example("two-from-a-class", Some([&model[..1], &model].concat()))
        });
        sheet.explain(&id, || {
            let line = number_line(name, classes, marks(&values, "○", Role::Good)).after(&id);
            self.step("One value from each class".into(), input, line).say(format!(
                "The values of a class should be treated alike, so any one can stand for \
                 the rest. That takes {}, but says little about where a class ends.",
                count(values.len(), "test")
            ))
        });
    }

    fn ask_boundaries(&self, sheet: &mut Sheet, input: &Input, classes: &[Class]) -> Vec<i64> {
        let (name, id) = (&input.name, format!("boundary_values.{}", input.name));
        let (model, [low, high]) = (boundary_values(classes), input.range);
        let named = input.named();
        let values = sheet.ask(&id, SET, model.clone(), |ask| {
            ask.label(format!("Boundary values of {name}"))
                .prompt(format!("List the boundary values of {name}, two for each border."))
                .hint("Faults gather where one class meets the next.")
                .hint(
                    "At each border take the last value of one class and the first value of the \
                 next.",
                )
                .hint(format!(
                    "Take both ends of {}.",
                    chain(classes.iter().map(|&class| describe(class)), "; ")
                ))
                .uses([format!("classes.{name}")])
                .each([with_neighbours(&model), with_neighbours(&named)], |ask, values| {
                    ask.mistake(
                        OTHER_CONVENTION,
                        values,
                        "That is three-value analysis. Two-value analysis takes only the value on \
                 each side of a border.",
                    )
                })
                .mistake(
                    "one-side-only",
                    named.clone(),
                    "Those are the values that the specification names. Each border has another \
                 side.",
                )
                .mistake(
                    "invalid-left-out",
                    model.iter().copied().filter(|value| (low..=high).contains(value)).collect(),
                    "The first value outside each end of the range is a boundary value too.",
                )
        });
        for class in classes.iter().filter(|class| class.high != NO_HIGH && classes.len() <= MOST_WALKED + 1)
        {
            sheet.work(&id, || {
                let (sides, earlier) = (
                    [class.high, class.high + 1],
                    Vec::from_iter(model.iter().copied().filter(|&value| value < class.high)),
                );
                let line = number_line(
                    name,
                    classes,
                    marks(&sides, "●", Role::New).chain(marks(&earlier, "●", Role::Plain)),
                );
                let point = match sides {
                    [_, first] if first == low => {
                        format!("{} must be refused, and {low} accepted.", sides[0])
                    }
                    [last, _] if last == high => {
                        format!("{high} must be accepted, and {} refused.", sides[1])
                    }
                    [last, first] => format!(
                        "{last} is the last value of one class and {first} the first of the next. \
                 If the code has this border one too high, {first} shows it; one too low, \
                 and {last} does."
                    ),
                };
                self.step(format!("The border between {} and {}", sides[0], sides[1]), input, line).say(point)
            });
        }
        sheet.explain(&id, || {
            let line = number_line(name, classes, marks(&values, "●", Role::Focus)).after(&id);
            let shared = if classes.iter().any(|class| class.low == class.high) {
                " A class of one value lies on two borders, and counts once."
            } else {
                ""
            };
            self.step(format!("The boundary values of {name}"), input, line).say(format!(
                "Both sides of {} make {}.{shared}",
                count(classes.len() - 1, "border"),
                count(values.len(), "value")
            ))
        });
        values
    }

    fn ask_neighbours(&self, sheet: &mut Sheet, input: &Input, classes: &[Class], ends: &[i64]) {
        let (name, id) = (&input.name, format!("three_value_boundaries.{}", input.name));
        let values = sheet.ask(&id, SET, with_neighbours(ends), |ask| {
            let named = input.named();
            ask.label(format!("Three-value boundaries of {name}"))
                .prompt(
                    "Which values does three-value analysis test? Take both sides of each \
                 border as boundary values.",
                )
                .hint("Start from the boundary values.")
                .hint(
                    "Take each boundary value with the value below it and the value above it, \
                 and list each once.",
                )
                .hint(format!("Add the neighbours of {}.", and(ends)))
                .uses([format!("boundary_values.{name}")])
                .mistake(
                    OTHER_CONVENTION,
                    with_neighbours(&named),
                    "That takes three values round each number of the specification. Here both \
                 sides of a border are boundary values, and each gets its neighbours.",
                )
                .mistake(
                    "neighbours-left-out",
                    ends.to_vec(),
                    "Those are the boundary values alone. Add the neighbours of each.",
                )
        });
        sheet.explain(&id, || {
            let line = number_line(
                name,
                classes,
                marks(ends, "●", Role::Plain).chain(marks(&values, "◆", Role::New)),
            )
            .after(&id);
            self.step("One step further".into(), input, line).say(format!(
                "The neighbours bring it to {}. They catch what two values cannot, such as \
                 == written for >=, which is right on both sides of the border.",
                count(values.len(), "value")
            ))
        });
    }

    pub(super) fn ask_test_counts(&self, sheet: &mut Sheet, counts: &[usize]) {
        let (most, sum) =
            (whole(counts.iter().copied().max().unwrap_or(0)), whole(counts.iter().sum::<usize>()));
        let product: Ratio = counts.iter().map(|&count| whole(count)).product();
        let ways = [
            (
                "each-choice",
                "each class of each input at least once",
                &most,
                &product,
                format!("max({})", chain(counts, ", ")),
                "One test takes a class of every input at once, so the input with the most \
                 classes decides.",
            ),
            (
                "all-combinations",
                "every combination of classes",
                &product,
                &most,
                chain(counts, " × "),
                "Any class of one input can go with any class of another, so the counts \
                 multiply.",
            ),
        ];
        for (way, aim, model, other, formula, why) in ways {
            let id = format!("test_count.{way}");
            sheet.ask(&id, Number::Count, model.clone(), |ask| {
                ask.label(format!("Tests for {way} coverage"))
                    .prompt(format!(
                        "What is the least number of tests that try {aim}, invalid ones included?"
                    ))
                    .hint("Count the classes of each input. A test gives every input a value.")
                    .hint(why)
                    .hint(&formula)
                    .uses(self.inputs.iter().map(|input| format!("classes.{}", input.name)))
                    .mistake(
                        "other-criterion",
                        other.clone(),
                        "Each choice tries every class once; all combinations tries every class \
                 with every other.",
                    )
                    .mistake(
                        "counts-added",
                        sum.clone(),
                        "That tries one input at a time, but a test gives every input a value.",
                    )
            });
            sheet.explain(&id, || {
                let row = |(input, count): (&Input, &usize)| {
                    Row::new([
                        input.name.as_str().into(),
                        Cell::new(count, Role::Focus).after(&format!("classes.{}", input.name)),
                    ])
                };
                let table = Figure::new("Classes", Table::bare(self.inputs.iter().zip(counts).map(row)));
                Step::new("Several inputs")
                    .figures([self.inputs_figure(None), table])
                    .say(why)
                    .formula(format!("{formula} = {model}"))
            });
            sheet.usually_ask(&id);
        }
    }
}
