//! The items of the proposition that give a best constant, a bound or a formula.

use pinsker_kernel::Region;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name};

use super::item::Item;
use super::math::{claim, constant, display, instance, interval, listed, math};
use crate::decide::{Best, Outcome};
use crate::paper::generator::{
    BoundInTv, Conjugate, Extreme, Full, Infimum, LowerBound, Pairs, times_square_of_tv,
};
use crate::report::latex::digits;

/// The pairs, as a phrase that follows "approached" or "attained".
fn pairs(pairs: &Pairs) -> String {
    match pairs {
        Pairs::RatioTendsTo(point) => format!(r"as \(r \to {}\)", digits(point)),
        Pairs::RareLetter(ratio) => format!(r"at \(r = {ratio}\)"),
        Pairs::Disjoint => "on disjoint laws".into(),
        Pairs::NearUniform => r"as \(P\) tends to \(Q = (1/2, 1/2)\)".into(),
        Pairs::NearEachOther => r"as \(P\) tends to a suitable \(Q\) on two letters".into(),
        Pairs::OnTwoLetters(laws) => {
            let [p, q] = laws
                .each_ref()
                .map(|law| law.each_ref().map(math).join(", "));
            format!(r"at \(P = \left({p}\right)\) and \(Q = \left({q}\right)\)")
        }
        Pairs::Witness(witness) => format!("at {}", instance(witness)),
    }
}

/// A table in a display. The first row is its heading.
fn array(rows: &[Vec<String>]) -> String {
    let mut lines = Vec::from_iter(rows.iter().map(|row| row.join(" & ") + r" \\"));
    lines.insert(1, r"\hline".into());
    format!(
        "\\[ \\renewcommand{{\\arraystretch}}{{1.4}}\\begin{{array}}{{{}}}\n{}\n\\end{{array}} \\]",
        "c".repeat(rows[0].len()),
        lines.join("\n")
    )
}

/// The pair that is below the upper end of an enclosure.
fn upper_end(best: &Best) -> Option<String> {
    let (_, refuted) = best.refuted()?;
    Some(instance(refuted.witness()?))
}

impl Infimum {
    fn latex(&self) -> String {
        match self {
            Infimum::Closed { value, .. } => constant(value),
            Infimum::Enclosed(best) => interval(best.enclosure()),
        }
    }

    /// The item on the best constant in a Pinsker inequality. `above_parabola` derives that from
    /// the next item.
    pub(super) fn pinsker<'a>(&'a self, above_parabola: Option<&'a Outcome>) -> Item<'a> {
        let (value, bound, near) = match self {
            Infimum::Closed {
                value,
                bound,
                pairs,
            } => (value, bound, pairs),
            Infimum::Enclosed(best) => return enclosed_pinsker(best),
        };
        let verb = if near.are_fixed() {
            "attained"
        } else {
            "approached"
        };
        let sharpness = format!("The constant is {verb} {}.", pairs(near));

        let inequality = value.formula.as_ref().map_or(String::new(), |formula| {
            display(r"D_f \ge", &times_square_of_tv(formula.clone()), "")
        });
        let item = Item::new(format!(
            "The Pinsker inequality\n{inequality}\nholds, and its constant is the best possible."
        ));

        match bound {
            LowerBound::Gilardoni => item
                .since(
                    r"By Gilardoni's theorem, (34) gives \(D_f \ge 2\,f''(1)\,\mathrm{TV}^{2}\).",
                )
                .since(sharpness),
            LowerBound::Proved(_) if let Some(proof) = above_parabola => {
                let reduction = format!(
                    r"By the next item, it is enough that {} for \(0 \le v \le 1\).",
                    claim(proof)
                );
                item.since(reduction).by(proof).since(sharpness)
            }
            LowerBound::Proved(proof) => item.by(proof).new_paragraph().since(sharpness),
            LowerBound::Zero => Item::new(
                r"There is no \(c > 0\) with \(D_f \ge c\,\mathrm{TV}^{2}\).",
            )
            .since(format!(
                r"The ratio \(D_f/\mathrm{{TV}}^{{2}}\) tends to 0 {}.",
                pairs(near)
            )),
        }
    }
}

fn enclosed_pinsker(best: &Best) -> Item<'_> {
    let mut item = Item::new(format!(
        r"The greatest \(c\) with \(D_f \ge c\,\mathrm{{TV}}^{{2}}\) is in \({}\).",
        interval(best.enclosure())
    ));
    if let Some((value, proof)) = best.proved() {
        let opening = format!(r"We prove the inequality for \(c = {}\).", digits(value));
        item = item.since(opening).by(proof).new_paragraph();
    }
    match upper_end(best) {
        Some(pair) => item.since(format!("At the upper end it fails for {pair}.")),
        None => item.since("No divergence is negative."),
    }
}

