//! What the standard commands of LaTeX, and of its common packages, print.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::notation::symbols::GREEK;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Sign(&'static str),
    /// A symbol with this stem.
    Word(&'static str),
    Open(char),
    Close(char),
    Bar(char),
    /// It says whether the delimiter after it opens, closes or stands between.
    Left,
    Right,
    Middle,
    /// It sets its argument, or the rest of its group, in a font.
    Font(Font),
    Switch(Font),
    Accent(&'static str),
    Fraction,
    Root,
    Text,
    /// It puts its first argument over or under its second.
    Over,
    Under,
    /// It prints its last argument, after this many others.
    Wrapper(usize),
    /// It prints nothing that matters, and has this many arguments.
    Silent(usize),
    /// A length follows it.
    Kern,
    /// Mathematics that the language lacks, by name.
    Lacking(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Font {
    Italic,
    Upright,
    Sans,
    Script,
    Named(&'static str),
}

use Command::{
    Accent, Bar, Close, Fraction, Kern, Lacking, Left, Middle, Open, Over, Right, Root, Sign,
    Silent, Switch, Text, Under, Word, Wrapper,
};

/// Several commands, separated by spaces, and what they all are.
const COMMANDS: &[(&str, Command)] = &[
    ("le leq leqslant leqq", Sign("<=")),
    ("ge geq geqslant geqq", Sign(">=")),
    ("lt", Sign("<")),
    ("gt", Sign(">")),
    ("equiv", Sign("==")),
    ("ne neq", Sign("!=")),
    (
        "coloneqq coloneq Coloneqq triangleq defeq eqdef",
        Sign(":="),
    ),
    ("eqqcolon eqcolon", Sign("=:")),
    (
        "approx simeq cong asymp propto doteq lesssim gtrsim gg prec preceq succ succeq",
        Sign("≈"),
    ),
    ("to rightarrow leftrightarrow longrightarrow", Sign("->")),
    ("implies Rightarrow Longrightarrow", Sign("implies")),
    ("in", Sign("in")),
    ("notin", Sign("notin")),
    ("subset subseteq", Sign("subset")),
    ("sim leftarrow gets", Sign("~")),
    ("cdot", Sign("*")),
    ("over", Sign("over")),
    ("circ", Sign("circ")),
    ("ll", Sign("≪")),
    ("times", Sign("times")),
    ("otimes", Sign("otimes")),
    ("div", Sign("/")),
    ("pm", Sign("±")),
    ("cup", Sign("cup")),
    ("cap", Sign("cap")),
    ("setminus smallsetminus backslash", Sign("without")),
    ("wedge land", Sign("wedge")),
    ("vee lor", Sign("vee")),
    ("colon vcentcolon", Sign(":")),
    ("forall", Sign("forall")),
    ("exists", Sign("exists")),
    ("star ast", Sign("star")),
    ("prime", Sign("'")),
    ("dots ldots cdots dotsc dotsb", Sign("…")),
    ("quad qquad enspace hfill", Sign("gap")),
    ("\\ cr newline", Sign("row")),
    ("sum", Word("∑")),
    ("int", Word("∫")),
    ("infty", Word("∞")),
    ("complement", Word("∁")),
    ("{ lbrace", Open('{')),
    ("} rbrace", Close('}')),
    ("lbrack", Open('[')),
    ("rbrack", Close(']')),
    ("lparen", Open('(')),
    ("rparen", Close(')')),
    ("lvert", Open('|')),
    ("rvert", Close('|')),
    ("lVert", Open('‖')),
    ("rVert", Close('‖')),
    ("lfloor", Open('⌊')),
    ("rfloor", Close('⌋')),
    ("lceil", Open('⌈')),
    ("rceil", Close('⌉')),
    ("langle", Open('⟨')),
    ("rangle", Close('⟩')),
    ("vert mid", Bar('|')),
    ("| Vert parallel", Bar('‖')),
    ("left mleft bigl Bigl biggl Biggl", Left),
    ("right mright bigr Bigr biggr Biggr", Right),
    ("middle bigm Bigm biggm Biggm", Middle),
    ("mathrm operatorname mathit", Command::Font(Font::Upright)),
    (
        "mathsf mathtt textsf textsc texttt",
        Command::Font(Font::Sans),
    ),
    ("mathscr", Command::Font(Font::Script)),
    ("mathnormal", Command::Font(Font::Italic)),
    ("mathbf boldsymbol bm pmb", Command::Font(Font::Named("bf"))),
    ("mathcal", Command::Font(Font::Named("cal"))),
    (
        "mathbb mathds mathbbm Bbb",
        Command::Font(Font::Named("bb")),
    ),
    ("mathfrak", Command::Font(Font::Named("frak"))),
    ("rm sf tt it sl", Switch(Font::Upright)),
    ("bf", Switch(Font::Named("bf"))),
    ("cal", Switch(Font::Named("cal"))),
    ("hat widehat", Accent("hat")),
    ("bar overline", Accent("bar")),
    ("tilde widetilde", Accent("tilde")),
    ("check", Accent("check")),
    ("underline", Accent("under")),
    ("vec", Accent("vec")),
    ("frac dfrac tfrac cfrac nicefrac sfrac", Fraction),
    ("sqrt", Root),
    (
        "text mbox hbox textrm textup textnormal textit textbf emph",
        Text,
    ),
    ("overset stackrel", Over),
    ("underset", Under),
    (
        "ensuremath mathop mathrel mathbin mathord mathinner mathopen mathclose mathpunct smash \
         boxed lefteqn mathclap mathllap mathrlap smashoperator shoveleft shoveright substack",
        Wrapper(0),
    ),
    ("textcolor scalebox", Wrapper(1)),
    ("resizebox", Wrapper(2)),
    (
        ", ; : ! > / ( ) [ ] thinspace medspace thickspace negthinspace displaystyle textstyle \
         scriptstyle limits nolimits nonumber notag qedhere qed xspace relax protect big Big bigg \
         Bigg delimsize allowbreak displaybreak nobreak strut mathstrut bgroup egroup aftergroup \
         boldmath small footnotesize normalsize MoveEqLeft adjustlimits IEEEnonumber \
         tiny scriptsize scriptscriptstyle IEEEyesnumber IEEEyessubnumber footnotemark",
        Silent(0),
    ),
    (
        "label color phantom hphantom vphantom vspace footnote noalign",
        Silent(1),
    ),
    ("kern mkern hskip mskip", Kern),
    ("prod", Lacking("products over an index")),
    ("lim limsup liminf", Lacking("limits")),
    (
        "binom dbinom tbinom choose",
        Lacking("binomial coefficients"),
    ),
    ("partial nabla dot ddot", Lacking("derivatives")),
    ("arg", Lacking("arg max or arg min")),
    ("det top", Lacking("matrices")),
    ("mapsto", Lacking("maps")),
    ("bigotimes bigcup bigcap iint", Lacking("such operators")),
];

/// The commands that print their own names.
const NAMED: &str = "log ln lg exp min max sup inf sin cos tan sinh cosh tanh arcsin arccos arctan \
                     cot Pr ell iota upsilon varepsilon vartheta varphi varrho Theta Xi Pi Sigma \
                     Phi Psi Omega";

pub fn command(name: &str) -> Option<Command> {
    static ALL: LazyLock<HashMap<&str, Command>> = LazyLock::new(|| {
        let words = NAMED.split(' ').chain(GREEK.map(|(name, _)| name));
        let mut all = HashMap::from_iter(words.map(|word| (word, Word(word))));
        for (names, command) in COMMANDS {
            all.extend(names.split(' ').map(|name| (name, *command)));
        }
        all.insert(" ", Silent(0));
        all
    });
    ALL.get(name).copied()
}

/// What a character that is no letter and no digit prints.
pub fn character(typed: char) -> Option<Command> {
    Some(match typed {
        '+' => Sign("+"),
        '-' | '−' | '–' | '‐' => Sign("-"),
        '·' | '⋅' => Sign("*"),
        '*' | '∗' => Sign("star"),
        '×' => Sign("times"),
        '⊗' => Sign("otimes"),
        '/' | '÷' | '∕' | '⁄' => Sign("/"),
        '=' => Sign("=="),
        '<' => Sign("<"),
        '>' => Sign(">"),
        '≤' | '⩽' | '≦' => Sign("<="),
        '≥' | '⩾' | '≧' => Sign(">="),
        '≠' => Sign("!="),
        '≔' | '≜' => Sign(":="),
        '∈' => Sign("in"),
        '∼' => Sign("~"),
        '→' | '↔' => Sign("->"),
        '∀' => Sign("forall"),
        ',' => Sign(","),
        ';' => Sign(";"),
        ':' => Sign(":"),
        '.' => Sign("."),
        '&' => Sign("tab"),
        '\'' | '′' | '’' => Sign("'"),
        '(' | '[' => Open(typed),
        ')' | ']' => Close(typed),
        '|' | '∣' => Bar('|'),
        '‖' | '∥' => Bar('‖'),
        '∑' => Word("∑"),
        '∞' => Word("∞"),
        '√' => Word("√"),
        'ℝ' => Word("R"),
        'ℕ' => Word("N"),
        '!' => Lacking("factorials"),
        '$' | '~' | '\u{200b}' | '\u{feff}' | '\u{2061}' => Silent(0),
        _ => return None,
    })
}
