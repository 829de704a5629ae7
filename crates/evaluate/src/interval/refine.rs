//! Raises the precision until a number has the digits that were asked for.

use std::time::{Duration, Instant};

use pinsker_kernel::exact::meter;

use super::certified::Certified;
use super::decimal::{Number, bits_for};
use super::enclosure::with_precision;
use super::value::Value;

/// The working precision doubles up to this many bits, or four times the first if that is more.
const PRECISION_CAP: u32 = 1 << 15;
/// Up to this many digits, one operation of MPFR is brief.
const BRIEF_DIGITS: usize = 2000;

/// The first precision to try.
pub fn precision_for(digits: usize) -> u32 {
    (bits_for(digits) + 24).next_multiple_of(64)
}

impl Number {
    /// Raises the precision until `compute` gives `digits` digits, it fails for good, or `go_on`
    /// says no. `compute` gives `None` when it cannot decide at the precision in force.
    #[doc(hidden)]
    pub fn refine_bounds<E>(
        digits: usize,
        mut go_on: impl FnMut() -> bool,
        mut compute: impl FnMut() -> Result<Option<[Value<Certified>; 2]>, E>,
    ) -> Result<Option<Number>, E> {
        let mut at = |bits: u32, digits: usize| {
            let start = Instant::now();
            let number = with_precision(bits, || {
                Ok(compute()?.map(|[lo, hi]| Number::between(&lo, &hi, digits)))
            })?;
            Ok((number, start.elapsed()))
        };
        let has_time = |needed: Duration| {
            meter::deadline()
                .is_none_or(|end| needed < end.saturating_duration_since(Instant::now()))
        };

        // MPFR cannot be interrupted. So under a deadline, fewer digits are timed first, and kept
        // in reserve.
        let (mut best, mut before) = (None, Duration::MAX);
        let rehearsals = (0..)
            .take_while(|k| digits >> (2 * k) > BRIEF_DIGITS && meter::deadline().is_some())
            .count();
        for quarters in (1..=rehearsals as u32).rev() {
            let (number, time) = at(
                precision_for(digits >> (2 * quarters)),
                digits >> (2 * quarters),
            )?;
            let is_exact = number
                .as_ref()
                .is_some_and(|number| number.exact().is_some());
            best = number.map(|number| number.short_of(digits)).or(best);

            // Four times the digits take about 8 times as long, and at most about 30 times.
            if is_exact || has_time(time.saturating_mul(30u32.saturating_pow(quarters))) {
                break;
            }
            if !has_time(
                time.mul_f64(
                    time.div_duration_f64(before.max(Duration::from_nanos(1)))
                        .clamp(6.0, 30.0),
                ),
            ) {
                return Ok(best);
            }
            before = time;
        }

        let mut bits = precision_for(digits);
        loop {
            let (number, time) = at(bits, digits)?;
            (best, bits) = (number.or(best), 2 * bits);
            // Cancellation has cost digits, so the precision doubles, if there is time for that.
            let may_go_on =
                bits <= PRECISION_CAP.max(4 * precision_for(digits)) && has_time(2 * time);
            if best.as_ref().is_some_and(Number::is_accurate) || !may_go_on || !go_on() {
                return Ok(best);
            }
        }
    }
}
