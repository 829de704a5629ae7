//! Declarations, binders and conditions: the two readers agree, and errors point at the text.

use pinsker_kernel::language::{
    Binder, Domain, Expr, Form, Kind, Name, Parsed, Statement, prelude,
};
use pinsker_kernel::logic::{Definition, Elaborator};
use quickcheck::Gen;

use crate::notation::{Parser, as_stored, locate, parse, parse_question, read, read_domain};

const TABLES: &str = "P, Q, mu in laws(X), J in laws(X,Y), M in laws(Y), K in channels(X,Y), \
                      L in channels((X,Y),Z), u in functions(X), w in functions((X,Y),[0,1)), \
                      A in events(X), a in X, t in (0,1)";

fn about_tables(claim: &str) -> Statement {
    Statement::new(claim).domain(TABLES)
}

/// Reads a statement, and checks that both readers read its text back.
fn round_trip(statement: &Statement) -> Parsed {
    let parsed = parse_question(statement).unwrap_or_else(|error| panic!("{statement}: {error}"));
    let text = parsed.text();
    assert_eq!(text.parse_plain().as_ref(), Ok(&parsed), "{text}");
    assert!(read(&text) == Ok((parsed.clone(), None)), "{text}");
    parsed
}

fn assert_plain(statement: &Statement) {
    let parsed = round_trip(statement);
    assert!(statement.parse_plain() == Ok(parsed), "{statement}");
    assert_eq!(read(statement).unwrap().1, None, "{statement}");
}

fn claim_of(statement: &Statement) -> String {
    round_trip(statement).claim.to_string()
}

/// The part of the text that the error points at, and its message.
fn fault(statement: &Statement) -> (String, String) {
    let Err(error) = parse_question(statement) else {
        panic!("{statement} was read");
    };
    (error.text()[error.span()].into(), error.message().into())
}

#[test]
fn both_readers_agree_on_the_plain_form() {
    for claim in [
        "sum(x in X, y in Y: J(x,y)*w(x,y)) <= 1",
        "sum(x, y: J(x,y)) == sum(x, z in X: P(x)*Q(z))",
        "sum(x in X, P(x) > Q(x), x != a: P(x)-Q(x)) <= TV(P,Q)",
        "E(x ~ P, y ~ K(x): K(y|x)) <= E((x,y) ~ J: K(x)(y))+Var(x ~ t*P+(1-t)*Q: u(x))",
        "Pr(x ~ P: 0 < u(x) <= t) <= max(x ~ P: ind(u(x) > 0))",
        "KL(K(a)||K(P))+H(J)+H(K(a)) <= KL(J||P*M)+RENYI(t)(mu||P)+JS(mu,Q)+KL",
        "kl(P(A),Q(A)) <= DF(x*log(x))(P||Q)+(P*Q)(a,a)",
        "H(law(x in X: 1/size(X))) >= if(P(a) == 0,-inf,log(P(a)))",
        "max(y in Y, z in Z: L(z|a,y)+L(a,y)(z)+L(a)(y)(z)+L(J)(z)) <= inf",
        "inf(s in [0,1), n in N, r in R: s*n*r) <= sup(v in functions(X,(0,1]): v(a))",
        "sup(P in laws(X), B in events(X): P(B)-KL(P||Q)) >= min(x: u(x))",
        "forall(x in X: exists(y in Y: K(y|x) > 0))",
        "P(a) != Q(a)",
        "EP(u^2) >= EQ(t)*EP(u)",
    ] {
        assert_plain(&about_tables(claim));
        assert_plain(&about_tables("forall(x: u(x) >= 0)").given(claim));
    }
    for claim in [
        "sum(x: P(x)^2) <= 1+KL(P||Q)",
        "sup(s in R: s-exp(s)) == -1",
        "-inf < if(1 < 2,inf,0)",
        "ind(KL > 1) <= KL",
        "0 <= TV != 2 < 3",
    ] {
        assert_plain(&Statement::new(claim));
    }
}

fn random_law(random: &mut Gen, letters: &[&str]) -> String {
    let letter = random.choose(letters).unwrap();
    let laws = ["P", "mu", "(P+mu)/2", "G(P)", "G(@)", "tilt(u,@)"];
    random.choose(&laws).unwrap().replace('@', letter)
}

