//! The LaTeX and MathML of declarations, binders, conditions and the prelude's names.

mod read_back;

use pinsker_kernel::language::{Definition, Domain, Expr, Grammar, Statement, parameter, prelude};

use super::Layout;

const DOMAIN: &str = "P, Q in laws(X), J in laws(X,Y), K in channels(X,Y), u in functions(X), \
                      a in X, t in (0,1)";

fn read(text: &str) -> Expr {
    let grammar = Grammar::of(&Domain::parse(DOMAIN).unwrap());
    grammar.expression(text).unwrap()
}

fn layout(text: &str) -> Layout {
    Layout::of_expression(&read(text))
}

fn tidy(layout: &Layout) -> String {
    Vec::from_iter(layout.latex().split_whitespace()).join(" ")
}

#[track_caller]
fn assert_latex(cases: &[(&str, &str)]) {
    for (text, latex) in cases {
        assert_eq!(tidy(&layout(text)), *latex, "{text}");
    }
}

fn parts(statement: &Statement, definitions: &[Definition]) -> Vec<String> {
    let parts = Layout::of_parsed(&statement.parse_plain().unwrap(), definitions);
    parts.iter().map(tidy).collect()
}

#[test]
fn each_binder_has_its_usual_notation() {
    assert_latex(&[
        ("sum(x: P(x)^2)", r"\sum_{x} P(x)^{2}"),
        (
            "max(x, z in X, x != z: K(P)(x))",
            r"\max_{x,z \in X,\,x \ne z} K(P)(x)",
        ),
        (
            "inf(s in (0,inf), k in N: s*k)",
            r"\inf_{s \in (0,\infty),\,k \in \mathbf{N}} s\,k",
        ),
        (
            "sup(M in laws(X): KL(M||Q))",
            r"\sup_{M \in \operatorname{laws}(X)} \mathrm{KL}(M \| Q)",
        ),
        (
            "E(x ~ P, y ~ K(x): K(y|x))",
            r"\mathrm{E}_{x \sim P,\,y \sim K(x)}[K(y \mid x)]",
        ),
        ("Var((x,y) ~ J: u(x))", r"\mathrm{Var}_{(x,y) \sim J}[u(x)]"),
        (
            "Pr(x ~ P: 0 < u(x) <= t)",
            r"\mathrm{Pr}_{x \sim P}[0 < u(x) \le t]",
        ),
        ("H(law(x in X: Q(x)))", r"H(\mathrm{law}_{x \in X}[Q(x)])"),
        ("if(t == 0,inf,t)", r"\operatorname{if}(t = 0,\infty,t)"),
        ("2*ind(t > 0)", r"2 \cdot \mathbf{1}[t > 0]"),
        ("size(X)+size(H)", r"\left|X\right| + \left|H\right|"),
        ("((P+Q)/2)(a)", r"\left(\frac{P + Q}{2}\right)(a)"),
    ]);
}

#[test]
fn the_scope_of_a_sum_has_one_reading() {
    assert_latex(&[
        ("sum(x: u(x)+t)", r"\sum_{x} (u(x) + t)"),
        ("sum(x: u(x))+t", r"\left(\sum_{x} u(x)\right) + t"),
        ("sum(x: u(x)*t)", r"\sum_{x} u(x)\,t"),
        ("sum(x: u(x))*t", r"\left(\sum_{x} u(x)\right)\,t"),
        ("sum(x: u(x))^2", r"\left(\sum_{x} u(x)\right)^{2}"),
        ("sum(x: -u(x))", r"\sum_{x} (-u(x))"),
        ("t*sum(x: u(x))-1", r"t\,\left(\sum_{x} u(x)\right) - 1"),
        (
            "max(x: u(x))-min(x: u(x))+t",
            r"\max_{x} u(x) - \left(\min_{x} u(x)\right) + t",
        ),
    ]);

    let mathml = layout("sum(x in X: u(x))").mathml().into_string();
    assert!(mathml.contains("<munder><mo>∑</mo>"), "{mathml}");
}

