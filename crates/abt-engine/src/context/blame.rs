//! Which cell of a row a problem is about.

use abt_browser::ErrorKind;
use abt_cluster::{Call, Kind, Parameter, Role, Signature};

use crate::error::Error;

/// The columns of the cells that a problem is about where it names none itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Suspects {
    control: Option<u32>,
    expected: Option<u32>,
}

impl Suspects {
    fn of(signature: &Signature, call: &Call) -> Self {
        let last = given(signature, call).last().map(|(_, column)| column);
        Self {
            control: first(signature, call, |parameter| parameter.kind == Kind::Control),
            expected: first(signature, call, |parameter| parameter.name == "expected").or(last),
        }
    }

    /// For a row that may fail when its case ends. One that is no check then fails for what it names first, as a fake
    /// reply does for an address that nothing asked for.
    pub fn of_standing(signature: &Signature, call: &Call) -> Self {
        let suspects = Self::of(signature, call);
        match signature.role {
            Role::Check => suspects,
            _ => Self { expected: first(signature, call, |_| true), ..suspects },
        }
    }

    /// The control's cell where the control is the trouble, and the expected value's where a check does not hold.
    pub fn column(self, error: &Error) -> Option<u32> {
        match error.0.browser_kind {
            Some(ErrorKind::Missing | ErrorKind::Control) => self.control,
            Some(ErrorKind::NoBrowser | ErrorKind::Broken) => None,
            _ => self.expected.filter(|_| error.is_failure()),
        }
    }
}

pub(super) fn column_at_fault(error: &Error, signature: &Signature, call: &Call) -> Option<u32> {
    match (&error.0.parameter, error.0.nth) {
        (Some(_), Some(nth)) => Some(call.rest.get(nth)?.column),
        (Some(name), None) => first(signature, call, |parameter| parameter.name == *name),
        (None, _) => Suspects::of(signature, call).column(error),
    }
}

/// The parameters whose cells are filled, each with its column.
fn given<'a>(signature: &'a Signature, call: &'a Call) -> impl Iterator<Item = (&'a Parameter, u32)> {
    let cells = signature.parameters.iter().zip(&call.arguments);
    cells.filter_map(|(parameter, cell)| Some((parameter, cell.as_ref()?.column)))
}

fn first(signature: &Signature, call: &Call, fits: impl Fn(&Parameter) -> bool) -> Option<u32> {
    given(signature, call).find(|(parameter, _)| fits(parameter)).map(|(_, column)| column)
}
