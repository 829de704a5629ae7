//! The certified finding at one instance, or for a range of one variable.

use pinsker_kernel::exact::Exhausted;
use pinsker_kernel::language::Expr;
use rug::Rational;

use super::{Evaluator, FIRST_PRECISION, Finding, PRECISION_CAP, TIE_WIDTH, Violation};
use crate::fault::LocatedFault;
use crate::interval::{Certified, Fault, Real, Symbolic, precision, with_precision};
use crate::program::{Arithmetic, MAX_TERMS, Machine};
use crate::tables::Instance;

/// An instance with longer numbers has a tie only by design, and then its ratios are exactly 1.
const MAX_BITS_OF_A_TIE: u32 = 400;

/// What one run of the program shows.
enum Judgement<N> {
    /// Whether the claim holds, and its margin.
    Decided(bool, N),
    Outside,
    OpenHypothesis,
    OpenClaim,
    /// The binders have too many terms.
    BeyondReach,
}

impl Evaluator {
    /// The certified finding. The precision rises with the length of the numbers involved.
    pub fn find(&self, instance: &Instance<Rational>) -> Result<Finding, Exhausted> {
        if !instance.is_in(&self.domain) {
            return Ok(Finding::Outside);
        }

        let longest = instance
            .numbers()
            .map(|n| {
                n.numer()
                    .significant_bits()
                    .max(n.denom().significant_bits())
            })
            .max();
        let cap = (512 + 8 * (longest.unwrap_or(0) + self.literal_bits)).min(PRECISION_CAP);
        let certified = instance.map(Certified::rational);

        // A violation may be as small as a power of the numbers' last digits, so the cap grows with
        // them.
        let mut bits = FIRST_PRECISION;
        loop {
            self.charge(
                instance,
                20 + u64::from(bits).pow(2) / 20_000 + u64::from(bits + longest.unwrap_or(0)) / 16,
            )?;
            let (finding, settled) = with_precision(bits, || self.find_in(instance, &certified));
            if settled || bits >= cap {
                return Ok(finding);
            }

            // An identity that holds is never settled, so the precisions between would be wasted.
            let is_likely_tie = self.is_identity() && cap <= 16 * FIRST_PRECISION;
            bits = if is_likely_tie {
                cap
            } else {
                (bits * 3).min(cap)
            };
        }
    }

    fn judge<N: Arithmetic>(&self, machine: &mut Machine<N>) -> Result<Judgement<N>, LocatedFault> {
        if self.style.is_declared && self.program.terms_on(machine) > MAX_TERMS {
            return Ok(Judgement::BeyondReach);
        }

        // Every hypothesis must certainly hold before the claim is looked at.
        for hypothesis in &self.given {
            match hypothesis.run(machine)? {
                (Some(true), _) => {}
                (Some(false), _) => return Ok(Judgement::Outside),
                (None, _) => return Ok(Judgement::OpenHypothesis),
            }
        }
        for link in &self.others {
            link.run(machine)?;
        }

        Ok(match self.claim.run(machine)? {
            (Some(holds), margin) => Judgement::Decided(holds, margin),
            (None, _) => Judgement::OpenClaim,
        })
    }

    /// The judgement in enclosures or, where those cannot tell, with the help of normal forms.
    fn judge_exactly(
        &self,
        instance: &Instance<Rational>,
        certified: &Instance<Certified>,
    ) -> Result<Judgement<Certified>, LocatedFault> {
        let judgement = self
            .program
            .run_at(certified, |machine| self.judge(machine));
        let may_be_exact = match &judgement {
            // The normal form does not depend on the precision, so it is tried at the first alone.
            Ok(Judgement::OpenHypothesis | Judgement::OpenClaim) => {
                precision() == FIRST_PRECISION
                    && instance.bits() <= MAX_BITS_OF_A_TIE
                    && !self.program.has_optimum
            }
            Err(located) => located.fault == Fault::Undecided && self.style.is_declared,
            Ok(_) => false,
        };
        if !may_be_exact {
            return judgement;
        }

        let judgement = self
            .program
            .run_at(&certified.map(Symbolic::of), |machine| self.judge(machine))?;
        Ok(match judgement {
            Judgement::Decided(holds, margin) => Judgement::Decided(holds, margin.value),
            Judgement::Outside => Judgement::Outside,
            Judgement::OpenHypothesis => Judgement::OpenHypothesis,
            Judgement::OpenClaim => Judgement::OpenClaim,
            Judgement::BeyondReach => Judgement::BeyondReach,
        })
    }

