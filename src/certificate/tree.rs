//! An accepted proof as a tree, with the goal of each step.

use pinsker_kernel::{Goal, Proved, Rejection, Step, apply};

use super::conclusion::Conclusion;
use super::json::write_step;
use super::latest::{self, Goals};

/// A step with its goal, and the indices of the nodes that prove what it leaves.
pub struct ProofNode {
    pub goal: Goal,
    pub step: Step,
    pub children: Vec<usize>,
}

/// The root is the first, and each node comes before its children.
pub fn nodes_of(proved: &Proved) -> Result<Vec<ProofNode>, Rejection> {
    Ok(linked(proved, worked_out(proved)?))
}

fn worked_out(proved: &Proved) -> Result<Goals, Rejection> {
    let (mut goals, mut open) = (Vec::new(), vec![Goal::root(proved.statement())]);
    for step in proved.steps() {
        let goal = open.pop().expect("an accepted step has a goal");

        // These steps leave nothing, and are the most of the work.
        let is_leaf = matches!(
            step,
            Step::Evident { .. }
                | Step::Enclose { .. }
                | Step::Taylor { .. }
                | Step::Hessian { .. }
        );
        let premises = if is_leaf {
            Vec::new()
        } else {
            apply(&goal, step)?
        };
        goals.push((goal, premises.len()));
        open.extend(premises.into_iter().rev());
    }
    Ok(goals)
}

fn linked(proved: &Proved, goals: Goals) -> Vec<ProofNode> {
    let mut nodes: Vec<ProofNode> = Vec::new();
    // For each open goal, the node that left it.
    let mut parents: Vec<usize> = Vec::new();
    for (index, ((goal, count), step)) in goals.into_iter().zip(proved.steps()).enumerate() {
        if let Some(parent) = parents.pop() {
            nodes[parent].children.push(index);
        }
        parents.extend(std::iter::repeat_n(index, count));
        nodes.push(ProofNode {
            goal,
            step: step.clone(),
            children: Vec::new(),
        });
    }
    nodes
}

/// As `nodes_of`, with one node for each statement that is proved more than once.
pub(super) fn distinct_nodes_of(proved: &Proved) -> Result<Vec<ProofNode>, Rejection> {
    let all = match latest::goals_of(proved) {
        Some(goals) => linked(proved, goals),
        None => nodes_of(proved)?,
    };
    // The nodes of a subproof are consecutive, and end with those of its last premise.
    let mut ends = Vec::from_iter(1..=all.len());
    for (index, node) in all.iter().enumerate().rev() {
        ends[index] = node.children.last().map_or(index + 1, |&last| ends[last]);
    }

    let (mut places, mut is_kept) = (vec![0; all.len()], vec![false; all.len()]);
    let mut statements: Vec<usize> = Vec::new();
    let (mut index, mut count) = (0, 0);
    while let Some(ProofNode { goal, .. }) = all.get(index) {
        if goal.as_statement().is_ok() {
            let is_it = |earlier: &&usize| ends[**earlier] <= index && all[**earlier].goal == *goal;
            if let Some(&earlier) = statements.iter().find(is_it) {
                places[index] = places[earlier];
                index = ends[index];
                continue;
            }
            statements.push(index);
        }
        (places[index], is_kept[index]) = (count, true);
        (index, count) = (index + 1, count + 1);
    }

    let mut distinct = Vec::new();
    for (mut node, _) in all.into_iter().zip(is_kept).filter(|(_, is_kept)| *is_kept) {
        node.children = node.children.iter().map(|&child| places[child]).collect();
        distinct.push(node);
    }
    Ok(distinct)
}

/// One step of a proof: by its rule, its premises imply its conclusion.
///
/// ```
/// use pinsker::{Options, Statement, prove};
///
/// let outcome = prove(Statement::new("x^2 >= 0").domain("x in [-1,1]"), &Options::default())?;
/// let [first, second] = &outcome.steps()[..] else { panic!() };
/// assert_eq!((first.rule.as_str(), &first.premises[..]), ("subtract", &[second.id][..]));
/// assert_eq!((second.shows.as_str(), second.domain.as_str()), ("x^2 >= 0", "x in [-1,1]"));
/// # Ok::<(), pinsker::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProofStep {
    /// The steps are numbered from 1, and the first shows the statement.
    pub id: usize,
    /// The name of the rule, as in `docs/kernel.md`.
    pub rule: String,
    /// The conclusion.
    pub shows: String,
    /// The ranges on which the conclusion holds.
    pub domain: String,
    /// The conditions under which it holds.
    pub given: Vec<String>,
    /// The ids of the steps that it rests on. A lemma may be a premise of several steps.
    pub premises: Vec<usize>,
}

pub fn steps_of(proved: &Proved) -> Result<Vec<ProofStep>, Rejection> {
    let mut steps = Vec::new();
    for (id, node) in (1..).zip(distinct_nodes_of(proved)?) {
        let Conclusion {
            shows,
            domain,
            given,
        } = Conclusion::of(&node.goal);
        let rule = write_step(&node.step)["rule"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        steps.push(ProofStep {
            id,
            rule,
            shows,
            domain,
            given,
            premises: node.children.iter().map(|index| index + 1).collect(),
        });
    }
    Ok(steps)
}
