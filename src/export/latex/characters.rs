//! Text as LaTeX that prints just that text.

use crate::base::words::printable;

/// A longer run without a space, such as a genotype, may break at the end of a line.
const LONGEST_WORD: usize = 30;

/// Symbols that Latin Modern's text fonts lack, each with the mathematics that stands for it.
const SYMBOLS: &str = r"− - · \cdot ✓ \checkmark ✗ \times ● \bigbullet ○ \bigcircle ◆ \blacklozenge ◇ \lozenge
    ▲ \blacktriangle △ \vartriangle ▼ \blacktriangledown ■ \blacksquare □ \square ★ \bigstar ♛ \mathbf{Q}
    ▸ \blacktriangleright ▶ \blacktriangleright ◀ \blacktriangleleft → \rightarrow ← \leftarrow ↑ \uparrow
    ↓ \downarrow ↔ \leftrightarrow ⇒ \Rightarrow ⇔ \Leftrightarrow ↦ \mapsto ↳ \hookrightarrow ⏎ \hookleftarrow
    ↺ \circlearrowleft ↻ \circlearrowright ≈ \approx ≠ \neq ≤ \leq ≥ \geq ≡ \equiv ∧ \wedge ∨ \vee ⊕ \oplus
    ∅ \varnothing ∞ \infty ∈ \in ∉ \notin ⊂ \subset ⊆ \subseteq ⊃ \supset ⊇ \supseteq ∪ \cup ∩ \cap ∀ \forall
    ∃ \exists ⊤ \top ⊥ \bot ⊢ \vdash ⊨ \vDash √ \surd ∑ \Sigma ∏ \Pi ⌈ \lceil ⌉ \rceil ⌊ \lfloor ⌋ \rfloor
    ⟨ \langle ⟩ \rangle ′ {}^\prime ‖ \Vert │ \vert ┃ \vert ┐ \urcorner ┘ \lrcorner ─ - ⋮ \vdots ⋯ \cdots
    α \alpha β \beta γ \gamma δ \delta ε \varepsilon ζ \zeta η \eta θ \theta κ \kappa λ \lambda μ \mu ν \nu
    ξ \xi π \pi ρ \rho σ \sigma τ \tau φ \varphi χ \chi ψ \psi ω \omega Γ \Gamma Δ \Delta Θ \Theta Λ \Lambda
    Π \Pi Σ \Sigma Φ \Phi Ψ \Psi Ω \Omega ₀ {}_0 ₁ {}_1 ₂ {}_2 ₃ {}_3 ₄ {}_4 ⁿ {}^n ␣ \mbox{\textvisiblespace}";

/// Hangul, and the Chinese characters and punctuation that go with it.
pub fn is_korean(character: char) -> bool {
    matches!(character, '\u{1100}'..='\u{11ff}' | '\u{3000}'..='\u{9fff}' | '\u{ac00}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}')
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut run = 0;
    for character in printable(text).chars() {
        run = if character == ' ' { 0 } else { run + 1 };
        if run % LONGEST_WORD == 0 && run > 0 {
            escaped += "\\allowbreak{}";
        }
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            // After a command, these would be read as its argument.
            '[' | ']' | '*' => escaped.extend(['{', character, '}']),
            '\n' => escaped.push(' '),
            '\0'..='\u{17f}' | '–' | '—' | '‘' | '’' | '“' | '”' | '•' | '…' => {
                escaped.push(character)
            }
            _ if is_korean(character) => escaped.push(character),
            _ => escaped += &symbol(character),
        }
    }
    escaped
}

/// The same with every space kept, for code.
pub fn typed(text: &str) -> String {
    escape(text).replace(' ', "\\ ")
}

fn symbol(character: char) -> String {
    let mut words = SYMBOLS.split_whitespace();
    let mut pairs = std::iter::from_fn(|| words.next().zip(words.next()));
    match pairs.find(|(symbol, _)| symbol.starts_with(character)) {
        Some((_, mathematics)) => format!("\\ensuremath{{{mathematics}}}"),
        None => format!("\\glyph{{{character}}}"),
    }
}
