//! `fix`, `letterwise`, `cite`, `deny` and `generalise`, and false claims with real functions or a
//! mean over paths.

use super::{accepts, claims_left, rejects};

const LAWS: &str = "P, Q in laws(X)";
const FIX: &str = "fix 'place':0";
const FIX_GIVEN: &str = "fix 'hypothesis':0,'place':0";
const LETTERWISE: &str = "letterwise 'place':0";

/// `cite` of the first hypothesis, at one value.
fn hypothesis_at(value: &str) -> String {
    format!("cite 'of':{{'hypothesis':0}},'values':['{value}']")
}

fn optimum_at(optimum: &str, value: &str) -> String {
    format!("cite 'of':{{'optimum':'{optimum}'}},'values':['{value}']")
}

fn lemma_at(claim: &str, domain: &str, values: &[&str]) -> String {
    format!("cite 'of':{{'lemma':{{'claim':'{claim}','for':'{domain}'}}}},'values':{values:?}")
}

#[test]
fn fix_accepts() {
    let by_sign = |step: &str| format!("{step}; subtract; evident");
    accepts(&[
        ("forall(t in (0,1): t^2 < t)", &by_sign(FIX)),
        ("0 <= inf(t in (0,1): t)", &by_sign(FIX)),
        ("2*sup(t in (0,1): t) <= 2", &by_sign(FIX)),
        ("0 <= 1-sup(t in (0,1): t)", &by_sign(FIX)),
        (
            "c > 0 | c in (-inf,inf) | inf(t in (0,1): t) < c",
            &format!(
                "{FIX_GIVEN}; assume 'hypothesis':0; subtract; sum 'part':'t'; evident; evident"
            ),
        ),
    ]);
}

#[test]
fn fix_takes_a_new_point() {
    let left = |statement| claims_left(statement, FIX);
    assert_eq!(
        left("0 <= inf(t in (0,1), t > c: t) | c in (0,1)"),
        ["0 <= t | t > c"]
    );
    assert_eq!(
        left("sum(y in X: sup(t in [0,1]: t*g(y))) <= 0 | g in functions(X)"),
        ["sum(y in X: t(y)*g(y)) <= 0"],
        "each letter has a point of its own"
    );
    assert_eq!(
        claims_left(
            "t > 0 | t in (-inf,inf) | exists(s in (-inf,inf): s > 0)",
            FIX_GIVEN
        ),
        ["t > 0 | s > 0"]
    );
}

#[test]
fn fix_rejects() {
    rejects(&[
        (
            "a strict bound on an infimum that is not attained",
            "0 < inf(t in (0,1): t)",
            FIX,
            at_step!(1, NotWeak),
        ),
        (
            "a weak hypothesis about one",
            "c > 0 | c in [0,1] | inf(t in (0,1): t) <= c",
            FIX_GIVEN,
            at_step!(1, NotWeak),
        ),
        (
            "an equation, which holds at each point of an empty range",
            "inf(t in (0,1), t > 2: t) == 0",
            FIX,
            at_step!(1, NotWeak),
        ),
        (
            "an infimum on the smaller side",
            "inf(t in (0,1), t > 2: t) <= 1",
            FIX,
            at_step!(1, NoSuchBinder),
        ),
        (
            "a factor that may be negative",
            "0 <= c*inf(t in (0,1), t > 2: t) | c in [-1,1]",
            FIX,
            at_step!(1, NoSuchBinder),
        ),
        (
            "a divisor",
            "1 <= 1/inf(t in (0,1), t > 2: t)",
            FIX,
            at_step!(1, NoSuchBinder),
        ),
        (
            "a function that jumps",
            "1 <= ind(inf(t in (0,1): t) > 0)",
            FIX,
            at_step!(1, NoSuchBinder),
        ),
        (
            "a claim that some point exists",
            "exists(t in (0,1), t > 2: t > 0)",
            FIX,
            at_step!(1, NoSuchBinder),
        ),
        (
            "a point of a hypothesis about all points",
            "c > 0 | c in [0,1] | forall(t in (0,1), t < c: t < c)",
            FIX_GIVEN,
            at_step!(1, NoSuchBinder),
        ),
        (
            "a condition that is in error",
            "forall(y in X, sqrt(g(y)) > 0: g(y) > 0) | g in functions(X)",
            FIX,
            at_step!(1, MayLackValue),
        ),
    ]);
}

