//! LaTeX reads as the plain form that a mathematician would write for it, or is refused.

use pinsker_kernel::language::Statement;

use crate::notation::parse;

const DOMAIN: &str = "P, Q in laws(X), J in laws(X,Y), K, L in channels(X,Y), f, g in \
    functions(X), w in functions((X,Y)), A, B in events(X), s, t in (0,1)";

#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    let read = |side: &str| {
        let statement = Statement::new(format!("{side} <= 1")).domain(DOMAIN);
        let parsed = parse(&statement).unwrap_or_else(|error| panic!("{side}: {error}"));
        parsed.claim.links()[0].left.clone()
    };
    for (latex, plain) in cases {
        let (found, meant) = (read(latex), read(plain));
        assert!(
            found.is_same_up_to_bound_names(&meant),
            "{latex} is {found}, and not {meant}"
        );
    }
}

#[test]
fn sums_and_extremes_reach_as_far_as_they_must() {
    assert_read(&[
        (
            r"\sum_{x \in \mathcal{X}} P(x) f(x)",
            "sum(x in X: P(x)*f(x))",
        ),
        (r"\sum_x f(x) - 2\sum_x g(x)", "sum(x: f(x))-2*sum(x: g(x))"),
        (
            r"1 + \sum_{x,y} J(x,y) w_{xy}",
            "1+sum(x, y: J(x,y)*w(x,y))",
        ),
        (r"\sum_{x : f(x) > t} P(x)", "sum(x, f(x) > t: P(x))"),
        (
            r"\sum_{\substack{x \in X \\ P(x) > 0}} f(x)",
            "sum(x in X, P(x) > 0: f(x))",
        ),
        (r"\sum_{x \notin A} f(x)", "sum(x, A(x) == 0: f(x))"),
        (r"\sum_{i \ne j} f_i f_j", "sum(i, j, i != j: f(i)*f(j))"),
        (
            r"\frac1n \sum_{i=1}^n f_i^2",
            "1/size(X)*sum(i in X: f(i)^2)",
        ),
        (r"\left|\sum_x |f(x)|\right|", "abs(sum(x: abs(f(x))))"),
        (r"\max_x f(x) + t", "max(x: f(x))+t"),
        (
            r"\max_x f(x) \cdot \max_x g(x)",
            "max(x: f(x))*max(x: g(x))",
        ),
        (
            r"\max_{i \le n} f_i \min_j g_j",
            "max(i in X: f(i))*min(j: g(j))",
        ),
        (r"\sup_{t \le 1/2} t", "sup(t in (0,1/2]: t)"),
        (r"\log \sum_x P(x) / Q(x)", "log(sum(x: P(x)/Q(x)))"),
        (
            r"\inf_{u > 0} \frac{s}{u} + u t",
            "inf(u in (0,inf): s/u+u*t)",
        ),
        (r"\min_{0 < u \le t} u", "inf(u in R, 0 < u <= t: u)"),
        (
            r"\sup_{S \subseteq X} |P(S) - Q(S)|",
            "sup(S in events(X): abs(P(S)-Q(S)))",
        ),
        (
            r"\inf_{M \in \mathcal{P}(X)} D(P \| M)",
            "inf(M in laws(X): KL(P||M))",
        ),
        (
            r"\sup_{M \ll P} H(M)",
            "sup(M in laws(X), forall(x ~ M: P(x) > 0): H(M))",
        ),
        (r"\sum_x P(x) \wedge Q(x)", "sum(x: min(P(x),Q(x)))"),
        (r"\sum_x {f(x) \over 1 + t}", "sum(x: f(x)/(1+t))"),
        (
            r"\sup_f \mathbb{E}_P[f]",
            "sup(f in functions(X): E(x ~ P: f(x)))",
        ),
        (r"\max\{f(x) : x \in X\}", "max(x in X: f(x))"),
    ]);
}

