//! The words by which a heading or a label says what it is. Each list is separated by spaces.

/// A column of masses, counts or weights.
pub(super) const VALUE: Words = Words(
    "p q count counts cnt n freq frequency frequencies prob probs probability probabilities \
     proportion proportions share shares fraction percent percentage pct % mass masses weight \
     weights pmf density total size occurrences train test training testing anzahl häufigkeit \
     anteil effectif",
);
/// The words of `VALUE` for a number of observations and nothing else.
pub(super) const COUNT: Words =
    Words("count counts cnt freq frequency frequencies occurrences anzahl häufigkeit effectif");
/// The words of `VALUE` that also head what was measured or counted, as in `n,observed`.
pub(super) const MEASURE: Words = Words("n size mass weight total");
/// A column whose numbers can only be labels.
pub(super) const CLASS: Words =
    Words("label class category name token symbol letter code digit var1 klasse kategorie");
/// A column of labels. Some of these head a lone column of numbers too.
pub(super) const LABEL: Words = Words(
    "label labels class classes category categories target targets outcome outcomes name names \
     token tokens word words symbol letter level bin bins state code digit var1 v1 k x y z value \
     values klasse kategorie",
);
/// A column that tells rows apart, and may only number them.
pub(super) const INDEX: Words = Words("index idx id key row rownames unnamed:_0 ...1 # no nr");
/// A column that says something about each row, and is no part of the data.
pub(super) const REMARK: Words =
    Words("note notes remark remarks comment comments description source unit units");
/// The label of a total.
pub(super) const TOTAL: Words = Words("total totals sum grand_total gesamt summe gesamtergebnis");
/// What programs write for a missing value.
pub(super) const MISSING: Words = Words("na n/a nan null none #n/a <na> - ?");

/// A column of step sizes.
pub const STEP_SIZE: Words = Words("eta η lr learning_rate step_size stepsize");
/// A column of noise levels.
pub const NOISE: Words = Words("sigma σ noise");
/// A column with the sample of each step.
pub const SAMPLE: Words = Words("sample samples path u");
/// A column that numbers the steps.
pub(super) const STEP: Words = Words("t step steps iteration iter epoch");
/// A column that may number the steps.
pub(super) const UPDATE: Words = Words("update updates batch iterations iters");

/// A list of words, in lower case, with `_` for a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words(&'static str);

impl Words {
    /// Whether the cell is one of the words, in any case, and perhaps before a colon or a unit in
    /// brackets.
    pub(super) fn has(self, cell: &str) -> bool {
        let stem = cell
            .split(['(', '['])
            .next()
            .unwrap_or(cell)
            .trim_end_matches([':', ' ']);
        if stem.len() > 20 {
            return false;
        }

        let Words(list) = self;
        let word = stem.to_lowercase().replace(' ', "_");
        list.split_whitespace().any(|known| known == word)
    }

    /// The first word, which is the usual one.
    pub(super) fn first(self) -> &'static str {
        let Words(list) = self;
        list.split(' ').next().unwrap_or_default()
    }
}

/// Whether the cell is a word that commonly heads a column.
pub(super) fn is_heading_word(cell: &str) -> bool {
    [VALUE, LABEL, STEP_SIZE, NOISE, SAMPLE, STEP]
        .iter()
        .any(|words| words.has(cell))
}