#[test]
fn letterwise_accepts() {
    let steps = format!("{LETTERWISE}; expand");
    accepts(&[
        (
            "E(y ~ P: g(y)) <= 1 | P in laws(X), g in functions(X,[0,1])",
            &steps,
        ),
        ("0 <= sum(y in X: g(y)^2) | g in functions(X)", &steps),
    ]);
    assert_eq!(
        claims_left(
            &format!("E(y ~ P: Q(y)) <= 2*E(z ~ P: P(z))+E(z ~ Q: P(z)) | {LAWS}"),
            LETTERWISE
        ),
        ["Q(y) <= 2*P(y)+E(z ~ Q: P(z)) | P(y) > 0"],
        "a mean under another law is a constant"
    );
}

#[test]
fn letterwise_rejects() {
    let of_laws = |claim: &str| format!("{claim} | {LAWS}");
    rejects(&[
        (
            "a strict claim about a sum with no terms",
            &of_laws("0 < sum(y in X, P(y) > 1: P(y))"),
            LETTERWISE,
            at_step!(1, NotWeak),
        ),
        (
            "a constant beside a sum",
            &of_laws("sum(y in X: sqrt(P(y))) <= 1"),
            LETTERWISE,
            at_step!(1, NotAffineIn),
        ),
        (
            "a constant beside a mean over an event",
            &of_laws("1 <= E(y ~ P, Q(y) > 0: 1)"),
            LETTERWISE,
            at_step!(1, NotAffineIn),
        ),
        (
            "sums over different letters",
            &of_laws("sum(y in X: P(y)) <= sum(y in X, Q(y) > 0: P(y))"),
            LETTERWISE,
            at_step!(1, NotAffineIn),
        ),
        (
            "the size of another alphabet",
            "sum(y in X: 1)/size(Y) <= 1 | P in laws(X), Q in laws(Y)",
            LETTERWISE,
            at_step!(1, NotAffineIn),
        ),
        (
            "a product of means",
            &of_laws("E(y ~ P: Q(y)^2) <= E(y ~ P: Q(y))*E(y ~ P: Q(y))"),
            LETTERWISE,
            at_step!(1, NotAffineIn),
        ),
        (
            "a mean in a divisor",
            &of_laws("E(y ~ P: 1/P(y)) <= 1/E(y ~ P: P(y))"),
            LETTERWISE,
            at_step!(1, NotAffineIn),
        ),
        (
            "a factor that may be infinite, so that a term meets 0*inf",
            &of_laws("KL(P||Q)*E(y ~ P: Q(y)) <= 1"),
            LETTERWISE,
            at_step!(1, NotAffineIn),
        ),
    ]);
}

const PRODUCT: &str = "sum(y: (g*h)(y)) == sum(y: g(y)*h(y))";

#[test]
fn cite_accepts() {
    let product = lemma_at(PRODUCT, "g, h in functions(X)", &["u", "u"]);
    accepts(&[
        (
            "inf(t in [0,inf): t) <= 0",
            &optimum_at("inf(t in [0,inf): t)", "0"),
        ),
        (
            "psi(c) <= c | psi in functions([0,inf)), c in [0,inf) | forall(t in [0,inf): psi(t) <= t)",
            &hypothesis_at("c"),
        ),
        (
            "c <= P(y) | c in [0,1], P in laws(X), y in X | forall(t in [0,inf): c <= t <= t+1)",
            &hypothesis_at("P(y)"),
        ),
        (
            "sum(y: (u*u)(y)) == sum(y: u(y)*u(y)) | u in functions(X)",
            &format!("{product}; expand"),
        ),
    ]);
}