#[test]
fn means_and_events_find_their_letters() {
    assert_read(&[
        (
            r"\mathbb{E}_P[f - \mathbb{E}_Q f]",
            "E(x ~ P: f(x)-E(y ~ Q: f(y)))",
        ),
        (
            r"\mathbb{E}_P[f(Z) - \mathbb{E}_Q[g(Z)]]",
            "E(x ~ P: f(x)-E(y ~ Q: g(y)))",
        ),
        (
            r"\mathbb{E}_{x \sim P} \mathbb{E}_{y \sim K(x)} w(x,y)",
            "E(x ~ P: E(y ~ K(x): w(x,y)))",
        ),
        (
            r"\underset{(x,y) \sim J}{\mathbb{E}}[w(x,y)]",
            "E((x,y) ~ J: w(x,y))",
        ),
        (r"\mathbb{E}_J[w(X,Y)]", "E((x,y) ~ J: w(x,y))"),
        (
            r"\mathbb{E}_P[f]^2 - \mathbb{E}_P f^2",
            "E(x ~ P: f(x))^2-E(x ~ P: f(x)^2)",
        ),
        (r"\mathrm{Var}_Q(t f)", "Var(x ~ Q: t*f(x))"),
        (r"\int f g \,\mathrm{d}P", "E(x ~ P: f(x)*g(x))"),
        (r"\mathbb{E}_Q[\frac{dP}{dQ}]", "E(x ~ Q: P(x)/Q(x))"),
        (r"P(A^c) + Q(\bar{A})", "(1-P(A))+(1-Q(A))"),
        (r"P(A \cap B^c)", "E(x ~ P: A(x)*(1-B(x)))"),
        (r"P(A \cup B)", "E(x ~ P: 1-(1-A(x))*(1-B(x)))"),
        (
            r"\Pr_P[f > t \lor g > t]",
            "E(x ~ P: 1-(1-ind(f(x) > t))*(1-ind(g(x) > t)))",
        ),
        (
            r"\Pr_P[f > t \text{ and } g > t]",
            "E(x ~ P: ind(f(x) > t)*ind(g(x) > t))",
        ),
        (r"\int_A f(x) P(dx)", "E(x ~ P: f(x)*A(x))"),
        (
            r"\mathrm{Cov}_P(f,g)",
            "E(x ~ P: f(x)*g(x))-E(x ~ P: f(x))*E(x ~ P: g(x))",
        ),
        (r"P(A \mid B)", "E(x ~ P: A(x)*B(x))/E(x ~ P: B(x))"),
        (r"P\{x : |f(x)| > t\}", "Pr(x ~ P: abs(f(x)) > t)"),
        (
            r"\Pr_{x \sim Q}[f(x) \in (0,t]]",
            "Pr(x ~ Q: 0 < f(x) <= t)",
        ),
        (
            r"\mathbb{E}_P[f \mathbf{1}_{\{f > t\}} + \mathbb{1}_A]",
            "E(x ~ P: f(x)*ind(f(x) > t)+A(x))",
        ),
    ]);
}

#[test]
fn divergences_and_norms_have_their_usual_notations() {
    assert_read(&[
        (
            r"\operatorname{KL}(P, Q) + D_{\rm KL}(Q \mid\mid P)",
            "KL(P||Q)+KL(Q||P)",
        ),
        (
            r"\mathrm{TV}^2(P,Q) + \|P - Q\|_{\mathrm{TV}}",
            "TV(P||Q)^2+TV(P||Q)",
        ),
        (r"\|P - Q\|_1", "2*TV(P||Q)"),
        (r"D(s \| t) + \operatorname{kl}(s \| t)", "kl(s,t)+kl(s,t)"),
        (
            r"\mathrm{JS}_t(P,Q) + E_{2}(P \| Q)",
            "JS(t)(P||Q)+EGAMMA(2)(P||Q)",
        ),
        (
            r"\max_x \mathbb{D}_{KL}(K(\cdot|x) \| K \circ P)",
            "max(x: KL(K(x)||K(P)))",
        ),
        (r"D(K \| L | P)", "E(x ~ P: KL(K(x)||L(x)))"),
        (r"D(P \otimes K \| J)", "KL(law(x, y: P(x)*K(y|x))||J)"),
        (r"\chi^2(P^{\otimes 2} \| Q \otimes Q)", "CHI2(P^2||Q*Q)"),
        (
            r"\|f\|_2^2 + ||f-g||_\infty",
            "sum(x: f(x)^2)+max(x: abs(f(x)-g(x)))",
        ),
        (
            r"\langle f, g \rangle + \log |\mathcal{X}|",
            "sum(x: f(x)*g(x))+log(size(X))",
        ),
        (
            r"\begin{cases} s & \text{if } s > t \\ 0 & \text{otherwise} \end{cases}",
            "if(s > t,s,0)",
        ),
    ]);
}

