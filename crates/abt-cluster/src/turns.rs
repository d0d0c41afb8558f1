//! Works out, before a case begins, what it will give to exclusive parameters, such as the address in `check mail`.

use std::collections::{BTreeSet, HashMap, HashSet};

use chrono::NaiveDateTime;

use crate::expr::Env;
use crate::name::key;
use crate::plan::{Block, Cluster, Plan};
use crate::routine::{Argument, Call, Callee, Claim, Routine, Step, StepKind};
use crate::scope::RoutineId;
use crate::value::Value;
use crate::vocabulary::{Kind, Need, Usage, Vocabulary};

const MOST_STEPS: usize = 100_000;
const DEEPEST: usize = 200;

/// The name of an exclusive parameter, and the key of its value. `None` is a value that only the run can tell.
pub type Turns = BTreeSet<(String, Option<String>)>;

/// By key. One that is known to be unknown has `None`.
type Variables = HashMap<String, Option<Value>>;

/// The routines that reach a word with an exclusive parameter, themselves or through others.
pub(crate) fn takers(routines: &[Routine], vocabulary: &Vocabulary) -> HashSet<RoutineId> {
    let (mut callers, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (id, routine) in routines.iter().enumerate() {
        Step::walk(&routine.steps, &mut |step| match step.kind {
            StepKind::Call(Call { callee: Callee::Word(word), .. }) => {
                let mut parameters = vocabulary.words()[word].parameters.iter();
                pending.extend(parameters.any(|parameter| parameter.usage == Usage::Exclusive).then_some(id));
            }
            StepKind::Call(Call { callee: Callee::Defined(callee) | Callee::Outcome(callee), .. }) => {
                callers.entry(callee).or_default().push(id);
            }
            _ => {}
        });
    }
    let mut takers = HashSet::new();
    while let Some(id) = pending.pop() {
        takers.insert(id);
        pending.extend(callers.remove(&id).unwrap_or_default());
    }
    takers
}

/// Follows a case's rows as far as its variables can be told. Random values are drawn anew, and so match no other case's.
pub struct Forecast<'a> {
    plan: &'a Plan,
    vocabulary: &'a Vocabulary,
    cluster: &'a Cluster,
    case: Variables,
    /// Those of the defined action whose rows are being followed.
    own: Option<Variables>,
    /// Each value that its `return` rows give.
    returned: Vec<Option<Value>>,
    random: fastrand::Rng,
    has_met_unknown: bool,
    steps: usize,
    depth: usize,
    turns: Turns,
}

impl<'a> Forecast<'a> {
    /// `values` are the variables that the case starts with.
    pub fn new(
        plan: &'a Plan,
        vocabulary: &'a Vocabulary,
        cluster: &'a Cluster,
        values: &HashMap<String, Value>,
    ) -> Self {
        Self {
            plan,
            vocabulary,
            cluster,
            case: values.iter().map(|(name, value)| (name.clone(), Some(value.clone()))).collect(),
            own: None,
            returned: Vec::new(),
            random: fastrand::Rng::new(),
            has_met_unknown: false,
            steps: 0,
            depth: 0,
            turns: Turns::new(),
        }
    }

    /// For `initial` or `final`.
    pub fn of_routine(mut self, routine: Option<RoutineId>) -> Turns {
        routine.into_iter().for_each(|id| self.follow_routine(id));
        self.turns
    }

    /// `index` is that of the case in a table.
    pub fn of_case(mut self, block: &Block, index: usize) -> Turns {
        let (cluster, routines) = (self.cluster, &self.plan.routines);
        for claim in cluster.marks_of(block, routines).into_iter().flat_map(|marks| &marks.claims) {
            // No other case has a borrowed row.
            let Claim::Borrow { table, variable } = claim else { continue };
            let unique = format!("{:x}", self.random.u64(..));
            let record = table.columns.iter().map(|column| (column.name.clone(), unique.as_str().into()));
            self.set(&key(variable), Some(Value::record(&unique, record.collect())));
        }
        if let Block::Table(run) = block {
            let made = &run.cases[index];
            let record = run.table.record(made.row, &made.conditions, &mut self).unwrap_or_default();
            record.into_iter().for_each(|(name, value)| self.set(&key(&name), Some(value)));
        }
        cluster.before_each.into_iter().for_each(|id| self.follow_routine(id));
        match block {
            Block::Case(case) => self.follow_routine(case.routine),
            Block::Table(run) => self.follow_routine(run.scenario),
            Block::Game(game) => {
                let moves =
                    game.moves.iter().map(|each| each.routine).chain(game.reset).chain(game.every_situation);
                let all: Vec<_> = moves.chain(game.situations.iter().map(|each| each.routine)).collect();
                all.iter().for_each(|id| self.forget_what_is_set(&routines[*id].steps));
                for id in all {
                    self.follow_routine(id);
                    self.forget_what_is_set(&routines[id].steps);
                }
            }
        }
        self.of_routine(cluster.after_each)
    }

    fn set(&mut self, name: &str, value: Option<Value>) {
        self.own.as_mut().unwrap_or(&mut self.case).insert(name.into(), value);
    }

