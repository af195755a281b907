use evotutor::base::dice::Dice;
use evotutor::testing::domain::{Argument, Domain, Interval, Sort};
use evotutor::testing::suite::parse;

const LIST: Sort = Sort::List { items: Interval { low: 0, high: 2 }, max_length: 2 };

fn domain(parameters: &str, sorts: &[Sort]) -> Domain {
    let mut domain = Domain::of(&parse(&format!("def f({parameters}): pass")).unwrap(), "f").unwrap();
    domain.variables.iter_mut().zip(sorts).for_each(|(variable, sort)| variable.sort = *sort);
    domain
}

#[test]
fn an_input_is_read_however_it_is_typed() {
    let two = domain("x, b", &[Sort::Int(Interval::INT32), Sort::Bool]);
    for text in [
        "-2, True",
        "−2 true",
        "[-2, true]",
        "f(-2, True)",
        "b = True, x = -2",
        "(x=-2, b=1)",
        "X\u{a0}=\u{a0}–2; B = TRUE.",
        "{x: -2, b: True}",
        "F (-2, True);",
    ] {
        assert_eq!(two.read(text), Ok(vec![Argument::Int(-2), Argument::Bool(true)]), "{text}");
    }
    assert_eq!(two.read("[1]").unwrap_err(), "f(x, b) takes 2 arguments, not 1");
    assert_eq!(two.read("x=1, x=2").unwrap_err(), "x is given twice");
    for text in ["(1, True); (2, False)", "[[1, true], [2, false]]", "f(1, True), f(2, False)", "1 T\n2 F"] {
        assert_eq!(two.read_several(text).unwrap().len(), 2, "{text}");
    }
    let list = domain("a", &[LIST]);
    for text in ["[1, 2]", "[[1, 2]]", "a = [1,2]", "f([1, 2])"] {
        assert_eq!(list.read(text), Ok(vec![Argument::List(vec![1, 2])]), "{text}");
    }
    assert_eq!(list.read_several("[[null], [[]], [[0]]]").unwrap().len(), 3);
    assert!(list.check(&[Argument::List(vec![3])]).is_err() && list.check(&[Argument::None]).is_err());
}

#[test]
fn sampling_reaches_every_input_and_no_other() {
    let mut domain = domain("a, *, b", &[LIST, Sort::Bool]);
    domain.variables[0].optional = true;
    let every = domain.every_input(28).unwrap();
    assert_eq!((every.len(), domain.every_input(27)), ((1 + 1 + 3 + 9) * 2, None));
    assert_eq!(domain.call(&domain.simplest()), "f(None, b=False)");
    let mut dice = Dice::new(1);
    let drawn: std::collections::BTreeSet<_> = (0..2000).map(|_| domain.sample(&mut dice)).collect();
    assert_eq!(drawn, every.into_iter().collect());
}