#[test]
fn rows_and_words_give_chains_ranges_and_hypotheses() {
    for (latex, plain) in [
        (
            r"\ln x \le x - 1 \quad \text{for all } x > 0.",
            "log(x) <= x-1 for x in (0,inf)",
        ),
        (
            r"\forall x, y \in [0,1], \quad xy \le 1",
            "x*y <= 1 for x in [0,1], y in [0,1]",
        ),
        (r"x^2 \le 1 \qquad -1 < x < 1", "x^2 <= 1 for x in (-1,1)"),
        (
            r"\forall x > 0 : x \ge 1 \implies x^2 \ge x",
            "x^2 >= x for x in (0,inf), given x >= 1",
        ),
        (
            r"a \le 0 \text{ for } a \in \mathbb{R} \text{ if } a \le b \text{ for all } b > 0",
            "a <= 0 for a in (-inf,inf), given forall(b in (0,inf): a <= b)",
        ),
        (
            r"\begin{multline} 1 = 2 \\ - 1 \le 3 \end{multline}",
            "1 == 2-1 <= 3",
        ),
        (
            r"\sin x \le x, \qquad x \ge 0",
            "sin(x) <= x for x in [0,inf)",
        ),
        (
            r"x^2 \le x \quad (0 \le x \le 1)",
            "x^2 <= x for x in [0,1]",
        ),
        (
            r"p \le q^c \text{ for } 0 < p < q \text{, where } c = 1",
            "p <= q^1 for p in (-inf,inf), q in (-inf,inf), given 0 < p and p < q",
        ),
        (
            r"1 &\overset{(a)}{<} 2 && \text{by counting} \\ &\quad + 1 \\ &\le 3 \tag{$*$}",
            "1 < 2+1 <= 3",
        ),
        (
            r"H(XY|Z) \ge I(X_1; Y) \text{ if } X \to Y \to Z",
            "H(X,Y|Z) >= I(X1;Y), given I(X;Z|Y) == 0",
        ),
        (
            r"\hat{p}_1 \le \theta^* \text{ for } \hat{p}_1, \theta^* \ge 0",
            "p_1_hat <= theta_star for p_1_hat in [0,inf), theta_star in [0,inf)",
        ),
        (
            r"\phi \le \varphi \text{ for } \phi, \varphi > 0",
            "phi <= varphi for phi in (0,inf), varphi in (0,inf)",
        ),
        (
            r"D(\rho \| \pi) \ge D(\mu \| \nu)",
            "KL(rho||π) >= KL(mu||nu) for rho in laws(X), π in laws(X), mu in laws(X1), nu in laws(X1)",
        ),
    ] {
        let parsed =
            parse(&Statement::new(latex)).unwrap_or_else(|error| panic!("{latex}: {error}"));
        assert_eq!(parsed.text().to_string(), plain, "{latex}");
    }
}

#[test]
fn what_is_unclear_is_refused_with_its_cause() {
    for (latex, cause) in [
        (
            r"\sum_x f(x) + 1 \le 1",
            "`sum(x: f(x))+1` or as `sum(x: f(x)+1)`",
        ),
        (r"\sum_x f(x) + g(x) \le 1", "can be read as"),
        (r"-\max_x f(x) + 1 \le 1", "can be read as"),
        (r"\mathbb{E}_P(f - t)^2 \le 1", "the mean of a power"),
        (r"\mathbb{E}[f] \le 1", "`x ~ P` or as `x ~ Q`"),
        (r"\mathbb{E}_P[t] \le 1", "nothing in this varies"),
        (r"D_{1/2}(P \| Q) \le 1", "`RENYI(1/2)` or as `ALPHA(1/2)`"),
        (r"n^2 \ge n \text{ for } n > 0", "`n in N` or as"),
        (
            r"x \le 1 \text{ for } x \in \mathbb{R}_+",
            "`[0,inf)` or as `(0,inf)`",
        ),
        (r"x \le y \text{ for } 0 < x, y < 1", "one range for both"),
        (r"x \le 1 \text{ for some } x > 0", "not understood"),
        (r"s \le t \quad \text{(if it is small)}", "not understood"),
        (r"s \overset{d}{=} t", "no such relation"),
        (r"s \le t \pmod 2", "`\\pmod` is not known"),
        (r"s \le t, \quad t^2 \le 1", "a second claim"),
        (r"s \le 5% + t", "'%' has no meaning"),
        (
            r"\sum_{i=1}^n f_i \le \sum_{i=1}^m g_i",
            "two numbers are the size",
        ),
        (r"\sum_{i=2}^n f_i \le 1", "only from 1"),
        (r"\prod_x f(x) \le 1", "no products"),
        (r"\mathbf{s} \le s", "two fonts"),
        (r"\mathsf{s} \le s", "two fonts"),
        (
            r"s^2 \le s \quad \forall s \in \mathbb{R}",
            "is also declared",
        ),
        (r"s^2 \le s \text{ for all } s > 0", "is also declared"),
        (
            r"\log \mathbb{E}_P e^{tf} / t \le 1",
            "inside the function before it",
        ),
        (
            r"\log \sum_i f_i \log \sum_i g_i \le 1",
            "inside the function before it",
        ),
        (r"\mathbb{E}_P f \wedge t \le 1", "how far"),
        (r"s < t \land t < 1", "as a connective"),
        (r"&-s \le 0 \\ &-t \le 0", "as a new formula"),
        (r"s &= s & t &= t \\ &= 1 & &= 1", "which of the columns"),
        (r"\mathrm{kl}^{-1}(s,t) \le 1", "an inverse function"),
        (r"D(M_{XY} \| N_{XY}) \ge D(M_X \| N_X)", "is not declared"),
        (r"|s - t|^+ \le 1", "`max(s-t,0)` or as `abs(s-t)`"),
        (r"\|f\|_0 \le 1", "a positive order"),
        (r"s \le t \tag{for $s < t$}", "may be a condition"),
        (r"s \le t \quad \text{(Case $s < t$)}", "not understood"),
        (r"s \overset{\cdot}{\le} t", "no such relation"),
        (r"s \underset{t \to 0}{=} t", "no such relation"),
        (r"D(PK \| QK) \le 1", "`K(P)` or as"),
    ] {
        let error = parse(&Statement::new(latex).domain(DOMAIN))
            .expect_err(latex)
            .to_string();
        assert!(error.contains(cause), "{latex}: {error}");
    }
}

