//! Unfolds a game into its graph, by following what its rows do to the variables that guards read.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Game;
use super::graph::{Edge, Graph, Node};
use crate::name::key;
use crate::{Call, Callee, Env, Kind, Routine, RoutineId, Source, Step, StepKind, Value, Vocabulary};

/// A counter makes states without end. Past its share of these, a situation's variables count as unknown.
const MOST_NODES: usize = 20_000;
const FEWEST_STATES: usize = 20;

/// The variables whose values are known before the run.
type State = BTreeMap<String, Value>;

/// `before` are the routines that run before the first situation, and `given` the variables that they find.
pub fn unfold(
    game: &Game,
    before: &[RoutineId],
    given: &[(String, Value)],
    routines: &[Routine],
    vocabulary: &Vocabulary,
) -> Graph {
    let mut follower = Follower { routines, vocabulary, tracked: BTreeSet::new() };
    follower.track(game, before);
    let arrive = |state: &mut State, situation: usize| {
        let routines = [game.situations[situation].routine].into_iter().chain(game.every_situation);
        routines.for_each(|routine| follower.run(&follower.routines[routine].steps, state));
    };
    let mut first: State =
        given.iter().filter(|(name, _)| follower.tracked.contains(name)).cloned().collect();
    before.iter().for_each(|routine| follower.run(&routines[*routine].steps, &mut first));
    arrive(&mut first, 0);

    let most_states = (MOST_NODES / game.situations.len()).max(FEWEST_STATES);
    let mut nodes_of: Vec<HashMap<Vec<(String, String)>, usize>> =
        vec![HashMap::new(); game.situations.len()];
    let (mut graph, mut states) = (Graph::default(), Vec::new());
    let mut node_for = |graph: &mut Graph, states: &mut Vec<State>, situation: usize, mut state: State| {
        let known = &mut nodes_of[situation];
        let mut identity: Vec<_> =
            state.iter().map(|(name, value)| (name.clone(), value.to_string())).collect();
        if known.len() >= most_states && !known.contains_key(&identity) {
            (identity, state) = Default::default();
        }
        *known.entry(identity).or_insert_with(|| {
            graph.nodes.push(Node { situation, ..Node::default() });
            states.push(state);
            states.len() - 1
        })
    };
    node_for(&mut graph, &mut states, 0, first);
    let mut from = 0;
    while from < states.len() {
        for &step in &game.situations[graph.nodes[from].situation].moves {
            let (the_move, mut moved) = (&game.moves[step], states[from].clone());
            let holds =
                the_move.guard.as_ref().map_or(Some(true), |guard| known_truth(&guard.source, &moved));
            if holds == Some(false) {
                continue;
            }
            follower.run(&routines[the_move.routine].steps, &mut moved);
            for &situation in &the_move.to {
                let mut state = moved.clone();
                arrive(&mut state, situation);
                let (to, edge) = (node_for(&mut graph, &mut states, situation, state), graph.edges.len());
                let is_certain = holds.is_some() && the_move.to.len() == 1;
                graph.edges.push(Edge { step, from, to, may_be_barred: holds.is_none(), is_certain });
                graph.nodes[from].out.push(edge);
                graph.nodes[to].into.push(edge);
            }
        }
        from += 1;
    }
    graph.has_several_states = nodes_of.iter().any(|nodes| nodes.len() > 1);
    graph
}

struct Follower<'a> {
    routines: &'a [Routine],
    vocabulary: &'a Vocabulary,
    /// The variables that guards read, and those that these are worked out from.
    tracked: BTreeSet<String>,
}

