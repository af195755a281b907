//! The number line: each class as a stretch, with borders between them and chosen values marked.

use super::Input;
use crate::lesson::figure::{Cell, CodeLine, Figure, Listing, Role};
use crate::testing::partition::{Class, NO_HIGH, NO_LOW, boundary_values};

/// A longer line goes on underneath.
const WIDTH: usize = 72;
const MOST_CLASSES: usize = 60;
const MOST_MARKS: usize = 12;

/// A value, and the sign on the line at its place.
pub struct Mark {
    pub value: i64,
    pub sign: &'static str,
    pub role: Role,
}

pub fn marks(values: &[i64], sign: &'static str, role: Role) -> impl Iterator<Item = Mark> {
    values.iter().map(move |&value| Mark { value, sign, role })
}

/// The names of the classes, the line itself and the values under it.
type Rows = [Vec<(String, Role)>; 3];

/// Of two marks at one value, the first is drawn. The line is not to scale.
pub fn number_line(name: &str, classes: &[Class], marks: impl IntoIterator<Item = Mark>) -> Figure {
    let mut marks: Vec<Mark> = marks.into_iter().collect();
    marks.sort_by_key(|mark| mark.value);
    marks.dedup_by_key(|mark| mark.value);
    let stretches = |slack: usize| {
        classes.iter().take(MOST_CLASSES).map(|&class| stretch(class, &marks, slack)).collect::<Vec<_>>()
    };
    let fits = |stretches: &Vec<Rows>| stretches.iter().map(width).sum::<usize>() <= WIDTH;
    let stretches = [6, 4, 2, 1].into_iter().map(stretches).find(fits).unwrap_or_else(|| stretches(0));
    let mut bands: Vec<Rows> = vec![];
    for stretch in stretches {
        match bands.last_mut().filter(|band| width(band) + width(&stretch) <= WIDTH) {
            Some(band) => band.iter_mut().zip(stretch).for_each(|(row, more)| row.extend(more)),
            None => bands.push(stretch),
        }
    }
    let more = classes
        .len()
        .checked_sub(MOST_CLASSES + 1)
        .map(|more| Cell::new(format!("+{} more", more + 1), Role::Muted));
    let lines = bands
        .into_iter()
        .flatten()
        .map(Cell::joined)
        .chain(more)
        .map(|code| CodeLine { code, ..CodeLine::default() });
    Figure::new(name, Listing { lines: lines.collect() })
}

fn width(rows: &Rows) -> usize {
    rows[1].iter().map(|(text, _)| text.chars().count()).sum()
}

/// `slack` is the length of line that stands for the values between two marks.
fn stretch(class: Class, marks: &[Mark], slack: usize) -> Rows {
    let (role, stroke) = if class.is_valid() { (Role::Plain, "━") } else { (Role::Muted, "─") };
    let caption = if class.is_valid() { "valid" } else { "invalid" };
    let own: Vec<&Mark> = class.members(marks, |mark| mark.value).iter().take(MOST_MARKS).collect();
    let (mut line, mut values) = (vec![], vec![]);
    let mut put = |above: Vec<(String, Role)>, below: String, role: Role| {
        let length = above.iter().map(|(text, _)| text.chars().count()).sum();
        line.extend(above);
        values.push((format!("{below:<length$}"), role));
    };
    let run = |length: usize| (stroke.repeat(length), role);
    if class.low == NO_LOW {
        put(vec![("◀".into(), role)], String::new(), role);
    }
    let labels: usize = own.iter().map(|mark| mark.value.to_string().len() + 1).sum();
    let (mut slack, mut next) = ((slack + 1).max((caption.len() + 1).saturating_sub(labels)), class.low);
    for (index, mark) in own.iter().enumerate() {
        let gap = if mark.value == next { usize::from(index > 0) } else { slack };
        let label = mark.value.to_string();
        // The sign of a class's last value stands next to its border.
        let before = if mark.value == class.high {
            label.len() - 1
        } else if mark.value == class.low {
            0
        } else {
            label.len() / 2
        };
        put(vec![run(gap)], String::new(), role);
        put(
            vec![run(before), (mark.sign.into(), mark.role), run(label.len() - 1 - before)],
            label,
            mark.role,
        );
        next = mark.value + 1;
    }
    if own.last().is_some_and(|mark| mark.value == class.high) {
        slack = 0;
    }
    put(vec![run(slack)], String::new(), role);
    let end = if class.high == NO_HIGH { ("▶", role) } else { ("┃", Role::Heading) };
    put(vec![(end.0.into(), end.1)], String::new(), role);
    let room = line.iter().map(|(text, _)| text.chars().count()).sum::<usize>() - 1;
    let caption = if caption.len() <= room { caption } else { "" };
    [vec![(format!("{caption:^room$} "), Role::Muted)], line, values]
}

impl Input {
    /// With only the values that the problem names.
    pub(super) fn specified(&self) -> Figure {
        number_line(&self.name, &self.classes, marks(&self.named(), "●", Role::Plain))
    }

    pub(super) fn summary(&self) -> Figure {
        let (ends, middles) = (boundary_values(&self.classes), representatives(&self.classes));
        let all = marks(&ends, "●", Role::Focus).chain(marks(&middles, "○", Role::Good));
        number_line(&format!("{}: ● boundary  ○ representative", self.name), &self.classes, all)
    }
}

pub fn representatives(classes: &[Class]) -> Vec<i64> {
    let mut values: Vec<i64> = classes.iter().map(|class| class.representative()).collect();
    values.sort_unstable();
    values
}
