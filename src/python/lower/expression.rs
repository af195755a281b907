//! Lowering expressions, and splitting decisions into their conditions.

use super::{Lowered, Lowerer, scope};
use crate::python::Refusal;
use crate::python::exception::Class;
use crate::python::library::{self, Builtin, Method};
use crate::python::tree::{
    Arguments, Comprehension, Constant, Decision, DecisionSite, Expr, Operator, Test, UnaryOp,
};
use num_bigint::BigInt;
use ruff_python_ast as ast;
use ruff_text_size::{Ranged, TextRange, TextSize};

/// A decision's conditions are recorded as the bits of one word.
const MAX_CONDITIONS: usize = 32;

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: &ast::Expr) -> Lowered<Expr> {
        self.nested(node, |this| this.unguarded_expression(node))
    }

    fn boxed(&mut self, node: &ast::Expr) -> Lowered<Box<Expr>> {
        self.expression(node).map(Box::new)
    }

    fn expressions(&mut self, nodes: &[ast::Expr]) -> Lowered<Vec<Expr>> {
        nodes.iter().map(|node| self.expression(node)).collect()
    }

    fn unguarded_expression(&mut self, node: &ast::Expr) -> Lowered<Expr> {
        use ast::Expr as E;
        Ok(match node {
            E::NoneLiteral(_) => Expr::Constant(Constant::None),
            E::BooleanLiteral(literal) => Expr::Constant(Constant::Bool(literal.value)),
            E::StringLiteral(literal) => text(literal.value.to_str()),
            E::NumberLiteral(literal) => Expr::Constant(self.number(literal)?),
            E::Name(name) => self.name(name)?,
            E::UnaryOp(unary) => Expr::Unary(unary.op, self.boxed(&unary.operand)?),
            E::BinOp(binary) => Expr::Binary(
                self.boxed(&binary.left)?,
                self.operator(node, binary.op)?,
                self.boxed(&binary.right)?,
            ),
            E::BoolOp(chain) => {
                Expr::ShortCircuit { stop_at: chain.op.is_or(), operands: self.expressions(&chain.values)? }
            }
            E::Compare(chain) => {
                let first = self.boxed(&chain.left)?;
                Expr::Compare(
                    first,
                    chain.ops.iter().copied().zip(self.expressions(&chain.comparators)?).collect(),
                )
            }
            E::If(choice) => {
                let test = self.decision(&choice.test, choice.test.start())?;
                Expr::Conditional(Box::new((
                    test,
                    self.expression(&choice.body)?,
                    self.expression(&choice.orelse)?,
                )))
            }
            E::List(list) => Expr::List(self.expressions(&list.elts)?),
            E::Tuple(tuple) => Expr::Tuple(self.expressions(&tuple.elts)?),
            E::Subscript(subscript) => {
                let container = self.boxed(&subscript.value)?;
                match &*subscript.slice {
                    E::Slice(slice) => {
                        let [start, stop, step] =
                            [&slice.lower, &slice.upper, &slice.step].map(|b| self.or_none(b.as_deref()));
                        Expr::Slice(container, Box::new([start?, stop?, step?]))
                    }
                    index => Expr::Item(container, self.boxed(index)?),
                }
            }
            E::Attribute(attribute) if self.is_math(&attribute.value) => {
                match library::math::member(&attribute.attr) {
                    Some(member) => Expr::Constant(member),
                    None => return self.refuse(node, &format!("`math.{}`", attribute.attr)),
                }
            }
            E::Call(call) => self.call(call)?,
            E::ListComp(list) => self.comprehension(&list.elt, &list.generators, None)?,
            E::FString(string) => {
                let parts = string.value.iter().map(|part| match part {
                    ast::FStringPart::Literal(literal) => Ok(text(&literal.value)),
                    ast::FStringPart::FString(inner) => self.interpolation(&inner.elements),
                });
                Expr::Join(parts.collect::<Lowered<_>>()?)
            }
            E::Dict(_) | E::DictComp(_) => return self.refuse(node, "a dict"),
            E::Set(_) | E::SetComp(_) => return self.refuse(node, "a set"),
            E::Lambda(_) => return self.refuse(node, "`lambda`"),
            E::Generator(_) => return self.refuse(node, "a generator that is not used up on the spot"),
            _ => return self.refuse(node, &format!("`{}`", self.written(node.range()))),
        })
    }

    fn number(&self, literal: &ast::ExprNumberLiteral) -> Lowered<Constant> {
        let digits = self.text[literal.range()].replace('_', "").to_lowercase();
        let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)))
            .unwrap_or((&digits, 10));
        match literal.value {
            ast::Number::Float(value) => Ok(Constant::Float(value)),
            _ => match BigInt::parse_bytes(digits.as_bytes(), radix) {
                Some(value) => Ok(Constant::Int(value)),
                None => self.refuse(literal, "a complex number"),
            },
        }
    }

    pub(super) fn operator(&self, node: &impl Ranged, operator: Operator) -> Lowered<Operator> {
        if operator == Operator::MatMult { self.refuse(node, "`@`") } else { Ok(operator) }
    }

    fn name(&self, node: &ast::ExprName) -> Lowered<Expr> {
        let name = node.id.as_str();
        if let Some(slot) = self.scope.slot(name) {
            return Ok(Expr::Local(slot));
        }
        let builtin =
            (self.imports.iter().rfind(|(known, _)| known == name).and_then(|(_, member)| member.clone()))
                .or_else(|| Builtin::named(name).map(Constant::Builtin))
                .or_else(|| Class::named(name).map(Constant::Class))
                .or_else(|| (name == "__name__").then(|| Constant::Str("exercise".into())));
        match (self.globals.iter().position(|known| known == name), builtin) {
            (Some(slot), builtin) => Ok(Expr::Global(slot, builtin)),
            (None, Some(builtin)) => Ok(Expr::Constant(builtin)),
            (None, None) if library::is_missing(name) => self.refuse(node, &format!("`{name}`")),
            (None, None) if self.names_must_exist => Err(Refusal {
                line: self.line(node),
                cause: format!("nothing is called `{name}`"),
                remedy: "check the spelling; text needs quotes, and the truth values are True and False",
                is_invalid: true,
            }),
            (None, None) => Ok(Expr::Undefined(name.into())),
        }
    }

    fn is_math(&self, node: &ast::Expr) -> bool {
        let name = node.as_name_expr().map_or("", |name| name.id.as_str());
        self.scope.slot(name).is_none()
            && self.imports.iter().any(|(known, member)| known == name && member.is_none())
    }

    fn call(&mut self, node: &ast::ExprCall) -> Lowered<Expr> {
        if let ast::Expr::Attribute(attribute) = &*node.func
            && !self.is_math(&attribute.value)
        {
            let Some(method) = Method::named(&attribute.attr) else {
                return self.refuse(attribute, &format!("the method `{}`", attribute.attr));
            };
            let receiver = self.boxed(&attribute.value)?;
            let drains = matches!(method, Method::Join | Method::Extend).then_some(None);
            return Ok(Expr::Method(receiver, method, self.arguments(&node.arguments, drains)?));
        }
        let callee = self.boxed(&node.func)?;
        let drains = match *callee {
            Expr::Constant(Constant::Builtin(builtin)) => match builtin {
                Builtin::Any => Some(Some(true)),
                Builtin::All => Some(Some(false)),
                Builtin::Sum
                | Builtin::Min
                | Builtin::Max
                | Builtin::Sorted
                | Builtin::List
                | Builtin::Tuple => Some(None),
                _ => None,
            },
            _ => None,
        };
        Ok(Expr::Call(callee, self.arguments(&node.arguments, drains)?))
    }

    /// `drains` is set where the callee uses up a generator at once, to where it stops doing so.
    fn arguments(&mut self, node: &ast::Arguments, drains: Option<Option<bool>>) -> Lowered<Arguments> {
        let mut arguments = Arguments { positional: vec![], keywords: vec![] };
        for (position, argument) in node.args.iter().enumerate() {
            arguments.positional.push(match (argument, drains) {
                (ast::Expr::Generator(generator), Some(stop_at)) if position == 0 => {
                    self.comprehension(&generator.elt, &generator.generators, stop_at)?
                }
                _ => self.expression(argument)?,
            });
        }
        for keyword in &node.keywords {
            let Some(name) = &keyword.arg else { return self.refuse(keyword, "a `**` argument") };
            if arguments.keywords.iter().any(|(known, _)| known == name.as_str()) {
                return self.invalid(keyword, format!("the argument `{name}` is given twice"));
            }
            arguments.keywords.push((name.to_string(), self.expression(&keyword.value)?));
        }
        Ok(arguments)
    }

    fn comprehension(
        &mut self,
        element: &ast::Expr,
        clauses: &[ast::Comprehension],
        stop_at: Option<bool>,
    ) -> Lowered<Expr> {
        if clauses.len() > 20 || clauses.iter().any(|clause| clause.is_async) {
            return self.refuse(element, "a comprehension that is `async` or has over 20 loops");
        }
        let (outer, mut loops) = (self.scope.hidden.len(), vec![]);
        for clause in clauses {
            let items = self.expression(&clause.iter)?;
            for name in scope::target_names(&clause.target) {
                self.scope.hidden.push((name.into(), self.scope.locals.len()));
                self.scope.locals.push(String::new());
            }
            loops.push((self.target(&clause.target)?, items, self.expressions(&clause.ifs)?));
        }
        let element = self.expression(element)?;
        self.scope.hidden.truncate(outer);
        Ok(Expr::Comprehension(Box::new(Comprehension { element, loops, stop_at })))
    }

    fn interpolation(&mut self, elements: &ast::InterpolatedStringElements) -> Lowered<Expr> {
        let mut parts = vec![];
        for element in elements {
            parts.push(match element {
                ast::InterpolatedStringElement::Literal(literal) => text(&literal.value),
                ast::InterpolatedStringElement::Interpolation(field) => {
                    let conversion = match field.conversion {
                        _ if field.debug_text.is_some() => return self.refuse(field, "`=` in an f-string"),
                        ast::ConversionFlag::Ascii => return self.refuse(field, "`!a` in an f-string"),
                        ast::ConversionFlag::None => None,
                        ast::ConversionFlag::Str => Some(Builtin::Str),
                        ast::ConversionFlag::Repr => Some(Builtin::Repr),
                    };
                    let spec = match &field.format_spec {
                        Some(spec) => self.interpolation(&spec.elements)?,
                        None => text(""),
                    };
                    Expr::Format { value: self.boxed(&field.expression)?, conversion, spec: Box::new(spec) }
                }
            });
        }
        Ok(Expr::Join(parts))
    }

    /// Source text on one line.
    fn written(&self, range: TextRange) -> String {
        self.text[range]
            .lines()
            .map(|line| line.trim().trim_end_matches('\\').trim_end())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn decision_site(
        &mut self,
        range: TextRange,
        start: TextSize,
        conditions: Vec<String>,
        test: Option<&Test>,
    ) -> Option<usize> {
        self.scope.in_function.then(|| {
            self.decisions.push(DecisionSite {
                line: self.line_at(start),
                label: None,
                text: self.written(range),
                conditions,
                logic: test.map(Test::logic),
                offset: start.into(),
                last_line: self.line_at(range.end()),
            });
            self.decisions.len() - 1
        })
    }

    pub(super) fn loop_decision(&mut self, node: &ast::StmtFor) -> Option<usize> {
        self.decision_site(TextRange::new(node.start(), node.iter.end()), node.start(), vec![], None)
    }

    pub(super) fn decision(&mut self, node: &ast::Expr, start: TextSize) -> Lowered<Decision> {
        let mut conditions = vec![];
        let test = self.test(node, &mut conditions)?;
        if conditions.len() > MAX_CONDITIONS {
            let cause = format!("this decision has more than {MAX_CONDITIONS} conditions");
            return Err(Refusal::too_large(self.line(node), cause));
        }
        Ok(Decision { site: self.decision_site(node.range(), start, conditions, Some(&test)), test })
    }

    fn test(&mut self, node: &ast::Expr, conditions: &mut Vec<String>) -> Lowered<Test> {
        self.nested(node, |this| match node {
            ast::Expr::BoolOp(chain) => {
                let operands =
                    chain.values.iter().map(|value| this.test(value, conditions)).collect::<Lowered<_>>()?;
                Ok(if chain.op.is_and() { Test::And(operands) } else { Test::Or(operands) })
            }
            ast::Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => {
                Ok(Test::Not(Box::new(this.test(&unary.operand, conditions)?)))
            }
            _ => {
                let name = this.written(node.range());
                let index = conditions.iter().position(|known| *known == name).unwrap_or_else(|| {
                    conditions.push(name);
                    conditions.len() - 1
                });
                Ok(Test::Condition(index, this.unguarded_expression(node)?))
            }
        })
    }
}

fn text(value: &str) -> Expr {
    Expr::Constant(Constant::Str(value.into()))
}
