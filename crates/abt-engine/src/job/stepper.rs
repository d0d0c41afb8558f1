//! How a person steers a run of one case: the orders that it takes where it has stopped, and what it tells.

use std::sync::{Arc, Mutex, PoisonError};

use abt_browser::{Locator, Page};
use abt_cluster::{Plan, Scope};
use abt_journal::{Place, Problem, Step};
use tokio::sync::{mpsc, oneshot};

use super::part::Part;
use crate::error::Result;

/// Where the run stops next. It also stops at each failure, and at the end of its last case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pace {
    Run,
    /// Before the row with this action cell.
    To(Place),
    /// Before the next row that is inside no more defined actions than this.
    Within(usize),
}

impl Pace {
    pub const NEXT_ROW: Self = Self::Within(usize::MAX);
}

/// One that comes while rows run waits for the next stop.
pub enum Order {
    /// Runs the current row, also if it has just failed, and goes on.
    Go(Pace),
    /// Makes the next row the current one.
    Skip,
    /// Makes this row the current one. It is among [`Stopped::reachable`].
    From(Place),
    /// Runs a row that is in no workbook. If it passes `in_place`, the current row counts as done.
    Try { cells: Vec<String>, in_place: bool },
    /// Goes on in a new check of the same workbooks. Where the rows that follow are among `done`, they have
    /// been done by hand, and are passed over.
    Revise { part: Box<Part>, done: Vec<Vec<String>> },
    /// Asks for the user's page, which opens if it has not yet.
    Page(oneshot::Sender<Result<Page>>),
    /// Asks what the name of a control would mean in the current row.
    Locate(String, oneshot::Sender<Result<Locator>>),
}

/// Its texts are not masked yet.
pub enum Notice {
    /// The action cell of a row that starts.
    Running(Place),
    Ran(Box<Step>),
    Tried(Box<Step>),
    /// Whether the run could find its place in the new plan. If not, it keeps the old one.
    Revised(bool),
    Stopped(Box<Stopped>),
}

pub struct Stopped {
    /// The current row. `None` at the end of the case, before its `after each`.
    pub row: Option<Place>,
    /// Why the current row has just failed. At the end of the case, what is left of such problems.
    pub problems: Vec<Problem>,
    /// The rows that called the defined actions that it is in, outermost first.
    pub callers: Vec<Place>,
    /// For [`Pace::Within`].
    pub depth: usize,
    /// The rows of the lists that are running.
    pub reachable: Vec<Place>,
    pub variables: Vec<SeenVariable>,
    /// The current row's word, and its control.
    pub control: Option<(String, Locator)>,
    pub page: Option<Page>,
    pub plan: Arc<Plan>,
    pub scope: Scope,
    pub base_url: Option<String>,
}

pub struct SeenVariable {
    /// A column of a kept row follows a dot.
    pub name: String,
    pub value: String,
    /// It belongs to the defined action, and not to the case.
    pub is_local: bool,
}

/// The run's end of the line.
pub struct Stepper {
    pace: Arc<Mutex<Pace>>,
    orders: tokio::sync::Mutex<mpsc::UnboundedReceiver<Order>>,
    notices: mpsc::UnboundedSender<Notice>,
    /// The latest that [`Order::Revise`] has brought.
    revision: Mutex<Option<Arc<Part>>>,
}

/// The person's end. Once it is dropped, the run stops no more.
pub struct Remote {
    pace: Arc<Mutex<Pace>>,
    orders: mpsc::UnboundedSender<Order>,
    pub notices: mpsc::UnboundedReceiver<Notice>,
}

impl Remote {
    pub fn order(&self, order: Order) {
        self.orders.send(order).ok();
    }

    /// Stops before the next row.
    pub fn pause(&self) {
        *self.pace.lock().unwrap_or_else(PoisonError::into_inner) = Pace::NEXT_ROW;
    }
}

impl Stepper {
    pub fn new(pace: Pace) -> (Self, Remote) {
        let (pace, orders, notices) =
            (Arc::new(Mutex::new(pace)), mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let remote = Remote { pace: pace.clone(), orders: orders.0, notices: notices.1 };
        (Self { pace, orders: orders.1.into(), notices: notices.0, revision: Mutex::default() }, remote)
    }

    pub(crate) fn tell(&self, notice: Notice) {
        self.notices.send(notice).ok();
    }

    pub(crate) async fn next_order(&self) -> Option<Order> {
        self.orders.lock().await.recv().await
    }

    pub(crate) fn set_pace(&self, pace: Pace) {
        *self.pace.lock().unwrap_or_else(PoisonError::into_inner) = pace;
    }

    pub(crate) fn stops_before(&self, row: &Place, depth: usize) -> bool {
        match &*self.pace.lock().unwrap_or_else(PoisonError::into_inner) {
            Pace::Run => false,
            Pace::To(wanted) => wanted == row,
            Pace::Within(most) => depth <= *most,
        }
    }

    pub(crate) fn is_heard(&self) -> bool {
        !self.notices.is_closed()
    }

    pub(crate) fn revision(&self) -> Option<Arc<Part>> {
        self.revision.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn revise(&self, part: Arc<Part>) {
        *self.revision.lock().unwrap_or_else(PoisonError::into_inner) = Some(part);
    }
}
