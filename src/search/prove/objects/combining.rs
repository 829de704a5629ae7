//! Claims that follow from others about the same object: through a middle term, or from hypotheses.

use pinsker_evaluate::names;

use pinsker_kernel::language::{
    Builtin, Claim, Comparison, Domain, Expr, Function, Kind, Name, Operator, Range, Relation,
};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Combination, Goal, LemmaAt, Region, Rejection, Signs, Step};

use crate::budget::{HALF, QUARTER, Share, THE_REST};
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{
    conditions, hypotheses_about_object, means_of_function, oriented,
};
use crate::search::prove::search::{Search, Then, attempt, mostly, nested};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::refute::fails_at_once;

/// The most claims that are reduced to others, one after another.
const MAX_REDUCTIONS: usize = 12;

pub fn at_most(smaller: &Expr, larger: &Expr) -> Comparison {
    Comparison::new(smaller.clone(), Relation::AtMost, larger.clone())
}

pub fn summands(expr: &Expr) -> Vec<Expr> {
    match expr.kind() {
        Kind::Binary(Operator::Add, left, right) => [summands(left), summands(right)].concat(),
        _ => vec![expr.clone()],
    }
}

pub fn total(summands: impl IntoIterator<Item = Expr>) -> Expr {
    summands
        .into_iter()
        .reduce(|a, b| a + b)
        .unwrap_or(Expr::integer(0))
}

pub fn scaled(factor: &Term, expr: &Expr) -> Expr {
    match factor {
        _ if *factor == Term::one() => expr.clone(),
        _ if *factor == -Term::one() => -expr.clone(),
        _ => factor.written() * expr.clone(),
    }
}

/// The expression with `new` for `old`, except inside a quantity, where `old` has another meaning.
pub fn replaced(expr: &Expr, old: &Expr, new: &Expr) -> Expr {
    match expr {
        _ if expr == old => new.clone(),
        _ if expr.is_operation() => expr.map_children(|child| replaced(child, old, new)),
        _ => expr.clone(),
    }
}

/// The slope of an expression in one of its parts, if that is a number.
pub fn slope(region: &Region, expr: &Expr, part: &Expr) -> Option<Term> {
    let mut region = region.clone();
    let mut named = expr.clone();
    let mut variables: Vec<Name> = Vec::new();
    for quantity in [part].into_iter().chain(expr.parts()) {
        let name = region.fresh("u");
        region = region.extended(&name, Range::positive()).ok()?;
        named = replaced(&named, quantity, &Expr::var(&name));
        variables.push(name);
    }
    let (slope, _) = region.lower(&named).ok()?.linear_in(&variables[0])?;
    (!variables.iter().any(|name| slope.mentions(name))).then_some(slope)
}

/// A step of the rule `combine`, before its terms have names.
#[derive(Clone, Default)]
pub struct CombinePlan {
    /// What is taken whole. Every other part of what is stated is a term too.
    pub whole: Vec<Expr>,
    pub hypotheses: Vec<usize>,
    pub lemmas: Vec<Comparison>,
    /// A lemma with more variables. Their values are written in the terms, and not in their names.
    pub instance: Option<LemmaAt>,
}

impl CombinePlan {
    pub fn of(lemmas: Vec<Comparison>, whole: impl IntoIterator<Item = Expr>) -> CombinePlan {
        CombinePlan {
            whole: Vec::from_iter(whole),
            lemmas,
            ..CombinePlan::default()
        }
    }

    fn terms_in(&self, expr: &Expr, terms: &mut Vec<Expr>) {
        if expr.is_number() || terms.contains(expr) {
            return;
        }
        if self.whole.contains(expr) || !expr.is_operation() {
            terms.push(expr.clone());
        } else {
            for child in expr.children() {
                self.terms_in(child, terms);
            }
        }
    }

    pub fn applies(&self, goal: &Goal) -> bool {
        self.step(goal).is_ok_and(|step| apply(goal, &step).is_ok())
    }

