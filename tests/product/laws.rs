//! Claims about several laws, and about means. Each true claim is a textbook inequality, and each
//! false one overstates such an inequality.

use pinsker::{At, Catalogue, Law, Suite, Verdict, best, eval, prove};

use crate::common::{all, decide, options, refusal, statement};

#[test]
fn three_laws_are_compared() {
    all(
        Verdict::Proved,
        &[
            "abs(TV(P,R)-TV(Q,R)) <= TV",
            "sqrt(LC(P,R)) <= sqrt(LC)+sqrt(LC(Q,R))",
            "KL(P||R) <= 2*KL+log(1+CHI2(Q||R))",
            "KL(P||R) <= KL+log(RMAX(Q,R))",
            "RENYI(2)(P||R) <= 3/2*RENYI(4)+RENYI(3)(Q||R)",
            "RMAX(P,R) <= RMAX*RMAX(Q,R)",
            "RMAX <= RMAX(P,R)*RMAX(R,Q)",
            "TV(P,R) <= sqrt(KL/2)+sqrt(KL(R||Q)/2)",
            "TV(P,R) <= 1/5 | | TV <= 1/10 | TV(Q,R) <= 1/10",
        ],
    );
}

#[test]
fn laws_are_mixed() {
    all(
        Verdict::Proved,
        &[
            "TV(t*P1+(1-t)*P2,t*Q1+(1-t)*Q2) <= t*TV(P1,Q1)+(1-t)*TV(P2,Q2) | t in [0,1]",
            "JS((P1+P2)/2,(Q1+Q2)/2) <= (JS(P1,Q1)+JS(P2,Q2))/2",
            "RENYI(2)(P||(Q1+Q2)/2) <= (RENYI(2)(P||Q1)+RENYI(2)(P||Q2))/2",
            "KL(P||R)+KL(Q||R) == 2*JS+2*KL((P+Q)/2||R)",
            "t*H(P)+(1-t)*H(Q) <= H(t*P+(1-t)*Q) <= t*H(P)+(1-t)*H(Q)+h(t) | t in [0,1]",
        ],
    );
}

#[test]
fn laws_are_multiplied() {
    all(
        Verdict::Proved,
        &[
            "1+CHI2(P1*P2||Q1*Q2) == (1+CHI2(P1||Q1))*(1+CHI2(P2||Q2))",
            "TV <= TV(P^2,Q^2) <= 2*TV",
            "TV(P^n,Q^n) <= min(n*TV,sqrt(n*KL/2)) | n in N",
            "JS(P^n,Q^n) <= n*JS | n in N",
            "1-TV(P^n,Q^n) >= exp(-n*KL)/2 | n in N",
            "TV(P^n,Q^n) <= 1/2 | n in N | KL <= 1/(2*n)",
        ],
    );
}

#[test]
fn data_are_processed() {
    all(
        Verdict::Proved,
        &[
            "EGAMMA(a)(K(P),K(Q)) <= EGAMMA(a) | a in [1,inf)",
            "RENYI(a)(K(P)||K(Q)) <= RENYI(a) | a in (0,inf)",
            "DF((x-1)*log(x))(K(P)||K(Q)) <= DF((x-1)*log(x))",
            "KL(K2(K1(P))||K2(K1(Q))) <= log(1+CHI2)",
        ],
    );
}

#[test]
fn families_have_closed_forms() {
    all(
        Verdict::Proved,
        &[
            "KL(Normal(0,1)||Normal(1,1)) == 1/2",
            "TV(Normal(0,1),Normal(m,1)) <= m/sqrt(2*pi) | m in [0,inf)",
            "KL(Normal(m,v)||Normal(0,1)) >= m^2/2 | v in (0,inf), m in R",
            "KL(Poisson(a)||Poisson(b)) >= (sqrt(a)-sqrt(b))^2 | a, b in (0,inf)",
            "CHI2(Ber(p)||Ber(q)) == (p-q)^2/(q*(1-q)) | p, q in (0,1)",
        ],
    );
}

#[test]
fn sums_are_taken_letter_by_letter() {
    all(
        Verdict::Proved,
        &[
            "CHI2 == sum(p^2/q)-1",
            "sum(max(p,q)) == 1+TV",
            "H(P) >= -log(sum(p^2))",
            "sum((p-q)^2) <= KL",
            "KL <= -log(QMIN)",
        ],
    );
}