    /// The finding, and whether more precision would leave it and its margin as they are.
    fn find_in(
        &self,
        instance: &Instance<Rational>,
        certified: &Instance<Certified>,
    ) -> (Finding, bool) {
        let (holds, margin) = match self.judge_exactly(instance, certified) {
            Ok(Judgement::Decided(holds, margin)) => (holds, margin),
            Ok(Judgement::Outside) => return (Finding::Outside, true),
            Ok(Judgement::BeyondReach) => return (Finding::Undecided, true),
            Ok(Judgement::OpenHypothesis) => return (Finding::Undecided, self.program.has_optimum),
            Ok(Judgement::OpenClaim) => return self.at_open_claim(certified),
            Err(located) => return self.at_fault(located),
        };

        let settled = margin.is_accurate(40) || self.program.has_optimum;
        let margin = Some(margin.rough()).filter(|margin| margin.is_finite());
        let margin = margin.unwrap_or(if holds { 1.0 } else { -1.0 });
        let finding = match holds {
            true => Finding::Holds { margin },
            // The search made the instance, so it is not taken on trust that its rows are laws.
            false if !instance.is_of(&self.layout) => Finding::Outside,
            false => Finding::Violated {
                margin,
                violation: self.violation(instance, None),
            },
        };
        (finding, settled)
    }

    pub(super) fn violation(
        &self,
        instance: &Instance<Rational>,
        other_end: Option<&Instance<Rational>>,
    ) -> Violation {
        Violation {
            statement: self.statement.clone(),
            domain: self.domain.clone(),
            instance: instance.clone(),
            other_end: other_end.cloned().map(Box::new),
        }
    }

    fn at_open_claim(&self, certified: &Instance<Certified>) -> (Finding, bool) {
        let may_be_tied = precision() > 3 * FIRST_PRECISION;
        if !may_be_tied && !self.program.has_optimum {
            return (Finding::Undecided, false);
        }

        // More precision does not give an optimum a bound on its other side.
        match self
            .program
            .run_at(certified, |machine| Ok(self.claim.distance(machine)))
        {
            Ok(Some(distance)) if may_be_tied && distance < TIE_WIDTH => {
                (Finding::Tied, self.program.has_optimum)
            }
            Ok(Some(distance)) => (
                Finding::Undecided,
                self.program.has_optimum && distance > 1e-20,
            ),
            _ => (Finding::Undecided, self.program.has_optimum),
        }
    }

    fn at_fault(&self, located: LocatedFault) -> (Finding, bool) {
        let mut skipping = self.opened.skipping.iter().flat_map(Expr::descendants);
        match located.fault {
            Fault::Undecided => (Finding::Undecided, self.program.has_optimum),
            Fault::NoLaw(_) => (Finding::Undefined(located), true),
            _ if skipping.any(|part| *part == located.place) => (Finding::LeftOut, true),
            // An instance that meets inf - inf or the like does not count.
            Fault::NoValue(_) if !self.is_about_numbers => (Finding::LeftOut, true),
            Fault::NoValue(_) | Fault::OutOfDomain(_) => (Finding::Undefined(located), true),
        }
    }

    /// Whether the claim is certainly false or in error, for every value of the last variable
    /// between two `ends`. The `instance` has the other variables, and the caller knows it to be in
    /// the domain.
    pub fn fails_throughout(
        &self,
        instance: &Instance<Rational>,
        ends: [&Rational; 2],
    ) -> Result<bool, Exhausted> {
        let sorted = [ends[0].min(ends[1]), ends[0].max(ends[1])];
        self.fails_between(instance, sorted.map(Some))
    }

    /// As `fails_throughout`, from a lower end to an upper one, either of which may be missing.
    pub fn fails_between(
        &self,
        instance: &Instance<Rational>,
        ends: [Option<&Rational>; 2],
    ) -> Result<bool, Exhausted> {
        let finding = self.find_throughout(instance, ends)?;
        Ok(matches!(
            finding,
            Finding::Violated { .. } | Finding::Undefined(_)
        ))
    }

    /// What is certain for all the values of the last variable between these ends.
    pub fn find_throughout(
        &self,
        instance: &Instance<Rational>,
        ends: [Option<&Rational>; 2],
    ) -> Result<Finding, Exhausted> {
        let bits = 2 * FIRST_PRECISION
            + (2 * (instance.bits() + self.literal_bits)).min(PRECISION_CAP / 16);
        self.charge(instance, 20 + u64::from(bits).pow(2) / 20_000)?;
        let mut certified = instance.map(Certified::rational);
        Ok(with_precision(bits, || {
            certified.variables.push(Certified::from_ends(ends));
            self.find_in(instance, &certified).0
        }))
    }
}