    fn step(&self, goal: &Goal) -> Result<Step, Stuck> {
        let (claim, given) = goal.as_statement()?;
        let kept = self.hypotheses.iter().map(|&index| &given[index]);
        let mut terms = Vec::new();
        for comparison in claim.links().iter().chain(kept).chain(&self.lemmas) {
            self.terms_in(&comparison.left, &mut terms);
            self.terms_in(&comparison.right, &mut terms);
        }
        for side in self
            .instance
            .iter()
            .flat_map(|instance| instance.lemma.sides())
        {
            self.terms_in(side, &mut terms);
        }

        let mut region = goal.region.clone();
        let mut named = Vec::new();
        for term in terms {
            let name = region.fresh("u");
            region = region.extended(&name, Range::default())?;
            named.push((name, term));
        }
        let mut instances = Vec::from_iter(self.instance.clone());
        for at in instances.iter_mut().flat_map(|instance| &mut instance.at) {
            at.value = with_names(&at.value, &named);
        }
        Ok(Step::Combine(Combination {
            instances,
            terms: named,
            hypotheses: self.hypotheses.clone(),
            lemmas: self.lemmas.clone(),
        }))
    }
}

fn with_names(expr: &Expr, named: &[(Name, Expr)]) -> Expr {
    match named.iter().find(|(_, term)| term == expr) {
        Some((name, _)) => Expr::var(name),
        None => expr.map_children(|child| with_names(child, named)),
    }
}

/// Whether a quick look finds a counterexample to a statement, under all that its region assumes.
pub fn is_plainly_false(goal: &Goal) -> bool {
    let Ok((Claim::Compare(claim), given)) = goal.as_statement() else {
        return false;
    };
    let assumed = conditions(&goal.region).map(|fact| {
        let relation = match fact.signs {
            Signs::ZERO => Relation::Equal,
            _ => Relation::Above,
        };
        Comparison::new(oriented(fact).written(), relation, Expr::integer(0))
    });
    let given = Vec::from_iter(given.iter().cloned().chain(assumed));
    let domain = Domain::of_reals(goal.region.ranges().clone().into_iter().collect());

    fails_at_once(claim, &given, &domain)
}

/// The step that derives a claim from these lemmas by arithmetic.
pub fn combination(goal: &Goal, lemmas: Vec<Comparison>) -> Option<Step> {
    CombinePlan::of(lemmas, []).step(goal).ok()
}

/// Proves a claim that holds whatever its quantities are.
pub fn by_arithmetic(search: &Search, goal: &Goal) -> Found {
    by_lemmas(search, goal, &CombinePlan::default())
}

pub fn by_lemmas(search: &Search, goal: &Goal, plan: &CombinePlan) -> Found {
    by_lemmas_with(search, goal, plan, &|_, lemma| search.prove(lemma))
}

/// As `by_lemmas`, with `lemma` to prove each numbered lemma. The claim about real numbers is the
/// quickest, so it is tried first.
pub fn by_lemmas_with(
    search: &Search,
    goal: &Goal,
    plan: &CombinePlan,
    lemma: &dyn Fn(usize, &Goal) -> Found,
) -> Found {
    by_plan(search, goal, plan, lemma, &|reals| search.prove(reals))
}

/// As `by_lemmas_with`, with `ending` to prove the claim about real numbers.
pub fn by_plan(
    search: &Search,
    goal: &Goal,
    plan: &CombinePlan,
    lemma: &dyn Fn(usize, &Goal) -> Found,
    ending: Then,
) -> Found {
    nested(&search.reductions, MAX_REDUCTIONS, || {
        let step = plan.step(goal)?;
        let mut goals = match apply(goal, &step) {
            // A divergence may have a formula of its own at some values of its parameter.
            Err(Rejection::NeedsSign { term, wanted }) if is_in_parameters(goal, &term) => {
                return search.supply(goal, &term, wanted, &|case| search.prove(case));
            }
            goals => goals?,
        };
        let last = goals.pop().expect("the claim is the last goal");
        let ending = ending(&last)?;

        let lemmas = goals.split_off(goals.len() - plan.lemmas.len() - plan.instance.iter().len());
        let mut steps = vec![step];
        for convexity in &goals {
            steps.extend(search.prove(convexity)?);
        }
        for (index, subgoal) in lemmas.iter().enumerate() {
            steps.extend(lemma(index, subgoal)?);
        }
        Ok([steps, ending].concat())
    })
}

fn is_in_parameters(goal: &Goal, term: &Term) -> bool {
    let names = term.variables();
    !names.is_empty() && names.iter().all(|name| goal.region.range(name).is_ok())
}

/// The smaller side is at most `middle`, and that is at most the larger.
pub fn through(search: &Search, goal: &Goal, claim: &Comparison, middle: &Expr) -> Found {
    let (smaller, larger) = claim.ordered();
    let lemmas = vec![at_most(middle, larger), at_most(smaller, middle)];
    let plan = CombinePlan::of(lemmas, [smaller, middle, larger].map(Expr::clone));
    // The middle term is a guess, and may be too large.
    by_lemmas_with(search, goal, &plan, &|index, lemma| match index {
        0 if is_plainly_false(lemma) => Err(Stuck::at(lemma)),
        _ => search.prove(lemma),
    })
}