#[test]
fn measures_are_changed() {
    all(
        Verdict::Proved,
        &[
            "abs(EP(g)-EQ(g)) <= sqrt(KL/2)",
            "(1-exp(-c))*EQ(g) <= c*EP(g)+KL | c in (0,inf)",
            "EP(g)^2 <= EQ(g)*exp(RENYI(2))",
            "(EP(g)-EQ(g))^2 <= 2*H2*(EP(g^2)+EQ(g^2))",
            "EQ(exp(l*g)) <= 1+l*EQ(g)+(e-2)*l^2*EQ(g^2) | l in (0,1)",
            "EP(log(1+t*(2*g-1))) <= KL | t in (-1,1) | EQ(g) == 1/2",
            "EP(g) <= EQ(g)+sqrt(2*EQ(g)*KL)+KL",
            "EQ(g) <= EP(g)+sqrt(2*EP(g)*KL)+2*KL",
            "BC <= sqrt(EP(g))+sqrt(1-EQ(g))",
            "EP(g) <= 2*EQ(g) | | RMAX <= 2",
            "EP(g) <= EQ(g)+1/2 | | KL <= 1/2",
        ],
    );
}

#[test]
fn overstated_claims_are_refuted() {
    all(
        Verdict::Refuted,
        &[
            "H2(P,R) <= H2+H2(Q,R)",
            "KL(P1*P2||Q1*Q2) <= max(KL(P1||Q1),KL(P2||Q2))",
            "TV(P^n,Q^n) <= 2*TV | n in N",
            "H2(K(P),K(Q)) <= 0.99*H2",
            "TV(K(P),P) <= 0.9",
            "KL(P||Q1*Q2) <= 5",
            "TV(Normal(0,1),Normal(m,1)) <= 0.398*m | m in [0,inf)",
            "CHI2(Normal(0,v)||Normal(0,1)) <= 1000 | v in [1,2]",
            "EP(g) <= EQ(g)+KL(P||R)",
            "KL(P||Ber(1/2)) <= 0.69",
            "KL(Ber(1/3)||Ber(1/2)) >= 0.06",
            "QMIN <= 1/2",
        ],
    );
}

#[test]
fn a_witness_names_its_laws_and_is_a_counterexample() {
    let outcome = decide("H(K(P)) <= H(P)+KL(R||P)");
    let witness = outcome.witness().unwrap();
    assert!(witness.law(Law::P).is_some() && witness.named_law("R").is_some());
    assert!(witness.law(Law::Q).is_none() && witness.named_law("K").is_none());
    let excess = eval(
        "H(K(P))-H(P)-KL(R||P)",
        At::Json(&witness.to_json()),
        &options(),
    );
    assert!(excess.unwrap().lo().parse::<f64>().unwrap() > 0.0);
}

#[test]
fn values_are_exact_where_they_can_be() {
    let at = r#"{"P": ["1/2","1/2"], "Q": [0.25,0.75], "R": [1,0], "K": [[1,0,0],[0.5,0,0.5]], "g": [0,1]}"#;
    for (expression, value) in [
        ("TV((P+Q)/2,R)", "5/8"),
        ("TV(P*R,Q*R)", "1/4"),
        ("TV(P^2,Q^2)", "5/16"),
        // The sum of p²/q is 4/3.
        ("1+CHI2(P^10||Q^10)", "1048576/59049"),
        ("TV(K(P),K(Q))", "1/8"),
        ("sum(p*q)+QMIN", "3/4"),
        ("EQ(g)-EP(g)", "1/4"),
        ("TV(P,Ber(1/3))", "1/6"),
        ("RENYI(3)(Normal(1,2)||Normal(3,2))", "3"),
    ] {
        let number = eval(expression, At::Json(at), &options()).unwrap();
        assert_eq!(number.exact(), Some(value), "{expression}");
    }
    let refused = eval("TV(P^100000,Q^100000)", At::Json(at), &options()).unwrap_err();
    assert!(
        refused.to_string().contains("beyond the limit"),
        "{refused}"
    );
    let infinite = eval("CHI2(Normal(0,2)||Normal(0,1))", At::Nothing, &options());
    assert_eq!(infinite.unwrap().lo(), "inf");
}

