//! The other spellings of built-in names.

use pinsker_kernel::language::{Builtin, Function};

/// Aliases in lower case, separated by spaces, with the name that they stand for.
const ALIASES: [(&str, &str); 17] = [
    ("ln", "log"),
    ("arcsin", "asin"),
    ("arccos", "acos"),
    ("arctan", "atan"),
    ("arcsinh arsinh", "asinh"),
    ("arctanh artanh", "atanh"),
    ("π", "pi"),
    ("α", "ALPHA"),
    ("σ", "sigma"),
    ("dkl", "KL"),
    ("dtv", "TV"),
    ("χ2 chisq", "CHI2"),
    ("hellinger2", "H2"),
    ("lecam", "LC"),
    ("jsd jensenshannon", "JS"),
    ("rényi", "RENYI"),
    ("reversekl", "RKL"),
];

/// The name that `word` is, in any case of its letters. `called` is whether arguments follow,
/// which tells `kl(p,q)` from `KL`.
pub fn builtin_spelt(word: &str, called: bool) -> Option<Builtin> {
    match word {
        "kl" if !called => return Builtin::named("KL"),
        "H" if called => return Some(Builtin::Real(Function::BinaryEntropy)),
        "Φ" if called => return Some(Builtin::Real(Function::Phi)),
        "E" if !called => return Some(Builtin::Real(Function::E)),
        _ if let Some(function) = Builtin::named(word) => return Some(function),
        _ if word.len() == 1 || word.len() > 20 => return None,
        _ => {}
    }
    if two_meanings(word).is_some() {
        return None;
    }

    let lower = word.to_lowercase();
    let (stem, is_divergence) = match lower.strip_prefix("d_") {
        Some(stem) => (stem, true),
        None => (&*lower, false),
    };
    let joined = stem.replace('_', "");
    let alias = ALIASES
        .iter()
        .find(|(aliases, _)| aliases.split(' ').any(|alias| alias == joined));

    let fits = |function: &Builtin| match alias {
        Some((_, name)) => function.name() == *name,
        None => {
            function.name().eq_ignore_ascii_case(stem)
                && *function != Builtin::Real(Function::BinaryKl)
        }
    };
    Builtin::all()
        .find(fits)
        .filter(|function| !is_divergence || matches!(function, Builtin::Divergence(_)))
}

/// `P1` for `P_1` or `P₁`.
pub fn unlowered(word: &str) -> String {
    let level = |character: char| match ('₀'..='₉').position(|digit| digit == character) {
        Some(value) => char::from_digit(value as u32, 10).unwrap_or(character),
        None => character,
    };
    match word.split_once('_') {
        Some((stem, index)) if !index.is_empty() => format!("{stem}{index}"),
        _ => word.chars().map(level).collect(),
    }
}

/// The two things that books mean by `word`.
pub fn two_meanings(word: &str) -> Option<[&'static str; 2]> {
    let lower = word.to_lowercase();
    match lower.strip_prefix("d_").unwrap_or(&lower) {
        "α" | "alpha" if lower.starts_with("d_") => Some(["RENYI(α)", "ALPHA(α)"]),
        "h_2" | "h_b" | "h₂" => Some(["h(…)", "h(…)/log(2)"]),
        "hellinger" | "hel" => Some(["H2", "sqrt(H2)"]),
        "h" if word != "h" => Some(["H2", "sqrt(H2)"]),
        "χ" | "chi" => Some(["CHI2", "sqrt(CHI2)"]),
        "bhattacharyya" => Some(["BC", "-log(BC)"]),
        "phi" | "φ" if !matches!(word, "Phi" | "Φ") => Some(["Phi(x)", "exp(-x^2/2)/sqrt(2*pi)"]),
        "lg" => Some(["log2", "log10"]),
        _ => None,
    }
}