#[test]
fn a_statement_shows_its_declarations_and_conditions() {
    let statement = Statement::new("forall(x in X: exists(s in R: size(x) < s))")
        .domain("P, mu in laws(X), size in functions((X,Y),[0,1]), t in [0,1]")
        .given("t != 1");
    assert_eq!(
        parts(&statement, &[]),
        [
            r"\forall x \in X : \exists s \in (-\infty,\infty) : \mathrm{size}(x) < s",
            r"\text{for }P,\mu \in \operatorname{laws}(X)\text{, }\mathrm{size} \in \operatorname{functions}(X \times Y,[0,1])\text{, }t \in [0,1]",
            r"\text{given }t \ne 1",
        ]
    );

    let chain = Statement::new("0 < t != 1/2 <= 1").domain("t in [0,1]");
    assert_eq!(parts(&chain, &[])[0], r"0 < t \ne \frac{1}{2} \le 1");
}

#[test]
fn an_abbreviation_is_folded_only_where_it_captures_nothing() {
    let body = read("sum(x in X: t*P(x))");
    let body = body.substitute(&[("t".into(), Expr::var(&parameter(0)))]);
    let definitions = [Definition::new("S".into(), vec!["t".into()], body)];

    let claim = "sum(x in X: Q(x)*P(x)) <= sum(z in X: 2*P(z))";
    let parts = parts(&Statement::new(claim).domain(DOMAIN), &definitions);
    assert_eq!(parts[0], r"\sum_{x \in X} Q(x)\,P(x) \le S(2)");
    assert_eq!(parts[2], r"\text{where }S(t) = \sum_{x \in X} t\,P(x)");
}

#[test]
fn a_name_that_is_added_to_the_prelude_has_its_notation() {
    prelude::append(
        r"[Added]
  for: P, Q in laws(X)

TRI(P||Q) = DF((x-1)^2/(x+1))(P||Q)
  latex: \Delta

SHARP(s)(P||Q) = s*KL(P||Q)
  for: s in R
  default: 2
  latex: D_{#1}^{\mathrm{sh}}

collision(P) = sum(x: P(x)^2)
  latex: \frac{1}{\sqrt{#1_2}}
",
    );
    assert_latex(&[
        ("TRI", r"\Delta"),
        ("TRI(Q||P)", r"\Delta(Q \| P)"),
        ("SHARP(t)(P||Q)", r"D_{t}^{\mathrm{sh}}(P \| Q)"),
        ("SHARP(P||Q)", r"D_{2}^{\mathrm{sh}}(P \| Q)"),
        ("SHARP(t)", r"D_{t}^{\mathrm{sh}}"),
        ("collision(K(a))", r"\frac{1}{\sqrt{(K(a))_{2}}}"),
        ("shift(TRI)", r"\Delta(\nu \| \mu)"),
        (
            "sum(TRI in X: u(TRI))",
            r"\sum_{\mathrm{TRI} \in X} u(\mathrm{TRI})",
        ),
    ]);
    assert_eq!(layout("TRI").mathml().into_string(), "<mi>Δ</mi>");
}

/// A command that the reader of templates lacked would come out as `\operatorname{…}`.
#[test]
fn every_notation_in_the_prelude_is_written_as_it_stands() {
    let essence = |latex: &str| latex.replace([' ', '{', '}'], "");
    let arguments = ['a', 'b', 'c'].map(Layout::Letter);

    for entry in prelude::entries() {
        assert!(entry.field("latex").is_some(), "{}", entry.name);
        for field in ["latex", "laws", "shannon"]
            .map(|key| entry.field(key))
            .into_iter()
            .flatten()
        {
            let written = Layout::of_template(field, &arguments).latex();
            let meant = field
                .replace("#1", "a")
                .replace("#2", "b")
                .replace("#3", "c");
            let meant = meant.replace(r"\operatorname{sup}", r"\sup");
            let written = written.replace(r"\left[", "[").replace(r"\right]", "]");
            assert_eq!(essence(&written), essence(&meant), "{}", entry.name);
        }
    }
}
