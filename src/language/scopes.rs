//! Checks that each name stands where it has a value: `joint(…)` inside `mean(…)`, `g` inside `EP(…)`.

use super::{Expr, Function, Setting};

/// What an enclosing name provides to those inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Nothing,
    /// Two laws, for the divergences.
    Pair,
    /// One sample of a learning problem, or one node of a net.
    Index,
    /// One letter, for `g`.
    Letter,
}

/// The error is a sentence.
pub fn check_scopes(expr: &Expr, setting: Setting) -> Result<(), String> {
    let has_pair = matches!(setting, Setting::Pair | Setting::BayesNet | Setting::Function);
    check(expr, setting, if has_pair { &[Binding::Pair] } else { &[] })
}

fn check(expr: &Expr, setting: Setting, bound: &[Binding]) -> Result<(), String> {
    let Some((function, _)) = expr.as_call() else {
        return expr.children().into_iter().try_for_each(|child| check(child, setting, bound));
    };
    if expr.setting() == Setting::Reals {
        return Ok(());
    }
    let (name, (needs, binds)) = (function.name(), function.bindings());
    if function.setting() > Setting::Pair && function.setting() != setting {
        return Err(format!(
            "`{name}` is about {}, and the rest of the statement is about {}",
            function.setting().noun(),
            setting.noun()
        ));
    }
    if needs != Binding::Nothing && !bound.contains(&needs) {
        let binder = |f: &Function| f.setting() == setting && f.bindings().1 == needs;
        let binders: Vec<String> =
            Function::all().filter(binder).take(4).map(|f| format!("`{}(…)`", f.name())).collect();
        return Err(format!("`{name}` has a value here only inside {}", binders.join(" or ")));
    }
    expr.children().into_iter().try_for_each(|child| check(child, setting, &[bound, &[binds]].concat()))
}

impl Setting {
    fn noun(self) -> &'static str {
        match self {
            Setting::Reals => "real numbers",
            Setting::Pair => "a pair of distributions",
            Setting::BayesNet => "a Bayes net",
            Setting::Function => "a function under two laws",
            Setting::Trajectory => "a trajectory",
            Setting::Learning => "a learning problem",
        }
    }
}
