//! A hypothesis kl(p,q) <= c, turned into an algebraic one by a classical bound on kl.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Builtin, Comparison, Expr, Function};
use pinsker_kernel::{Goal, Squares, Step};

use crate::budget::{EIGHTH, HALF};
use crate::search::prove::search::{Search, attempt};
use crate::search::prove::stuck::{Found, Stuck};

/// The p, q and c of a hypothesis that bounds kl(p,q) by c.
pub fn bound_on_kl(hypothesis: &Comparison) -> Option<[&Expr; 3]> {
    let (smaller, larger) = hypothesis.ordered();
    match smaller.as_call()? {
        (Builtin::Real(Function::BinaryKl), [p, q]) => Some([p, q, larger]),
        _ => None,
    }
}

/// Goes on with `then`, knowing that (q-p)² <= 2 c max(p,q), or else that 2 (q-p)² <= c. The
/// bound on kl that this rests on is proved on the way.
pub fn with_bound_on_kl(
    search: &Search,
    goal: &Goal,
    [p, q, c]: [&Expr; 3],
    then: &dyn Fn(&Goal) -> Found,
) -> Found {
    let distance = q.clone() - p.clone();
    let slack = c.clone() - Expr::call(Function::BinaryKl, [p.clone(), q.clone()]);

    let in_case = |index: usize, case: &Goal| {
        let mut failure = Stuck::at(case);
        attempt!(failure, EIGHTH, then(case));

        let larger = if index == 0 { q } else { p };
        for scale in [
            Expr::integer(2) * larger.clone(),
            Expr::rational(&Rat::HALF),
        ] {
            let lemma = Step::Lemma {
                term: scale.clone() * c.clone() - distance.clone().pow(Expr::integer(2)),
                strict: false,
                everywhere: false,
            };
            let parts = vec![Squares {
                factors: vec![scale, slack.clone()],
                squares: vec![(Rat::ONE, Expr::integer(1))],
            }];
            let squares = Step::Squares { parts };
            let next = |index, subgoal: &Goal| match index {
                0 => search.by(subgoal, squares.clone()),
                _ => then(subgoal),
            };
            attempt!(failure, HALF, search.by_then(case, lemma, &next));
        }
        Err(failure)
    };

    let term = distance.clone();
    search.by_then(goal, Step::Cases { term }, &in_case)
}