/// A text of a number, in which these letters of X are in scope.
fn random_number(random: &mut Gen, letters: &[&str], depth: u32) -> String {
    let leaves = ["t", "2", "u(@)", "G(@|@)", "(%)(@)", "KL(%||%)", "H(%)"];
    let nodes = [
        "#+#",
        "#*(#)",
        "-(#)^2",
        "h(#)",
        "if(@ != @,#,#)",
        "shifted(#)",
        "sum(! in X: $)",
        "max(! in X, # < #: $)",
        "E(! ~ %: $)",
        "Pr(! ~ %: $ >= $)",
        "ind(forall(! in X: $ == $))",
    ];
    let pattern = random.choose(if depth == 0 { &leaves } else { &nodes[..] });
    let pattern = pattern.unwrap().replace("!=", "≠");
    let bound = *random
        .choose(&["x", "y", "x_1", "a", "a_1", "log"])
        .unwrap();
    let inner = [letters, &[bound]].concat();

    let mut text = String::new();
    for character in pattern.chars() {
        match character {
            '@' => text += random.choose(letters).unwrap(),
            '%' => text += &random_law(random, letters),
            '#' => text += &random_number(random, letters, depth - 1),
            '$' => text += &random_number(random, &inner, depth - 1),
            '!' => text += bound,
            '≠' => text += "!=",
            other => text.push(other),
        }
    }
    text
}

#[test]
fn random_texts_with_binders_read_back() {
    let mut random = Gen::from_size_and_seed(100, 34);
    for _ in 0..300 {
        let claim = format!("{} <= 0", random_number(&mut random, &["a"], 3));
        let statement = Statement::new(claim)
            .domain(
                "P, mu in laws(X), G in channels(X,X), u in functions(X), a, y_1 in X, t in (0,1)",
            )
            .define("shifted(c)=sum(x in X, y in X: c+log(u(x))*u(y)*u(a))")
            .define("tilt(v,b)=law(x in X: v(x)*v(b))");
        assert_plain(&statement);
    }
}

#[test]
fn informal_tables_read_as_their_plain_forms() {
    for (typed, plain) in [
        (
            "sum(x ∈ X, x ≠ a: P(x)Q(x))",
            "sum(x in X, x != a: P(x)*Q(x))",
        ),
        (r"E[x \sim \mu: \log P(x)]", "E(x ~ mu: log(P(x)))"),
        (
            r"Pr(x∼μ: x \neq a) + ind(a \ne a)",
            "Pr(x ~ mu: x != a)+ind(a != a)",
        ),
        (
            r"sup(s \in \left[0,\,\infty\right), r∈ℝ: s r(1-r))",
            "sup(s in [0,inf), r in R: s*r*(1-r))",
        ),
        ("P(a)(1-P(a)) + H(P)(t+1)", "P(a)*(1-P(a))+H(P)*(t+1)"),
        ("KL(P||Q)(t+1) + 2|u(a)|", "KL(P||Q)*(t+1)+2*abs(u(a))"),
        (
            r"D_{KL}(P \| \frac{P+Q}{2}) + D(μ‖P)",
            "KL(P||(P+Q)/2)+KL(mu||P)",
        ),
        ("TV(P(1-t)+tQ, Q) + H(P(A))", "TV(P*(1-t)+t*Q||Q)+h(P(A))"),
        (r"max(y: |K(y \mid a)-1|)", "max(y: abs(K(y|a)-1))"),
        (
            "ind(2|t| = 1) + EP(u(1-u)) - ∞",
            "ind(2*abs(t) == 1)+EP(u*(1-u))-inf",
        ),
    ] {
        let statement = about_tables(&format!("{typed} <= 0"));
        assert_eq!(claim_of(&statement), format!("{plain} <= 0"));
        assert!(read(&statement).unwrap().1.is_some(), "{typed}");
    }
}

