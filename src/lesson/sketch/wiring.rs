//! Finding a way for an edge, by A* over the board with a price on bends and crossings.
//!
//! Lines cross only at right angles, and join only when they lead to the same node. So following a
//! line, straight over every crossing, always ends at its own arrowhead.

use super::board::{Board, Heading, Square, Wire, role_of};
use crate::lesson::figure::{Cell, Edge};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use unicode_width::UnicodeWidthStr;

const BEND: usize = 4;
const CROSSING: usize = 9;
const DOORSTEP: usize = 3;
const OFF_CENTRE: usize = 18;
const BENT_HEAD: usize = 12;
const WRONG_SIDE: usize = 6;
const LEVEL: u8 = 0b1010;
const UPRIGHT: u8 = 0b0101;

/// A square, and the heading on entering it.
type Move = (usize, Heading);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Head(Heading),
    Join(usize),
}

impl Board {
    /// `None` where the edge or its label finds no room. Each move that is tried uses up some `effort`.
    pub fn connect(&mut self, edge: &Edge, is_back: bool, effort: &mut usize) -> Option<()> {
        let (moves, ending) = self.find_way(edge, is_back, effort)?;
        let (wire, &(end, arrival)) = (self.wires.len(), moves.last()?);
        let mut squares: Vec<(usize, u8)> = moves
            .windows(2)
            .map(|pair| (pair[0].0, pair[0].1.reversed().side() | pair[1].1.side()))
            .collect();
        for &(square, sides) in &squares {
            self.squares[square] = match self.squares[square] {
                Square::Free => Square::Line { sides, joins: Some(wire) },
                _ => Square::Line { sides: LEVEL | UPRIGHT, joins: None },
            };
        }
        let own = squares.len() + usize::from(matches!(ending, Ending::Head(_)));
        squares.push((end, arrival.reversed().side()));
        match (ending, self.squares[end]) {
            (Ending::Join(host), Square::Line { sides, .. }) => {
                self.squares[end] = Square::Line { sides: sides | arrival.reversed().side(), joins: None };
                squares.extend(self.wires[host].squares.iter().skip_while(|(square, _)| *square != end));
            }
            (Ending::Head(heading), _) => self.squares[end] = Square::Head(heading),
            _ => return None,
        }
        self.label(&squares[..own], &Cell::new(&edge.label.text, role_of(edge)))?;
        self.wires.push(Wire { to: edge.to, squares });
        if edge.is_lit() {
            self.light(wire, edge.label.role);
        }
        Some(())
    }