#[test]
fn a_joint_law_gives_its_marginals_and_its_entropies() {
    let read = |claim: &str| {
        parse(&Statement::new(claim).domain("P_XY in laws(X,Y)"))
            .unwrap()
            .claim
            .links()[0]
            .left
            .clone()
    };
    let (of_x, of_y) = (
        "law(x in X: sum(y in Y: P_XY(x,y)))",
        "law(y in Y: sum(x in X: P_XY(x,y)))",
    );
    for (latex, plain) in [
        (
            r"\sum_{x,y} P_{Y|X}(y|x) \le 1",
            "sum(x, y: P_XY(x,y)/sum(z in Y: P_XY(x,z)))".into(),
        ),
        (
            r"D(P_{XY} \| P_X \otimes P_Y) \le 1",
            format!("KL(P_XY||{of_x}*{of_y})"),
        ),
        (
            r"H(X|Y) \le \log |\mathcal{X}|",
            format!("H(P_XY)-H({of_y})"),
        ),
        (
            r"\sum_y H(X|Y=y) \le H(P_{XY})",
            "sum(y: H(law(x in X: P_XY(x,y)/sum(z in X: P_XY(z,y)))))".into(),
        ),
        (
            r"\sum_x D(P_{Y|X=x} \| P_Y) \le 1",
            format!("sum(x: KL(law(y in Y: P_XY(x,y)/sum(z in Y: P_XY(x,z)))||{of_y}))"),
        ),
        (
            r"I(Y;X) \le H(P_{XY})",
            format!("H({of_y})-(H(P_XY)-H({of_x}))"),
        ),
    ] {
        let (found, meant) = (read(latex), read(&format!("{plain} <= 1")));
        assert!(
            found.is_same_up_to_bound_names(&meant),
            "{latex} is {found}"
        );
    }
}

#[test]
fn the_plain_form_keeps_its_meaning_beside_latex() {
    let claims = [
        "H(K(P)) <= H(P)",
        "H(P Q) <= H(P)+H(Q)",
        "I(X0;X8) <= H(X4,Y1|V)",
        "condition34(t*log(t))",
        "convex(f(u) = (u-1)^2/(u+1))",
        "sigma(f(s) = s*log(s)) <= f2(KL)",
        "Df[abs(t-1)](P||Q) <= DF(f(s) = s^2-1)",
    ];
    for plain in claims {
        let read = |text: String| parse(&Statement::new(text)).unwrap().claim.to_string();
        assert_eq!(read(format!(r"{plain}\,")), read(plain.into()));
    }

    // The output of a channel, or two random variables.
    assert!(parse(&Statement::new(r"H(KP) \le H(P)")).is_err());
}
