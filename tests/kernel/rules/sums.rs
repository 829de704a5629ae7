//! The rules for sums over letters.

use super::{accepts, rejects};

#[test]
fn letterwise() {
    accepts(&[
        (
            "EP(g)^2 <= EP(g^2)",
            "unfold; subtract; letterwise 'letter':'x','weights':[['EP_x','-2*EP_x'],['EP_x1','1'],['p','EP_x^2']]; evident; evident",
        ),
        (
            "EP(g^2) <= EP(g)",
            "unfold; subtract; letterwise 'letter':'x','weights':[['EP_x','-1'],['EP_x1','1']]; evident; evident",
        ),
    ]);
    rejects(&[
        (
            "the wrong way round",
            "EP(g)^2 >= EP(g^2)",
            "unfold; subtract; letterwise 'letter':'x','weights':[['EP_x','-2*EP_x'],['EP_x1','1'],['p','EP_x^2']]; evident; evident",
            at_step!(5, NeedsSign),
        ),
        (
            "a negative summand",
            "EP(g) <= EP(g^2)",
            "unfold; subtract; letterwise 'letter':'x','weights':[['EP_x','-1'],['EP_x1','1']]; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a weight that depends on the letter",
            "EP(g) <= 0",
            "unfold; subtract; letterwise 'letter':'x','weights':[['EP_x','-1'],['p','g']]",
            at_step!(3, WeightDependsOnLetter),
        ),
        (
            "a range of the present letter",
            "EP(g) <= 1/2",
            "unfold; subtract; split 'var':'g','ranges':['[0,1/2]','[1/2,1]']; letterwise 'letter':'x','weights':[['EP_x','-1'],['p','1/2']]; evident",
            at_step!(5, NeedsSign),
        ),
        (
            "a fact about the present letter",
            "EP(g) <= EQ(g)",
            "unfold; subtract; cases 'term':'q-p'; letterwise 'letter':'x','weights':[['EP_x','-1'],['EQ_x','1']]; evident",
            at_step!(5, NeedsSign),
        ),
        (
            "a function does not sum to 1",
            "EP(g) >= 1",
            "unfold; subtract; letterwise 'letter':'x','weights':[['g','-1']]",
            at_step!(3, NotOverLetter),
        ),
        (
            "a parameter does not sum to 1",
            "EP(g) >= t | t in [0,1]",
            "unfold; subtract; letterwise 'letter':'x','weights':[['t','-1']]",
            at_step!(3, NotAMassOrSum),
        ),
        (
            "a mass of another letter",
            "gap <= 0",
            "unfold; subtract; letterwise 'letter':'w','weights':[['mu','1']]",
            at_step!(3, NotOverLetter),
        ),
        (
            "a sum over another letter",
            "shift(KL) <= 0",
            "unfold; SMOOTH; subtract; letterwise 'letter':'w','weights':[['KL_z','-1']]",
            at_step!(6, NotOverLetter),
        ),
        (
            "a name twice",
            "EP(g) >= 0",
            "unfold; subtract; letterwise 'letter':'x','weights':[['p','1'],['p','-1']]",
            at_step!(3, WeightsMismatch),
        ),
        (
            "no summand",
            "EP(g) >= 0",
            "unfold; subtract; letterwise 'letter':'x','weights':[]",
            at_step!(3, WeightsMismatch),
        ),
        (
            "a strict sign from a weak one",
            "EP(g) >= 0",
            "unfold; subtract; lemma 'term':'EP_x','strict':true,'everywhere':false; letterwise 'letter':'x','weights':[['EP_x','1']]; evident",
            at_step!(5, NeedsSign),
        ),
        (
            "on the whole box",
            "EP(g)^2 <= EP(g^2)",
            "unfold; subtract; lemma 'term':'EP_x1-EP_x^2','strict':false,'everywhere':true; letterwise 'letter':'x','weights':[['EP_x','-2*EP_x'],['EP_x1','1'],['p','EP_x^2']]",
            at_step!(4, NotAMassOrSum),
        ),
    ]);
}

