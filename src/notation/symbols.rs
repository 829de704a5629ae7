//! What Unicode's symbols and LaTeX's commands stand for, in the plain form.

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

/// Several spellings, separated by spaces, and what they all stand for.
const COMMANDS: [(&str, &str); 26] = [
    ("left| lvert bigl| Bigl|", "abs("),
    ("right| rvert bigr| Bigr|", ")"),
    ("left\\lvert", "abs("),
    ("right\\rvert", ")"),
    ("frac dfrac tfrac", "frac"),
    ("cdot times ast otimes", "*"),
    ("to rightarrow leftrightarrow", "->"),
    ("div", "/"),
    ("le leq leqslant", "<="),
    ("ge geq geqslant", ">="),
    ("lt", "<"),
    ("gt", ">"),
    ("equiv", "=="),
    ("ne neq", "!="),
    ("in", "in"),
    ("sim", "~"),
    ("infty", "inf"),
    ("{", "{"),
    ("}", "}"),
    ("| Vert parallel", "||"),
    ("vert mid", "|"),
    ("varepsilon", "epsilon"),
    ("vartheta", "theta"),
    ("varphi", "phi"),
    (
        "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr",
        "",
    ),
    (", ; : ! ( ) [ ] quad qquad displaystyle textstyle", ""),
];
const NAMED: [&str; 18] = [
    "log", "ln", "lg", "exp", "sqrt", "min", "max", "sup", "sin", "cos", "tan", "sinh", "cosh",
    "tanh", "arcsin", "arccos", "arctan", "Phi",
];
const FONTS: [&str; 8] = [
    "\\mathrm{",
    "\\operatorname{",
    "\\text{",
    "\\textrm{",
    "\\mathsf{",
    "\\mathit{",
    "\\textup{",
    "{\\rm ",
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
        '$' | '&' | '\u{200b}' | '\u{feff}' | '\u{2061}' => "",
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

/// What the command that starts `text` stands for, and its length. The error is its length.
pub fn command(text: &str) -> Result<(&'static str, usize), usize> {
    let rest = &text[1..];
    let letters = rest
        .find(|c: char| !c.is_ascii_alphabetic())
        .unwrap_or(rest.len());

    let words = NAMED
        .into_iter()
        .chain(GREEK.map(|(name, _)| name))
        .map(|name| (name, name));
    let spelt = COMMANDS
        .into_iter()
        .flat_map(|(all, plain)| all.split(' ').map(move |name| (name, plain)));
    let mut known = spelt.chain(words).chain([(" ", "")]);

    match known.find(|(name, _)| name.len() >= letters && rest.starts_with(name)) {
        Some((name, plain)) => Ok((plain, 1 + name.len())),
        None => Err(1 + letters),
    }
}

/// The word in `\mathrm{KL}` or the like at the start of `text`, and the length of the whole.
pub fn upright(text: &str) -> Option<(String, usize)> {
    let rest = FONTS.iter().find_map(|font| text.strip_prefix(font))?;
    let inside = &rest[..rest.bytes().take(80).position(|byte| byte == b'}')?];
    let word = inside.trim().replace("\\_", "_");
    let is_word = word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_word.then(|| (word, text.len() - rest.len() + inside.len() + 1))
}

/// The letters and digits of the subscript at the start of `text`, and its length.
pub fn subscript(text: &str) -> Option<(String, usize)> {
    let rest = text.strip_prefix('_')?;
    if let Some((index, length)) = upright_or_greek(rest) {
        return Some((index, 1 + length));
    }

    let Some(inner) = rest.strip_prefix('{') else {
        let index = rest.chars().next().filter(|c| c.is_alphanumeric())?;
        return Some((index.to_string(), 1 + index.len_utf8()));
    };

    let (index, length) = match upright_or_greek(inner) {
        Some(found) => found,
        None => {
            let length = inner
                .find(|c: char| !c.is_alphanumeric())
                .filter(|length| *length > 0)?;
            (inner[..length].to_owned(), length)
        }
    };
    inner[length..]
        .starts_with('}')
        .then_some((index, "_{}".len() + length))
}

/// The word in a font or the name of the Greek letter that starts `text`, and its length.
fn upright_or_greek(text: &str) -> Option<(String, usize)> {
    if let Some(found) = upright(text) {
        return Some(found);
    }
    if !text.starts_with('\\') {
        return None;
    }

    let (plain, length) = command(text).ok()?;
    let is_greek = GREEK.iter().any(|(name, _)| *name == plain);
    is_greek.then(|| (plain.to_owned(), length))
}