#[test]
fn declarations_stand_beside_any_ranges() {
    for (typed, plain) in [
        (
            "t > 0, P, Q ∈ laws(X)",
            "P in laws(X), Q in laws(X), t in (0,inf)",
        ),
        (
            "w: (X,Y) -> [0,1), s, t in R",
            "w in functions((X,Y),[0,1)), s in (-inf,inf), t in (-inf,inf)",
        ),
        (
            r"u, v: X \to \mathbb{R}",
            "u in functions(X), v in functions(X)",
        ),
        (
            "w: X×Y → (0,∞) and a in X",
            "w in functions((X,Y),(0,inf)), a in X",
        ),
    ] {
        assert_eq!(read_domain(typed).unwrap().to_string(), plain);
    }

    let domain = "0 < s < t < 1, P, Q in laws(X), n in N, f in generators";
    let parsed = round_trip(&Statement::new("DF(f)(P^n||Q^n) >= s-t").domain(domain));
    assert_eq!(
        parsed.text().to_string(),
        "DF(f(x))(P^n||Q^n) >= s-t for f in generators, P in laws(X), Q in laws(X), s in (0,1), \
         t in (0,1), n in [1,inf), given s < t and floor(n) == n"
    );

    for (domain, part, message) in [
        ("t > 0, P in law(X)", "P in law(X)", "a set reads like"),
        ("P in laws", "P in laws", "a set reads like"),
        (
            "t > 0, K in channels(X,R)",
            "K in channels(X,R)",
            "cannot name an alphabet",
        ),
        (
            "P in laws(X), P > 0",
            "P in laws(X), P > 0",
            "declared twice",
        ),
    ] {
        let found = fault(&Statement::new("0 <= 1").domain(domain));
        assert!(found.0 == part && found.1.contains(message), "{found:?}");
    }
}

#[test]
fn an_abbreviation_captures_nothing() {
    for (definition, claim, expanded) in [
        (
            "F(c)=sum(x: c*u(x))",
            "sum(x: F(P(x)))",
            "sum(x: sum(x_1: P(x)*u(x_1)))",
        ),
        (
            "c=u(a)",
            "sum(a in X: c*P(a))",
            "sum(a_1 in X: u(a)*P(a_1))",
        ),
        (
            "c=ind(t > 0)",
            "sum(ind in X: c)",
            "sum(ind_1 in X: ind(t > 0))",
        ),
        ("F(c)=sum(h in X: c)", "F(h(t))", "sum(h_1 in X: h(t))"),
        (
            "c=H(R)",
            "sup(R in laws(X): c)",
            "sup(R_1 in laws(X): H(R))",
        ),
        ("F(x)=sum(x in X: u(x))", "F(1)", "sum(x in X: u(x))"),
        (
            "MI(A,B)=E(x ~ A: KL(B(x)||B(A)))",
            "MI(Q,K)",
            "E(x ~ Q: KL(K(x)||K(Q)))",
        ),
        (
            "S=law(y: K(y|a))",
            "H(S)+max(y: S(y))",
            "H(law(y: K(y|a)))+max(y: law(y: K(y|a))(y))",
        ),
        ("F(c)=ind(c)", "F(t < 1)", "ind(t < 1)"),
    ] {
        let statement = about_tables(&format!("{claim} <= 0")).define(definition);
        assert_plain(&statement);
        assert_eq!(claim_of(&statement), format!("{expanded} <= 0"));
    }
}

#[test]
fn a_users_name_keeps_its_meaning() {
    for (claim, domain, definition, plain) in [
        (
            "E(1-E) <= Var(Pr)",
            "E, Var, Pr in [0,1]",
            "c=1",
            "E*(1-E) <= Var*Pr",
        ),
        (
            "law(y) <= size(y)",
            "y, size in [0,1]",
            "law(s)=s(s+1)",
            "y*(y+1) <= size*y",
        ),
        (
            "ind(1+d) >= 0",
            "i, n, d in [0,1]",
            "c=1",
            "i*n*d*(1+d) >= 0",
        ),
        ("ind(KL(P||Q)) >= 0", "", "ind(s)=2s", "2*KL >= 0"),
        (
            "TV(P(t)+(1-t)Q,R) <= 1",
            "t in [0,1]",
            "c=1",
            "TV(P*t+(1-t)*Q||R) <= 1",
        ),
        (
            "E(x ~ P: h(x)) <= E",
            "h in functions(X), E in [0,1]",
            "c=1",
            "E(x ~ P: h(x)) <= E",
        ),
    ] {
        let statement = Statement::new(claim).domain(domain).define(definition);
        assert_eq!(claim_of(&statement), plain);
    }
}