#[test]
fn chords() {
    accepts(&[(
        "CHI2 >= 0",
        "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','1']],'laws':['p','q'],'ends':['a','b']; evident; evident",
    )]);
    rejects(&[
        (
            "a false claim",
            "CHI2 <= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','-1']],'laws':['p','q'],'ends':['a','b']; evident",
            at_step!(7, NeedsSign),
        ),
        (
            "a function in the summand",
            "EP(g) >= EQ(g)",
            "unfold; subtract; chords 'weights':[['EP_x','1'],['EQ_x','-1']],'laws':['p','q'],'ends':['a','b']",
            at_step!(3, NotAPerspective),
        ),
        (
            "a summand that is not homogeneous",
            "KL >= 0",
            "unfold; SMOOTH; subtract; abbreviate 'name':'S','over':['x'],'summand':'p^2'; chords 'weights':[['S','1']],'laws':['p','q'],'ends':['a','b']",
            at_step!(7, NotAPerspective),
        ),
        (
            "a weight that depends on the chord",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','a']],'laws':['p','q'],'ends':['a','b']",
            at_step!(6, WeightDependsOnChord),
        ),
        (
            "laws that vary inside the sum",
            "KL <= families(KL)",
            "unfold; SMOOTH; subtract; evident; subtract; chords 'weights':[['KL_xy','1']],'laws':['p_x','q_x'],'ends':['a','b']",
            at_step!(8, LawsDependOnSummedLetter),
        ),
        (
            "one law twice",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','1']],'laws':['p','p'],'ends':['a','b']",
            at_step!(6, NotTwoMasses),
        ),
        (
            "one end twice",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','1']],'laws':['p','q'],'ends':['a','a']",
            at_step!(6, NameTaken),
        ),
        (
            "an end that generators would capture",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','1']],'laws':['p','q'],'ends':['x','b']",
            at_step!(6, CapturesRatio),
        ),
        (
            "a strict goal",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; lemma 'term':'CHI2_x','strict':true,'everywhere':false; chords 'weights':[['CHI2_x','1']],'laws':['p','q'],'ends':['a','b']",
            at_step!(7, StrictGoal),
        ),
    ]);
}

#[test]
fn abbreviate() {
    accepts(&[(
        "EP(g) >= 0",
        "unfold; subtract; abbreviate 'name':'S','over':['x'],'summand':'p*log(p)'; evident",
    )]);
    rejects(&[
        (
            "undefined at a letter",
            "EP(g) >= 0",
            "unfold; subtract; abbreviate 'name':'S','over':['x'],'summand':'log(g)'",
            at_step!(3, NeedsSign),
        ),
        (
            "defined at the present letter only",
            "EP(g) >= 0",
            "unfold; subtract; split 'var':'g','ranges':['[0,1/2]','[1/2,1]']; evident; abbreviate 'name':'S','over':['x'],'summand':'log(g)'",
            at_step!(5, NeedsSign),
        ),
        (
            "a letter with no alphabet",
            "EP(g) >= 0",
            "unfold; subtract; abbreviate 'name':'S','over':['y'],'summand':'p'",
            at_step!(3, SumOverNoLetter),
        ),
        (
            "no letter",
            "EP(g) >= 0",
            "unfold; subtract; abbreviate 'name':'S','over':[],'summand':'p'",
            at_step!(3, SumOverNoLetter),
        ),
        (
            "the name of another sum",
            "EP(g) >= 1",
            "unfold; subtract; abbreviate 'name':'EP_x','over':['x'],'summand':'p'",
            at_step!(3, NameTaken),
        ),
        (
            "a goal with no letters",
            "1 <= 2",
            "subtract; abbreviate 'name':'S','over':['x'],'summand':'1'",
            at_step!(2, SumOverNoLetter),
        ),
    ]);
}

#[test]
fn cite() {
    accepts(&[(
        "EP(g) >= 0",
        "unfold; subtract; cite 'lemma':'KL','laws':['p','q']; SMOOTH; unfold; SMOOTH; subtract; evident; evident",
    )]);
    rejects(&[
        (
            "a false lemma",
            "EP(g) >= 1",
            "unfold; subtract; cite 'lemma':'-KL','laws':['p','q']; SMOOTH; unfold; SMOOTH; subtract; evident",
            at_step!(12, NeedsSign),
        ),
        (
            "laws of two letters",
            "gap <= 0",
            "unfold; subtract; cite 'lemma':'KL','laws':['p_w','mu']",
            at_step!(3, NotTwoMasses),
        ),
        (
            "a function for a law",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'KL','laws':['p','g']",
            at_step!(3, NotTwoMasses),
        ),
        (
            "a mass in the lemma",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'KL+p','laws':['p','q']",
            at_step!(3, LemmaMentionsSums),
        ),
        (
            "a mass in a generator",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'DF(p*(x-1)^2)','laws':['p','q']",
            at_step!(3, LemmaMentionsSums),
        ),
        (
            "a lemma about a net",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'families(KL)','laws':['p','q']",
            at_step!(3, NotAnFDivergence),
        ),
        (
            "an extreme of p/q",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'RMAX','laws':['p','q']",
            at_step!(3, NotAnFDivergence),
        ),
        (
            "laws at which the lemma does not count",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'1/KL','laws':['p','q']",
            at_step!(3, NeedsSign),
        ),
    ]);
}
