//! The conjugate in closed form, by solving f'(x) = y on each smooth piece of a convex f.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, GENERATOR_VARIABLE, Name, Range, Side};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Approach, Extended, Region, Signs, singular_where_zero};

use super::formula::smooth_pieces;
use crate::notation;
use crate::search::numeric::{middle, solve};

/// The conjugate on one range of y, which starts where the branch before it ends.
#[derive(Clone, Debug)]
pub(crate) struct Branch {
    pub formula: Expr,
    /// The end of the range. The last branch goes on to f'(inf).
    pub end: Option<Expr>,
    /// The x at which xy - f(x) is greatest. It is `None` for the best of several joints.
    pub maximiser: Option<Expr>,
}

/// The branches for f'(0+) < y < f'(inf), from left to right. None if there is no closed form.
pub fn branches(region: &Region, generator: &Term, y: &Name) -> Vec<Branch> {
    let nested = || {
        let x = Name::from(GENERATOR_VARIABLE);
        let pieces = smooth_pieces(region, generator, &x, Range::positive())?;
        let ends = pieces
            .iter()
            .filter_map(|(range, _)| range.upper().cloned());
        Some(Vec::from_iter(ends.map(Term::from)))
    };
    let Some(joints) = joints(region, generator).or_else(nested) else {
        return Vec::new();
    };
    if let Some(branch) = at_joints(region, generator, &joints, y) {
        return vec![branch];
    }
    let Some(mut joints) = joints.iter().map(Term::as_rat).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };

    // The slope of a power of x - 1 has another inverse on each side of 1.
    for extra in [None, Some(Rat::ONE)] {
        joints.extend(extra);
        joints.sort();
        joints.dedup();
        if let Some(branches) = piece_by_piece(region, generator, &joints, y) {
            return branches;
        }
    }
    Vec::new()
}

/// All the positive points at which the generator may not be smooth.
fn joints(region: &Region, generator: &Term) -> Option<Vec<Term>> {
    let (x, ratios) = (Name::from(GENERATOR_VARIABLE), region.with_ratio());
    let mut joints = Vec::new();
    for (kink, wanted) in singular_where_zero(generator, &x) {
        if ratios.require(&kink, wanted).is_err() {
            let joint = solve(&kink, &x, &ratios)?;
            ratios.require(&joint, Signs::POSITIVE).ok()?;
            if !joints.contains(&joint) {
                joints.push(joint);
            }
        }
    }
    Some(joints)
}

/// The conjugate of a piecewise linear f, for which the supremum is at a joint.
fn at_joints(region: &Region, generator: &Term, joints: &[Term], y: &Name) -> Option<Branch> {
    let (x, ratios) = (Name::from(GENERATOR_VARIABLE), region.with_ratio());
    let second = generator.derivative(&x).ok()?.derivative(&x).ok()?;
    if !second.vanishes().ok()? {
        return None;
    }

    let mut lines = Vec::new();
    for joint in joints {
        let value = ratios.substitute(generator, &[(x.clone(), joint.clone())]);
        lines.push((joint.times(&Term::var(y)).ok()? - value.ok()?).written());
    }
    let (formula, maximiser) = match joints {
        [] => return None,
        [joint] => (lines.pop()?, Some(joint.written())),
        _ => (Expr::call(Function::Max, lines), None),
    };
    Some(Branch {
        formula,
        end: None,
        maximiser,
    })
}

fn piece_by_piece(
    region: &Region,
    generator: &Term,
    joints: &[Rat],
    y: &Name,
) -> Option<Vec<Branch>> {
    let x = Name::from(GENERATOR_VARIABLE);
    let mut branches = Vec::new();
    let mut slope_before: Option<Term> = None;
    for (index, start) in [&Rat::ZERO].into_iter().chain(joints).enumerate() {
        let range = Range::open(Some(start.clone()), joints.get(index).cloned());
        let piece = Piece::of(region, generator, range)?;
        let [first_slope, last_slope] = &piece.slopes;

        // The slopes that f skips at a kink all have their supremum there.
        if let Some(before) = &slope_before
            && let after = first_slope.as_ref()?
            && !(after - before).vanishes().ok()?
        {
            let value = region.substitute(generator, &[(x.clone(), start.clone().into())]);
            branches.push(Branch {
                formula: (Term::var(y).scaled(start) - value.ok()?).written(),
                end: Some(after.written()),
                maximiser: Some(Expr::rational(start)),
            });
        }

        if piece.slope.mentions(&x) {
            branches.push(piece.branch(region, y)?);
        }
        if index < joints.len() {
            slope_before = Some(last_slope.clone()?);
        }
    }
    branches.last_mut()?.end = None;
    Some(branches)
}

