//! Statements, assignment and exceptions.

use super::loops::{Head, Loop};
use super::{Exit, Jump, Machine, Note, Value, with_stack};
use crate::python::tree::{Decision, Expr, Handler, Operator, Stmt, StmtKind, Target, Test};
use crate::testing::solver::{Relation, Term};
use crate::testing::symbolic::Event;

impl<'a> Machine<'a> {
    pub(super) fn block(&mut self, body: &'a [Stmt]) -> Value {
        for statement in body {
            if !self.proceeds(1) {
                break;
            }
            self.line = statement.line.max(1);
            statement.site.into_iter().for_each(|site| self.observe(|_| Event::Statement(site), Term::TRUE));
            with_stack(|| self.statement(statement));
        }
        Value::None
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Pass => {}
            StmtKind::Break => self.jump(Jump::Break),
            StmtKind::Continue => self.jump(Jump::Continue),
            StmtKind::Expr(expression) => drop(self.expression(expression)),
            StmtKind::Return(expression) => {
                let value = self.expression(expression);
                self.note(Some("result"), &value);
                self.jump(Jump::Return(value));
            }
            StmtKind::Assign(targets, expression) => {
                let value = self.expression(expression);
                targets.iter().for_each(|target| self.assign(target, value.clone()));
            }
            StmtKind::Update(target, operator, expression) => self.update(target, *operator, expression),
            StmtKind::Define(target @ Target::Global(_), function) if self.calls.len() == 1 => {
                let defined = self.define(function);
                self.assign(target, defined);
            }
            StmtKind::If { test, then, otherwise, .. } => {
                let condition = self.decision(test);
                self.fork(condition, |m| m.block(then), |m| m.block(otherwise));
            }
            StmtKind::While { test, body, otherwise, .. } => {
                self.repeat(&Loop { statement, head: Head::While(test), body, otherwise });
            }
            StmtKind::For { site, target, items, body, otherwise, .. } => {
                let head = Head::For { site: *site, target, source: self.source(items) };
                self.repeat(&Loop { statement, head, body, otherwise });
            }
            StmtKind::Raise(Some(expression)) => {
                let value = self.expression(expression);
                self.each_case(&value, &mut |m, value| match m.exception_class(value) {
                    Some(class) => m.raise(class),
                    None => m.lose("raising this value"),
                });
            }
            StmtKind::Raise(None) => {
                drop(self.raise(self.handling.last().copied().unwrap_or("RuntimeError")))
            }
            StmtKind::Assert(test, message) => {
                let holds = self.truth_of(test);
                self.note(None, &Value::Bool(holds));
                let fail = |m: &mut Self| {
                    message.iter().for_each(|message| drop(m.expression(message)));
                    m.raise("AssertionError")
                };
                self.fork(holds, |_| Value::None, fail);
            }
            StmtKind::Try { body, handlers, otherwise, finally, .. } => {
                self.attempt(body, handlers, otherwise, finally)
            }
            _ => drop(self.lose("this kind of statement")),
        }
    }

    pub(super) fn decision(&mut self, decision: &'a Decision) -> Term {
        let splits = self.guide.as_ref().is_some_and(|guide| guide.splits_conditions);
        let condition = self.test(&decision.test, decision.site.filter(|_| splits));
        self.note(None, &Value::Bool(condition));
        self.branch(condition, decision.site)
    }

    pub(super) fn branch(&mut self, condition: Term, site: Option<usize>) -> Term {
        site.into_iter().for_each(|site| self.observe(|outcome| Event::Decision(site, outcome), condition));
        self.decide(condition, site, None)
    }

    /// With a `site`, each condition is decided on its own.
    fn test(&mut self, test: &'a Test, site: Option<usize>) -> Term {
        match test {
            Test::Condition(index, condition) => {
                let truth = self.truth_of(condition);
                self.decide(truth, site, Some(*index))
            }
            Test::Not(inner) => {
                let truth = with_stack(|| self.test(inner, site));
                self.terms.not(truth)
            }
            Test::And(operands) | Test::Or(operands) => {
                let stop_at = matches!(test, Test::Or(_));
                operands.iter().fold(Term::truth(!stop_at), |so_far, operand| {
                    self.short_circuit(so_far, stop_at, |m| with_stack(|| m.test(operand, site)))
                })
            }
        }
    }

    /// `first and rest`, or with `stop_at` true, `first or rest`.
    pub(super) fn short_circuit(
        &mut self,
        first: Term,
        stop_at: bool,
        rest: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let (rest, stop) =
            (|m: &mut Self| Value::Bool(rest(m)), |_: &mut Self| Value::Bool(Term::truth(stop_at)));
        Self::as_truth(&if stop_at { self.fork(first, stop, rest) } else { self.fork(first, rest, stop) })
    }

    pub(super) fn note(&mut self, variable: Option<&str>, value: &Value) {
        if let (Value::Int(term) | Value::Bool(term), 1, false) = (value, self.calls.len(), self.is_dead()) {
            self.notes
                .entry(self.line)
                .or_insert_with(|| Note { variable: variable.map(Into::into), term: *term });
        }
    }

    pub(super) fn assign(&mut self, target: &'a Target, value: Value) {
        match target {
            _ if self.is_dead() => {}
            Target::Local(slot) => {
                let name = self.calls.last().map(|function| function.locals[*slot].as_str());
                name.into_iter()
                    .filter(|name| !name.is_empty())
                    .for_each(|name| self.note(Some(name), &value));
                self.state.locals[*slot] = value;
            }
            Target::Global(slot) => self.state.globals[*slot] = value,
            Target::Item(container, index) => {
                let (container, index) = (self.expression(container), self.expression(index));
                self.set_item(&container, &index, &value);
            }
            Target::Unpack(targets) => {
                // Several values on one line make no single note.
                let (line, note) = (self.line, self.notes.get(&self.line).cloned());
                self.each_case(&value, &mut |m, value| {
                    let Some(items) = m.sequence(value) else { return Value::Unbound };
                    let is_uneven = m.terms.compare_with(items.length, Relation::Unequal, targets.len());
                    m.raise_if(
                        if items.values.len() < targets.len() { Term::TRUE } else { is_uneven },
                        "ValueError",
                    );
                    targets
                        .iter()
                        .zip(&items.values)
                        .for_each(|(target, item)| m.assign(target, item.clone()));
                    Value::None
                });
                self.notes.remove(&line);
                self.notes.extend(note.map(|note| (line, note)));
            }
            _ => drop(self.lose("this kind of assignment")),
        }
    }

    fn update(&mut self, target: &'a Target, operator: Operator, expression: &'a Expr) {
        let (place, old) = match target {
            Target::Local(slot) => (None, self.bound(self.state.locals[*slot].clone(), "UnboundLocalError")),
            Target::Global(slot) => (None, self.bound(self.state.globals[*slot].clone(), "NameError")),
            Target::Item(container, index) => {
                let (container, index) = (self.expression(container), self.expression(index));
                let old = self.item(&container, &index);
                (Some((container, index)), old)
            }
            _ => return drop(self.lose("this kind of assignment")),
        };
        let operand = self.expression(expression);
        let new = self.each_case(&old, &mut |m, old| match (old, operator) {
            (Value::List(id), Operator::Add) => {
                m.extend(*id, &operand);
                old.clone()
            }
            (Value::List(_), _) => m.lose("changing a list in place with this operator"),
            _ => m.binary(old, operator, &operand),
        });
        match place {
            Some((container, index)) => self.set_item(&container, &index, &new),
            None => self.assign(target, new),
        }
    }

    fn attempt(
        &mut self,
        body: &'a [Stmt],
        handlers: &'a [Handler],
        otherwise: &'a [Stmt],
        finally: &'a [Stmt],
    ) {
        let mark = self.exits.len();
        self.open_tries += 1;
        self.block(body);
        let raised: Vec<Exit> =
            self.exits.extract_if(mark.., |exit| matches!(exit.jump, Jump::Raise(..))).collect();
        self.block(otherwise);
        for Exit { jump, state } in raised {
            let finished = std::mem::replace(&mut self.state, state);
            self.handle(handlers, jump);
            self.join(finished, None, Value::None, Value::None);
        }
        self.open_tries -= 1;
        let leaving = self.exits.split_off(mark);
        self.block(finally);
        for Exit { jump, state } in leaving {
            let finished = std::mem::replace(&mut self.state, state);
            let raised = if let Jump::Raise(class, _) = jump { Some(class) } else { None };
            let depth = self.handling.len();
            self.handling.extend(raised);
            self.block(finally);
            self.handling.truncate(depth);
            self.jump(jump);
            self.state = finished;
        }
    }

    fn handle(&mut self, handlers: &'a [Handler], jump: Jump) {
        let Jump::Raise(class, _) = jump else { return };
        for handler in handlers {
            if let Some(classes) = &handler.classes {
                let classes = self.expression(classes);
                if !self.catches(&classes, class) {
                    continue;
                }
            }
            handler.name.iter().for_each(|name| self.assign(name, Value::Exception(class)));
            self.handling.push(class);
            self.block(&handler.body);
            self.handling.pop();
            handler.name.iter().for_each(|name| self.assign(name, Value::Unbound));
            return;
        }
        self.jump(jump);
    }
}
