//! The substitutions under which a lemma speaks of the quantities of a claim.

use pinsker_kernel::Citation;
use pinsker_kernel::language::{
    Builtin, Divergence, Expr, Kind, LawTerm, Name, OfPair, Parsed, Signature,
};

/// The most ways in which one lemma is tried.
const MAX_INSTANCES: usize = 6;

/// The laws, channels and numbers that some of a lemma's names stand for.
#[derive(Clone, Default, PartialEq)]
struct Match {
    laws: Vec<(Name, LawTerm)>,
    values: Vec<(Name, Expr)>,
}

/// Binds the name to the value, and says whether that agrees with what was `bound` before.
fn bind<T: Clone + PartialEq>(bound: &mut Vec<(Name, T)>, name: &Name, value: &T) -> bool {
    match bound.iter().find(|(known, _)| known == name) {
        Some((_, known)) => known == value,
        None => {
            bound.push((name.clone(), value.clone()));
            true
        }
    }
}

impl Match {
    /// Matches two numbers. A pattern with variables that is not a bare one, such as `1-t`, is
    /// taken to agree.
    fn number(&mut self, pattern: &Expr, target: &Expr) -> bool {
        match pattern.kind() {
            Kind::Var(name) => bind(&mut self.values, name, target),
            _ => pattern == target || !pattern.free_variables().is_empty(),
        }
    }

    fn law(&mut self, pattern: &LawTerm, target: &LawTerm) -> bool {
        match (pattern, target) {
            (LawTerm::Named(name), _) => bind(&mut self.laws, name, target),
            (LawTerm::Mixture(parts), LawTerm::Mixture(other)) if parts.len() == other.len() => {
                parts
                    .iter()
                    .zip(other)
                    .all(|((a, p), (b, q))| self.number(a, b) && self.law(p, q))
            }
            // The first factor of the pattern takes all those that are left over.
            (LawTerm::Product(factors), LawTerm::Product(other))
                if factors.len() <= other.len() =>
            {
                let (first, rest) = other.split_at(other.len() - factors.len() + 1);
                self.law(&factors[0], &LawTerm::product(first.to_vec()))
                    && factors[1..].iter().zip(rest).all(|(p, q)| self.law(p, q))
            }
            (LawTerm::Power(p, copies), LawTerm::Power(q, other)) => {
                self.number(copies, other) && self.law(p, q)
            }
            (LawTerm::Through(channel, p), LawTerm::Through(other, q)) => {
                bind(&mut self.laws, channel, &LawTerm::Named(other.clone())) && self.law(p, q)
            }
            _ => false,
        }
    }

    /// The extensions of this match under which the pattern is the target.
    fn quantity(&self, pattern: &Expr, target: &Expr) -> Vec<Match> {
        if let (Some(law), Some(other)) = (pattern.as_entropy(), target.as_entropy()) {
            let mut extended = self.clone();
            if !extended.law(&law, &other) {
                return Vec::new();
            }
            return vec![extended];
        }

        let (Some((of_pattern, [p, q])), Some((of_target, [first, second]))) =
            (pattern.as_between(), target.as_between())
        else {
            return Vec::new();
        };
        let (Some((name, arguments)), Some((target_name, values))) =
            (of_pattern.as_call(), of_target.as_call())
        else {
            return Vec::new();
        };

        let mut orders = vec![[&first, &second]];
        if let Builtin::Divergence(named) = name
            && (named.is_symmetric()
                || *of_pattern == Expr::divergence(Divergence::JensenShannon, []))
        {
            orders.push([&second, &first]);
        }

        let mut found = Vec::new();
        for [first, second] in orders {
            let mut extended = self.clone();
            if (name, arguments.len()) == (target_name, values.len())
                && arguments
                    .iter()
                    .zip(values)
                    .all(|(argument, value)| extended.number(argument, value))
                && extended.law(&p, first)
                && extended.law(&q, second)
            {
                found.push(extended);
            }
        }
        found
    }
}

/// The divergences and entropies in some expressions, each once and with its laws. `BC` and `RKL`
/// are given as the divergences that the lemmas speak of.
pub fn quantities<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Expr> {
    let mut found = Vec::new();
    for explicit in expressions.into_iter().map(Expr::with_explicit_laws) {
        for part in explicit.descendants() {
            let usual = match part.as_between() {
                Some((name, [p, q])) if *name == Expr::call(OfPair::Bhattacharyya, []) => {
                    Expr::between(Expr::divergence(Divergence::Hellinger, []), [&p, &q])
                }
                Some((name, [p, q])) if *name == Expr::divergence(Divergence::ReverseKl, []) => {
                    Expr::between(Expr::divergence(Divergence::Kl, []), [&q, &p])
                }
                Some((name, [p, q])) => Expr::between(name.clone(), [&p, &q]),
                None if part.as_entropy().is_some() => part.clone(),
                None => continue,
            };
            if !found.contains(&usual) {
                found.push(usual);
            }
        }
    }
    found
}

/// The instances of the lemma in which some of its quantities are among the `targets`, and so fix
/// all its laws. A variable that they leave free stands for itself.
pub fn instances(lemma: &Parsed, targets: &[Expr]) -> Vec<Citation> {
    let explicit = Vec::from_iter(lemma.expressions().map(Expr::with_explicit_laws));
    let Ok(signature) = Signature::of(&explicit) else {
        return Vec::new();
    };
    let is_whole = |way: &Match| way.laws.len() == signature.laws.len() + signature.channels.len();

    let mut partial = vec![Match::default()];
    let mut found = Vec::new();
    for pattern in quantities(&explicit) {
        let mut ways = Vec::new();
        for way in &partial {
            for target in targets {
                ways.extend(way.quantity(&pattern, target));
            }
        }
        for mut way in ways {
            way.laws.sort_by(|(a, _), (b, _)| a.cmp(b));
            let list = if is_whole(&way) {
                &mut found
            } else {
                &mut partial
            };
            if !list.contains(&way) {
                list.push(way);
            }
        }
    }

    // A lemma that names such a quantity is about P and Q themselves.
    let is_quantity = |name| matches!(name, Builtin::Quantity(_));
    if explicit.iter().any(|side| side.calls(is_quantity)) {
        found = vec![Match::default()];
    }

    let citation = |Match { mut laws, values }| {
        laws.retain(|(name, law)| *law != LawTerm::Named(name.clone()));
        let value = |name: Name| Expr::var(&name).substitute(&values);
        Citation {
            lemma: lemma.clone(),
            values: lemma.domain.names().map(value).collect(),
            laws,
        }
    };
    found
        .into_iter()
        .take(MAX_INSTANCES)
        .map(citation)
        .collect()
}
