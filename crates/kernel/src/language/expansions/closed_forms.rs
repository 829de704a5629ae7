//! The divergences between two Bernoulli, normal or Poisson laws.

use crate::exact::Rat;
use crate::language::grammar::Grammar;
use crate::language::names::builtin::Builtin;
use crate::language::names::divergences::{Divergence, OfPair};
use crate::language::names::operations::Family;
use crate::language::tree::{Expr, Name};

/// A divergence between two members of a family, in terms of their parameters.
#[derive(Debug)]
pub struct ClosedForm {
    /// Where the first of one of these pairs is 0, the second is the value.
    pub exceptions: Vec<[Expr; 2]>,
    /// Elsewhere, the divergence is infinite unless this is positive.
    pub finite_where: Option<Expr>,
    pub value: Expr,
}

impl Family {
    /// `name` is that of a pair, such as `RENYI(2)`. The error is a sentence.
    pub fn closed_form(
        self,
        name: &Expr,
        [first, second]: [&[Expr]; 2],
    ) -> Result<ClosedForm, String> {
        use Divergence::{Alpha, Chi2, Hellinger, HockeyStick, Kl, ReverseKl, Tv};
        let is_shift = self == Family::Normal && first[1] == second[1];
        let missing = || {
            let unequal = if self == Family::Normal && !is_shift {
                " with different variances"
            } else {
                ""
            };
            format!(
                "`{name}` has no closed form for `{}` laws{unequal}",
                self.name()
            )
        };
        let (builtin, argument) = name.as_call().ok_or_else(missing)?;
        let order = match builtin {
            Builtin::Divergence(Chi2) => Expr::integer(2),
            _ => (argument.first().cloned()).unwrap_or(Expr::rational(&Rat::HALF)),
        };
        // The first law has the mean m and the variance v, the second u and w, and a is the order.
        let [kl, reverse_kl] = match self {
            Family::Bernoulli => ["kl(m,u)", "kl(u,m)"],
            Family::Normal if is_shift => ["(m-u)^2/(2*v)"; 2],
            Family::Normal => [
                "(log(w/v)+(v+(m-u)^2)/w-1)/2",
                "(log(v/w)+(w+(m-u)^2)/v-1)/2",
            ],
            Family::Poisson => ["m*log(m/u)-m+u", "u*log(u/m)-u+m"],
        };
        // The logarithm of the integral of p^a q^(1-a), and where that is finite.
        let (cumulant, finite_where) = match self {
            Family::Bernoulli => ("log(m^a*u^(1-a)+(1-m)^a*(1-u)^(1-a))", None),
            Family::Normal if is_shift => ("a*(a-1)*(m-u)^2/(2*v)", None),
            Family::Normal => (
                "a*(a-1)*(m-u)^2/(2*(a*w+(1-a)*v))+((1-a)*log(v)+a*log(w)-log(a*w+(1-a)*v))/2",
                Some("a*w+(1-a)*v"),
            ),
            Family::Poisson => ("m^a*u^(1-a)-a*m-(1-a)*u", None),
        };
        let mut values: Vec<(Name, Expr)> = vec![("a".into(), order)];
        for (names, parameters) in [(["m", "v"], first), (["u", "w"], second)] {
            values.extend(names.map(Name::from).into_iter().zip(parameters.to_vec()));
        }
        let grammar = Grammar::new(values.iter().map(|(name, _)| name.clone()));
        let read = |text: &str| {
            let formula = grammar.expression(text);
            formula
                .expect("the closed forms are well formed")
                .substitute(&values)
        };
        let form = |value: &str, exceptions: &[[&str; 2]]| ClosedForm {
            exceptions: exceptions
                .iter()
                .map(|exception| exception.map(read))
                .collect(),
            finite_where: finite_where.filter(|_| value.contains(cumulant)).map(read),
            value: read(value),
        };
        Ok(match builtin {
            Builtin::Divergence(Kl) => form(kl, &[]),
            Builtin::Divergence(ReverseKl) => form(reverse_kl, &[]),
            Builtin::Divergence(Tv) if self == Family::Bernoulli => form("abs(m-u)", &[]),
            Builtin::Divergence(Hellinger) if self == Family::Bernoulli => {
                form("2-2*sqrt(m*u)-2*sqrt((1-m)*(1-u))", &[])
            }
            Builtin::Divergence(Tv) if is_shift => form("erf(abs(m-u)/sqrt(8*v))", &[]),
            Builtin::Divergence(HockeyStick) if is_shift => {
                let shift = "(abs(m-u)/sqrt(v))";
                let tail = |sign| format!("Phi({sign}{shift}/2-log(a)/{shift})");
                form(&format!("{}-a*{}", tail(""), tail("-")), &[["m-u", "0"]])
            }
            Builtin::OfPair(OfPair::Renyi) if is_shift => form("a*(m-u)^2/(2*v)", &[]),
            Builtin::OfPair(OfPair::Renyi) => form(&format!("({cumulant})/(a-1)"), &[["a-1", kl]]),
            Builtin::Divergence(Alpha) => form(
                &format!("(exp({cumulant})-1)/(a*(a-1))"),
                &[["a-1", kl], ["a", reverse_kl]],
            ),
            Builtin::Divergence(Chi2) => form(&format!("exp({cumulant})-1"), &[]),
            Builtin::Divergence(Hellinger) => form(&format!("2-2*exp({cumulant})"), &[]),
            Builtin::OfPair(OfPair::Bhattacharyya) => form(&format!("exp({cumulant})"), &[]),
            _ => return Err(missing()),
        })
    }
}