#[test]
fn cite_leaves_the_lemma_and_its_conditions() {
    let left = |statement: &str, step: String| claims_left(&format!("{statement} | {LAWS}"), &step);
    assert_eq!(
        left(
            "KL(P||Q) < inf",
            lemma_at("t < inf", "t in [0,inf), P in laws(X)", &["P", "KL(P||Q)"])
        ),
        ["t < inf", "KL(P||Q) < inf"],
        "a real variable is finite"
    );
    assert_eq!(
        left(
            "inf(t in (0,inf), t > 2: t) <= 0",
            optimum_at("inf(t in (0,inf), t > 2: t)", "0")
        ),
        ["0 > 0", "0 > 2"]
    );
    assert_eq!(
        claims_left(
            &format!("Q(z) > 0 | {LAWS}, z in X | forall(y ~ P: Q(y) > 0)"),
            &hypothesis_at("z")
        ),
        ["P(z) > 0 | forall(y ~ P: Q(y) > 0)"],
        "a letter that is drawn has mass"
    );
}

#[test]
fn cite_rejects() {
    let at_letter = "P in laws(X), y in X";
    rejects(&[
        (
            "a strict claim from a weak premise",
            "inf(t in [0,2]: t) < 0",
            &optimum_at("inf(t in [0,2]: t)", "0"),
            at_step!(1, NotTheInstance),
        ),
        (
            "a supremum that is bounded from above",
            "sup(t in [0,2]: t) <= 0",
            &optimum_at("sup(t in [0,2]: t)", "0"),
            at_step!(1, NotTheInstance),
        ),
        (
            "a hypothesis about some point",
            "c > 0 | c in [0,1] | exists(t in [0,1]: t > 0)",
            &hypothesis_at("c"),
            at_step!(1, NoSuchBinder),
        ),
        (
            "a value that a binder would capture",
            "exists(s in (-inf,inf): s > s) | s in (-inf,inf) | forall(t in (-inf,inf): exists(u in (-inf,inf): u > t))",
            &hypothesis_at("s"),
            at_step!(1, NotTheInstance),
        ),
        (
            "a value that may have none",
            &format!("1/P(y) >= 0 | {at_letter} | forall(t in [0,inf): t >= 0)"),
            &hypothesis_at("1/P(y)"),
            at_step!(1, MayLackValue),
        ),
        (
            "a point that is skipped, since another link has no value",
            &format!("0 < P(y) | {at_letter} | forall(t in [0,inf): 0 < t <= t+1/t)"),
            &hypothesis_at("P(y)"),
            at_step!(1, MayLackValue),
        ),
        (
            "a point that is skipped, since another link is in error",
            "0 <= c | c in (-inf,inf) | forall(t in (-inf,inf): 0 <= t <= sqrt(t)^2)",
            &hypothesis_at("c"),
            at_step!(1, MayLackValue),
        ),
        (
            "laws for functions, whose product is then on pairs",
            &format!("sum(y: (P*Q)(y)) == sum(y: P(y)*Q(y)) | {LAWS}"),
            &format!(
                "{}; expand",
                lemma_at(PRODUCT, "g, h in functions(X)", &["P", "Q"])
            ),
            at_step!(1, ChoiceMismatch),
        ),
        (
            "a function for a law",
            "sum(y: g(y)) == 1 | g in functions(X)",
            &lemma_at("sum(y: P(y)) == 1", "P in laws(X)", &["g"]),
            at_step!(1, IllFormed),
        ),
        (
            "a real function with a wider range",
            "phi(0) >= 0 | phi in functions([0,inf))",
            &lemma_at("psi(0) >= 0", "psi in functions([0,inf),[0,inf))", &["phi"]),
            at_step!(1, ChoiceMismatch),
        ),
        (
            "any alphabet for the bits",
            "sum(y in X: 1) == 2 | P in laws(X)",
            "cite 'of':{'lemma':{'claim':'sum(y in Bit: 1) == 2'}},'alphabets':[['Bit',['X']]]",
            at_step!(1, NoSuchAlphabet),
        ),
    ]);
}