#[test]
fn a_best_constant_is_found() {
    let found = best(
        statement("H2(P,R) <= c*(H2+H2(Q,R)) | c in [1,4]"),
        "c",
        &options().digits(3),
    )
    .unwrap();
    let ends =
        [found.enclosure().lo(), found.enclosure().hi()].map(|end| end.parse::<f64>().unwrap());
    assert!(
        ends[0] <= 2.0 && 2.0 <= ends[1] && ends[1] - ends[0] < 0.02,
        "{found}"
    );
}

#[test]
fn what_is_no_law_is_refused() {
    for (row, cause) in [
        (
            "KL(P*Q||P) >= 0",
            "`P` is on one alphabet, and a product of 2 alphabets is needed",
        ),
        ("TV(P1*P2,Ber(1/2)) >= 0", "`Ber(1/2)` is on {0,1}"),
        (
            "KL(P1*P2*R||Q1*Q2) >= 0",
            "a product of 3 alphabets is needed",
        ),
        // Whichever comes first, P1 is on the alphabet of Q1, and so R1*R2 is on that of R1.
        (
            "KL(P1*P2||Q1*Q2) >= -TV(P1,R1*R2)-TV(Q1,R1)",
            "`R1` is on one alphabet",
        ),
        (
            "TV(P1,R1*R2)+TV(Q1,R1) >= -KL(P1*P2||Q1*Q2)",
            "`Q1*Q2` is on a product of 2 alphabets",
        ),
        ("KL(P||Normal(0,1)) >= 0", "on no finite alphabet"),
        ("TV(Normal(0,1),Normal(0,2)) >= 0", "different variances"),
        (
            "TV(t*P+(1-t)*Q,Q) <= 1 | t in [0,2]",
            "the weight `1-t` is negative",
        ),
        ("TV(P+Q,Q) <= 1", "do not sum to 1"),
        ("TV(Ber(2),Ber(0)) <= 1", "outside [0,1]"),
        (
            "KL(Normal(0,v)||Normal(0,1)) >= 0 | v in [0,1]",
            "outside (0,inf)",
        ),
        ("TV(P^t,Q^t) <= 1 | t in [1,2]", "whole number"),
        ("TV(P,1/2) <= 1", "a law is needed"),
        ("TV(P,R) <= P", "a number is needed"),
        ("KL(P||R) <= families(KL)", "the rest of the statement"),
    ] {
        let message = refusal(row);
        assert!(message.contains(cause), "{row}: {message}");
    }
}

#[test]
fn a_name_of_the_users_hides_a_law() {
    all(
        Verdict::Proved,
        &[
            "P*Q <= R+1 | P, Q, R in [0,1]",
            "H(P) <= log(2) | P in [0,1]",
        ],
    );
    let abbreviated = statement("d(P,M) <= d(P,Q)")
        .define("M=(P+Q)/2")
        .define("d(A,B)=TV(A,B)");
    assert_eq!(
        prove(abbreviated, &options()).unwrap().verdict(),
        Verdict::Proved
    );
}

#[test]
fn a_certificate_carries_what_it_cites() {
    let outcome = decide("TV(K(P),K(Q)) <= sqrt(H2*(1-H2/4))");
    assert_eq!(outcome.trusted(), []);
    let shown = Vec::from_iter(outcome.steps().into_iter().map(|step| step.shows));
    assert!(
        shown.iter().any(|goal| goal == "TV <= sqrt(H2*(1-H2/4))"),
        "{shown:?}"
    );
    assert!(
        Catalogue::new()
            .to_string()
            .contains("TV(K(P)||K(Q)) <= TV")
    );
}

#[test]
fn a_claim_cites_an_earlier_one_by_its_id() {
    let file = |using: &str| {
        let claim = |id: &str, text: &str| {
            format!("[[claim]]\nid = '{id}'\nstatement = '{text}'\nexpected = 'proved'\n")
        };
        let second = claim("three", "TV(P,R) <= sqrt(2*LC)+sqrt(2*LC(Q,R))");
        Suite::parse(&format!(
            "{}{second}using = '{using}'",
            claim("pair", "TV^2 <= 2*LC")
        ))
    };
    let report = file("pair")
        .unwrap()
        .only("three")
        .unwrap()
        .verify(&options())
        .unwrap();
    let steps = report.claims()[0].outcome().steps();
    assert!(
        steps.iter().any(|step| step.shows == "TV^2 <= 2*LC"),
        "{report}"
    );
    assert!(
        file("three")
            .unwrap_err()
            .to_string()
            .contains("no earlier claim")
    );
}
