//! Gives the routines of a plan their bodies as plain lists of words.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use abt_cluster::name::key;
use abt_cluster::{Argument, Call, Callee, Expr, Need, Routine, RoutineId, Scope, StepKind, Vocabulary};

use crate::action::{Action, Body, Frame, Line};
use crate::expression::of_source;

const DEEPEST_CALLS: usize = 20;

/// Works out the body of each routine once, those that it calls first.
pub struct Flattener<'a> {
    routines: &'a [Routine],
    vocabulary: &'a Vocabulary,
    /// `None` for one that cannot be flattened, or is being flattened, as an action that calls itself is.
    bodies: HashMap<RoutineId, Option<Arc<Body>>>,
}

impl<'a> Flattener<'a> {
    pub fn new(routines: &'a [Routine], vocabulary: &'a Vocabulary) -> Self {
        Self { routines, vocabulary, bodies: HashMap::new() }
    }

    pub fn action(&mut self, id: RoutineId, file: PathBuf) -> Action {
        Action {
            signature: Arc::new(self.routines[id].signature.clone()),
            file: Some(file),
            body: self.body(id, 0),
        }
    }

    fn body(&mut self, id: RoutineId, depth: usize) -> Option<Arc<Body>> {
        if !self.bodies.contains_key(&id) && depth <= DEEPEST_CALLS {
            self.bodies.insert(id, None);
            let body = self.flatten(&self.routines[id], depth);
            self.bodies.insert(id, body.map(Arc::new));
        }
        self.bodies.get(&id)?.clone()
    }

    fn flatten(&mut self, routine: &Routine, depth: usize) -> Option<Body> {
        let (mut body, parameters) = (Body::default(), &routine.signature.parameters);
        let slots: Vec<Expr> = parameters.iter().map(|_| body.new_slot()).collect();
        let mut frame = Frame::new();
        for ((parameter, default), slot) in parameters.iter().zip(&routine.defaults).zip(slots) {
            let default = body.cell(expression_of(default.as_ref()).as_ref(), &frame)?;
            body.defaults.push(default);
            frame.insert(key(&parameter.name), slot);
        }
        for step in &routine.steps {
            match &step.kind {
                StepKind::Call(call) => self.call(call, &routine.scope, &mut body, &mut frame, depth)?,
                StepKind::Return(value) => {
                    body.returned = body.cell(expression_of(value.as_ref()).as_ref(), &frame)?
                }
                _ => return None,
            }
        }
        Some(body)
    }

    fn call(
        &mut self,
        call: &Call,
        scope: &Scope,
        body: &mut Body,
        frame: &mut Frame,
        depth: usize,
    ) -> Option<()> {
        let signature = call.callee.signature(self.vocabulary, self.routines);
        let fixed =
            signature.parameters.iter().zip(&call.arguments).filter(|(each, _)| each.need != Need::Rest);
        let cells = fixed.map(|(_, cell)| cell.as_ref()).chain(call.rest.iter().map(Some));
        let cells: Vec<_> =
            cells.map(|cell| body.cell(expression_of(cell).as_ref(), frame)).collect::<Option<_>>()?;
        match (call.callee, &cells[..]) {
            (Callee::Word(_), [Some(Expr::Constant(name)), Some(value)]) if signature.assigns => {
                frame.insert(key(name.as_str()), value.clone());
            }
            (Callee::Word(_), _) => {
                let (word, is_assertion) = (Arc::new(signature.clone()), call.is_assertion);
                body.add(
                    Line { word, is_assertion, cells, result: None, scope: scope.clone() },
                    call.result.clone(),
                    frame,
                );
            }
            (Callee::Defined(id), _) => {
                let returned = body.inline(&*self.body(id, depth + 1)?, cells)?;
                frame.extend(call.result.clone().zip(returned));
            }
            (Callee::Outcome(_), _) => return None,
        }
        Some(())
    }
}

fn expression_of(cell: Option<&Argument>) -> Option<Expr> {
    cell.map(|cell| of_source(&cell.source))
}
