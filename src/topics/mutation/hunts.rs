//! Which function is called to kill each survivor, and what comes of looking for its arguments.

use super::arguments::Arguments;
use crate::notation::fault::Fault;
use crate::python::tree::StmtKind;
use crate::python::{Module, tokens};
use crate::testing::domain::Domain;
use crate::testing::mutation::inputs::Inputs;
use crate::testing::mutation::killing::{Hunt, Verdict};
use crate::testing::mutation::{Fate, Mutant};
use crate::topics::Reading;
use crate::topics::shared::MOST_SHOWN;
use crate::topics::shared::code::Code;
use crate::topics::shared::code::variables::VariableKeys;
use crate::topics::shared::kills::Kills;
use indexmap::IndexMap;
use std::collections::HashSet;
use std::sync::Arc;

pub struct Survivor {
    pub mutant: usize,
    /// Of the function that was called in looking for a killing input.
    pub arguments: Arguments,
    pub verdict: Verdict,
}

/// The functions that the tests call.
pub struct Doors<'a> {
    code: &'a Code,
    module: Arc<Module>,
    calls: Vec<&'a str>,
    called: Vec<&'a str>,
    /// The last of them, or else the last function of all.
    pub entry: Option<Arguments>,
}

impl<'a> Doors<'a> {
    pub fn new(code: &'a Code, keys: &VariableKeys) -> Result<Self, Fault> {
        let calls: Vec<&str> = code.tests.iter().map(|test| &*test.written.call).collect();
        let words: HashSet<&str> = calls
            .iter()
            .flat_map(|&call| tokens(call).into_iter().map(move |token| &call[token.span]))
            .collect();
        let functions = || code.module.functions.iter().map(String::as_str);
        let called: Vec<&str> = functions().filter(|name| words.contains(name)).collect();
        let entry = called.last().copied().or(functions().next_back()).unwrap_or_default();
        let domain = match keys.domain(&code.module, entry) {
            Err(_) if keys.variables.is_empty() => None,
            domain => Some(domain?),
        };
        let doors = Self { code, module: code.module.clone().into(), calls, called, entry: None };
        let stated: Vec<&str> = keys.variables.keys().map(String::as_str).collect();
        Ok(Self { entry: domain.map(|domain| doors.arguments(domain, &stated)), ..doors })
    }

    fn arguments(&self, domain: Domain, stated: &[&str]) -> Arguments {
        Arguments::new(Inputs::new(domain, stated, &self.code.text, &self.module, &self.calls), &self.module)
    }

    /// The function that holds a mutant, if a test calls it.
    fn home(&self, mutant: &Mutant) -> Option<&str> {
        match &self.module.main.body.iter().rfind(|statement| statement.line <= mutant.line)?.kind {
            StmtKind::Define(_, function) => Some(&*function.name).filter(|name| self.called.contains(name)),
            _ => None,
        }
    }

    /// Goes after the first survivors, each through its home or else through the entry point.
    pub fn hunt(&self, kills: &Kills, unroll: usize, reading: &Reading) -> Result<Vec<Survivor>, Fault> {
        let Some(entry) = &self.entry else { return Ok(vec![]) };
        let (mut by_function, mut survivors) = (IndexMap::<&str, Vec<usize>>::new(), vec![]);
        for mutant in kills.with_fate(Fate::Survived).into_iter().take(MOST_SHOWN) {
            let function = self.home(&kills.mutants[mutant]).unwrap_or(&entry.inputs.function);
            by_function.entry(function).or_default().push(mutant);
        }
        for (&function, members) in &by_function {
            let own = Domain::of(&self.module, function).filter(|_| function != entry.inputs.function);
            let arguments = own.map_or_else(|| entry.clone(), |domain| self.arguments(domain, &[]));
            let hunt = Hunt {
                original: &kills.original,
                inputs: &arguments.inputs,
                unroll,
                seed: reading.seed,
                sharers: by_function.len(),
                progress: reading.progress,
            };
            let mutants: Vec<&Mutant> = members.iter().map(|&mutant| &kills.mutants[mutant]).collect();
            for (&mutant, verdict) in members.iter().zip(hunt.killing_inputs(&mutants)?) {
                // That one function cannot kill it says nothing of the others that the tests call.
                let is_settled = matches!(verdict, Verdict::Killable(_))
                    || self.called == [function]
                    || self.home(&kills.mutants[mutant]).is_some();
                let verdict = if is_settled { verdict } else { Verdict::Unknown };
                survivors.push(Survivor { mutant, arguments: arguments.clone(), verdict });
            }
        }
        survivors.sort_by_key(|survivor| survivor.mutant);
        Ok(survivors)
    }
}
