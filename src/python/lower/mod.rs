//! From Ruff's syntax tree to ours.

mod call;
mod definition;
mod expression;
mod imports;
mod patch;
mod scope;
mod statement;

use super::Refusal;
use super::library::modules;
use super::listing::Listing;
use super::pasted;
use super::syntax::{Lines, descend, with_room_to_parse};
use super::tree::{
    DecisionSite, Expression, Function, Import, Module, StatementSite, Stmt, StmtKind, Variables,
};
use ruff_python_parser::ParseError;
use ruff_text_size::Ranged;
use scope::Scope;
use std::borrow::Cow;

const MAX_NESTING: usize = 200;
/// In our tree an `elif` lies inside the `else` before it, so a ladder is as deep as it is long.
const MAX_ELIFS: usize = 1000;

type Lowered<T> = Result<T, Refusal>;

impl Module {
    pub fn parse(listing: &Listing) -> Result<Self, Refusal> {
        let text = &listing.runnable;
        with_room_to_parse(text, || {
            let mut lowerer = Lowerer::new(text);
            let parsed = ruff_python_parser::parse_module(text).map_err(|e| lowerer.syntax_error(&e))?;
            let mut suite = parsed.into_suite();
            suite.retain(|statement| !is_main_block(statement, text));
            lowerer.globals = scope::module_names(&suite).into();
            lowerer.read_imports(&suite)?;
            let body = lowerer.block(&suite)?;
            lowerer.attach_labels(listing)?;
            lowerer.statements.iter_mut().for_each(|site| site.span = listing.shown(site.span.clone()));
            Ok(Self {
                main: lowerer.script(body),
                statements: lowerer.statements,
                decisions: lowerer.decisions,
                functions: lowerer.functions,
                classes: lowerer.classes,
                globals: lowerer.globals.into(),
                imports: lowerer.imports.into(),
                scopes: lowerer.scopes,
            })
        })
    }

    /// Reads an expression that may use this module's globals. Any other name is refused.
    pub fn expression(&self, text: &str) -> Result<Expression, Refusal> {
        expression(text, vec![], &self.globals, &self.imports).map(Expression)
    }
}

/// It never runs, so it may hold what is refused elsewhere, such as `input()`.
fn is_main_block(statement: &ruff_python_ast::Stmt, text: &str) -> bool {
    statement.as_if_stmt().is_some_and(|branch| {
        let test = text[branch.test.range()].replace(' ', "").replace('"', "'");
        branch.elif_else_clauses.is_empty() && test == "__name__=='__main__'"
    })
}

/// An expression as a function of these parameters, with all of `math` at hand.
pub(super) fn formula(parameters: Vec<String>, text: &str) -> Lowered<Function> {
    let members = modules::members("math").map(|(name, member)| (name.into(), Import::Member(member)));
    let imports: Vec<_> = members.chain([("math".into(), Import::Module("math"))]).collect();
    expression(&text.replace('\n', " "), parameters, &[], &imports)
}

fn expression(
    text: &str,
    parameters: Vec<String>,
    globals: &[String],
    imports: &[(String, Import)],
) -> Lowered<Function> {
    let listing = Listing::new(text.trim())?;
    let text = &listing.runnable;
    with_room_to_parse(text, || {
        let mut lowerer = Lowerer {
            globals: globals.into(),
            imports: imports.into(),
            names_must_exist: true,
            ..Lowerer::new(text)
        };
        let parsed = ruff_python_parser::parse_expression(text).map_err(|e| lowerer.syntax_error(&e))?;
        lowerer.scope = Scope::of_expression(parameters, parsed.expr());
        let kind = StmtKind::Return(lowerer.expression(parsed.expr())?);
        Ok(lowerer.script(vec![Stmt { line: 0, site: None, kind }]))
    })
}

#[derive(Default)]
struct Lowerer<'a> {
    text: &'a str,
    lines: Lines,
    globals: Cow<'a, [String]>,
    scope: Scope,
    /// The scopes around it, innermost last.
    outer: Vec<Scope>,
    /// The class that is being defined.
    class: Option<String>,
    nesting: usize,
    /// How many `elif`s belong to the `if`s around here.
    elifs: usize,
    names_must_exist: bool,
    /// What has been imported, by the name that it goes by.
    imports: Cow<'a, [(String, Import)]>,
    statements: Vec<StatementSite>,
    decisions: Vec<DecisionSite>,
    functions: Vec<String>,
    classes: Vec<String>,
    scopes: Vec<Option<Variables>>,
}

impl<'a> Lowerer<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, lines: Lines::of(text), ..Self::default() }
    }

    fn line(&self, node: &impl Ranged) -> usize {
        self.lines.at(node.start())
    }

    fn refuse<T>(&self, node: &impl Ranged, what: &str) -> Lowered<T> {
        Err(Refusal::unsupported(self.line(node), what))
    }

    fn invalid<T>(&self, node: &impl Ranged, cause: impl Into<String>) -> Lowered<T> {
        Err(Refusal::syntax(self.line(node), cause))
    }

    fn syntax_error(&self, error: &ParseError) -> Refusal {
        let line = self.lines.at(error.location.start());
        let refusal = Refusal::syntax(line, format!("this is not valid Python: {}", error.error));
        pasted::explained(refusal, self.text, error.location.start().into())
    }

    fn nested<T>(&mut self, node: &impl Ranged, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        if self.nesting == MAX_NESTING {
            let cause = format!("the code is nested more than {MAX_NESTING} deep");
            return Err(Refusal::too_large(self.line(node), cause));
        }
        self.nesting += 1;
        let lowered = descend(|| lower(self));
        self.nesting -= 1;
        lowered
    }

    /// Code outside any function, as a function of no parameters.
    fn script(&mut self, body: Vec<Stmt>) -> Function {
        std::mem::take(&mut self.scope).into_function("<module>", body)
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