#[test]
fn an_error_points_at_its_cause() {
    for (claim, part, message) in [
        (
            "sum(x in X: P(x))+sum(x in Y: 2*P(x)) <= 1",
            "x",
            "a letter of Y, and a letter of X",
        ),
        ("1+2*P+u <= 1", "2*P", "is a law, and a number"),
        ("log(u) <= 1", "u", "is a function, and a number"),
        ("TV(P,M) <= 1", "M", "is on Y, and X is needed"),
        ("1+J(a) <= 1", "J(a)", "needs 2 letters"),
        (
            "E(x ~ P, y in Y: 1) <= 1",
            "y in Y",
            "takes its letters from laws",
        ),
        ("sum(x in A: 1) <= 1", "x in A", "the condition `A(x) == 1`"),
        ("sum(x: 1) <= 1", "x", "nothing shows the alphabet"),
        ("Pr(x ~ P: u(x)+1) <= 1", "u(x)+1", "is no condition"),
        (
            "1+forall(x: u(x) > 0) <= 1",
            "forall(x: u(x) > 0)",
            "is not a number",
        ),
        ("size(W) <= 1", "W", "is no alphabet"),
        ("|X| <= 1", "X", "`size(X)`"),
        ("sum(x: v(x)) <= 1", "v", "`v in functions(X)`"),
        ("sum(x: u(x))+u(x) <= 1", "x", "bind it"),
        ("max(y: G(y|a)) <= 1", "G", "`G in channels(X,Y)`"),
        ("E(u) <= 1", "E", "`E(x ~ P: …)`"),
        ("inf(u(a)) <= 1", "inf", "an infimum names its variable"),
        (
            "max(x, y ~ P: u(x)) <= 1",
            "x, y",
            "`x ~ …, y ~ …` or as `(x,y) ~ …`",
        ),
        ("sup(h in R: h(t)) <= 1", "h", "`h*(…)` or as the function"),
        (
            "sup(s in (0,1/t): s) <= 1",
            "(0,1/t)",
            "any other bound is a condition",
        ),
        ("0 != t != 1", "0 != t != 1", "neighbours differ"),
    ] {
        let found = fault(&about_tables(claim));
        assert!(
            found.0 == part && found.1.contains(message),
            "{claim}: {found:?}"
        );
    }

    let twice = "sum(x in X: P(x))+sum(x in Y: P(x)) <= 1";
    let error = parse(&about_tables("t < 1").given(twice)).unwrap_err();
    assert_eq!(
        (error.text(), error.span().start),
        (twice, twice.rfind('x').unwrap())
    );

    let used = about_tables("1+F(M) <= 1").define("F(B)=B(a)");
    assert_eq!(fault(&used).0, "F(M)");
    let hidden = Statement::new("KL <= sum(x: P(x))").define("P=Ber(1/2)");
    assert!(fault(&hidden).1.contains("hides the built-in `P`"));
}

#[test]
fn deep_binders_are_refused() {
    for part in ["sum(x in X: ", "E(x ~ ", "if(", "K(", "sum(x, "] {
        let claim = part.repeat(20_000) + "1:";
        assert!(parse(&about_tables(&claim)).is_err());
    }
}

#[test]
fn a_part_is_located_in_the_text_that_has_it() {
    let statement = about_tables("H(S)+H(T(2)) <= H(law(x ∈ X: 3))")
        .define("S=law(x in X: u(x))")
        .define("T(c)=law(x in X: c)");
    let parsed = parse(&statement).unwrap();

    let mut parts = Vec::new();
    for expr in parsed.expressions().flat_map(Expr::descendants) {
        if matches!(expr.kind(), Kind::Form(Form::Bind(Binder::Law), _)) {
            let error = locate(&statement, expr, "no law".into()).unwrap();
            parts.push(error.text()[error.span()].to_owned());
        }
    }
    assert_eq!(parts, ["law(x in X: u(x))", "T(2)", "law(x ∈ X: 3)"]);
    assert!(locate(&statement, &Expr::integer(7), String::new()).is_none());
}