#[test]
fn deny_assumes_the_negation() {
    let left = |claim: &str| claims_left(&format!("{claim} | {LAWS}"), "deny");
    assert_eq!(left("KL(P||Q) <= 1"), ["KL(P||Q) <= 1 | 1 < KL(P||Q)"]);
    assert_eq!(left("KL(P||Q) > 1"), ["KL(P||Q) > 1 | KL(P||Q) <= 1"]);
}

#[test]
fn deny_rejects() {
    rejects(&[
        (
            "an equation, which may fail in two ways",
            &format!("KL(P||Q) == 0 | {LAWS}"),
            "deny",
            at_step!(1, NotWeak),
        ),
        (
            "a claim that is in error, which as a hypothesis would go unseen",
            "sqrt(g(y)) >= 0 | g in functions(X), y in X",
            "deny",
            at_step!(1, MayLackValue),
        ),
    ]);
}

#[test]
fn generalise_accepts() {
    accepts(&[
        (
            "psi(c)+1 > 0 | psi in functions([0,inf),[0,inf)), c in [0,inf)",
            "generalise 'terms':['psi(c)']",
        ),
        (
            &format!("KL(P||Q)+1 > 0 | {LAWS}"),
            "generalise 'terms':['KL(P||Q)']",
        ),
    ]);
}

#[test]
fn generalise_rejects() {
    let finite = format!("KL(P||Q) < inf | {LAWS}");
    // The lemma is true, since it has no value where the divergence is infinite.
    let beside = |term: &str| {
        format!(
            "generalise 'terms':['{term}','KL(P||Q)'],'lemmas':['{term}+KL(P||Q) < inf']; expand"
        )
    };
    rejects(&[
        (
            "a divergence may be infinite",
            &finite,
            "generalise 'terms':['KL(P||Q)']",
            at_step!(2, GoalsOpen),
        ),
        (
            "a lemma that meets inf-inf",
            &finite,
            "generalise 'terms':['KL(P||Q)'],'lemmas':['KL(P||Q)-KL(P||Q)+KL(P||Q) < inf']; expand",
            at_step!(3, GoalsOpen),
        ),
        (
            "a term of a lemma that meets 0*inf",
            &finite,
            &beside("E(y ~ P: 0*KL(P||Q))"),
            at_step!(1, MayLackValue),
        ),
        (
            "the variance of an infinite term",
            &finite,
            &beside("Var(y ~ P: KL(P||Q))"),
            at_step!(1, MayLackValue),
        ),
        (
            "a generator at an infinite point",
            &format!("f(KL(P||Q)+1) < inf | f in generators, {LAWS} | f(KL(P||Q)+1) >= 0"),
            "generalise 'terms':['f(KL(P||Q)+1)']",
            at_step!(2, GoalsOpen),
        ),
        (
            "a maximum over no letters is -inf",
            &format!("max(y in X, P(y) > 1: P(y)) >= 0 | {LAWS}"),
            "generalise 'terms':['max(y in X, P(y) > 1: P(y))']; evident",
            |stop| stop.step > 1,
        ),
        (
            "a short form, whose laws are not written beside it",
            "KL >= 0",
            "generalise 'terms':['KL']",
            at_step!(1, NotExplicit),
        ),
    ]);
}

#[test]
fn a_real_claim_is_still_defined_everywhere() {
    let undefined = "0 <= 1/c^2 | c in (-inf,inf)";
    let with_binder =
        "'claim':'0 <= 1/t^2','for':'t in (-inf,inf)','given':['forall(s in [0,1]: s >= 0)']";
    rejects(&[
        (
            "its denial has no instance at the pole",
            undefined,
            "deny",
            at_step!(1, MayLackValue),
        ),
        (
            "a lemma with a binder stands beside it",
            undefined,
            "generalise 'lemmas':['inf(t in [0,1]: t) >= 0']; expand",
            at_step!(1, MayLackValue),
        ),
        (
            "it is an instance of a lemma that leaves out the pole",
            undefined,
            &format!("cite 'of':{{'lemma':{{{with_binder}}}}},'values':['c']"),
            at_step!(1, MayLackValue),
        ),
    ]);
}

