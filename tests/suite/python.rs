//! The interpreter against CPython, whose outcomes `fixtures/python/record.py` has written down.

use crate::support::{refusal, results};
use evotutor::python::{Listing, Program};
use evotutor::testing::suite::parse;
use serde_json::json;

fn outcome(code: &str, call: &str) -> String {
    let module = parse(code).unwrap();
    Program::new(&module)
        .run(&module.expression(call).unwrap(), 10_000_000, None)
        .unwrap()
        .outcome
        .to_string()
}

/// Runs what was recorded for one file, and gives how many calls there were and how many were refused.
fn compare_with_cpython(file: &str, source: &str) -> (usize, usize) {
    let module = parse(source).unwrap();
    let (program, mut differences, mut calls, mut refused) = (Program::new(&module), vec![], 0, 0);
    for line in include_str!("../fixtures/python/outcomes.tsv").lines() {
        let Some((call, expected)) = line.strip_prefix(file).and_then(|rest| rest[1..].split_once('\t'))
        else {
            continue;
        };
        calls += 1;
        match program.run(
            &module.expression(call).unwrap_or_else(|refusal| panic!("{call}: {refusal:?}")),
            10_000_000,
            None,
        ) {
            Ok(run) if run.outcome.to_string() == expected => {}
            Ok(run) => differences.push(format!("{call} gives {}, and not {expected}", run.outcome)),
            Err(_) => refused += 1,
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    (calls, refused)
}

#[test]
fn classic_algorithms_give_what_cpython_gives() {
    let (calls, refused) =
        compare_with_cpython("algorithms", include_str!("../fixtures/python/algorithms.py"));
    assert!(calls > 90 && refused == 0, "{refused} of {calls} were refused");
}

#[test]
fn generated_programs_give_what_cpython_gives() {
    assert_eq!(compare_with_cpython("generated", include_str!("../fixtures/python/generated.py")), (240, 0));
}

#[test]
fn expressions_give_what_cpython_gives() {
    let (calls, refused) = compare_with_cpython("programs", include_str!("../fixtures/python/programs.py"));
    assert!(calls > 6000 && refused * 40 < calls, "{refused} of {calls} were refused");
}

#[test]
fn tests_can_expect_instances_and_own_exceptions_and_printing_is_shown() {
    let file = "kind = 'coverage'
code = '''
class Empty(KeyError): pass
class Box:
    def __init__(self, size): self.size = size
    def __eq__(self, other): return isinstance(other, Box) and self.size == other.size
def f(size):
    print('size', size, sep='=')
    if not size: raise Empty
    return Box(size)
'''
tests = { A = '(2) -> Box(2)', B = '(2) -> Box(3)', C = '(0) -> raises Empty', D = '(0) -> raises LookupError' }";
    let results = results(file);
    assert_eq!(
        ["A", "B", "C", "D"].map(|test| results[&format!("passes.{test}")] == true),
        [true, false, true, true]
    );
    assert_eq!(
        (&results["returns.A"], &results["returns.C"]),
        (&json!("<Box size=2>"), &json!("raises Empty"))
    );
    let module = parse(file.split("'''").nth(1).unwrap()).unwrap();
    assert_eq!(
        Program::new(&module).run(&module.expression("f(2)").unwrap(), 100, None).unwrap().printed,
        "size=2\n"
    );
}

#[test]
fn budgets_end_runaway_programs() {
    for (body, expected) in [
        ("while True: pass", "timeout"),
        ("while True:\n  try: pass\n  except BaseException: pass", "timeout"),
        ("return sum(range(10**15))", "timeout"),
        ("return f()", "raises RecursionError"),
        ("return 2**10**9", "raises MemoryError"),
        ("return [0] * 10**10", "raises MemoryError"),
        ("return list(range(10**12))", "raises MemoryError"),
        ("s = 'x'\n while True: s += s", "raises MemoryError"),
        ("a = []\n while True: a.append('x' * 10**6)", "raises MemoryError"),
        ("a = []\n for i in range(10**6): a = [a]\n return len(a)", "1"),
        ("a = 0\n for i in range(10**5): a = {1: lambda a=a: (x for x in [a])}\n return len(a)", "1"),
        ("a = [1]\n for i in range(10**4): a = map(abs, a)\n return list(a)", "raises RecursionError"),
        ("import itertools\n return max(itertools.count())", "timeout"),
        ("import math\n return math.factorial(10**9)", "timeout"),
        ("d = {}\n while True: d[len(d)] = 'x' * 10**6", "raises MemoryError"),
        ("return '%9999999999s' % 1", "raises MemoryError"),
        (
            "import itertools\n return [itertools.product([1], repeat=10**6) for i in range(99)]",
            "raises MemoryError",
        ),
        ("a = []\n for i in range(5000): a = [a]\n return str(a)", "raises RecursionError"),
        ("a = [1]\n for i in range(99): a = [a, a]\n return str(a)", "timeout"),
        ("return int('0' * 10**6)", "raises ValueError"),
        ("t = (int,) * 10**6\n while True: isinstance('', t)", "timeout"),
        ("a = [0] * 10**6\n def g(): return [*a, g()]\n return g()", "raises MemoryError"),
        ("a = [0] * 10**6\n def g(x): return sorted(a, key=g)\n return g(0)", "raises MemoryError"),
        ("s = 'a' * 10**7\n def g(): return f'{s}{g()}'\n return g()", "raises MemoryError"),
    ] {
        assert_eq!(outcome(&format!("def f():\n {body}"), "f()"), expected, "{body}");
    }
    assert_eq!(outcome("def f(n):\n return 0 if n == 1 else 1 + f(n - 1)", "f(1000)"), "999");
}

#[test]
fn a_program_may_set_its_recursion_limit() {
    let code = "import sys\nsys.setrecursionlimit(10**6)\ndef f(n):\n return 0 if n == 0 else 1 + f(n - 1)";
    for (call, expected) in [
        ("f(50000)", "50000"),
        ("sys.getrecursionlimit()", "1000000"),
        ("f(-1)", "raises RecursionError"),
        ("sys.setrecursionlimit(50) or f(60)", "raises RecursionError"),
        ("sys.setrecursionlimit(0)", "raises ValueError"),
    ] {
        assert_eq!(outcome(code, call), expected, "{call}");
    }
}

#[test]
fn a_ladder_may_have_a_thousand_elifs() {
    let ladder = |elifs: usize, give: &str| {
        let rungs: String = (1..=elifs).map(|n| format!(" elif x == {n}: {give} {}\n", 2 * n)).collect();
        format!("def f(x):\n if x == 0: {give} 0\n{rungs} else: {give} -1\n")
    };
    assert_eq!(outcome(&ladder(1000, "return"), "f(1), f(1000), f(1001)"), "(2, 2000, -1)");
    assert_eq!(outcome(&ladder(1000, "yield"), "[*f(999), *f(1001)]"), "[1998, -1]");
    assert!(parse(&ladder(1001, "return")).unwrap_err().cause.contains("more than 1000 `elif`s"));
}

#[test]
fn long_words_are_read_and_deep_f_strings_are_refused() {
    assert_eq!(outcome(&format!("def f():\n {0} = 1\n return {0}", "x".repeat(200_000)), "f()"), "1");
    let nested = format!("def f(x):\n return {}x{}", "f'{".repeat(50_000), "}'".repeat(50_000));
    let text = format!("kind = 'coverage'\ncode = \"\"\"{nested}\"\"\"\ntests = {{ T1 = 'f(1)' }}");
    assert!(refusal(&text).contains("f-strings are nested"));
}

#[test]
fn a_repr_stays_within_the_memory_of_a_call() {
    let code =
        "S = 'a' * 10**7\nclass A:\n def __repr__(self): return S\ndef f(): return len(repr([A()] * 99))";
    assert_eq!(outcome(code, "f()"), "raises MemoryError");
}

#[test]
fn shared_and_circular_values_are_compared_across_runs() {
    for body in [
        "d = {}\n d[1] = d.values()\n return d, x",
        "d = {}\n for i in range(80): d = {1: d.values(), 2: d.values()}\n return d, x",
        "return ['a' * 10**6] * 10**5, x",
    ] {
        let module = parse(&format!("def f(x):\n {body}")).unwrap();
        let program = Program::new(&module);
        let [first, same, other] = ["f(1)", "f(1)", "f(2)"].map(|call| {
            program.run(&module.expression(call).unwrap(), 10_000_000, None).unwrap().outcome.fingerprint().0
        });
        assert!(first == same && first != other, "{body}");
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name_with_its_line() {
    for (line, name) in [
        ("import os", "import os"),
        ("x = b'a'", "b'a'"),
        ("x = open('f')", "`open`"),
        ("x = 'a'.encode()", "encode"),
        ("x = yield", "yield"),
        ("with x: pass", "with x"),
        ("class A: pass", "a class inside"),
        ("from heapq import merge", "heapq.merge"),
    ] {
        let message = refusal(&format!(
            "kind = 'coverage'\ncode = '''\ndef f():\n    {line}\n'''\ntests = {{ T = 'f()' }}"
        ));
        assert!(
            message.contains(name)
                && message.contains("test.toml:4")
                && message.contains("line 2 of the code"),
            "{message}"
        );
    }
    for deep in [
        "(".repeat(100_000),
        "1+".repeat(100_000) + "1",
        "-".repeat(100_000) + "1",
        "[".repeat(5000) + &"]".repeat(5000),
    ] {
        assert!(parse(&format!("def f():\n return {deep}")).is_err());
    }
}

#[test]
fn a_skipped_condition_is_worked_out_only_if_that_has_no_effect() {
    let file = "kind = 'coverage'
code = '''
def total(xs):
    seen = []
    seen.extend(xs)
    return sum(seen)

def f(go, xs):
    if go and total(xs) > 0 and xs.pop() > 0:  # D7
        return xs
    return xs
'''
tests = { T1 = 'f(False, [4])' }";
    let results = results(file);
    assert_eq!(results["returns.T1"], "[4]");
    assert_eq!(
        (&results["condition_coverage.D7.total(xs) > 0"], &results["condition_coverage.D7.xs.pop() > 0"]),
        (&json!(0.5), &json!(0))
    );
    assert_eq!(results["executed.T1"], json!(["L7", "L9"]));
}

#[test]
fn code_from_a_slide_reads_like_clean_code() {
    let file = |code: &str| {
        results(&format!("kind = 'coverage'\ncode = '''\n{code}'''\ntests = {{ T = \"(x=3) → 'a'\" }}"))
    };
    let clean = file("def f(x):\n    if x <= 3:\n        return 'a'  # S1\n    return 'S9: b'  # S2\n");
    assert_eq!((&clean["executed.T"], &clean["statement_coverage"]), (&json!(["S1"]), &json!(0.5)));
    assert_eq!(
        file(
            "  def f(x):\n\u{a0}     if x ≤ 3:\n          S1: return “a”\n      S2: return ‘S9: b’\n"
                .replace("\n\u{a0} ", "\n  ")
                .as_str()
        ),
        clean
    );
}

#[test]
fn pasted_code_is_made_plain_outside_its_strings() {
    for (pasted, plain) in [
        ("\tdef f():\n\t\treturn 1", "def f():\n\treturn 1\n"),
        ("\u{a0} def f():\n \u{a0}\u{202f}\u{2003}return\u{200b} 1", "def f():\n  return 1\n"),
        ("```python\nx = a – 1 − b × 2\n```\n", "\nx = a - 1 - b * 2\n"),
        ("def f() → int: …", "def f() -> int: ...\n"),
        ("x = '– “a”\u{a0}≤' + \"it’s\"  # – “", "x = '– “a”\u{a0}≤' + \"it’s\"  # – “\n"),
        ("x = ‘it’s – #’ + \"a”", "x = 'it’s – #' + \"a\"\n"),
        ("“““a – b’s\n≤ “c” ”””", "\"\"\"a – b’s\n≤ “c” \"\"\"\n"),
        ("  x = '''a\n  b\n```'''\n  y = 1", "x = '''a\n  b\n```'''\ny = 1\n"),
        ("1 x = '''a\n2 b'''", "x = '''a\nb'''\n"),
    ] {
        assert_eq!(Listing::new(pasted).unwrap().plain(), plain);
    }
}

#[test]
fn what_else_came_with_a_paste_is_named_on_its_line() {
    for (code, line, cause) in [
        (">>> def f():\n...     return 1", 1, "prompt"),
        ("```py\n  def f():\n    return 1 ÷ 2\n```", 3, "`÷` (U+00F7)"),
        ("def f():\n    return 1\n```\nThat is all.", 3, "fence"),
        ("def f():\n    x = 1\n\treturn x", 3, "tabs and spaces"),
    ] {
        let refusal = parse(code).unwrap_err();
        assert!(refusal.line == line && refusal.cause.contains(cause), "{refusal:?}");
    }
}

#[test]
fn a_main_block_may_hold_what_is_refused_elsewhere() {
    let code = "def f(): return 1\nif __name__ == '__main__':\n    import doctest\n    f = input()\n";
    assert_eq!(outcome(code, "f()"), "1");
    assert_eq!(outcome("if __name__ == '__main__': x = 1\nelse: x = 2\ndef f(): return x", "f()"), "2");
}

#[test]
fn a_list_that_is_still_being_built_counts_as_memory() {
    let code = format!("def g(n):\n    return [{}g(n)]", "n,".repeat(100_000));
    assert_eq!(outcome(&code, "g(1)"), "raises MemoryError");
}

#[test]
fn formats_nested_without_end_are_refused() {
    let refusal = parse(&format!("x = f'{}{}'", "{x:".repeat(50_000), "}".repeat(50_000))).err().unwrap();
    assert!(!refusal.is_invalid, "{refusal:?}");
}

#[test]
fn very_deep_calls_and_very_large_values_cost_more_steps() {
    let code = "import sys\nsys.setrecursionlimit(10**6)\ndef f(n):\n return n and f(n - 1)";
    let module = parse(code).unwrap();
    let steps =
        |call| Program::new(&module).run(&module.expression(call).unwrap(), 10_000_000, None).unwrap().steps;
    assert!(steps("f(40000)") > 50 * steps("f(4000)"));
    assert!(steps("len('a' * 40000000)") > 50 * steps("len('a' * 4000000)"));
}

#[test]
fn long_code_and_much_memory_cost_more_than_their_steps() {
    let run = |code: &str| {
        let module = parse(code).unwrap();
        let run = Program::new(&module).run(&module.expression("f(1)").unwrap(), 10_000_000, None).unwrap();
        (run.outcome.to_string(), run.steps, run.cost)
    };
    let (_, steps, cost) = run("def f(x):\n    for i in range(100):\n        x += i\n    return x");
    assert!(cost - steps < 50, "a plain loop pays no toll for its turns");
    let many = |piece: &str, between: &str| vec![piece; 400].join(between);
    let fields: String = (0..400).map(|at| format!("\n        self.a{at} = 0")).collect();
    let variables: String = (0..400).map(|at| format!("\n    a{at} = 0")).collect();
    for (before, turn) in [
        (String::new(), format!("y = {}", many("x > 0", " and "))),
        (String::new(), format!("{} = x", many("y", " = "))),
        (String::new(), "print(f'{i / 3:.2f}')".into()),
        ("d = dict.fromkeys(range(30))".into(), "y = dict(d)".into()),
        (String::new(), format!("y = f'{}'", many("{x}", ""))),
        (String::new(), format!("y = [max({}) for k in range(3)]", many("k", ","))),
        (format!("def g():\n    return{variables}"), "g()".into()),
        (format!("class C:\n    def __init__(self):{fields}\nc = C()"), "y = c.a399".into()),
        (String::new(), format!("try: y = 1{}", many("\n        except KeyError: pass", ""))),
    ] {
        let (_, steps, cost) =
            run(&format!("{before}\ndef f(x):\n    for i in range(1000):\n        {turn}"));
        assert!(cost - steps >= 25_000, "{turn}: {steps} and {cost}");
    }
    assert!(run("def f(x):\n    return len([x] * 2000000)").2 > 7_000_000);
    // A toll goes by length, even where most of the statement is skipped.
    let skipped = format!("x or [{}]", vec!["x"; 4000].join(","));
    assert_eq!(run(&format!("def f(x):\n    for i in range(2000000):\n        y = {skipped}")).0, "timeout");
}
