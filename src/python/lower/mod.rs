//! From Ruff's syntax tree to ours. Ruff's interface is unstable, so it stops here.

mod expression;
mod scope;
mod statement;

use super::Refusal;
use super::library::math;
use super::listing::{Listing, line_number};
use super::tree::{Constant, DecisionSite, Expression, Function, Module, StatementSite, Stmt, StmtKind};
use ruff_python_parser::ParseError;
use ruff_text_size::Ranged;
use scope::Scope;

const MAX_NESTING: usize = 200;

type Lowered<T> = Result<T, Refusal>;

impl Module {
    pub fn parse(listing: &Listing) -> Result<Self, Refusal> {
        let text = &listing.runnable;
        with_room_to_parse(text, || {
            let mut lowerer = Lowerer::new(text, vec![]);
            let parsed = ruff_python_parser::parse_module(text).map_err(|e| lowerer.syntax_error(&e))?;
            lowerer.globals = scope::module_names(parsed.suite());
            let body = lowerer.block(parsed.suite())?;
            lowerer.attach_labels(listing)?;
            Ok(Self {
                main: lowerer.script(body),
                statements: lowerer.statements,
                decisions: lowerer.decisions,
                functions: lowerer.functions,
                globals: lowerer.globals,
                imports: lowerer.imports,
            })
        })
    }

    /// Reads an expression that may use this module's globals. Any other name is refused.
    pub fn expression(&self, text: &str) -> Result<Expression, Refusal> {
        expression(text, |lowerer| {
            (lowerer.globals, lowerer.imports) = (self.globals.clone(), self.imports.clone())
        })
        .map(Expression)
    }
}

/// An expression as a function of these parameters, with all of `math` at hand.
pub(super) fn formula(parameters: Vec<String>, text: &str) -> Lowered<Function> {
    expression(&text.replace('\n', " "), |lowerer| {
        lowerer.scope.locals = parameters;
        lowerer.imports = math::NAMES
            .iter()
            .map(|name| (name.to_string(), math::member(name)))
            .chain([("math".into(), None)])
            .collect();
    })
}

fn expression(text: &str, prepare: impl FnOnce(&mut Lowerer)) -> Lowered<Function> {
    let listing = Listing::new(text.trim())?;
    let text = &listing.runnable;
    with_room_to_parse(text, || {
        let mut lowerer = Lowerer::new(text, vec![]);
        lowerer.names_must_exist = true;
        prepare(&mut lowerer);
        let parsed = ruff_python_parser::parse_expression(text).map_err(|e| lowerer.syntax_error(&e))?;
        let kind = StmtKind::Return(lowerer.expression(parsed.expr())?);
        Ok(lowerer.script(vec![Stmt { line: 0, site: None, kind }]))
    })
}

/// Ruff's tree can be as deep as the text is long, and dropping it recurses.
pub(super) fn with_room_to_parse<T>(text: &str, work: impl FnOnce() -> T) -> T {
    let room = 256 * 1024 + text.len().min(MAX_NESTING * 4) * 1024 + text.len() * 512;
    stacker::maybe_grow(room, room, work)
}

struct Lowerer<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    globals: Vec<String>,
    scope: Scope,
    nesting: usize,
    names_must_exist: bool,
    /// What has been imported from `math`, by the name that it goes by; the module itself is `None`.
    imports: Vec<(String, Option<Constant>)>,
    statements: Vec<StatementSite>,
    decisions: Vec<DecisionSite>,
    functions: Vec<String>,
}

impl<'a> Lowerer<'a> {
    fn new(text: &'a str, globals: Vec<String>) -> Self {
        let after_newlines = text.trim_end().match_indices('\n').map(|(at, _)| at + 1);
        Self {
            text,
            line_starts: std::iter::once(0).chain(after_newlines).collect(),
            globals,
            scope: Scope::default(),
            nesting: 0,
            names_must_exist: false,
            imports: vec![],
            statements: vec![],
            decisions: vec![],
            functions: vec![],
        }
    }

    fn line_at(&self, offset: impl Into<usize>) -> usize {
        let offset = offset.into();
        self.line_starts.partition_point(|&start| start <= offset)
    }

    fn line(&self, node: &impl Ranged) -> usize {
        self.line_at(node.start())
    }

    fn refuse<T>(&self, node: &impl Ranged, what: &str) -> Lowered<T> {
        Err(Refusal::unsupported(self.line(node), what))
    }

    fn invalid<T>(&self, node: &impl Ranged, cause: impl Into<String>) -> Lowered<T> {
        Err(Refusal::syntax(self.line(node), cause))
    }

    fn syntax_error(&self, error: &ParseError) -> Refusal {
        let line = self.line_at(error.location.start());
        let written = self.text.lines().nth(line - 1).unwrap_or("");
        let mut refusal = Refusal::syntax(line, format!("this is not valid Python: {}", error.error));
        if written.contains("&&") || written.contains("||") {
            refusal.remedy = "Python writes `&&` as `and`, and `||` as `or`";
        } else if self.text.lines().filter(|line| line_number(line).is_some()).count() > 1 {
            refusal.remedy = "remove the line numbers, or number every line from 1";
        }
        refusal
    }

    fn nested<T>(&mut self, node: &impl Ranged, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        if self.nesting == MAX_NESTING {
            let cause = format!("the code is nested more than {MAX_NESTING} deep");
            return Err(Refusal::too_large(self.line(node), cause));
        }
        self.nesting += 1;
        let lowered = stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, || lower(self));
        self.nesting -= 1;
        lowered
    }

    /// Code outside any function, as a function of no parameters.
    fn script(&mut self, body: Vec<Stmt>) -> Function {
        let locals = std::mem::take(&mut self.scope.locals);
        Function {
            name: "<module>".into(),
            locals,
            positional_only: 0,
            positional: 0,
            defaults: vec![],
            body,
        }
    }

    fn attach_labels(&mut self, listing: &Listing) -> Lowered<()> {
        let mut used = std::collections::HashSet::new();
        for label in &listing.labels {
            let spans = |first: usize, last: usize| (first..=last).contains(&label.line);
            let slot = if label.name.starts_with('D') {
                let on_line =
                    self.decisions.iter_mut().filter(|d| spans(d.line, d.last_line) && d.label.is_none());
                on_line.min_by_key(|d| d.offset).map(|d| &mut d.label)
            } else {
                let labelled = |s: &&mut StatementSite| match label.offset {
                    Some(offset) => s.offset == offset,
                    None => spans(s.line, s.last_line),
                };
                self.statements.iter_mut().rfind(labelled).map(|s| &mut s.label)
            };
            match slot {
                Some(_) if !used.insert(&label.name) => {
                    return Err(Refusal::syntax(
                        label.line,
                        format!("the label {} is used twice", label.name),
                    ));
                }
                Some(slot) => *slot = Some(label.name.clone()),
                None if label.offset.is_some() => {
                    let cause = format!("the label {} marks nothing that can be covered", label.name);
                    return Err(Refusal::syntax(label.line, cause));
                }
                None => {}
            }
        }
        Ok(())
    }
}
