//! The form of one row in the table of functions.

use crate::exact::Exhausted;
use crate::real::bounds::Enclosure;
use crate::real::extended::Extended;
use crate::real::region::Region;
use crate::real::series::{Expander, Series};
use crate::rejection::Rejection;
use crate::signs::Signs;
use crate::terms::Term;

/// What the kernel knows of a function f. Each argument u is in its domain.
pub struct Calculus {
    /// The terms that are positive exactly where u is in the domain.
    pub margins: fn(&Term) -> Result<Vec<Term>, Exhausted>,
    /// Whether all the values of u are certainly in the domain.
    pub is_inside: fn(&Enclosure) -> bool,
    /// f(u), in normal form.
    pub at: fn(&Region, &Term) -> Result<Term, Rejection>,
    /// The limit of f at `inf` for `true`, and at `-inf` for `false`, if it has one.
    pub at_infinity: fn(bool) -> Option<Extended>,
    /// Every sign that f(u) can take on the region.
    pub signs: fn(&Region, &Term) -> Result<Signs, Rejection>,
    /// f'(u).
    pub derivative: fn(&Term) -> Result<Term, Exhausted>,
    /// Enclosures of the k-th derivative over k!, at all the values of u, for k from 0 to an order.
    pub taylor: fn(&Enclosure, usize) -> Vec<Enclosure>,
    /// The asymptotic expansion of f(u), from that of u.
    pub series: fn(&Expander, Series) -> Result<Series, Rejection>,
}
