//! Lowering expressions, and splitting decisions into their conditions.

use super::definition::call;
use super::{Lowered, Lowerer};
use crate::python::Refusal;
use crate::python::library;
use crate::python::tree::{
    Builtin, Class, Constant, Decision, DecisionSite, Expr, Import, Operator, Test, UnaryOp,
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

    pub(super) fn boxed(&mut self, node: &ast::Expr) -> Lowered<Box<Expr>> {
        self.expression(node).map(Box::new)
    }

    pub(super) fn expressions(&mut self, nodes: &[ast::Expr]) -> Lowered<Vec<Expr>> {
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
            E::List(list) => Expr::List(self.elements(&list.elts)?),
            E::Tuple(tuple) => Expr::Tuple(self.elements(&tuple.elts)?),
            E::Set(set) => Expr::Set(self.elements(&set.elts)?),
            E::Dict(dict) => {
                let entry = |item: &ast::DictItem| {
                    Ok((self.optional(item.key.as_ref())?, self.expression(&item.value)?))
                };
                Expr::Dict(dict.items.iter().map(entry).collect::<Lowered<_>>()?)
            }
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
            E::Attribute(attribute) => self.attribute(attribute)?,
            E::Call(call) => self.call(call)?,
            E::Named(named) => Expr::Named(Box::new(self.target(&named.target)?), self.boxed(&named.value)?),
            E::Lambda(lambda) => self.lambda(lambda)?,
            E::Generator(generator) => self.generator(generator)?,
            E::ListComp(list) => {
                self.comprehension(list, &list.generators, None, |this| this.expression(&list.elt))?
            }
            E::SetComp(set) => {
                let items =
                    self.comprehension(set, &set.generators, None, |this| this.expression(&set.elt))?;
                call(Expr::Constant(Constant::Builtin(Builtin::Set)), items)
            }
            E::DictComp(dict) if let Some(key) = &dict.key => {
                let pair = |this: &mut Self| {
                    Ok(Expr::Tuple(vec![this.expression(key)?, this.expression(&dict.value)?]))
                };
                call(
                    Expr::Constant(Constant::Builtin(Builtin::Dict)),
                    self.comprehension(dict, &dict.generators, None, pair)?,
                )
            }
            E::FString(string) => {
                let parts = string.value.iter().map(|part| match part {
                    ast::FStringPart::Literal(literal) => Ok(text(&literal.value)),
                    ast::FStringPart::FString(inner) => self.interpolation(&inner.elements),
                });
                Expr::Join(parts.collect::<Lowered<_>>()?)
            }
            E::Yield(_) | E::YieldFrom(_) => return self.refuse(node, "using the value of a `yield`"),
            _ => return self.refuse(node, &format!("`{}`", self.written(node.range()))),
        })
    }

    fn number(&self, literal: &ast::ExprNumberLiteral) -> Lowered<Constant> {
        if let Some(small) = literal.value.as_int().and_then(ast::Int::as_u64) {
            return Ok(Constant::Int(small.into()));
        }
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

    fn name(&mut self, node: &ast::ExprName) -> Lowered<Expr> {
        let name = node.id.as_str();
        if let Some(slot) = self.variable(name) {
            return Ok(Expr::Local(slot));
        }
        let builtin = match (self.imported(name), name) {
            (Some(Import::Member(member)), _) => Some(member.clone()),
            (Some(Import::Module(_)), _) => None,
            (None, "__name__") => Some(Constant::Str("exercise".into())),
            (None, "NotImplemented") => Some(Constant::NotImplemented),
            (None, _) => Builtin::named(name)
                .map(Constant::Builtin)
                .or_else(|| Class::named(name).map(Constant::Class)),
        };
        match (self.globals.iter().position(|known| known == name), builtin) {
            (Some(slot), builtin) => Ok(Expr::Global(slot, builtin)),
            (None, Some(builtin)) => Ok(Expr::Constant(builtin)),
            (None, None)
                if library::is_missing(name)
                    || self.imported(name).is_some()
                    || self.imported("*").is_some() && name.starts_with(char::is_uppercase) =>
            {
                self.refuse(node, &format!("`{name}`"))
            }
            (None, None) if self.names_must_exist => Err(Refusal {
                line: self.line(node),
                cause: format!("nothing is called `{name}`"),
                remedy: "check the spelling; text needs quotes, and the truth values are True and False",
                is_invalid: true,
            }),
            (None, None) => Ok(Expr::Undefined(name.into())),
        }
    }

    fn interpolation(&mut self, elements: &ast::InterpolatedStringElements) -> Lowered<Expr> {
        let mut parts = vec![];
        for element in elements {
            if let Some(debug) = element.as_interpolation().and_then(|field| field.debug_text.as_ref()) {
                parts.push(text(debug.as_str()));
            }
            parts.push(match element {
                ast::InterpolatedStringElement::Literal(literal) => text(&literal.value),
                ast::InterpolatedStringElement::Interpolation(field) => {
                    let conversion = match field.conversion {
                        ast::ConversionFlag::None
                            if field.debug_text.is_some() && field.format_spec.is_none() =>
                        {
                            Some(Builtin::Repr)
                        }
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
    pub(super) fn written(&self, range: TextRange) -> String {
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
                line: self.lines.at(start),
                label: None,
                text: self.written(range),
                conditions,
                logic: test.map(Test::logic),
                offset: start.into(),
                last_line: self.lines.at(range.end()),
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
