//! Small random programs over `x`, `y`, a truth value `b` and an optional list `a`.

use evotutor::base::dice::Dice;
use evotutor::testing::domain::{Domain, Interval, Sort};
use evotutor::testing::suite::parse;

const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(N + N)",
    "(N * N)",
    "(N // N)",
    "(N % N)",
    "(N // 2)",
    "(N % -3)",
    "-N",
    "abs(N)",
    "min(N, N)",
    "max(N, N)",
    "len(L)",
    "len(L)",
    "L[N]",
    "L[-1]",
    "L[0]",
    "sum(L)",
    "max(L)",
    "(N if T else N)",
    "(N or N)",
    "(b + N)",
    "(N & N)",
    "(N >> 1)",
    "(N ** 2)",
    "L.count(N)",
    "L.index(N)",
    "g(N)",
    "sum(k * i for i, k in enumerate(L))",
    "len(range(N, N, -2))",
];
const TRUTHS: &[&str] = &[
    "N < N",
    "N <= N",
    "N == N",
    "N != N",
    "N > N",
    "N < N <= N",
    "b",
    "(T and T)",
    "(T or T)",
    "(not T)",
    "a is None",
    "L",
    "N in L",
    "L == L",
    "L < L",
    "N",
    "all(k > N for k in L)",
    "any(L[i] < L[i + 1] for i in range(len(L) - 1))",
    "N in range(N, 3)",
];
const LISTS: &[&str] = &[
    "[N, N]",
    "(L + L)",
    "sorted(L)",
    "L[N:]",
    "L[:N]",
    "L[N:N]",
    "L[::-1]",
    "[k + 1 for k in L if k != N]",
    "list(reversed(L))",
    "sorted(L, reverse=True)",
    "([N] * x)",
    "(L if T else L)",
    "[p - q for p, q in zip(L, L)]",
];
const SIMPLE: &[&str] = &[
    "t = N",
    "t += N",
    "x = N",
    "x, y = y, N",
    "c = L",
    "c = a",
    "c.append(N)",
    "c[N] = N",
    "c += L",
    "t = c.pop()",
    "t = c.pop(N)",
    "c.insert(N, N)",
    "c.remove(N)",
    "c.sort()",
    "c.reverse()",
    "print(f'{t}')",
];
const JUMPS: &[&str] = &["return N", "return L", "assert T", "raise ValueError(f'{x}')", "u = N", "t = u"];

fn fill(template: &str, depth: usize, dice: &mut Dice) -> String {
    let mut text = String::new();
    for (at, letter) in template.char_indices() {
        let is_hole = "NTL".contains(letter) && !template[at + 1..].starts_with(char::is_alphabetic);
        text += &match letter {
            _ if !is_hole => letter.into(),
            'T' => fill(
                if depth == 0 { "x < y" } else { dice.pick::<&str>(TRUTHS) },
                depth.saturating_sub(1),
                dice,
            ),
            'N' if depth == 0 || dice.chance(0.55) => {
                dice.pick(&["x", "x", "y", "y", "t", "0", "1", "2", "(-1)"]).to_string()
            }
            'N' => fill(dice.pick::<&str>(NUMBERS), depth - 1, dice),
            _ if depth == 0 || dice.chance(0.6) => dice.pick(&["c", "c", "c", "(a or [])", "a"]).to_string(),
            _ => fill(dice.pick::<&str>(LISTS), depth - 1, dice),
        };
    }
    text
}

fn block(indent: usize, in_loop: bool, dice: &mut Dice) -> String {
    let margin = "    ".repeat(indent);
    let statement = |_| {
        let (header, is_loop) = match dice.below(if indent < 3 { 12 } else { 6 }) {
            0..4 => return format!("{margin}{}\n", fill(dice.pick::<&str>(SIMPLE), 2, dice)),
            4 if in_loop => {
                return format!("{margin}if {}: {}\n", fill("T", 1, dice), dice.pick(&["break", "continue"]));
            }
            4 | 5 if indent > 1 => return format!("{margin}{}\n", fill(dice.pick::<&str>(JUMPS), 2, dice)),
            4..9 => ("if T", false),
            9 => (*dice.pick(&["for v in L", "for t in range(N)", "for t in reversed(L)"]), true),
            10 => {
                return format!(
                    "{margin}while x > {}:\n{margin}    x -= 1\n{}",
                    fill("N", 0, dice),
                    block(indent + 1, true, dice)
                );
            }
            _ => {
                let clause =
                    dice.pick(&["except IndexError", "except (ArithmeticError, TypeError)", "finally"]);
                return format!(
                    "{margin}try:\n{}{margin}{clause}:\n{margin}    t += 5\n",
                    block(indent + 1, in_loop, dice)
                );
            }
        };
        let text =
            format!("{margin}{}:\n{}", fill(header, 2, dice), block(indent + 1, in_loop || is_loop, dice));
        if dice.chance(0.3) {
            format!("{text}{margin}else:\n{}", block(indent + 1, in_loop, dice))
        } else {
            text
        }
    };
    (0..if indent == 1 { 3 } else { 1 + indent % 2 }).map(statement).collect()
}

pub fn random(dice: &mut Dice) -> (String, Domain) {
    let code = format!(
        "def g(n):\n    if n > 1:\n        return n - 2\n    return 3\n\
         def f(x, y, b, a):\n    t = 0\n    c = [1] if a is None else a[:]\n{}    return t + x, c\n",
        block(1, false, dice)
    );
    let mut domain = Domain::of(&parse(&code).unwrap_or_else(|why| panic!("{why:?}\n{code}")), "f").unwrap();
    let list = Sort::List { items: Interval { low: 0, high: 1 }, max_length: 2 };
    let sorts = [
        Sort::Int(Interval { low: -2, high: 3 }),
        Sort::Int(Interval { low: -1, high: 1 }),
        Sort::Bool,
        list,
    ];
    domain.variables.iter_mut().zip(sorts).for_each(|(variable, sort)| variable.sort = sort);
    domain.variables[3].optional = dice.chance(0.3);
    (code, domain)
}
