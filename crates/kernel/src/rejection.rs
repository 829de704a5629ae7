//! Why the kernel does not accept a step.

use crate::exact::Exhausted;
use crate::language::{Comparison, Expr, Name};
use crate::signs::Signs;
use crate::terms::Term;

/// One variant for each premise or side condition that can fail, with the term that is at fault.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Rejection {
    /// A side condition. A lemma or a split before the step can supply it.
    #[error("it is not evident that {term} {wanted}")]
    NeedsSign { term: Term, wanted: Signs },
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
    /// A statement or an expression breaks a rule of the language, which has worded the cause.
    #[error("{0}")]
    IllFormed(String),

    // Goals and steps.
    #[error("the rule is for the sign of a term")]
    NotASign,
    #[error("the rule is for a statement")]
    NotAStatement,
    #[error("there is no goal left")]
    NoGoalLeft,
    #[error("the steps end with {0} goals open")]
    GoalsOpen(usize),
    #[error("the rule applies only once")]
    AlreadyApplied,
    #[error("a strict inequality does not pass to the limit")]
    StrictAtLimit,
    #[error("a list is beyond the limit of 1000 entries")]
    ListTooLong,

    // Terms, regions, limits and series.
    #[error("the precision is not 96, 256, 1024 or 4096 bits")]
    UnknownPrecision,
    #[error("`{0}` has no range")]
    NoRange(Expr),
    #[error("the box may hold a singular point")]
    MaybeSingular,
    #[error("`{0}` is infinite")]
    Infinite(Expr),
    #[error("`{0}` is no term of this goal")]
    NotATerm(Expr),
    #[error("an operation on infinite values has no result")]
    IndeterminateForm,
    #[error("`{0}` has no limit there")]
    NoLimit(&'static str),
    #[error("`{0}` has no second derivative at 1")]
    NotTwiceDifferentiable(Expr),
    #[error("a term is beyond the limit on size")]
    TermTooLarge,
    #[error("the kernel has no rule for `{0}`")]
    NoRuleFor(String),
    #[error("the new variable needs a new name")]
    NameTaken,
    #[error("the range of the new variable is empty")]
    EmptyNewRange,
    #[error("`x` is the variable of generators")]
    CapturesRatio,
    #[error("the asymptotic expansion does not show the leading term")]
    ExpansionTooShort,
    #[error("the expansion needs the logarithm of a logarithm")]
    IteratedLogarithm,
    #[error("the argument of `{0}` has no finite limit")]
    NoFiniteArgument(&'static str),
    #[error("the expansion needs a tower of exponentials")]
    TowerOfExponentials,

    // The rules for real variables.
    #[error("the step has no evidence")]
    NoEvidence,
    #[error("the factor is zero")]
    ZeroFactor,
    #[error("the power must be positive")]
    PowerNotPositive,
    #[error("the rule is for a value of Lambert's W")]
    NotLambert,
    #[error("a part is not evidently nonnegative")]
    PartMayBeNegative,
    #[error("the variable does not vary")]
    FixedVariable,
    #[error("the term tends to -inf")]
    TendsToMinusInfinity,
    #[error("the derivative is not 0 at the point")]
    NotStationary,
    #[error("the order or the precision is out of range")]
    OrderOutOfRange,
    #[error("the range is not bounded")]
    UnboundedRange,
    #[error("the term has no variable")]
    NoVariable,
    #[error("the enclosure is not positive")]
    EnclosureNotPositive,
    #[error("the order of the zero does not fit")]
    WrongOrderOfZero,
    #[error("the rule is for a term in one variable")]
    NotOneVariable,
    #[error("a leading coefficient is not zero")]
    LeadingCoefficientNotZero,
    #[error("the term is 0 at the point")]
    ZeroAtThePoint,
    #[error("the point must give each variable of the term, in order")]
    PointMismatch,
    #[error("the point is outside the box")]
    PointOutsideBox,
    #[error("the Hessian may not be positive definite")]
    HessianNotDefinite,
    #[error("the term does not touch 0 at the point")]
    NotTouchingZero,
    #[error("a piece of a generator cannot be divided")]
    PieceDivided,
    #[error("the ranges do not cover that of the variable")]
    RangesLeaveAGap,
    #[error("a range is outside that of the variable")]
    RangeOutside,
    #[error("the range of a path is empty")]
    EmptyPath,
    #[error("the pieces do not join up")]
    PathsDoNotJoin,
    #[error("the pieces stop short of the end")]
    PathsStopShort,

    // Statements, hypotheses and citations.
    #[error("a lemma is one comparison")]
    LemmaNotAComparison,
    #[error("each variable of the lemma needs one value")]
    LemmaValuesMismatch,
    #[error("a variable has the name of a law")]
    VariableNamedAsLaw,
    #[error("the lemma is for whole numbers")]
    LemmaNeedsWholeNumbers,
    #[error("the rule is for a statement as it was typed")]
    NotTheTypedStatement,
    #[error("`{0}` may have no value, or be -inf")]
    MayHaveNoValue(Expr),
    #[error("`{0}` may have no value where a term is infinite")]
    NoValueAtInfinity(Expr),
    #[error("a term of `{0}` may be infinite")]
    FactMayBeInfinite(Box<Comparison>),
    #[error("`{0}` may be infinite")]
    MayBeInfinite(Expr),
    #[error("`{0}` may be undefined where a term is infinite")]
    UndefinedAtInfinity(Expr),
    #[error("a variable hides a built-in name")]
    HidesBuiltin,
    #[error("a generator would capture `x`")]
    GeneratorCapturesRatio,
    #[error("the rule is for a pair, a function or a learning problem")]
    NoObjectToCombine,
    #[error("`{0}` has no variable")]
    NotAbstracted(Expr),
    #[error("the rule is for a comparison")]
    NotAComparison,
    #[error("there is no such hypothesis")]
    NoSuchHypothesis,
    #[error("the hypothesis is about distributions")]
    HypothesisAboutLaws,
    #[error("the rule is for a chain")]
    NotAChain,
    #[error("the rule is for a value of `klinv`")]
    NotKlInverse,
    #[error("the rule is for real numbers")]
    NotAboutReals,
    #[error("the rule is not for a claim with a generator")]
    HasGenerator,
    #[error("the comparison fails for an infinite side")]
    FailsAtInfinity,

    // Tables, letters and sums.
    #[error("the sign of {0} cannot be settled by cases")]
    SignUnsettled(Term),
    #[error("the letter `{0}` is not new, or its name is not letters and digits")]
    LetterNotFresh(Name),
    #[error("an alphabet has no name")]
    NoSuchAlphabet,
    #[error("`{0}` is not at letters of this goal that are on its alphabets")]
    NotAtItsLetters(Name),
    #[error("the chosen values, letters or alphabets are not of the kinds that are declared")]
    ChoiceMismatch,
    #[error("`{0}` is no extreme, and no sum of which the rule can take a term")]
    NoTermsOf(Name),

    // Generators.
    #[error("the rule is for the convexity of a maximum")]
    NotAMaximum,
    #[error("the rule is for a claim about a generator")]
    NotAboutAGenerator,
    #[error("the joints are not positive and increasing")]
    JointsOutOfOrder,
    #[error("the slope at a joint is not finite")]
    InfiniteSlopeAtJoint,
    #[error("the generator could not be shown to be continuous at a joint")]
    JumpAtJoint,
    #[error("f'' does not exist at a joint")]
    NoCurvatureAtJoint,
    #[error("f'''(1) does not exist")]
    NoThirdDerivative,
    #[error("the rule is for a piece of a generator")]
    NotAPiece,
    #[error("the goal is not the axiom `{0}`")]
    NotTheAxiom(String),
    #[error("`{0}` is no hypothesis")]
    MissingHypothesis(Box<Comparison>),

    // Laws, and sums over letters.
    #[error("f(1) is not 0")]
    NotZeroAtOne,
    #[error("induction is on a whole variable, from a whole number")]
    InductionNotOnWholeNumbers,
    #[error("a hypothesis mentions the variable of the induction")]
    HypothesisVariesInInduction,
    #[error("a table or a letter is on words, whose length the induction would change")]
    TableVariesInInduction,
    #[error("the laws are not two masses of one letter")]
    NotTwoMasses,
    #[error("a summand is not q times a function of p/q")]
    NotAPerspective,
    #[error("`{0}` is not an f-divergence")]
    NotAnFDivergence(Expr),

    // Random variables.
    #[error("`{0}` is no measure")]
    NotAMeasure(Name),
    #[error("an inequality has a negative weight")]
    NegativeWeight,
    #[error("the lemma is for the two laws of an information")]
    LemmaNotOfAnInformation,
    #[error("`{0}` is not of the statement's variables")]
    OfOtherVariables(Expr),
    #[error("`{0}` is not of random variables")]
    NotOfRandomVariables(Expr),
    #[error("`{0}` is no information")]
    NotAnInformation(Expr),
    #[error("a copy is of earlier variables, and there are at most 32")]
    CopyOutOfOrder,
    #[error("each new variable is a copy of one")]
    CopyMismatch,
    #[error("a copy needs a new name")]
    CopyNameTaken,
    #[error("`{0}` is no Shannon information of these variables")]
    NotShannon(Expr),
    #[error("an information that may be positive has a negative weight")]
    NegativeInformationWeight,
    #[error("the two sums are not the same combination of entropies")]
    EntropiesDiffer,

    // Binders.
    #[error("the rule is for a statement whose tables and alphabets all have names")]
    NotExplicit,
    #[error(
        "a letter or a table has no alphabet written beside it, and the step may move it to another"
    )]
    ShiftsAlphabets,
    #[error("`{0}` may be in error, or may have no value")]
    MayLackValue(Expr),
    #[error("there is no such binder in a place where it can be opened")]
    NoSuchBinder,
    #[error("the claim is not that instance")]
    NotTheInstance,

    // Inside a name.
    #[error("`{0}` is no mean or sum that stands in the claim")]
    NotAMeanOrSum(&'static str),
    #[error("the claim is not affine in `{0}`, or is not linear in that sum")]
    NotAffineIn(&'static str),
    #[error("`{0}` may change from one term to the next")]
    NotConstant(Expr),
    #[error("the scheme of induction has no place for `{0}`")]
    NoScheme(Expr),
    #[error("the rule is for a weak inequality")]
    NotWeak,
}

pub fn ensure(condition: bool, otherwise: Rejection) -> Result<(), Rejection> {
    if condition { Ok(()) } else { Err(otherwise) }
}