    fn find_way(&self, edge: &Edge, is_back: bool, effort: &mut usize) -> Option<(Vec<Move>, Ending)> {
        let (target, is_loop) = (self.seats[edge.to], edge.from == edge.to);
        let distance = |square: usize| {
            let spot = self.spot(square);
            let across = target.left.saturating_sub(spot.x) + spot.x.saturating_sub(target.right);
            across + 2 * spot.y.abs_diff(target.axis.y)
        };
        // Loops go back on one side, and the edges that skip ahead keep to the other.
        let back_side = if self.flow == Heading::Down { Heading::Left } else { Heading::Up };
        let toll = |outwards: Heading, is_middle: bool, against: Heading| {
            let is_wrong = !is_loop && (is_back != (outwards == back_side) || outwards == against);
            usize::from(is_wrong) * WRONG_SIDE + usize::from(!is_middle) * OFF_CENTRE
        };
        let entries = self.doors(edge.to);
        let index = |(square, heading): Move| 4 * square + heading as usize;
        let mut came_from = std::collections::HashMap::<usize, Option<Move>>::new();
        // The lowest cost at which each move has been offered, or 0. Zeroed memory costs nothing until it is used.
        let mut cheapest = vec![0_u32; 4 * self.squares.len()];
        let mut open = BinaryHeap::new();
        for (square, heading, is_middle) in self.doors(edge.from) {
            if self.squares[square] == Square::Free {
                let cost = toll(heading, is_middle, self.flow.reversed());
                open.push(Reverse((cost + distance(square), cost, (square, heading), None, None)));
            }
        }
        while let Some(Reverse((_, cost, at, before, ending))) = open.pop() {
            if let Some(ending) = ending {
                let earlier = std::iter::successors(before, |&step| came_from[&index(step)]);
                let mut moves: Vec<Move> = std::iter::once(at).chain(earlier).collect();
                moves.reverse();
                return Some((moves, ending));
            }
            if came_from.contains_key(&index(at)) {
                continue;
            }
            *effort = effort.checked_sub(1)?;
            came_from.insert(index(at), before);
            let (square, heading) = at;
            let is_free = self.squares[square] == Square::Free;
            for &(_, outwards, is_middle) in entries.iter().filter(|door| is_free && door.0 == square) {
                let is_bent = heading != outwards.reversed();
                // An arrowhead with something else behind it would seem to come from there.
                let is_misleading = is_bent
                    && (is_loop
                        || self
                            .next(square, outwards)
                            .is_some_and(|behind| self.squares[behind] != Square::Free));
                let is_retraced = || {
                    std::iter::successors(before, |&step| came_from[&index(step)])
                        .any(|step| step.0 == square)
                };
                if heading != outwards && !is_misleading && !is_retraced() {
                    let total =
                        cost + toll(outwards, is_middle, self.flow) + usize::from(is_bent) * BENT_HEAD;
                    let ending = Some(Ending::Head(outwards.reversed()));
                    open.push(Reverse((total + distance(square), total, at, before, ending)));
                }
            }
            let turns = Heading::ALL
                .into_iter()
                .filter(|&turn| turn == heading || (is_free && turn != heading.reversed()));
            for (turn, next) in turns.filter_map(|turn| Some((turn, self.next(square, turn)?))) {
                let step = if turn.is_level() { 1 } else { 2 } + usize::from(turn != heading) * BEND;
                let (extra, ending) = match self.squares[next] {
                    Square::Free => (usize::from(self.is_doorstep[next]) * DOORSTEP, None),
                    Square::Line { joins: Some(wire), .. } if self.wires[wire].to == edge.to && !is_loop => {
                        (BEND + WRONG_SIDE, Some(Ending::Join(wire)))
                    }
                    Square::Line { sides, .. } if sides == if turn.is_level() { UPRIGHT } else { LEVEL } => {
                        (CROSSING, None)
                    }
                    _ => continue,
                };
                let total = cost + step + extra;
                let least = &mut cheapest[index((next, turn))];
                if *least == 0 || total as u32 <= *least {
                    *least = total as u32;
                    open.push(Reverse((total + distance(next), total, (next, turn), Some(at), ending)));
                }
            }
        }
        None
    }

    /// Writes a label on its edge or beside it, as near the start as there is room.
    fn label(&mut self, squares: &[(usize, u8)], label: &Cell) -> Option<()> {
        let width = label.text.width();
        if width == 0 {
            return Some(());
        }
        let is_clear = |start: usize| {
            start % self.width + width <= self.width
                && self
                    .squares
                    .get(start..start + width)
                    .is_some_and(|run| run.iter().all(|at| *at == Square::Free))
        };
        let is_plain =
            |&(square, _): &(usize, u8)| matches!(self.squares[square], Square::Line { sides: LEVEL, .. });
        let (passed, start) = squares.iter().enumerate().find_map(|(at, &(square, sides))| {
            let run = squares.get(at..at + width).filter(|run| run.iter().all(is_plain));
            let on_the_line = run.map(|run| square.min(run[width - 1].0));
            let beside = [square + 1, square.saturating_sub(width), square.saturating_sub(self.width)];
            let choices = if sides & UPRIGHT == 0 { &beside[2..] } else { &beside[..2] };
            // An arrowhead at the very start has nowhere else for its label.
            let is_due = sides & UPRIGHT != 0 || at + 1 == squares.len();
            Some((at, on_the_line.or(choices.iter().copied().find(|&start| is_due && is_clear(start)))?))
        })?;
        // An edge that joined before the label would seem to bear it too.
        for &(square, _) in &squares[..=passed] {
            if let Square::Line { joins, .. } = &mut self.squares[square] {
                *joins = None;
            }
        }
        self.write(start, label);
        Some(())
    }
}
