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
        let mut member: Vec<(Name, Expr)> = Vec::new();
        for (name, range) in &domain.ranges {
            let value = at_witness(name).map_or(middle(range), |value| from_rug(&value));
            member.push((name.clone(), Expr::rational(&value)));
        }
        let generator = parser.generator(&self.statement.claim)?.substitute(&member);
        let [larger, smaller] = log_sides(&generator)?;
        let exponent = log10(Expr::var(GENERATOR_VARIABLE))?;
        let witness = at_witness(GENERATOR_VARIABLE).map(|x| vec![x]);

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
        let curve = |label: &str, style: Style, side: &Formula| {
            PlotSeries::new(label, style, points.iter().map(|x| at(side, x)))
        };
        let mut series = vec![
            curve("f''(x), which must be the larger", Style::Curve(0), &larger),
            curve(
                "27 f''(1) / (3 - (x-1) f'''(1)/f''(1))³",
                Style::Curve(2),
                &smaller,
            ),
        ];

        // The smaller side has a pole where its bracket is 0, so it counts only up to 1000 f''(1).
        let capped = coordinates(&series[1..], 1)
            .map(|height| height.min(value_at(&larger, &[1.into()]) + 3.0));
        let heights = coordinates(&series[..1], 1).chain(capped);
        let up = Axis::around("each side of (34)", heights, 0.06, true);
        if let (Some(whole), Some(x)) = (self.condition34.witness(), witness) {
            let label = format!("witness: {whole}");
            series.push(PlotSeries::new(label, Style::Marker, [at(&larger, &x)]));
        }

        let verdict = self.condition34.verdict();
        let remark = if member.is_empty() {
            ""
        } else {
            "; one member"
        };
        let title = format!("(34) {verdict}{remark}: {generator}");
        Ok(Figure {
            title,
            caption: "The lower side is drawn where its bracket is positive.".into(),
            axes: [across, up],
            series,
        })
    }
}

/// log₁₀ of an expression in x.
fn log10(expr: Expr) -> Result<Formula, Error> {
    let log = |expr| Expr::call(Function::Log, [expr]);
    Formula::new(
        &(log(expr) / log(Expr::integer(10))),
        &[GENERATOR_VARIABLE.into()],
    )
}

/// log₁₀ of each side of (34): f''(x) >= 27 f''(1) / (3 - (x-1) f'''(1)/f''(1))³.
fn log_sides(generator: &Expr) -> Result<[Formula; 2], Error> {
    let Some(terms) = derivatives(&formula_of(generator)?) else {
        return Err(Error::new(
            "(34) has no sides to plot, since it needs f''(1) > 0 and f'''(1)",
        ));
    };
    let [second, f2, f3] = terms.map(|term| Expr::from(&term));
    let x = Expr::var(GENERATOR_VARIABLE);
    let bracket = Expr::integer(3) - (x - Expr::integer(1)) * f3 / f2.clone();
    Ok([
        log10(second)?,
        log10(Expr::integer(27) * f2 / bracket.pow(Expr::integer(3)))?,
    ])
}

/// f'', f''(1) and f'''(1), if they exist and f''(1) is evidently not negative.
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
    region.is_nonpositive(&-&f2).then_some([second, f2, f3])
}