impl BoundInTv {
    pub(super) fn item(&self) -> Item<'_> {
        let tv = r"\mathrm{TV}";
        let range = self.attained.as_ref().map(|attained| {
            let (from, to) = attained.ends();
            let start = if from.is_zero() { "<" } else { r"\le" };
            let end = if *to == Rat::ONE { "<" } else { r"\le" };
            format!(r"\({from} {start} {tv} {end} {to}\)")
        });
        // The formula has a value between the ends, and may have none at them.
        let inside = format!(r"\(0 < {tv} < 1\)");
        let domain = match &range {
            Some(range) if self.is_conditional() => range,
            _ if self.proof.leaves_out => &inside,
            _ => "all laws",
        };
        let bound = format!("For {domain},\n{}", display(r"D_f \ge", &self.formula, "."));

        let (Some(attained), Some(range)) = (&self.attained, &range) else {
            return Item::new(bound).by(&self.proof);
        };
        let variations = match range == domain {
            true => "such total variation".into(),
            false => format!("total variation with {range}"),
        };
        let statement = format!(
            "{bound}\nThis is the least \\(D_f\\) at each {variations}. It is attained {}.",
            pairs(&attained.pairs)
        );
        let equality = "Substituting the two laws gives equality.";
        Item::new(statement)
            .by(&self.proof)
            .new_paragraph()
            .since(equality)
    }
}

impl Extreme {
    fn latex(&self) -> String {
        self.exact.as_ref().map_or(interval(&self.number), constant)
    }
}

const RARE_LETTER: &str = "On two letters, give the first the ratio \\(P(x)/Q(x) = r\\), and let \
    its masses tend to 0. Then \\(D_f/D\\) tends to the quotient of the two generators at \\(r\\), \
    each less its tangent at 1 on the other side of 1. So pairs approach each value and each limit \
    of that quotient.";

impl Full {
    pub(super) fn comparison_table(&self) -> Option<Item<'_>> {
        let heading = ["D", r"\text{generator}", r"\inf D_f/D", r"\sup D_f/D"];
        let mut rows = vec![heading.map(String::from).to_vec()];
        let (mut unbounded, mut bounded) = (Vec::new(), Vec::new());
        for comparison in &self.comparisons {
            let other = Expr::divergence(comparison.other, []);
            let generator = Region::default().formula_of(&other).ok()?;
            let (name, [lower, upper]) = (math(&other), &comparison.extremes);
            rows.push(vec![
                name.clone(),
                math(&generator),
                lower.latex(),
                upper.latex(),
            ]);

            for extreme in [lower, upper] {
                match (&extreme.proof, &extreme.exact, &extreme.near) {
                    (None, Some(limit), Some(near)) => unbounded.push(format!(
                        r"\(D_f/{name} \to {}\) {}",
                        constant(limit),
                        pairs(near)
                    )),
                    _ => bounded.push((name.clone(), extreme)),
                }
            }
        }

        let mut item = Item::new("").since(RARE_LETTER);
        if !unbounded.is_empty() {
            item = item.since(format!("Thus {}.", listed(&unbounded)));
        }
        for (name, extreme) in bounded {
            item = with_extreme(item.new_paragraph(), &name, extreme);
        }

        let is_closed = |extreme: &Extreme| extreme.exact.is_some();
        let are_closed = self
            .comparisons
            .iter()
            .flat_map(|row| &row.extremes)
            .all(is_closed);
        let note = if are_closed {
            ""
        } else {
            " Where an interval stands, it holds the constant."
        };
        item.statement = format!(
            "The best constants in \\(c\\,D \\le D_f \\le C\\,D\\) are as follows, for five \
             divergences \\(D\\). A constant 0 or \\(\\infty\\) says that there is no such \
             bound.{note}\n{}",
            array(&rows)
        );
        (!self.comparisons.is_empty()).then_some(item)
    }

    /// The least values that no bound of the proposition gives.
    pub(super) fn least_values(&self) -> Option<Item<'_>> {
        let heading = [r"\mathrm{TV}", r"\inf D_f"];
        let enclosed = self
            .least_at_tv
            .iter()
            .filter(|(_, least)| matches!(least, Infimum::Enclosed(_)));
        let opening = "At these total variations, the least \\(D_f\\) is in the interval shown.";
        table_of_infima(opening, heading.map(String::from), enclosed)
    }

    pub(super) fn pinsker_constants(&self) -> Option<Item<'_>> {
        let parameter: &Name = &self.ranges.first()?.parameter;
        let heading = [
            math(&Expr::var(parameter)),
            r"\inf D_f/\mathrm{TV}^{2}".into(),
        ];
        let opening = "These members fail Gilardoni's condition. The best constant in their \
                       Pinsker inequality is the number shown, or is in the interval.";
        table_of_infima(opening, heading, self.pinsker.iter())
    }
}