#[test]
fn a_real_function_is_any_in_its_set() {
    let of_psi = |claim: &str| format!("{claim} | psi in functions([0,inf),[0,inf)), c in [-1,1]");
    rejects(&[
        (
            "it need not rise",
            &of_psi("psi(1) <= psi(2)"),
            "generalise 'terms':['psi(1)','psi(2)']; evident",
            at_step!(2, NeedsSign),
        ),
        (
            "it may be 0",
            &of_psi("psi(1) > 0"),
            "generalise 'terms':['psi(1)']; evident",
            at_step!(2, NeedsSign),
        ),
        (
            "a point outside its domain",
            &of_psi("psi(c) >= 0"),
            "generalise 'terms':['psi(c)']",
            at_step!(1, MayLackValue),
        ),
        (
            "an infinite point",
            &format!("psi(KL(P||Q)) >= 0 | psi in functions([0,inf),[0,inf)), {LAWS}"),
            "generalise 'terms':['psi(KL(P||Q))']",
            at_step!(1, MayLackValue),
        ),
        (
            "it has no definition",
            &of_psi("psi(1) == psi(2)"),
            "expand",
            at_step!(1, NoRuleFor),
        ),
    ]);
}

#[test]
fn a_mean_over_paths_is_no_single_run() {
    let step = "pointwise 'of':'path_mean'";
    assert_eq!(
        claims_left("path_mean(gap) <= 0 | | path_mean(gap^2) <= 1/2", step),
        ["gap <= 0"],
        "a hypothesis about the mean says nothing of one path"
    );
    rejects(&[
        (
            "Jensen's inequality, reversed",
            "path_mean(gap^2) <= path_mean(gap)^2",
            step,
            at_step!(1, NotAffineIn),
        ),
        (
            "one path's gap, as if it were a constant",
            "path_mean(gap) <= gap",
            step,
            at_step!(1, NotConstant),
        ),
        (
            "a mean inside a mean, whose variance is not 0",
            "path_mean((gap-path_mean(gap))^2) <= 0",
            step,
            at_step!(1, NotAffineIn),
        ),
    ]);
}

/// The letter u is matched with the last factor of the second law. If P has two factors, the sum is
/// over the second of them, and not over the alphabet of P.
#[test]
fn cite_keeps_each_letter_on_its_alphabet() {
    let claim = |p: &str, q: &str| {
        let left = format!("{p}*law(a: ind(a == a))*law(y: ind(y == u))");
        let right = format!("law(c: ind(c == c))*{q}*{p}");
        format!("sum(u: if(1 > 2,TV({left}||{right}),1)) >= sum(u: if(1 > 2,({p})(u),1))")
    };
    let (of_pair, of_copies) = (claim("P", "Q"), claim("P^n", "P"));
    let on_product = lemma_at(&of_pair, "P in laws(X), Q in laws(Y)", &["P", "Q"])
        + ",'alphabets':[['X',['A','B']],['Y',['B']]]";
    let whole = "'for':'P in laws(X), n in [1,inf)','given':['floor(n) == n']";
    let at_two =
        format!("cite 'of':{{'lemma':{{'claim':'{of_copies}',{whole}}}}},'values':['P','2']");
    rejects(&[
        (
            "an alphabet becomes a product",
            &format!("{of_pair} | P in laws(A,B), Q in laws(B)"),
            &on_product,
            at_step!(1, ShiftsAlphabets),
        ),
        (
            "a power is written out",
            &format!("{} | P in laws(X) | floor(2) == 2", claim("P^2", "P")),
            &at_two,
            at_step!(1, ShiftsAlphabets),
        ),
    ]);
}

