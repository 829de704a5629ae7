//! The proved claim that makes each row of a table a bound.

/// The id of a claim, and the rows that rest on it.
pub type Claims = &'static [(&'static str, &'static [&'static str])];

/// The rows of Table I, whose generators meet condition (34).
const PINSKER_TYPE: &[&str] = &[
    "kl",
    "reverse-kl",
    "chi2",
    "hellinger",
    "js",
    "le-cam",
    "alpha-3/2",
];

/// For a user's generator, a Pinsker constant is proved beside the claim about total variation.
pub const ON_GAP: Claims = &[
    ("corollary-1/variation", &["interpolated"]),
    ("corollary-1/transport", &["interpolated-kl"]),
    ("corollary-2", &["wasserstein"]),
    ("corollary-3", &["tv", "f"]),
    ("corollary-3/information", &["tv-split"]),
    ("corollary-4/range", &["kl-sub-gaussian"]),
    ("corollary-5/bernstein", &["kl-sub-gamma"]),
    ("corollary-6", &["chi2-variance-prior"]),
    ("corollary-6/support", &["chi2-chain", "chi2-chain-prior"]),
    ("corollary-6/marginal", &["chi2-variance"]),
    ("corollary-7/corrected", PINSKER_TYPE),
    ("lemma-3/kl", &["kl-prior"]),
    ("lemma-3/chi2", &["chi2-prior"]),
    ("lemma-3/hellinger", &["hellinger-prior"]),
    ("lemma-3/alpha", &["alpha-3/2-prior"]),
    ("eq-42/all-samples", &["mi"]),
    ("eq-42", &["imi"]),
    ("eq-39", &["cmi"]),
    ("eq-40", &["cimi"]),
    (
        "theorem-2",
        &["icimi-kl-disintegrated", "icimi-hellinger-disintegrated"],
    ),
    ("theorem-2/averaged", &["icimi-kl", "icimi-hellinger"]),
    ("theorem-2/tv", &["icimi-f"]),
];

pub const ON_SHIFT: Claims = &[
    ("corollary-2/shift", &["wasserstein"]),
    ("table-3/tv", &["tv", "f"]),
    ("table-3/bounded", PINSKER_TYPE),
    ("table-3/tails/bernstein", &["kl-sub-gamma"]),
    ("table-3/variance", &["chi2-variance"]),
    ("eq-38", &["kl-sub-gaussian"]),
];

pub const GAUSSIAN: Claims = &[
    ("corollary-4/pooled", &["kl"]),
    ("corollary-6/pooled", &["chi2"]),
    ("corollary-6/marginal", &["chi2-variance"]),
];

pub const GAUSSIAN_SHIFT: Claims = &[
    ("corollary-4/pooled", &["kl"]),
    ("corollary-6/pooled", &["chi2"]),
    ("table-3/variance", &["chi2-variance"]),
];

pub const SGLD: Claims = &[
    ("eq-54", &["imi"]),
    ("theorem-3", &["theorem-3"]),
    ("theorem-4", &["theorem-4"]),
    ("theorem-5", &["theorem-5"]),
    ("sgld-sharp", &["sharp"]),
];

/// The id of the claim behind a row. `None` for a row that is known not to apply.
pub fn behind(claims: Claims, row: &str) -> Option<&'static str> {
    claims
        .iter()
        .find(|(_, rows)| rows.contains(&row))
        .map(|(id, _)| *id)
}