/// Puts the smaller side of a lemma for its larger side, in the larger side of the claim.
pub fn by_lowering(search: &Search, goal: &Goal, claim: &Comparison, lemma: &Comparison) -> Found {
    let (smaller, larger) = claim.ordered();
    let (new, old) = lemma.ordered();
    let lowered = |piece: &Expr| replaced(piece, old, new);
    let mut pieces = summands(larger);
    if pieces.iter().all(|piece| lowered(piece) == *piece) {
        pieces = vec![larger.clone()];
    }
    let (same, changed): (Vec<Expr>, Vec<Expr>) = pieces
        .into_iter()
        .partition(|piece| lowered(piece) == *piece);
    if changed.is_empty() || (new == smaller && old == larger) {
        return Err(Stuck::default());
    }

    let after = Vec::from_iter(changed.iter().map(lowered));
    let mut lemmas = Vec::from_iter(
        after
            .iter()
            .zip(&changed)
            .map(|(new, old)| at_most(new, old)),
    );
    let middle = total([same.clone(), after.clone()].concat());
    lemmas.push(at_most(smaller, &middle));
    let whole = [vec![smaller.clone()], same, after, changed].concat();
    let plan = CombinePlan::of(lemmas, whole);

    // A lowered piece such as sqrt(V*D) may have no value, by its form. Its parts are then the terms.
    let lemmas = vec![at_most(new, old), at_most(smaller, &middle)];
    let in_parts = CombinePlan::of(lemmas, [new, old, smaller].map(Expr::clone));
    if !plan.applies(goal) && in_parts.applies(goal) {
        return by_lemmas(search, goal, &in_parts);
    }

    // Each lowered piece is at most the old one, by monotonicity in what was replaced.
    let monotone = CombinePlan::of(vec![at_most(new, old)], [new.clone(), old.clone()]);
    by_lemmas_with(search, goal, &plan, &|index, subgoal| {
        let is_last = index + 1 == plan.lemmas.len();
        if is_last || plan.lemmas[index] == monotone.lemmas[0] {
            search.prove(subgoal)
        } else {
            by_lemmas(search, subgoal, &monotone)
        }
    })
}

/// An absolute value or a maximum on the smaller side, or a minimum on the larger, makes a claim
/// for each case.
pub fn by_halves(search: &Search, goal: &Goal, claim: &Comparison) -> Found {
    let (smaller, larger) = claim.ordered();
    if let Some((Builtin::Real(Function::Min), cases)) = larger.as_call() {
        let lemmas = cases.iter().map(|case| at_most(smaller, case)).collect();
        let plan = CombinePlan::of(lemmas, cases.iter().chain([smaller]).cloned());
        return by_lemmas(search, goal, &plan);
    }

    let (cases, whole) = match smaller.as_call() {
        Some((Builtin::Real(Function::Abs), [inner])) => {
            (vec![inner.clone(), -inner.clone()], vec![inner.clone()])
        }
        Some((Builtin::Real(Function::Max), cases)) => (cases.to_vec(), cases.to_vec()),
        _ => return Err(Stuck::default()),
    };
    let lemmas = cases.iter().map(|case| at_most(case, larger)).collect();
    let plan = CombinePlan::of(lemmas, [whole, vec![larger.clone()]].concat());
    by_lemmas(search, goal, &plan)
}

/// Reduces a claim about a function to simpler ones, before its means are written as sums.
pub fn by_reduction(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    given: &[Comparison],
) -> Found {
    let mut failure = Stuck::default();
    if let Some(middle) = total_variation(&goal.region, claim) {
        attempt!(
            failure,
            THE_REST,
            mostly(|| through(search, goal, claim, &middle))
        );
    }
    if let (smaller, larger) = claim.ordered()
        && let Kind::Binary(Operator::Pow, base, exponent) = smaller.kind()
        && *exponent == Expr::integer(2)
        && let size = Expr::call(Function::Abs, [base.clone()])
        && let Some(middle) = total_variation(&goal.region, &at_most(&size, larger))
    {
        let square = middle.clone().pow(exponent.clone());
        let lemmas = vec![at_most(&square, larger), at_most(&size, &middle)];
        let plan = CombinePlan::of(lemmas, [base.clone(), larger.clone()]);
        attempt!(failure, HALF, by_lemmas(search, goal, &plan));
    }
    attempt!(failure, HALF, by_offered(search, goal, claim, given));
    for (index, hypothesis) in given.iter().enumerate() {
        attempt!(
            failure,
            HALF,
            by_bounded(search, goal, claim, index, hypothesis)
        );
    }
    Err(failure)
}