impl Follower<'_> {
    fn track(&mut self, game: &Game, before: &[RoutineId]) {
        let guards = game.moves.iter().filter_map(|each| each.guard.as_ref());
        let mut pending: Vec<&str> = guards.flat_map(|guard| guard.source.variables()).collect();
        let situations = game.situations.iter().map(|situation| situation.routine);
        let all = situations.chain(game.moves.iter().map(|each| each.routine)).chain(game.every_situation);
        let mut depends_on: HashMap<String, Vec<&str>> = HashMap::new();
        for routine in all.chain(before.iter().copied()) {
            Step::walk(&self.routines[routine].steps, &mut |step| {
                let reads: Vec<&Source> = match &step.kind {
                    StepKind::Call(call) => {
                        self.assignment(call).map(|(_, value)| value).into_iter().collect()
                    }
                    StepKind::If(branches) => {
                        branches.iter().flat_map(|b| &b.condition).map(|c| &c.source).collect()
                    }
                    _ => return,
                };
                for variable in self.assigned(std::slice::from_ref(step)).unwrap_or_default() {
                    depends_on
                        .entry(variable)
                        .or_default()
                        .extend(reads.iter().flat_map(|source| source.variables()));
                }
            });
        }
        while let Some(variable) = pending.pop() {
            pending.extend(depends_on.remove(variable).unwrap_or_default());
            self.tracked.insert(variable.into());
        }
    }

    fn assignment<'c>(&self, call: &'c Call) -> Option<(String, &'c Source)> {
        let (Callee::Word(word), [Some(name), Some(value)]) = (call.callee, &call.arguments[..]) else {
            return None;
        };
        self.vocabulary.words()[word].assigns.then_some((key(name.source.literal()?.as_str()), &value.source))
    }

    /// The variables that these steps can set, or `None` if that could be any.
    fn assigned(&self, steps: &[Step]) -> Option<Vec<String>> {
        let (mut variables, mut is_any) = (Vec::new(), false);
        Step::walk(steps, &mut |step| match &step.kind {
            StepKind::Call(call) => variables.extend(call.sets(self.vocabulary)),
            StepKind::ForEach { record: Some(record), .. } => variables.push(record.clone()),
            StepKind::ForEach { .. } => is_any = true,
            _ => {}
        });
        (!is_any).then_some(variables)
    }

    fn run(&self, steps: &[Step], state: &mut State) {
        if self.tracked.is_empty() {
            return;
        }
        for step in steps {
            if let StepKind::Call(call) = &step.kind
                && let Some((name, source)) = self.assignment(call)
                && let Some(value) = known_value(source, state).filter(|value| value.as_str().len() < 1000)
            {
                state.extend(self.tracked.contains(&name).then_some((name, value)));
            } else if let Some(body) = known_branch(step, state) {
                self.run(body, state);
            } else if let Some(variables) = self.assigned(std::slice::from_ref(step)) {
                state.retain(|name, _| !variables.contains(name));
            } else {
                state.clear();
            }
        }
    }
}

impl Call {
    /// The keys of the variables that the call sets where it is made.
    pub(crate) fn sets(&self, vocabulary: &Vocabulary) -> Vec<String> {
        let mut keys: Vec<String> = self.result.iter().cloned().collect();
        if let Callee::Word(word) = self.callee {
            let signature = &vocabulary.words()[word];
            let named =
                signature.parameters.iter().zip(&self.arguments).filter(|(p, _)| p.kind == Kind::Variable);
            let named = named.filter_map(|(_, argument)| Some(argument.as_ref()?.source.literal()?.as_str()));
            keys.extend(named.chain(signature.sets.iter().map(String::as_str)).map(key));
        }
        keys
    }
}

fn known_branch<'s>(step: &'s Step, state: &State) -> Option<&'s [Step]> {
    let StepKind::If(branches) = &step.kind else { return None };
    for branch in branches {
        if branch.condition.as_ref().map_or(Some(true), |condition| known_truth(&condition.source, state))? {
            return Some(&branch.body);
        }
    }
    Some(&[])
}

fn known_truth(source: &Source, state: &State) -> Option<bool> {
    known_value(source, state)?.truth().ok()
}

fn known_value(source: &Source, state: &State) -> Option<Value> {
    let mut env = Foresight { state, is_guess: false, random: fastrand::Rng::with_seed(0) };
    // The text of a date depends on the cluster's date format.
    source.evaluate(&mut env).ok().filter(|value| !env.is_guess && value.known_date().is_none())
}

struct Foresight<'a> {
    state: &'a State,
    is_guess: bool,
    random: fastrand::Rng,
}

impl Env for Foresight<'_> {
    fn variable(&mut self, key: &str) -> Option<Value> {
        let value = self.state.get(key).cloned();
        self.is_guess |= value.is_none();
        value
    }

    fn now(&mut self) -> chrono::NaiveDateTime {
        self.is_guess = true;
        chrono::NaiveDateTime::default()
    }

    fn random(&mut self) -> &mut fastrand::Rng {
        self.is_guess = true;
        &mut self.random
    }

    fn date_format(&self) -> Option<&str> {
        None
    }
}
