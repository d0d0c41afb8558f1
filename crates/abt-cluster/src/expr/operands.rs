//! The values that go into an expression's result.

use chrono::NaiveDateTime;

use super::operators::Operator;
use super::{Env, Expr};
use crate::Value;
use crate::value::Parts;

const KEEP_THEIR_TEXT: [&str; 7] = ["CONCAT", "CONCATENATE", "UPPER", "LOWER", "PROPER", "TRIM", "REPT"];

/// Notes what an expression reads.
pub(super) struct Reading<'a> {
    pub env: &'a mut dyn Env,
    pub parts: Parts,
}

impl Env for Reading<'_> {
    fn variable(&mut self, key: &str) -> Option<Value> {
        self.env.variable(key)
    }

    fn now(&mut self) -> NaiveDateTime {
        self.env.now()
    }

    fn random(&mut self) -> &mut fastrand::Rng {
        self.env.random()
    }

    fn date_format(&self) -> Option<&str> {
        self.env.date_format()
    }

    fn note_operand(&mut self, value: &Value, is_constant: bool) {
        self.parts.add(value, is_constant);
    }
}

impl Expr {
    /// The variables and constants whose text can end up in the result, from left to right.
    pub(crate) fn joined_operands(&self) -> Vec<&Self> {
        let (mut pending, mut found) = (vec![self], Vec::new());
        while let Some(expression) = pending.pop() {
            match expression {
                Self::Constant(_) | Self::Variable(_) => found.push(expression),
                Self::Binary(Operator::Join, left, right) => pending.extend([&**right, &**left]),
                Self::Call(function, arguments) if function.name == "IF" => {
                    pending.extend(arguments.iter().skip(1).rev());
                }
                Self::Call(function, arguments) if KEEP_THEIR_TEXT.contains(&function.name) => {
                    pending.extend(arguments.iter().rev());
                }
                Self::Binary(..) | Self::Call(..) => {}
            }
        }
        found
    }
}
