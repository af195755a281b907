//! Making up small programs, from blocks that can be put together in many ways.

use crate::base::dice::Dice;
use crate::base::words::join;
use crate::topics::variant::Difficulty;

struct Theme {
    function: &'static str,
    result: &'static str,
    /// Each with the step of its thresholds.
    numbers: [(&'static str, i64); 2],
    flags: [&'static str; 2],
    list: (&'static str, &'static str),
}

const THEMES: [Theme; 8] = [
    Theme {
        function: "fare",
        result: "price",
        numbers: [("age", 5), ("zones", 1)],
        flags: ["peak", "student"],
        list: ("legs", "leg"),
    },
    Theme {
        function: "postage",
        result: "cost",
        numbers: [("weight", 2), ("km", 10)],
        flags: ["express", "member"],
        list: ("boxes", "box"),
    },
    Theme {
        function: "grade",
        result: "points",
        numbers: [("exam", 10), ("labs", 1)],
        flags: ["late", "excused"],
        list: ("marks", "mark"),
    },
    Theme {
        function: "risk",
        result: "level",
        numbers: [("speed", 10), ("gap", 2)],
        flags: ["wet", "dark"],
        list: ("bends", "bend"),
    },
    Theme {
        function: "fine",
        result: "owed",
        numbers: [("days", 2), ("books", 1)],
        flags: ["child", "warned"],
        list: ("loans", "loan"),
    },
    Theme {
        function: "bonus",
        result: "pay",
        numbers: [("sales", 10), ("years", 1)],
        flags: ["senior", "absent"],
        list: ("deals", "deal"),
    },
    Theme {
        function: "heating",
        result: "power",
        numbers: [("temp", 3), ("hour", 2)],
        flags: ["away", "eco"],
        list: ("rooms", "room"),
    },
    Theme {
        function: "damage",
        result: "hit",
        numbers: [("attack", 5), ("armour", 2)],
        flags: ["boost", "shield"],
        list: ("rolls", "roll"),
    },
];

pub struct Program {
    pub code: String,
    function: &'static str,
    parameters: Vec<Parameter>,
}

#[derive(Clone, PartialEq)]
struct Parameter {
    name: &'static str,
    kind: Kind,
    /// The constants that it is compared with.
    thresholds: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number(i64),
    Flag,
    List,
}

struct Writer<'a> {
    dice: &'a mut Dice,
    theme: &'static Theme,
    parameters: Vec<Parameter>,
    lines: Vec<String>,
}

impl Program {
    /// At least one of its decisions has several conditions.
    pub fn random(dice: &mut Dice, difficulty: Difficulty, style: usize) -> Self {
        let theme = &THEMES[style % THEMES.len()];
        let mut writer = Writer { dice, theme, parameters: vec![], lines: vec![] };
        let blocks = difficulty.pick(1, 2, 2);
        let compound = writer.dice.below(blocks);
        let has_guard = writer.dice.chance(difficulty.pick(0.0, 0.25, 0.5));
        let has_loop = style / THEMES.len() % 3 < difficulty.pick(0, 1, 2);
        if has_guard {
            let (test, value) = (writer.decision(1), writer.dice.within(-1..=0));
            writer.lines.extend([format!("if {test}:"), format!("    return {value}")]);
        }
        let start = if has_loop { 0 } else { 5 * writer.dice.within(1..=6) };
        writer.lines.push(format!("{} = {start}", theme.result));
        for block in 0..blocks {
            let conditions = if block == compound {
                2 + usize::from(writer.dice.chance(difficulty.pick(0.0, 0.2, 0.7)))
            } else {
                1
            };
            if has_loop && block == 0 {
                writer.repeat(conditions)
            } else {
                writer.branch(conditions, block + 1 == blocks)
            }
        }
        if !writer.lines.last().is_some_and(|line| line.starts_with("return")) {
            writer.lines.push(format!("return {}", theme.result));
        }
        let Writer { parameters, lines, .. } = writer;
        let head = format!(
            "def {}({}):\n",
            theme.function,
            join(parameters.iter().map(|parameter| parameter.name), ", ")
        );
        Self {
            code: head + &lines.iter().map(|line| format!("    {line}\n")).collect::<String>(),
            function: theme.function,
            parameters,
        }
    }

    /// A call whose numbers often lie on or beside a threshold.
    pub fn call(&self, dice: &mut Dice) -> String {
        let number = |parameter: &Parameter, step: i64, dice: &mut Dice| match parameter.thresholds.is_empty()
            || dice.chance(0.4)
        {
            true => dice.within(0..=7 * step),
            false => (dice.pick(&parameter.thresholds) + dice.within(-1..=1)).max(0),
        };
        let argument = |parameter: &Parameter| match parameter.kind {
            Kind::Number(step) => number(parameter, step, dice).to_string(),
            Kind::Flag => (*dice.pick(&["True", "False"])).to_string(),
            Kind::List => format!("[{}]", join((0..dice.below(4)).map(|_| number(parameter, 1, dice)), ", ")),
        };
        format!("{}({})", self.function, join(self.parameters.iter().map(argument), ", "))
    }
}

impl Writer<'_> {
    fn parameter(&mut self, name: &'static str, kind: Kind) -> &mut Parameter {
        let known = self.parameters.iter().position(|parameter| parameter.name == name);
        let index = known.unwrap_or(self.parameters.len());
        self.parameters.extend(known.is_none().then(|| Parameter { name, kind, thresholds: vec![] }));
        &mut self.parameters[index]
    }

    fn comparison(&mut self, subject: &str, parameter: &'static str, kind: Kind) -> String {
        let threshold = self.dice.within(2..=6) * if let Kind::Number(step) = kind { step } else { 1 };
        let operator = *self.dice.pick(&["<", "<=", ">", ">=", ">", "<"]);
        self.parameter(parameter, kind).thresholds.push(threshold);
        format!("{subject} {operator} {threshold}")
    }

    /// A condition on one of the theme's two numbers or two flags.
    fn condition(&mut self, variable: usize) -> String {
        match self.theme.numbers.get(variable) {
            Some(&(name, step)) => self.comparison(name, name, Kind::Number(step)),
            None => {
                let negation = if self.dice.chance(0.3) { "not " } else { "" };
                format!("{negation}{}", self.parameter(self.theme.flags[variable - 2], Kind::Flag).name)
            }
        }
    }

    fn combine(&mut self, conditions: &[String]) -> String {
        let (outer, inner) = *self.dice.pick(&[("and", "or"), ("or", "and")]);
        match conditions {
            [a, b] => format!("{a} {outer} {b}"),
            [a, b, c] if self.dice.chance(0.5) => format!("{a} {outer} ({b} {inner} {c})"),
            [a, b, c] => format!("({a} {inner} {b}) {outer} {c}"),
            _ => conditions.concat(),
        }
    }

    /// Its conditions are on different variables, so that each can be set alone.
    fn decision(&mut self, conditions: usize) -> String {
        let variables =
            self.dice.distinct(if conditions == 1 && self.parameters.len() >= 2 { 2 } else { 4 }, conditions);
        let conditions: Vec<String> =
            variables.into_iter().map(|variable| self.condition(variable)).collect();
        self.combine(&conditions)
    }

    fn change(&mut self) -> String {
        let (result, amount) = (self.theme.result, self.dice.within(2..=9));
        match self.dice.below(5) {
            0 => format!("{result} = {result} * 2"),
            1 => format!("{result} = {result} - {amount}"),
            2 => format!("{result} -= {amount}"),
            3 => format!("{result} = {result} + {amount}"),
            _ => format!("{result} += {amount}"),
        }
    }

    fn branch(&mut self, conditions: usize, is_last: bool) {
        let (test, first, second, result) =
            (self.decision(conditions), self.change(), self.change(), self.theme.result);
        let head = [format!("if {test}:"), format!("    {first}")];
        let rest = match self.dice.below(if is_last { 6 } else { 4 }) {
            0 => vec![],
            1 => vec!["else:".into(), format!("    {second}")],
            2 => vec![format!("elif {}:", self.decision(1)), format!("    {second}")],
            3 => vec![format!("    if {}:", self.decision(1)), format!("        {second}")],
            4 => {
                return self
                    .lines
                    .push(format!("return {result} + {} if {test} else {result}", self.dice.within(2..=9)));
            }
            _ => {
                return self.lines.extend([
                    format!("if {test}:"),
                    format!("    return {result} * {}", self.dice.within(2..=3)),
                ]);
            }
        };
        self.lines.extend(head.into_iter().chain(rest));
    }

    fn repeat(&mut self, conditions: usize) {
        let ((list, item), result) = (self.theme.list, self.theme.result);
        if conditions == 1 && self.dice.chance(0.35) {
            let (name, step) = self.theme.numbers[0];
            let stride = 2 * step + 1;
            self.parameter(name, Kind::Number(step)).thresholds.extend([stride, 2 * stride]);
            let (operator, amount) = (*self.dice.pick(&[">", ">="]), self.dice.within(1..=4));
            return self.lines.extend([
                format!("while {name} {operator} {stride}:"),
                format!("    {name} -= {stride}"),
                format!("    {result} += {amount}"),
            ]);
        }
        let mut tests = vec![self.comparison(item, list, Kind::List)];
        tests.extend(
            self.dice
                .distinct(3, conditions - 1)
                .into_iter()
                .map(|variable| self.condition(variable + 1))
                .collect::<Vec<_>>(),
        );
        let (test, gain) = (self.combine(&tests), *self.dice.pick(&[item, "1", item, "2"]));
        let body = match self.dice.below(4) {
            0 => vec!["        break".into(), format!("    {result} += {gain}")],
            1 => vec![
                format!("        {result} += {gain}"),
                "    else:".into(),
                format!("        {result} -= 1"),
            ],
            _ => vec![format!("        {result} += {gain}")],
        };
        self.lines
            .extend([format!("for {item} in {list}:"), format!("    if {test}:")].into_iter().chain(body));
    }
}
