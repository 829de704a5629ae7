//! What Unicode's symbols stand for, in the plain form.

pub const GREEK: [(&str, char); 24] = [
    ("alpha", 'α'),
    ("beta", 'β'),
    ("gamma", 'γ'),
    ("delta", 'δ'),
    ("epsilon", 'ε'),
    ("zeta", 'ζ'),
    ("eta", 'η'),
    ("theta", 'θ'),
    ("kappa", 'κ'),
    ("lambda", 'λ'),
    ("mu", 'μ'),
    ("nu", 'ν'),
    ("xi", 'ξ'),
    ("pi", 'π'),
    ("rho", 'ρ'),
    ("sigma", 'σ'),
    ("tau", 'τ'),
    ("phi", 'φ'),
    ("chi", 'χ'),
    ("psi", 'ψ'),
    ("omega", 'ω'),
    ("Gamma", 'Γ'),
    ("Delta", 'Δ'),
    ("Lambda", 'Λ'),
];

pub fn symbol(typed: char) -> Option<&'static str> {
    Some(match typed {
        '−' | '–' | '‐' => "-",
        '·' | '×' | '⋅' | '∗' | '⊗' => "*",
        '→' | '↔' => "->",
        '÷' | '∕' | '⁄' => "/",
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≠' => "!=",
        '∈' => "in",
        '∼' => "~",
        '∞' => "inf",
        '√' => "sqrt",
        '‖' | '∥' => "||",
        '½' => "0.5",
        '¼' => "0.25",
        '¾' => "0.75",
        '₊' => "^(+)",
        '\u{200b}' | '\u{feff}' | '\u{2061}' => "",
        _ => return None,
    })
}

pub fn superscript(typed: char) -> Option<char> {
    if typed.is_ascii() {
        return None;
    }
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
        .chars()
        .zip("0123456789+-".chars())
        .find(|(raised, _)| *raised == typed)
        .map(|(_, plain)| plain)
}