    fn value(&mut self, argument: Option<&Argument>) -> Option<Value> {
        self.has_met_unknown = false;
        // IFERROR would hide that a variable is unknown.
        argument?.source.evaluate(self).ok().filter(|_| !self.has_met_unknown)
    }

    fn follow_routine(&mut self, id: RoutineId) {
        let routine = &self.plan.routines[id];
        self.steps += routine.written.len() + 1;
        if self.steps < MOST_STEPS && self.depth < DEEPEST {
            return self.follow(routine, &routine.steps);
        }
        self.returned.push(None);
        if self.plan.turn_takers.contains(&id) {
            let parameters = self.vocabulary.words().iter().flat_map(|word| &word.parameters);
            let exclusive = parameters.filter(|parameter| parameter.usage == Usage::Exclusive);
            self.turns.extend(exclusive.map(|parameter| (parameter.name.clone(), None)));
        }
    }

    fn follow(&mut self, routine: &Routine, steps: &[Step]) {
        self.depth += 1;
        for step in steps {
            match &step.kind {
                StepKind::Call(call) => self.follow_call(call),
                StepKind::Return(value) => {
                    let value = self.value(value.as_ref());
                    self.returned.push(value);
                }
                // A body may run any number of times, or not at all.
                kind => {
                    for body in step.bodies() {
                        if !matches!(kind, StepKind::If(_)) {
                            self.forget_what_is_set(body);
                        }
                        self.forget_columns(routine, kind);
                        self.follow(routine, body);
                        self.forget_what_is_set(body);
                    }
                }
            }
        }
        self.depth -= 1;
    }

    fn forget_columns(&mut self, routine: &Routine, kind: &StepKind) {
        let StepKind::ForEach { table, record, .. } = kind else { return };
        let table = self.value(Some(table)).and_then(|name| routine.scope.table(name.as_str()).ok());
        let columns = table.iter().flat_map(|table| &table.columns).map(|column| &column.key);
        columns.filter(|_| record.is_none()).chain(record).for_each(|name| self.set(&key(name), None));
    }

    fn forget_what_is_set(&mut self, steps: &[Step]) {
        Step::walk(steps, &mut |step| {
            if let StepKind::Call(call) = &step.kind {
                self.set_by(call).iter().for_each(|name| self.set(name, None));
            }
        });
    }

    /// The keys of the variables that a row sets.
    fn set_by(&self, call: &Call) -> Vec<String> {
        let signature = call.callee.signature(self.vocabulary, &self.plan.routines);
        let cells = signature
            .parameters
            .iter()
            .zip(&call.arguments)
            .filter(|(parameter, _)| parameter.kind == Kind::Variable);
        let named = cells.filter_map(|(_, cell)| Some(cell.as_ref()?.source.literal()?.as_str()));
        named.chain(signature.sets.iter().chain(&call.result).map(String::as_str)).map(key).collect()
    }

    fn follow_call(&mut self, call: &Call) {
        let signature = call.callee.signature(self.vocabulary, &self.plan.routines);
        let cells = signature.parameters.iter().zip(&call.arguments);
        for (parameter, cell) in cells.filter(|(parameter, _)| parameter.usage == Usage::Exclusive) {
            for cell in if parameter.need == Need::Rest { &call.rest } else { cell.as_slice() } {
                let value = self.value(Some(cell)).map(|value| key(value.as_str()));
                self.turns.insert((parameter.name.clone(), value));
            }
        }
        let result = match call.callee {
            Callee::Word(_) if signature.assigns => {
                self.value(call.arguments.get(1).and_then(Option::as_ref))
            }
            Callee::Word(_) => None,
            Callee::Defined(id) if call.result.is_none() && !self.plan.turn_takers.contains(&id) => None,
            Callee::Defined(id) | Callee::Outcome(id) => self.follow_rows(id, call),
        };
        self.set_by(call).iter().for_each(|name| self.set(name, result.clone()));
    }

    /// Gives what the action returns, if it has only one `return`.
    fn follow_rows(&mut self, id: RoutineId, call: &Call) -> Option<Value> {
        let routine = &self.plan.routines[id];
        let mut own = Variables::new();
        for ((parameter, cell), default) in
            routine.signature.parameters.iter().zip(&call.arguments).zip(&routine.defaults)
        {
            own.insert(key(&parameter.name), self.value(cell.as_ref().or(default.as_ref())));
        }
        let (outer, returned) = (self.own.replace(own), std::mem::take(&mut self.returned));
        self.follow_routine(id);
        self.own = outer;
        if let Callee::Outcome(_) = call.callee {
            self.forget_what_is_set(&routine.steps);
        }
        let mut values = std::mem::replace(&mut self.returned, returned);
        values.pop().filter(|_| values.is_empty()).flatten()
    }
}

impl Env for Forecast<'_> {
    fn variable(&mut self, key: &str) -> Option<Value> {
        let value = self.own.as_ref().and_then(|own| own.get(key)).or_else(|| self.case.get(key));
        self.has_met_unknown |= matches!(value, Some(None));
        value?.clone()
    }

    fn now(&mut self) -> NaiveDateTime {
        chrono::Local::now().naive_local()
    }

    fn random(&mut self) -> &mut fastrand::Rng {
        &mut self.random
    }

    fn date_format(&self) -> Option<&str> {
        self.cluster.settings.date_format.as_deref()
    }
}
