//! Two special cases, for sums that could not be afforded as they are written. Tests compare each
//! with the general sum.

use std::cmp::Ordering::Greater;
use std::sync::Arc;

use pinsker_kernel::language::{Expr, Operator};
use pinsker_kernel::logic::Gather;

use super::compile::{Binding, Compiler, Meaning};
use super::machine::{Arithmetic, Machine, Valued};
use super::node::{
    BuiltLaw, Cache, LawRecipe, LetterIndex, LetterNode, Loop, Node, NodeKind, PowerSum, Shared,
    Size, TableNode,
};
use crate::fault::LocatedFault;
use crate::interval::{Fault, Value};

/// From this exponent on, the power of the largest base is taken out of a sum.
const LARGE_EXPONENT: i64 = 1000;

impl Compiler {
    /// If both laws are powers, puts the laws of the type of a word in their places, and returns
    /// the number of types. All words of one type have one likelihood ratio, so no divergence
    /// changes when they are merged.
    pub(super) fn over_types(&mut self, mut laws: [&mut Binding; 2]) -> Option<Size> {
        let as_power = |binding: &Binding| match &binding.meaning {
            Meaning::Table(table)
                if let TableNode::Built(_, law) = &**table
                    && let LawRecipe::Power(factor, copies) = &law.recipe =>
            {
                Some(((factor.clone(), copies.clone()), law.place.clone()))
            }
            _ => None,
        };
        let ((first, place), (second, _)) = (as_power(laws[0])?, as_power(laws[1])?);

        let reads = [&laws[0].reads[..], &laws[1].reads].concat();
        let cache = Cache {
            cell: self.new_cell(),
            depends_on: reads.iter().copied().max(),
        };
        let recipe = LawRecipe::Types([first, second]);
        let types = BuiltLaw {
            recipe,
            place,
            is_written: true,
            is_normalised: true,
        };
        let types = Arc::new(TableNode::Built(cache, types));

        for (row, binding) in laws.iter_mut().enumerate() {
            let row = LetterNode {
                index: LetterIndex::Fixed(row),
                among: Size::Fixed(2),
            };
            binding.meaning = Meaning::Table(TableNode::Rows(types.clone(), vec![row]).into());
            binding.reads.clone_from(&reads);
        }
        Some(Size::Length(types))
    }
}

impl Node {
    /// The parts of a sum of `weight*base^exponent`, if one exponent serves all its terms.
    pub(super) fn as_power_sum(self: &Shared) -> Option<PowerSum> {
        let NodeKind::Gather(Gather::Sum, loops, term) = self.uncached() else {
            return None;
        };
        let NodeKind::Binary(Operator::Mul, [weight, power]) = &term.kind else {
            return None;
        };
        let NodeKind::Binary(Operator::Pow, [base, exponent]) = &power.kind else {
            return None;
        };
        let Loop::Letters(first, _) = loops.first()? else {
            return None;
        };

        let is_invariant = match &exponent.kind {
            NodeKind::Constant(_) | NodeKind::Variable(_) => true,
            NodeKind::Cached(cache, _) => cache.depends_on < Some(*first),
            _ => false,
        };
        (is_invariant && !self.has_optimum).then(|| PowerSum {
            loops: loops.clone(),
            weight: weight.clone(),
            base: base.clone(),
            exponent: exponent.clone(),
            sum: self.clone(),
        })
    }
}

impl<N: Arithmetic> Machine<'_, N> {
    /// With M the largest base, log Σ w b^e = e log M + log Σ w (b/M)^e, which does not overflow.
    pub(super) fn log_of_powers(&mut self, sum: &PowerSum, place: &Expr) -> Valued<N> {
        let large = Value::integer(LARGE_EXPONENT);
        let exponent = match self.value(&sum.exponent) {
            Ok(exponent @ Value::Finite(_)) if exponent.compare(&large) == Some(Greater) => {
                exponent
            }
            _ => return Ok(self.value(&sum.sum)?.log()),
        };

        let (mut terms, mut is_plain) = (Vec::new(), true);
        self.each(&sum.loops, true, place, &mut |machine, is_sure| {
            let (weight, base) = (machine.value(&sum.weight)?, machine.value(&sum.base)?);
            is_plain &= is_sure && base.finite().is_some() && base.sign() == Some(Greater);
            terms.push((weight, base));
            Ok(())
        })?;
        let largest = terms
            .iter()
            .map(|(_, base)| base.clone())
            .reduce(Value::max);
        let Some(largest) = largest.filter(|_| is_plain) else {
            return Ok(self.value(&sum.sum)?.log());
        };

        let mut scaled = Value::integer(0);
        for (weight, base) in terms {
            scaled = scaled + weight * (base / largest.clone()).pow(exponent.clone());
        }
        Ok(exponent * largest.log() + self.repeated(scaled, Gather::Sum, &sum.loops).log())
    }

    /// The laws of the type of a word of independent letters, under each of two laws.
    pub(super) fn types(
        &mut self,
        powers: &[(Arc<TableNode>, Shared); 2],
        law: &BuiltLaw,
    ) -> Result<Vec<Vec<N>>, LocatedFault> {
        let [(p, copies), (q, same)] = powers;
        let (p, q) = (self.law(p, &law.place)?, self.law(q, &law.place)?);
        let copies = self.copies(copies, &law.place)?;
        if self.copies(same, &law.place)? != copies || p.len() != q.len() {
            return Err(law.fault(Fault::Undecided));
        }

        let choose = |count: usize, more: usize| Some(count.checked_mul(copies + more)? / more);
        law.afford::<N>((1..p.len()).try_fold(1, choose).unwrap_or(usize::MAX))?;

        // The masses of a type so far, and the number of places that it has left to fill.
        let mut types = vec![([N::integer(1), N::integer(1)], copies)];
        let last = p.len() - 1;
        for masses in p.iter().zip(&q).take(last) {
            let mut longer = Vec::new();
            for (mut of_type, left) in types {
                for taken in 0..=left {
                    longer.push((of_type.clone(), left - taken));

                    // From one binomial coefficient to the next.
                    let ways = N::integer((left - taken) as i64).div(&N::integer(taken as i64 + 1));
                    of_type = [
                        of_type[0].mul(masses.0).mul(&ways),
                        of_type[1].mul(masses.1).mul(&ways),
                    ];
                }
            }
            types = longer;
        }

        // The last letter fills what is left.
        let filled = |row: usize, mass: &N| {
            let fill =
                |(of_type, left): &([N; 2], usize)| of_type[row].mul(&mass.powi(*left as i64));
            types.iter().map(fill).collect()
        };
        Ok(vec![filled(0, &p[last]), filled(1, &q[last])])
    }
}
