//! Both sides of condition (34).

use pinsker_error::Error;
use pinsker_evaluate::interval::from_rug;
use pinsker_evaluate::{Formula, formula_of};
use pinsker_kernel::Region;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, GENERATOR_VARIABLE, Name};
use pinsker_kernel::terms::Term;
use rug::Rational;
use rug::ops::Pow;

use super::{Axis, Figure, PlotSeries, Style, coordinates, value_at};
use crate::decide::Options;
use crate::notation;
use crate::paper::generator::GeneratorReport;
use crate::search::numeric::{from_float, middle};

impl GeneratorReport {
    /// Both sides of (34), with any witness. For a family it shows the member that was refuted, or
    /// else one from the middle. It is an error if f''(1) is not positive, or f'''(1) does not
    /// exist.
    pub fn plot(&self) -> Result<Figure, Error> {
        Options::default()
            .steps(30_000_000)
            .run(|| self.sides_of_34())
    }

    fn sides_of_34(&self) -> Result<Figure, Error> {
        let (domain, parser) = notation::parser(&self.statement)?;
        let at_witness = |name: &str| self.condition34.witness()?.exact(name).cloned();
        let member: Vec<(Name, Expr)> = domain
            .ranges
            .iter()
            .map(|(name, range)| {
                (
                    name.clone(),
                    Expr::rational(&at_witness(name).map_or(middle(range), |v| from_rug(&v))),
                )
            })
            .collect();
        let generator = parser.generator(&self.statement.claim)?.substitute(&member);
        let [second, f2, f3] = derivatives(&formula_of(&generator)?)
            .ok_or_else(|| {
                Error::new("(34) has no sides to plot, since it needs f''(1) > 0 and f'''(1)")
            })?
            .map(|term| Expr::from(&term));
        let x = Expr::var(GENERATOR_VARIABLE);
        let bracket = Expr::integer(3) - (x.clone() - Expr::integer(1)) * f3 / f2.clone();
        let log10 = |expr: Expr| {
            let log = |expr| Expr::call(Function::Log, [expr]);
            Formula::new(
                &(log(expr) / log(Expr::integer(10))),
                &[GENERATOR_VARIABLE.into()],
            )
        };
        let sides = [
            log10(second)?,
            log10(Expr::integer(27) * f2 / bracket.pow(Expr::integer(3)))?,
        ];
        let (exponent, witness) = (log10(x)?, at_witness(GENERATOR_VARIABLE).map(|x| vec![x]));

        let place = witness.as_ref().map(|witness| value_at(&exponent, witness));
        let across = Axis::around("x", [-1.5, 1.5].into_iter().chain(place), 0.08, true);
        let power_of_ten = |k: f64| {
            vec![from_float(10f64.powf(k.fract())) * Rational::from(10).pow(k.trunc() as i32)]
        };
        let mut points: Vec<Vec<Rational>> = across
            .steps(300)
            .map(power_of_ten)
            .chain(witness.clone())
            .collect();
        points.sort();
        let at = |side: &Formula, point: &[Rational]| {
            [value_at(&exponent, point), value_at(side, point)]
        };
        let labels = [
            "f''(x), which must be the larger",
            "27 f''(1) / (3 - (x-1) f'''(1)/f''(1))³",
        ];
        let curve = |k: usize| {
            PlotSeries::new(
                labels[k],
                Style::Curve(2 * k),
                points.iter().map(|x| at(&sides[k], x)),
            )
        };
        let mut series = vec![curve(0), curve(1)];
        let up = Axis::around(
            "each side of (34)",
            coordinates(&series[..1], 1).chain(
                coordinates(&series[1..], 1).map(|v| v.min(value_at(&sides[0], &[1.into()]) + 3.0)),
            ),
            0.06,
            true,
        );
        let label = self
            .condition34
            .witness()
            .map(|witness| format!("witness: {witness}"));
        series.extend(
            label
                .zip(witness)
                .map(|(label, x)| PlotSeries::new(label, Style::Marker, [at(&sides[0], &x)])),
        );
        let verdict = self.condition34.verdict();
        let title = format!(
            "(34) {verdict}{}: {generator}",
            if member.is_empty() {
                ""
            } else {
                "; one member"
            }
        );
        Ok(Figure {
            title,
            caption: "The lower side is drawn where its bracket is positive.".into(),
            axes: [across, up],
            series,
        })
    }
}

/// f'', f''(1) and f'''(1).
fn derivatives(formula: &Expr) -> Option<[Term; 3]> {
    let region = Region::default();
    let term = region.generator(formula).ok()?;
    let [_, _, f2, f3] =
        <[Term; 4]>::try_from(region.derivatives(&term, &Rat::ONE, 3).ok()?.coefficients).ok()?;
    let second = term
        .derivative(GENERATOR_VARIABLE)
        .ok()?
        .derivative(GENERATOR_VARIABLE)
        .ok()?;
    region.is_negative(&-&f2).then_some([second, f2, f3])
}
