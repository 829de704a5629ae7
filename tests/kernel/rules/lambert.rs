//! Lambert's W: its rule, and its identities.

use super::{accepts, rejects};

#[test]
fn lambert() {
    accepts(&[
        (
            "lambertw(x) <= x | x in [0,1]",
            "subtract; lambert 'of':'lambertw(x)','bound':'upper'; evident; evident",
        ),
        (
            "lambertwm1(x) <= -2 | x in [-1/4,0)",
            "subtract; lambert 'of':'lambertwm1(x)','bound':'upper'; evident; evident",
        ),
    ]);
    rejects(&[
        (
            "a bound that is too low",
            "lambertw(x) <= 1/2 | x in [0,1]",
            "subtract; lambert 'of':'lambertw(x)','bound':'upper'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a bound that is too high",
            "lambertw(x) >= 1/2 | x in [0,1]",
            "subtract; lambert 'of':'lambertw(x)','bound':'lower'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a bound on the other branch",
            "lambertw(x) <= -9 | x in [-1/4,-1/8]",
            "subtract; lambert 'of':'lambertw(x)','bound':'upper'; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "the same for the lower branch",
            "lambertwm1(x) >= 0 | x in [-1/4,-1/8]",
            "subtract; lambert 'of':'lambertwm1(x)','bound':'lower'; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "the lower branch decreases",
            "lambertwm1(x) >= -2 | x in [-1/4,0)",
            "subtract; lambert 'of':'lambertwm1(x)','bound':'lower'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "strict where it is attained",
            "lambertw(x) < x | x in [0,1]",
            "subtract; lambert 'of':'lambertw(x)','bound':'upper'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "another function",
            "log(x) >= 0 | x in (0,1)",
            "subtract; lambert 'of':'log(x)','bound':'lower'",
            at_step!(2, NotLambert),
        ),
        (
            "a value outside the domain",
            "x >= 0 | x in [-1,1]",
            "subtract; lambert 'of':'lambertw(x)','bound':'lower'",
            at_step!(2, NeedsSign),
        ),
    ]);
}

#[test]
fn identities() {
    accepts(&[
        ("lambertw(2*e^2) == 2", "subtract; evident; evident"),
        ("lambertwm1(-1/e) == -1", "subtract; evident; evident"),
        (
            "lambertw(x)*exp(lambertw(x)) == x | x in (0,inf)",
            "subtract; evident; evident",
        ),
        (
            "log(-lambertwm1(x))+lambertwm1(x) == log(-x) | x in (-1/3,0)",
            "subtract; evident; evident",
        ),
    ]);
    rejects(&[
        (
            "w is on the other branch",
            "lambertw(-2/e^2) <= -2",
            "subtract; evident",
            at_step!(2, NeedsSign),
        ),
        (
            "the same for the lower branch",
            "lambertwm1(-1/2*exp(-1/2)) >= -1/2",
            "subtract; evident",
            at_step!(2, NeedsSign),
        ),
        (
            "below the branch point",
            "lambertw(-0.368) <= 0",
            "subtract",
            at_step!(1, NeedsSign),
        ),
        (
            "the lower branch at 0",
            "lambertwm1(0) <= 0",
            "subtract",
            at_step!(1, NeedsSign),
        ),
        (
            "the lower branch beyond 0",
            "lambertwm1(x) <= 0 | x in [-1/4,1]",
            "subtract",
            at_step!(1, NeedsSign),
        ),
        (
            "the branches differ",
            "lambertw(x) <= lambertwm1(x) | x in (-1/3,0)",
            "subtract; evident",
            at_step!(2, NeedsSign),
        ),
    ]);
}
