//! Macros expand as they do in TeX.

use super::{Expander, written};

fn expanded(text: &str) -> Result<String, String> {
    let tokens = Expander::default()
        .expand(text, 0)
        .map_err(|fault| fault.message)?;
    Ok(written(&tokens).replace(' ', ""))
}

#[test]
fn each_kind_of_definition_expands() {
    for (text, result) in [
        (r"\newcommand{\f}[2]{#2-#1}\f a{bc}", "bc-a"),
        (r"\newcommand*\f[2][0]{#1+#2}\f{a},\f[{]}]b", "0+a,{]}+b"),
        (
            r"\def\a{1}\providecommand{\a}{2}\providecommand{\b}{3}\a\b",
            "13",
        ),
        (r"\def\f(#1,#2){#2/#1}\f(a,{b,c})", "{b,c}/a"),
        (r"\def\a{1}\let\b=\a\def\a{2}\a\b", "21"),
        (r"\def\a{1}\edef\b{\a}\def\c{\a}\def\a{2}\b\c", "12"),
        (
            r"\let\old\sqrt\renewcommand{\sqrt}[1]{\old{#1+1}}\sqrt x",
            r"\sqrt{x+1}",
        ),
        (r"\let\le\leqslant\let\leqslant\le\le", r"\leqslant"),
        (r"\DeclareMathOperator*{\V}{Var}\V", r"\operatorname{Var}"),
        (
            r"\DeclarePairedDelimiter\p{(}{)}\p*{a}\p[\big]{b}",
            r"\left(a\right)\left(b\right)",
        ),
        (
            r"\DeclarePairedDelimiterX\d[2]{(}{)}{#1\|#2}\d*PQ",
            r"\left(P\|Q\right)",
        ),
        (
            r"\NewDocumentCommand\f{o m}{\IfNoValueTF{#1}{#2}{#2_#1}}\f a\f[i]a",
            "aa_i",
        ),
        (r"\def\f{\@ifstar{a}{b}}\f*\f", "ab"),
        (r"\def\outer#1{\def\inner##1{#1##1}}\outer a\inner b", "ab"),
        (
            r"\newenvironment{eq}{\begin{equation}}{\end{equation}}\begin{eq}a\end{eq}",
            r"\begin{equation}a\end{equation}",
        ),
    ] {
        assert_eq!(expanded(text).as_deref(), Ok(result), "{text}");
    }
}

#[test]
fn conditionals_choose_a_branch() {
    for (text, result) in [
        (r"\iffalse a\iftrue b\fi c\else d\fi", "d"),
        (
            r"\newif\ifx@ \ifx@ a\else b\fi \x@true \ifx@ c\else d\fi",
            "bc",
        ),
        (r"\def\n{2}\ifnum\n>1 a\else b\fi", "a"),
        (r"\newcommand\f[1][]{\ifx&#1&a\else b\fi}\f,\f[x]", "a,b"),
        (
            r"\newcommand\f[1][]{\ifthenelse{\equal{#1}{}}{a}{b}}\f,\f[x]",
            "a,b",
        ),
        (
            r"\def\a{1}\begin{x}\def\a{2}\a\end{x}\a",
            r"\begin{x}2\end{x}1",
        ),
        (
            r"\def\a{1}\begingroup\def\a{2}\gdef\b{3}\endgroup\a\b",
            "13",
        ),
        ("a% b\nc\\%d\\verb|%|e", r"ac\%de"),
    ] {
        assert_eq!(expanded(text).as_deref(), Ok(result), "{text}");
    }
}

#[test]
fn a_meaning_that_only_tex_can_tell_is_not_used() {
    for text in [
        r"\ifpdf\def\a{1}\else\def\a{2}\fi\a",
        r"\def\a{1}\AtBeginDocument{\def\a{2}}\a",
    ] {
        assert!(
            expanded(text).unwrap_err().contains("two definitions"),
            "{text}"
        );
    }
}

#[test]
fn expansion_has_limits() {
    let doubling: String = ('a'..='y')
        .zip('b'..)
        .map(|(old, new)| format!(r"\def\{new}{{\{old}\{old}}}"))
        .collect();
    for text in [
        r"\def\a{\a}\a",
        r"\def\a{x\b}\def\b{\a x}\a",
        r"\def\w#1{#1#1}\w\w",
        r"\def\a#1{\a{#1#1}}\a x",
        &(doubling + r"\z"),
    ] {
        assert!(
            expanded(text).unwrap_err().contains("calls itself"),
            "{text}"
        );
    }
}

#[test]
fn the_macros_that_a_text_uses_stand_alone() {
    let mut expander = Expander::default();
    let preamble = r"\def\a{1}\let\b\a\def\a{2}\def\unused{3}\newcommand{\c}{\a\b}";
    expander.expand(preamble, 0).unwrap();

    let used = expander.macros.used_by([r"\c"]).join("\n");
    assert!(!used.contains("unused"));
    assert_eq!(expanded(&(used + r"\c")).unwrap(), "21");
}