/// Adds the proof of a bound on the ratio of D_f to another divergence, and of its sharpness.
fn with_extreme<'a>(mut item: Item<'a>, other: &str, extreme: &'a Extreme) -> Item<'a> {
    if let Some(proof) = &extreme.proof {
        item = item
            .since(format!(r"\emph{{Proof that}} {}.", claim(proof)))
            .by(proof);
    }
    match (extreme.near.as_ref().map(pairs), &extreme.exact) {
        (Some(near), Some(_)) => item.since(format!("The constant is approached {near}.")),
        (Some(near), None) => item.since(format!(
            r"The other end of the interval comes from \(D_f/{other}\) {near}."
        )),
        (None, _) => item,
    }
}

/// The proofs of these bounds are long case divisions, so only their witnesses are printed.
fn table_of_infima<'a>(
    opening: &str,
    heading: [String; 2],
    infima: impl Iterator<Item = &'a (Rat, Infimum)>,
) -> Option<Item<'a>> {
    let mut rows = vec![heading.to_vec()];
    let mut item = Item::new("").since(
        "Each positive lower bound has a proof that was checked by computer, and is not printed.",
    );
    for (at, infimum) in infima {
        rows.push(vec![at.to_string(), infimum.latex()]);
        let ending = match infimum {
            Infimum::Closed { pairs: near, .. } => {
                Some(format!("the value is approached {}", pairs(near)))
            }
            Infimum::Enclosed(best) => {
                upper_end(best).map(|pair| format!("the upper end comes from {pair}"))
            }
        };
        if let Some(ending) = ending {
            item = item.since(format!(r"For \({} = {at}\), {ending}.", heading[0]));
        }
    }
    item.statement = format!("{opening}\n{}", array(&rows));
    (rows.len() > 1).then_some(item)
}

impl Conjugate {
    pub(super) fn item(&self) -> Option<Item<'static>> {
        self.branches.first()?;
        let y = math(&Expr::var(&self.variable));
        let mut item = Item::new("").since(format!(
            r"Since \(f\) is convex, \(x{y} - f(x)\) is greatest where \({y}\) is a slope of \(f\)."
        ));

        let (mut cases, mut start) = (Vec::new(), None);
        if let Some((lowest, value)) = &self.flat {
            cases.push(format!(r"{}, & {y} \le {}", math(value), math(lowest)));
            start = Some(math(lowest));
        }
        let highest = self.upper.as_ref().map(|(highest, _)| math(highest));
        for branch in &self.branches {
            let end = match (&branch.end, &highest) {
                (Some(end), _) => format!(r" \le {}", math(end)),
                (None, Some(highest)) => format!(" < {highest}"),
                (None, None) => String::new(),
            };
            let range = match &start {
                Some(start) if end.is_empty() => format!("{y} > {start}"),
                Some(start) => format!("{start} < {y}{end}"),
                None if end.is_empty() => format!(r"-\infty < {y} < \infty"),
                None => format!("{y}{end}"),
            };
            cases.push(format!("{}, & {range}", math(&branch.formula)));
            item = item.since(match &branch.maximiser {
                Some(point) => format!(r"For \({range}\), that is at \(x = {}\).", math(point)),
                None => format!(r"For \({range}\), that is at a kink of \(f\)."),
            });
            start = branch.end.as_ref().map(math);
        }

        let mut ending = String::new();
        if let (Some(highest), Some((_, is_finite))) = (&highest, &self.upper) {
            let relation = if *is_finite == Some(false) {
                r"\ge"
            } else {
                ">"
            };
            cases.push(format!(r"\infty, & {y} {relation} {highest}"));
            if *is_finite != Some(false) {
                ending = format!("\nAt \\({y} = {highest}\\), it is its limit from the left.");
            }
        }
        if self.flat.is_some() || highest.is_some() {
            item = item.since(r"Beyond the slopes of \(f\), the function is monotone in \(x\).");
        }

        let formula = match (&cases[..], &self.branches[..]) {
            ([_], [only]) => math(&only.formula) + ".",
            _ => format!(
                "\\begin{{cases}}\n{}.\n\\end{{cases}}",
                cases.join(", \\\\\n")
            ),
        };
        item.statement = format!(
            "The conjugate \\(f^{{*}}({y}) = \\sup_{{x>0}} (x{y} - f(x))\\) is\n\
             \\[ f^{{*}}({y}) = {formula} \\]{ending}"
        );
        Some(item)
    }
}