/// The expression at y - offset, with the constants collected in each part that is linear in y.
fn shifted(region: &Region, expr: &Expr, y: &Name, offset: &Term) -> Expr {
    if offset.is_empty() || !expr.free_variables().contains(y) {
        return expr.clone();
    }
    let line = region.with_variable(y, Range::default()).lower(expr).ok();
    let moved = line.and_then(|line| {
        let (slope, _) = line.linear_in(y)?;
        Some((&line - slope.times(offset).ok()?).written())
    });
    moved.unwrap_or_else(|| expr.map_children(|part| shifted(region, part, y, offset)))
}

/// The generator on an open range where it is smooth.
struct Piece {
    range: Range,
    generator: Term,
    slope: Term,
    /// The limits of the slope at the two ends, where they are finite.
    slopes: [Option<Term>; 2],
}

impl Piece {
    fn of(region: &Region, generator: &Term, range: Range) -> Option<Piece> {
        let x = Name::from(GENERATOR_VARIABLE);
        let inside = region.with_variable(&x, range.clone());
        let generator = inside.substitute(generator, &[]).ok()?;
        inside.require_smooth(&generator, &x).ok()?;
        let slope = generator.derivative(&x).ok()?;

        let limit = |side| match inside.limit(&slope, &x, &Approach::end_of(&range, side)) {
            Ok(Extended::Finite(limit)) => Some(Some(limit)),
            Ok(_) => Some(None),
            Err(_) => None,
        };
        Some(Piece {
            slopes: [limit(Side::Lower)?, limit(Side::Upper)?],
            range,
            generator,
            slope,
        })
    }

    /// An irrational constant c in the slope hides signs from the kernel. So failing a direct
    /// solution, it takes the conjugate of f(x) - cx at y - c.
    fn branch(&self, region: &Region, y: &Name) -> Option<Branch> {
        let x = Name::from(GENERATOR_VARIABLE);
        let parts = self.slope.collect_by(|atom, _| atom.mentions(&x));
        let constant = parts.into_iter().find(|(monomial, _)| monomial.is_one());
        let offsets = [Term::zero()]
            .into_iter()
            .chain(constant.map(|(_, constant)| constant));

        for offset in offsets {
            let level = Piece {
                range: self.range.clone(),
                generator: &self.generator - offset.times(&Term::var(&x)).ok()?,
                slope: &self.slope - &offset,
                slopes: (self.slopes.clone()).map(|slope| Some(slope? - &offset)),
            };
            if let Some([formula, maximiser]) = level.conjugate(region, y) {
                let shifted = |expr: &Expr| shifted(region, expr, y, &offset);
                return Some(Branch {
                    formula: shifted(&formula),
                    end: self.slopes[1].as_ref().map(Term::written),
                    maximiser: Some(shifted(&maximiser)),
                });
            }
        }
        None
    }

    /// xy - f(x) is concave, so it is greatest where f'(x) = y. Gives its value there, and that x.
    fn conjugate(&self, region: &Region, y: &Name) -> Option<[Expr; 2]> {
        let (x, target) = (Name::from(GENERATOR_VARIABLE), Term::var(y));
        let mut between = region.with_variable(y, Range::default());
        let [lowest, highest] = &self.slopes;
        let rooms = [
            lowest.as_ref().map(|lowest| &target - lowest),
            highest.as_ref().map(|highest| highest - &target),
        ];
        for room in rooms.into_iter().flatten() {
            between = between.assuming(&room, Signs::POSITIVE).ok()?;
        }

        let guesses = self.guesses(&between, &target);
        let point =
            (guesses.into_iter()).find(|point| self.inverts(&between, point, y) == Some(true))?;
        let value = between.substitute(&self.generator, &[(x, point.clone())]);
        let conjugate = point.times(&target).ok()? - value.ok()?;

        let shortest = |term: Term| {
            let (unit, core) = term.cleared().ok()?;
            let is_negative = |factor: &Term| between.is_nonpositive(factor);
            [unit.times(&core).ok()?.expanded().ok()?, term]
                .map(|form| notation::factored(&form, is_negative))
                .into_iter()
                .min_by_key(|form| form.to_string().len())
        };
        Some([shortest(conjugate)?, shortest(point)?])
    }

