//! One test goes by several names. Coverage has `tests/test_a.py::TestB::test_c[1]` from pytest-cov,
//! or `test_a.TestB.test_c` from coverage.py, where JUnit has `tests.test_a.TestB.test_c[1]`.

use super::junit::Case;
use indexmap::IndexMap;
use std::collections::HashMap;

/// Finds the JUnit cases that a name stands for.
pub struct Matcher<'a> {
    cases: &'a IndexMap<String, Case>,
    /// Each ending of a case's name, with and without its parameters.
    endings: HashMap<String, Vec<usize>>,
    /// The file of each module that a pytest id has named.
    modules: HashMap<String, &'a str>,
}

/// A name, and its parameters with their brackets.
fn split_parameters(name: &str) -> (&str, &str) {
    // A path may have brackets in it, and a parameter may have `::`.
    let is_outside = |&at: &usize| name[..at].matches('[').count() == name[..at].matches(']').count();
    let after_path = name.find("::").filter(is_outside).unwrap_or(0);
    name.split_at(name[after_path..].find('[').map_or(name.len(), |at| after_path + at))
}

fn module_of(path: &str) -> String {
    path.strip_suffix(".py").unwrap_or(path).replace('/', ".")
}

/// A pytest id as pytest's JUnit report spells it. Any other name stays as it is.
pub fn dotted(id: &str) -> String {
    let (base, parameters) = split_parameters(id);
    match base.split_once("::") {
        Some((path, names)) => format!("{}.{}{parameters}", module_of(path), names.replace("::", ".")),
        None => id.into(),
    }
}

/// `a.b.c[1]`, `b.c[1]` and `c[1]`, with `_` for every sign, as in LCOV and in the names of files.
fn endings(name: &str) -> impl Iterator<Item = String> {
    let starts = split_parameters(name).0.match_indices('.').map(|(at, _)| at + 1);
    std::iter::once(0).chain(starts).map(|start| name[start..].replace(|c: char| !c.is_alphanumeric(), "_"))
}

impl<'a> Matcher<'a> {
    pub fn new(cases: &'a IndexMap<String, Case>, tests: &'a [String]) -> Self {
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (case, name) in cases.keys().enumerate() {
            let (base, parameters) = split_parameters(name);
            for ending in endings(name).chain(endings(base).filter(|_| !parameters.is_empty())) {
                index.entry(ending).or_default().push(case);
            }
        }
        let paths = tests.iter().filter_map(|test| Some(test.split_once("::")?.0));
        Self { cases, endings: index, modules: paths.map(|path| (module_of(path), path)).collect() }
    }

    /// One case, or every case of a parametrised function. None if it could be several functions.
    pub fn find(&self, test: &str) -> Vec<usize> {
        let name = dotted(test);
        if let Some(case) = self.cases.get_index_of(&name) {
            return vec![case];
        }
        // The two tools may start from different folders, but a module's name must still agree.
        let tries = split_parameters(&name).0.matches('.').count().max(1);
        let found = endings(&name).take(tries).find_map(|ending| self.endings.get(&ending));
        let function = |case: &usize| self.cases.get_index(*case).map(|(name, _)| split_parameters(name).0);
        let is_whole_function = split_parameters(&name).1.is_empty();
        let is_one = |found: &&Vec<usize>| {
            found.len() == 1
                || (is_whole_function && found.iter().all(|case| function(case) == function(&found[0])))
        };
        found.filter(is_one).cloned().unwrap_or_default()
    }

    /// What to give pytest to run these cases, which are of one function.
    pub fn id(&self, cases: &[usize]) -> String {
        let case = &self.cases[cases[0]];
        let name = if cases.len() > 1 { split_parameters(&case.name).0 } else { &case.name };
        if !case.is_from_pytest && self.modules.is_empty() {
            return Case { name: name.into(), ..case.clone() }.dotted();
        }
        let parts: Vec<&str> = case.class.split('.').collect();
        let file = case.file.as_deref().map(|path| path.replace('\\', "/"));
        let known = (1..=parts.len()).rev().find_map(|length| {
            let module = parts[..length].join(".");
            let path = self
                .modules
                .get(&module)
                .copied()
                .or(file.as_deref().filter(|path| module_of(path) == module));
            Some((path?.to_string(), length))
        });
        // Nothing else says where the module ends, but classes start with a capital.
        let (path, length) = known.unwrap_or_else(|| {
            let classes =
                parts[1..].iter().rev().take_while(|part| part.starts_with(char::is_uppercase)).count();
            (parts[..parts.len() - classes].join("/") + ".py", parts.len() - classes)
        });
        [&[path.as_str()], &parts[length..], &[name]].concat().join("::")
    }
}
