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
            5,
        ),
        (
            "a negative summand",
            "EP(g) <= EP(g^2)",
            "unfold; subtract; letterwise 'letter':'x','weights':[['EP_x','-1'],['EP_x1','1']]; evident",
            4,
        ),
        (
            "a weight that depends on the letter",
            "EP(g) <= 0",
            "unfold; subtract; letterwise 'letter':'x','weights':[['EP_x','-1'],['p','g']]",
            3,
        ),
        (
            "a range of the present letter",
            "EP(g) <= 1/2",
            "unfold; subtract; split 'var':'g','ranges':['[0,1/2]','[1/2,1]']; letterwise 'letter':'x','weights':[['EP_x','-1'],['p','1/2']]; evident",
            5,
        ),
        (
            "a fact about the present letter",
            "EP(g) <= EQ(g)",
            "unfold; subtract; cases 'term':'q-p'; letterwise 'letter':'x','weights':[['EP_x','-1'],['EQ_x','1']]; evident",
            5,
        ),
        (
            "a function does not sum to 1",
            "EP(g) >= 1",
            "unfold; subtract; letterwise 'letter':'x','weights':[['g','-1']]",
            3,
        ),
        (
            "a parameter does not sum to 1",
            "EP(g) >= t | t in [0,1]",
            "unfold; subtract; letterwise 'letter':'x','weights':[['t','-1']]",
            3,
        ),
        (
            "a mass of another letter",
            "gap <= 0",
            "unfold; subtract; letterwise 'letter':'w','weights':[['mu','1']]",
            3,
        ),
        (
            "a sum over another letter",
            "shift(KL) <= 0",
            "unfold; SMOOTH; subtract; letterwise 'letter':'w','weights':[['KL_z','-1']]",
            6,
        ),
        (
            "a name twice",
            "EP(g) >= 0",
            "unfold; subtract; letterwise 'letter':'x','weights':[['p','1'],['p','-1']]",
            3,
        ),
        (
            "no summand",
            "EP(g) >= 0",
            "unfold; subtract; letterwise 'letter':'x','weights':[]",
            3,
        ),
        (
            "a strict sign from a weak one",
            "EP(g) >= 0",
            "unfold; subtract; lemma 'term':'EP_x','strict':true,'everywhere':false; letterwise 'letter':'x','weights':[['EP_x','1']]; evident",
            5,
        ),
        (
            "on the whole box",
            "EP(g)^2 <= EP(g^2)",
            "unfold; subtract; lemma 'term':'EP_x1-EP_x^2','strict':false,'everywhere':true; letterwise 'letter':'x','weights':[['EP_x','-2*EP_x'],['EP_x1','1'],['p','EP_x^2']]",
            4,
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
            7,
        ),
        (
            "a function in the summand",
            "EP(g) >= EQ(g)",
            "unfold; subtract; chords 'weights':[['EP_x','1'],['EQ_x','-1']],'laws':['p','q'],'ends':['a','b']",
            3,
        ),
        (
            "a summand that is not homogeneous",
            "KL >= 0",
            "unfold; SMOOTH; subtract; abbreviate 'name':'S','over':['x'],'summand':'p^2'; chords 'weights':[['S','1']],'laws':['p','q'],'ends':['a','b']",
            7,
        ),
        (
            "a weight that depends on the chord",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','a']],'laws':['p','q'],'ends':['a','b']",
            6,
        ),
        (
            "laws that vary inside the sum",
            "KL <= families(KL)",
            "unfold; SMOOTH; subtract; evident; subtract; chords 'weights':[['KL_xy','1']],'laws':['p_x','q_x'],'ends':['a','b']",
            8,
        ),
        (
            "one law twice",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','1']],'laws':['p','p'],'ends':['a','b']",
            6,
        ),
        (
            "one end twice",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','1']],'laws':['p','q'],'ends':['a','a']",
            6,
        ),
        (
            "an end that generators would capture",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; chords 'weights':[['CHI2_x','1']],'laws':['p','q'],'ends':['x','b']",
            6,
        ),
        (
            "a strict goal",
            "CHI2 >= 0",
            "unfold; SMOOTH; subtract; lemma 'term':'CHI2_x','strict':true,'everywhere':false; chords 'weights':[['CHI2_x','1']],'laws':['p','q'],'ends':['a','b']",
            7,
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
            3,
        ),
        (
            "defined at the present letter only",
            "EP(g) >= 0",
            "unfold; subtract; split 'var':'g','ranges':['[0,1/2]','[1/2,1]']; evident; abbreviate 'name':'S','over':['x'],'summand':'log(g)'",
            5,
        ),
        (
            "a letter with no alphabet",
            "EP(g) >= 0",
            "unfold; subtract; abbreviate 'name':'S','over':['y'],'summand':'p'",
            3,
        ),
        (
            "no letter",
            "EP(g) >= 0",
            "unfold; subtract; abbreviate 'name':'S','over':[],'summand':'p'",
            3,
        ),
        (
            "the name of another sum",
            "EP(g) >= 1",
            "unfold; subtract; abbreviate 'name':'EP_x','over':['x'],'summand':'p'",
            3,
        ),
        (
            "a goal with no letters",
            "1 <= 2",
            "subtract; abbreviate 'name':'S','over':['x'],'summand':'1'",
            2,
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
            12,
        ),
        (
            "laws of two letters",
            "gap <= 0",
            "unfold; subtract; cite 'lemma':'KL','laws':['p_w','mu']",
            3,
        ),
        (
            "a function for a law",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'KL','laws':['p','g']",
            3,
        ),
        (
            "a mass in the lemma",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'KL+p','laws':['p','q']",
            3,
        ),
        (
            "a mass in a generator",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'DF(p*(x-1)^2)','laws':['p','q']",
            3,
        ),
        (
            "a lemma about a net",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'families(KL)','laws':['p','q']",
            3,
        ),
        (
            "an extreme of p/q",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'RMAX','laws':['p','q']",
            3,
        ),
        (
            "laws at which the lemma does not count",
            "EP(g) >= 0",
            "unfold; subtract; cite 'lemma':'1/KL','laws':['p','q']",
            3,
        ),
    ]);
}