    /// Whether f'(point) = y, with the point in the piece. It is continuous in y, and can leave the
    /// piece only where y is the slope at an end. So it is enough that it is inside for one y.
    fn inverts(&self, between: &Region, point: &Term, y: &Name) -> Option<bool> {
        let x = Name::from(GENERATOR_VARIABLE);
        let slope_at =
            |point: &Term| between.substitute(&self.slope, &[(x.clone(), point.clone())]);
        if !(slope_at(point).ok()? - Term::var(y)).vanishes().ok()? {
            return Some(false);
        }
        if between.require_within(point, &self.range).is_ok() {
            return Some(true);
        }

        let centre = Term::from(middle(&self.range));
        let back = between.substitute(point, &[(y.clone(), slope_at(&centre).ok()?)]);
        (back.ok()? - centre).vanishes().ok()
    }

    /// Solutions of f'(x) = y, from forms of that equation which may have x in one place.
    fn guesses(&self, between: &Region, target: &Term) -> Vec<Term> {
        let x = Name::from(GENERATOR_VARIABLE);
        let inside = between.with_variable(&x, self.range.clone());
        let mut equations = vec![&self.slope - target];
        equations.extend(self.integrated(&inside).map(|slope| slope - target));
        equations.extend(self.roots(&inside, target));
        let mut points = Vec::new();
        for equation in equations {
            points.extend(solve(&equation, &x, between));
        }

        // With the distance from a joint for x, a power of that distance is a single summand.
        let distances = between.with_ratio();
        for (joint, inward) in [(self.range.lower(), 1), (self.range.upper(), -1)] {
            let Some(joint) = joint.filter(|joint| joint.is_positive()) else {
                continue;
            };
            let at = |distance: &Term| distance.scaled(&inward.into()) + Term::from(joint.clone());
            if let Ok(slope) = distances.substitute(&self.slope, &[(x.clone(), at(&Term::var(&x)))])
            {
                points.extend(solve(&(slope - target), &x, between).as_ref().map(at));
            }
        }
        points
    }

    /// f' with `x` in one place, when f'' is a multiple of a power of a linear function.
    fn integrated(&self, inside: &Region) -> Option<Term> {
        let x = Name::from(GENERATOR_VARIABLE);
        let second = self.slope.derivative(&x).ok()?;
        let moving = Vec::from_iter(second.collect_by(|atom, _| atom.mentions(&x)).into_keys());
        let [moving] = &moving[..] else {
            return None;
        };
        let [(atom, exponent)] = moving.factors() else {
            return None;
        };

        // The integral of c u^r, for a linear u, is c u^(r+1)/((r+1) u').
        let (line_slope, _) = Term::atom(atom.clone()).linear_in(&x)?;
        let rate = line_slope.scaled(&(exponent + Rat::ONE));
        let raised = second.times(&Term::atom_power(atom.clone(), &Rat::ONE).ok()?);
        let primitive = raised
            .ok()?
            .times(&inside.power(&rate, &-Rat::ONE).ok()?)
            .ok()?;

        let centre = [(x, Term::from(middle(&self.range)))];
        let constant = inside
            .substitute(&(&self.slope - &primitive), &centre)
            .ok()?;
        Some(primitive + constant)
    }

    /// Both sides of f'(x) = y to the power 1/r, for each r of which f' may be a power: that of a
    /// radical in it, or 2 or 3.
    fn roots(&self, inside: &Region, target: &Term) -> Vec<Term> {
        let mut exponents = vec![Rat::from(2), Rat::from(3)];
        for (atom, exponent) in self.slope.powers() {
            if matches!(atom, Atom::Base(_)) && atom.mentions(GENERATOR_VARIABLE) {
                exponents.push(exponent.clone());
            }
        }

        let sign = Rat::from(if inside.is_nonpositive(target) { -1 } else { 1 });
        let mut equations = Vec::new();
        for exponent in exponents {
            // On the piece, the slope has the sign of y.
            let informed = inside.assuming(&self.slope.scaled(&sign), Signs::POSITIVE);
            let of_slope = informed
                .and_then(|informed| informed.power(&self.slope.scaled(&sign), &exponent.recip()));
            if let (Ok(left), Ok(right)) = (
                of_slope,
                inside.power(&target.scaled(&sign), &exponent.recip()),
            ) {
                equations.push(left - right);
            }
        }
        equations
    }
}