/// Derives the claim by arithmetic from the user's lemmas and the hypotheses, whatever these bound.
pub fn by_offered(search: &Search, goal: &Goal, claim: &Comparison, given: &[Comparison]) -> Found {
    let hypotheses = Vec::from_iter(hypotheses_about_object(given));
    if hypotheses.is_empty() || search.lemmas.contains(claim) || search.reductions.get() > 0 {
        return Err(Stuck::default());
    }
    let bounded = hypotheses
        .iter()
        .map(|&index| given[index].ordered().0.clone());
    let whole = Vec::from_iter(bounded.filter(|side| side.parts().len() > 1));
    let plan = CombinePlan {
        hypotheses,
        ..CombinePlan::of(search.lemmas.clone(), whole)
    };
    by_lemmas(search, goal, &plan)
}

/// Proves a claim about constants by contradiction: the hypotheses about the object contradict
/// each other by arithmetic, or one is denied by a lemma.
pub fn by_contradiction(search: &Search, goal: &Goal, given: &[Comparison]) -> Found {
    let mut failure = Stuck::at(goal);
    let is_about_object =
        |&index: &usize| !given[index].parts().is_empty() && !given[index].is_condition34();
    let mut hypotheses = Vec::from_iter((0..given.len()).filter(is_about_object));
    // An upper bound makes its quantity finite, which the other facts may need.
    hypotheses.sort_by_key(|&index| !given[index].ordered().1.is_number());

    let plan = |lemmas| CombinePlan {
        hypotheses: hypotheses.clone(),
        ..CombinePlan::of(lemmas, [])
    };
    attempt!(failure, QUARTER, by_lemmas(search, goal, &plan(Vec::new())));
    for &index in &hypotheses {
        for denial in given[index].denials() {
            let share = Share::one_in(2 * hypotheses.len());
            attempt!(failure, share, by_lemmas(search, goal, &plan(vec![denial])));
        }
    }
    Err(failure)
}

/// A hypothesis bounds a quantity by a variable. The claim is proved with the quantity itself.
pub fn by_bounded(
    search: &Search,
    goal: &Goal,
    claim: &Comparison,
    index: usize,
    hypothesis: &Comparison,
) -> Found {
    let (smaller, _) = claim.ordered();
    let (quantity, bound) = hypothesis.ordered();
    let sharper = claim.map(|side| replaced(side, bound, quantity));
    if quantity.is_number() || !matches!(bound.kind(), Kind::Var(_)) || sharper == *claim {
        return Err(Stuck::default());
    }

    let whole = [quantity, smaller]
        .into_iter()
        .filter(|part| replaced(part, bound, quantity) == **part);
    let mut plan = CombinePlan {
        hypotheses: vec![index],
        ..CombinePlan::of(vec![sharper], whole.cloned())
    };

    // Under a root, the quantity needs its sign.
    if !plan.applies(goal) {
        plan.lemmas.insert(0, at_most(&Expr::integer(0), quantity));
    }
    by_lemmas(search, goal, &plan)
}

/// The multiple of TV that bounds the smaller side, if that is a difference of the two means of g,
/// and the larger side has divergences alone.
fn total_variation(region: &Region, claim: &Comparison) -> Option<Expr> {
    let (smaller, larger) = claim.ordered();
    let inner = match smaller.as_call() {
        Some((Builtin::Real(Function::Abs), [inner])) => inner,
        _ => smaller,
    };

    let means = means_of_function();
    let [first, second] = means.each_ref().map(|mean| slope(region, inner, mean));
    let first = first?;
    let tv = Expr::divergence(names::TV, []);
    let is_difference =
        (&first + &second?).is_empty() && inner.parts().iter().all(|part| means.contains(part));
    let is_new =
        !larger.setting().has_structure() && larger.parts().iter().any(|part| **part != tv);
    let size = region.abs(&first).ok().filter(|size| !size.is_empty())?;
    (is_difference && is_new && claim.relation != Relation::Equal).then(|| scaled(&size, &tv))
}