/// In each row the text is the same before and after the step, and one letter is on another
/// alphabet.
#[test]
fn no_step_moves_an_inferred_letter() {
    let entry = "function(a in A, b in B, c: ind(c == c))(u,v)";
    let split = format!("sum(u: if(1 > 2,sum(v: Q(v)*{entry}),1)) >= size(A)*size(B)");
    let row =
        |g: &str| format!("sum(u: if(1 > 2,{g}(u)+sum(w: H(K(u)(w)*R)),1)) >= size(X)*size(Y)");
    let (tables, loose) = (
        "R in laws(X), K in channels((X,Y),Y)",
        "function(a: ind(a == a))",
    );
    let count = |law: &str| {
        let left = format!("{law}*law(u in A: 1)*law(y: ind(y == v))*law(w: ind(w == w))");
        let right = format!("law(a: ind(a == a))*law(b: ind(b == b))*{law}*K(R)");
        format!("sum(v: if(1 > 2,TV({left}||{right}),1)) > size(B)")
    };
    let pair = "R in laws(A), K in channels(A,(A,B))";
    rejects(&[
        (
            "a letter takes the factors that another leaves",
            &format!("{split} | Q in laws(B,D)"),
            &(lemma_at(&split, "Q in laws(X)", &["Q"]) + ",'alphabets':[['X',['B','D']]]"),
            at_step!(1, NotExplicit),
        ),
        (
            "a value says less of its alphabets than the variable did",
            &format!("{} | {tables}", row(loose)),
            &lemma_at(
                &row("g"),
                &format!("{tables}, g in functions((X,Y))"),
                &["R", "K", loose],
            ),
            at_step!(1, ShiftsAlphabets),
        ),
        (
            "a value groups the factors of a condition",
            &format!(
                "TV(K(R)||K(R)) >= 1 | {pair} | forall(P in laws(A,B), {}: TV(P||P) >= 1) | {}",
                count("P"),
                count("K(R)")
            ),
            &hypothesis_at("K(R)"),
            at_step!(1, NotExplicit),
        ),
        (
            "two sums have the same items, on other alphabets",
            &format!(
                "sum(x: if(1 > 2,R(x),1)) >= sum(x: if(1 > 2,sum(z: (K(R)*R)(x,z)),1)) | {pair}"
            ),
            LETTERWISE,
            at_step!(1, NotExplicit),
        ),
        (
            "the second sum has more terms",
            "sum(x: 1+0*P(x)) >= sum(x: 1+0*Q(x)) | P in laws(A), Q in laws(B)",
            LETTERWISE,
            at_step!(1, ShiftsAlphabets),
        ),
    ]);
}

/// While u has no set, v is on three factors. Once u is known to be on X, it is on two.
#[test]
fn a_product_that_letters_could_share_out_in_two_ways_is_not_opened() {
    let entry = "function(a in X, b, c: T(b)*ind(c == c))(u,v,t)";
    let count = format!("sum(v: if(1 > 2,sum(t: J(t)*{entry}),1))");
    let tables = "J in laws(X,X), T in laws(X,X,X), z in X";
    let (at_z, optimum) = (count.replace("(u,", "(z,"), format!("min(u: {count})"));
    for (statement, step) in [
        (
            format!("forall(u: {count} <= size(X)^2) | {tables}"),
            FIX.into(),
        ),
        (
            format!("max(u: {count}) <= size(X)^2 | {tables}"),
            FIX.into(),
        ),
        (
            format!("sum(u: {count}) <= sum(u: size(X)^2+0*J(u,u)) | {tables}"),
            LETTERWISE.into(),
        ),
        (
            format!("{at_z} >= size(X)^3 | {tables} | forall(u: {count} >= size(X)^3)"),
            hypothesis_at("z"),
        ),
        (
            format!("{optimum} <= {at_z} | {tables}"),
            optimum_at(&optimum, "z"),
        ),
    ] {
        rejects(&[(&step, &statement, &step, at_step!(1, NotExplicit))]);
    }
}
