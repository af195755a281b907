//! The squares that a graph is drawn on, and the characters that they come to.

use super::Sketch;
use crate::lesson::figure::{Cell, Edge, Role};
use unicode_width::UnicodeWidthStr;

/// Indexed by the sides that a line leaves through: up 1, right 2, down 4, left 8.
const LIGHT: [char; 16] = [' ', '│', '─', '╰', '│', '│', '╭', '├', '─', '╯', '─', '┴', '╮', '┤', '┬', '┼'];
const HEAVY: [char; 16] = [' ', '┃', '━', '┗', '┃', '┃', '┏', '┣', '━', '┛', '━', '┻', '┓', '┫', '┳', '╋'];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    Up,
    Right,
    Down,
    Left,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spot {
    pub x: usize,
    pub y: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Square {
    Free,
    /// The start of a text, by its index.
    Text(usize),
    /// The rest of a text.
    Covered,
    Head(Heading),
    /// `joins` is the wire that another edge to the same node may run into here.
    Line {
        sides: u8,
        joins: Option<usize>,
    },
}

/// The row and the columns that a node takes.
#[derive(Clone, Copy)]
pub struct Seat {
    pub axis: Spot,
    pub left: usize,
    /// The last column of the outline, and of what is written after it.
    pub rim: usize,
    pub right: usize,
}

pub struct Wire {
    pub to: usize,
    /// Each square up to the arrowhead, with the sides that this wire uses.
    pub squares: Vec<(usize, u8)>,
}

pub struct Board {
    pub width: usize,
    pub flow: Heading,
    pub squares: Vec<Square>,
    /// Squares next to a node, which passing edges should leave to that node's own.
    pub is_doorstep: Vec<bool>,
    pub seats: Vec<Seat>,
    pub wires: Vec<Wire>,
    /// The role and the sides of the lit edges in each square.
    lights: Vec<(Role, u8)>,
    texts: Vec<Cell>,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub fn reversed(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    pub fn side(self) -> u8 {
        1 << self as u8
    }

    pub fn is_level(self) -> bool {
        matches!(self, Self::Right | Self::Left)
    }
}

pub fn role_of(edge: &Edge) -> Role {
    if edge.is_lit() { edge.label.role } else { Role::Muted }
}

impl Board {
    pub fn new(width: usize, height: usize, flow: Heading) -> Self {
        let size = width * height;
        Self {
            width,
            flow,
            squares: vec![Square::Free; size],
            is_doorstep: vec![false; size],
            seats: vec![],
            wires: vec![],
            lights: vec![(Role::Muted, 0); size],
            texts: vec![],
        }
    }

    pub fn spot(&self, square: usize) -> Spot {
        Spot { x: square % self.width, y: square / self.width }
    }

    pub fn next(&self, square: usize, heading: Heading) -> Option<usize> {
        let x = square % self.width;
        match heading {
            Heading::Up => square.checked_sub(self.width),
            Heading::Down => Some(square + self.width).filter(|&below| below < self.squares.len()),
            Heading::Left => (x > 0).then(|| square - 1),
            Heading::Right => (x + 1 < self.width).then_some(square + 1),
        }
    }

    /// Seats the next node. An initial one has an arrow that comes from nowhere.
    pub fn place(&mut self, axis: Spot, outline: &Cell, after: &Cell, entry: Option<Heading>) {
        let (width, row) = (outline.text.width(), axis.y * self.width);
        let left = axis.x - (width - 1) / 2;
        let seat = Seat { axis, left, rim: left + width - 1, right: left + width + after.text.width() - 1 };
        self.write(row + left, outline);
        self.write(row + seat.rim + 1, after);
        match entry {
            Some(Heading::Down) => self.write(row + axis.x - self.width, &"↓".into()),
            Some(_) => self.write(row + left - 1, &"→".into()),
            None => {}
        }
        self.seats.push(seat);
        for (square, ..) in self.doors(self.seats.len() - 1) {
            self.is_doorstep[square] = true;
        }
    }

    /// The squares round a node, each with the way out and whether it is in the middle of its side.
    pub fn doors(&self, node: usize) -> Vec<(usize, Heading, bool)> {
        let seat = self.seats[node];
        let row = seat.axis.y * self.width;
        let upright = (seat.left..=seat.rim).flat_map(|x| {
            [(row + x - self.width, Heading::Up), (row + x + self.width, Heading::Down)]
                .map(|(square, heading)| (square, heading, x == seat.axis.x))
        });
        let is_between_rows =
            |square: usize| self.seats.iter().all(|other| other.axis.y != square / self.width);
        upright
            .filter(|door| is_between_rows(door.0))
            .chain([(row + seat.left - 1, Heading::Left, true), (row + seat.right + 1, Heading::Right, true)])
            .collect()
    }

    pub fn write(&mut self, square: usize, text: &Cell) {
        if text.text.width() > 0 {
            self.squares[square..square + text.text.width()].fill(Square::Covered);
            self.squares[square] = Square::Text(self.texts.len());
            self.texts.push(text.clone());
        }
    }

    pub fn light(&mut self, wire: usize, role: Role) {
        for &(square, sides) in &self.wires[wire].squares {
            self.lights[square] = (role, self.lights[square].1 | sides);
        }
    }

    /// Writes a note for each node in a column to the right of the drawing.
    pub fn annotate<'a>(&mut self, notes: impl Iterator<Item = &'a Cell>) {
        let column = (self.used().map(|spot| spot.x).max().unwrap_or(0) + 2).min(self.width - 1);
        for (seat, note) in self.seats.iter().zip(notes).filter(|(_, note)| !note.text.is_empty()) {
            let row = seat.axis.y * self.width;
            self.squares[row + column..row + self.width].fill(Square::Covered);
            self.squares[row + column] = Square::Text(self.texts.len());
            self.texts.push(note.clone());
        }
    }

    fn used(&self) -> impl Iterator<Item = Spot> {
        (0..self.squares.len()).filter(|&square| self.squares[square] != Square::Free).map(|at| self.spot(at))
    }

    /// The lines, without the blank margins.
    pub fn finish(&self, focus: Option<usize>) -> Sketch {
        let left = self.used().map(|spot| spot.x).min().unwrap_or(0);
        let mut rows: Vec<usize> = self.used().map(|spot| spot.y).collect();
        rows.dedup();
        let line = |&y: &usize| {
            let row = y * self.width + left..(y + 1) * self.width;
            let last = row.clone().rfind(|&square| self.squares[square] != Square::Free).unwrap_or(row.start);
            Cell::joined((row.start..=last).filter_map(|square| self.character(square)))
        };
        let focus = focus.and_then(|node| rows.iter().position(|&y| y == self.seats[node].axis.y));
        Sketch { lines: rows.iter().map(line).collect(), focus }
    }

    fn character(&self, square: usize) -> Option<(String, Role)> {
        let (role, lit) = self.lights[square];
        Some(match self.squares[square] {
            Square::Covered => return None,
            Square::Free => (" ".into(), Role::Plain),
            Square::Text(index) => (self.texts[index].text.clone(), self.texts[index].role),
            Square::Head(heading) => (["▲", "▶", "▼", "◀"][heading as usize].into(), role),
            Square::Line { sides, .. } => {
                (if lit == 0 { LIGHT } else { HEAVY }[usize::from(sides)].into(), role)
            }
        })
    }
}
