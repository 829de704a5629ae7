//! The generators that are put for a generator variable, to test a claim or to refute it.

use pinsker_kernel::language::{
    Claim, Comparison, Expr, GENERATOR_VARIABLE, Generic, Grammar, Parsed,
};

/// A generator f, with its conjugate f*, the point that attains the conjugate, and f'(inf). Each
/// text is an expression in `x`.
#[derive(Debug, PartialEq, Eq)]
pub struct Specimen {
    pub formula: &'static str,
    conjugate: &'static str,
    maximiser: &'static str,
    recession: &'static str,
    pub meets_condition34: bool,
}

/// `kl` is the one function with infinite values. `beyond(y)` is 0 up to 0, and infinite above it.
/// `pole(y)` is -log(1-y) below 1, and infinite from there on. `only(y)` is 0 below 0, and has no
/// value from there on.
const ABBREVIATIONS: [&str; 5] = [
    "infinity=kl(1,0)",
    "beyond(y)=kl(min(max(y,0),1),0)",
    "pole(y)=kl(1,min(max(1-y,0),1))-log(max(1-y,1))",
    "only(y)=0/max(-y,0)",
    "root(y)=min(sqrt(max(1/4-y,0)),1)",
];

const fn specimen(
    [formula, conjugate, maximiser, recession]: [&'static str; 4],
    meets_condition34: bool,
) -> Specimen {
    Specimen {
        formula,
        conjugate,
        maximiser,
        recession,
        meets_condition34,
    }
}

/// χ², Le Cam, KL, H², reverse KL, α = 3, total variation, and one whose divergence is 0.
pub const SPECIMENS: [Specimen; 8] = [
    specimen(
        ["(x-1)^2", "max(x/2+1,0)^2-1", "max(x/2+1,0)", "infinity"],
        true,
    ),
    specimen(
        [
            "(x-1)^2/(4*(x+1))",
            "root(x)^2-2*root(x)+3/4+beyond(x-1/4)",
            "1/root(x)-1",
            "1/4",
        ],
        true,
    ),
    specimen(["x*log(x)-x+1", "exp(x)-1", "exp(x)", "infinity"], true),
    specimen(
        ["(sqrt(x)-1)^2", "exp(pole(x))-1", "1/max(1-x,0)^2", "1"],
        true,
    ),
    specimen(["x-1-log(x)", "pole(x)", "1/max(1-x,0)", "1"], true),
    specimen(
        [
            "(x^3-3*x+2)/6",
            "(max(2*x+1,0)^(3/2)-1)/3",
            "sqrt(max(2*x+1,0))",
            "infinity",
        ],
        false,
    ),
    specimen(
        [
            "abs(x-1)/2",
            "max(x,-1/2)+beyond(x-1/2)",
            "max(floor(x+3/2),0)+only(x-1/2)",
            "1/2",
        ],
        false,
    ),
    specimen(["x-1", "1+beyond(x-1)", "only(x-1)", "1"], false),
];

fn read(text: &str) -> Expr {
    let mut grammar = Grammar::new([GENERATOR_VARIABLE.into()]);
    let defined = ABBREVIATIONS
        .iter()
        .try_for_each(|text| grammar.define(text));
    defined
        .and_then(|()| grammar.expression(text))
        .expect("the table is well formed")
}

impl Specimen {
    /// The formula, with the value f(0+) at 0. A logarithm has no value there.
    fn value(&self) -> &'static str {
        match self.formula {
            "x-1-log(x)" => "x-1+pole(1-x)",
            "x*log(x)-x+1" => "log(min(x,1)^x)+x*log(max(x,1))-x+1",
            formula => formula,
        }
    }

    /// The expression, with this for its generator variable.
    pub fn put_in(&self, expr: &Expr) -> Expr {
        let Some((generic, _, point)) = expr.as_generic() else {
            let binds_x = expr
                .as_call()
                .is_some_and(|(builtin, _)| builtin.takes_generator());
            return expr.map_children(|child| {
                if binds_x && child.is_generic_formula() {
                    read(self.formula)
                } else {
                    self.put_in(child)
                }
            });
        };

        let value = match generic {
            // A formula may have values below 0, where a generator has none.
            Generic::Value => read(self.value()) + read("0*sqrt(min(x,0))"),
            Generic::Conjugate => read(self.conjugate),
            Generic::Maximiser => read(self.maximiser),
            Generic::Recession => read(self.recession),
            Generic::Condition34 => Expr::integer(self.meets_condition34.into()),
        };
        point.map_or(value.clone(), |point| value.at(self.put_in(point)))
    }

    /// The case of a statement that is about this generator, if that meets what is asked of it.
    pub fn case_of(&self, statement: &Parsed) -> Option<Parsed> {
        let put = |comparison: &Comparison| comparison.map(|side| self.put_in(side));
        let (conditions, others): (Vec<_>, Vec<_>) = statement
            .given
            .iter()
            .partition(|hypothesis| hypothesis.is_condition34());
        (self.meets_condition34 || conditions.is_empty()).then(|| Parsed {
            claim: Claim::of_links(statement.claim.links().iter().map(put).collect()),
            domain: statement.domain.clone(),
            given: others.into_iter().map(put).collect(),
        })
    }
}