#[test]
fn a_range_on_the_function_or_on_the_samples_is_about_the_built_in_one() {
    for (claim, domain, plain) in [
        ("EP(g)-EQ(u) <= TV", "g in [0,1]", "EP(g)-EQ(g^2) <= TV"),
        (
            "EP(g)-EQ(u) <= X*TV(P,R)",
            "-1 <= g <= 1, X > 0",
            "EP(g)-EQ(g^2) <= X*TV(P||R) for P in laws(X1), Q in laws(X1), g in \
             functions(X1,[-1,1]), X in (0,inf)",
        ),
        (
            "sup(g) >= EQ(g)",
            "Q in laws(U,V), g in R",
            "sup(g) >= EQ(g) for Q in laws(U,V), P in laws(U,V), g in functions((U,V))",
        ),
        (
            "EGAMMA(g) <= 1+EP(0)",
            "g >= 1",
            "EGAMMA(g) <= 1+EP(0) for g in [1,inf)",
        ),
        ("gap <= 1/n", "n in N", "gap <= 1/n"),
        ("gap <= 1", "n >= 100", "gap <= 1, given n >= 100"),
        (
            "gap <= k/n",
            "1 < k <= n <= 9",
            "gap <= k/n for k in (1,9], given n > 1 and n <= 9 and k <= n",
        ),
        ("TV <= n", "n >= 100", "TV <= n for n in [100,inf)"),
    ] {
        let mut statement = Statement::new(claim).domain(domain);
        if claim.contains("(u)") {
            statement = statement.define("u=g^2");
        }
        assert_eq!(round_trip(&statement).text().to_string(), plain);
    }

    for (claim, domain) in [("EP(g) <= g", "g in [-1,1]"), ("gap <= 1/n", "n in R")] {
        let (_, message) = fault(&Statement::new(claim).domain(domain));
        assert!(message.contains("hides the built-in"), "{message}");
    }
}

#[test]
fn a_stored_statement_keeps_its_reading() {
    let typed = Statement::new("EP(g) <= n").domain("g in [0,1], n >= 1");
    for older in [Some("g in [0,1], n in [1,inf)"), None] {
        let stored = as_stored(typed.clone(), older);
        assert!(parse(&stored).unwrap().domain.range("g").is_some());
        assert!(parse_question(&stored).is_err());
    }
    assert_eq!(as_stored(typed.clone(), Some("n in [1,inf)")), typed);
}

#[test]
fn a_lone_expression_may_be_of_tables_or_of_columns() {
    let parser = Parser::of(&Domain::parse(TABLES).unwrap());
    let text = "E(x ~ P: KL(K(x)||M))*t";
    assert_eq!(parser.expression(text), parser.grammar().expression(text));

    let columns = ["age", "smoker", "P", "n", "e", "x_1"].map(Name::from);
    let parser = Parser::default().with_columns(columns);
    let read = parser.expression("H(age|n,e)+I(TV)(P;smoker|x_1)/e+H(P)+H(e)+H(1/2)");
    assert_eq!(
        read.unwrap().to_string(),
        "H(age|n,e)+I(TV)(P;smoker|x_1)/e+H(P,P)+H(e)+h(1/2)"
    );
    let error = parser.expression("I(age;sex)").unwrap_err();
    assert!(
        error.message().contains("a column, such as `age`"),
        "{error}"
    );
}

#[test]
fn a_new_entry_of_the_prelude_needs_no_code() {
    prelude::append(
        "[More]\n  for: P, Q in laws(X)\n\
         JEFFREYS(P||Q) = KL(P||Q)+KL(Q||P)\n\
         TSALLIS(a)(P||Q) = a*ALPHA(a)(P||Q)\n  for: a in (0,inf)\n\
         collision(P) = sum(x: P(x)^2)\n\
         middle(P,Q) = (P+Q)/2\n",
    );
    for claim in [
        "JEFFREYS(P||Q)+JEFFREYS(Q,P) >= JEFFREYS",
        "TSALLIS(1+1)(P||Q) >= TSALLIS(2)",
        "collision(P) <= H(middle(P,Q))+TV(middle(P,Q),Q)",
        "mean(info(JEFFREYS)) >= 0",
        "I(JEFFREYS)(U;V) >= I(TSALLIS(2))(U;V|W)",
    ] {
        round_trip(&Statement::new(claim));
        assert_eq!(
            parse(&Statement::new(claim)),
            Statement::new(claim).parse_plain()
        );
    }
    assert_plain(&about_tables(
        "JEFFREYS(K(a)||M) >= middle(P,Q)(a)*collision(J)",
    ));

    let hidden = Statement::new("collision(2+t) >= 0").domain("collision, t in [0,1]");
    assert_eq!(claim_of(&hidden), "collision*(2+t) >= 0");
}

#[test]
fn the_whole_prelude_elaborates() {
    let mut failures = Vec::new();
    for entry in prelude::entries() {
        if entry.body.is_some() {
            failures.extend(Definition::of(entry).err().map(|misuse| misuse.message));
        }
        for fact in entry.section.fields("fact") {
            let misuse = Elaborator::fact(entry.section, fact).err();
            failures.extend(misuse.map(|misuse| format!("{fact}: {}", misuse.message)));
        }
    }
    failures.dedup();
    assert!(failures.is_empty(), "{failures:#?}");
}
