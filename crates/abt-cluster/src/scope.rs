//! The names that a sheet can see.

use std::collections::HashMap;
use std::sync::Arc;

use abt_journal::Place;
use abt_sheet::Problem;

use crate::controls::Windows;
use crate::name::{key, suggest};
use crate::table::Table;
use crate::{Namesakes, Target};

/// An index into [`Plan::routines`](crate::Plan::routines).
pub type RoutineId = usize;

/// What one sheet defines, by key.
#[derive(Debug, Default)]
pub(crate) struct Definitions {
    pub place: Place,
    pub tables: HashMap<String, Arc<Table>>,
    pub scenarios: HashMap<String, RoutineId>,
    pub situations: HashMap<String, RoutineId>,
    pub reset: Option<RoutineId>,
    pub every_situation: Option<RoutineId>,
}

/// What a workbook defines and brings in.
#[derive(Debug, Default)]
pub(crate) struct Book {
    pub actions: HashMap<String, RoutineId>,
    pub windows: Windows,
    pub own_sheets: Vec<Arc<Definitions>>,
    pub used_sheets: Vec<Arc<Definitions>>,
    /// A file could not be read, so a name that is unknown may be defined there.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub(crate) book: Arc<Book>,
    pub(crate) sheet: Arc<Definitions>,
}

impl Scope {
    pub fn defined_action(&self, key: &str) -> Option<RoutineId> {
        self.book.actions.get(key).copied()
    }

    /// The keys of the actions that its workbook defines or brings in.
    pub fn defined_actions(&self) -> impl Iterator<Item = (&str, RoutineId)> {
        self.book.actions.iter().map(|(key, id)| (key.as_str(), *id))
    }

    /// The keys of its windows, each with the place of one of its entries.
    pub fn windows(&self) -> impl Iterator<Item = (&str, &Place)> {
        self.book.windows.places()
    }

    /// `None` for text that names nothing in an interface map.
    pub fn mapped_control(&self, text: &str) -> Result<Option<Target>, Problem> {
        self.book.windows.target(text)
    }

    /// The full name of each control of the interface maps, and how many parameters it has.
    pub fn mapped_controls(&self) -> Vec<(String, usize)> {
        self.book.windows.controls()
    }

    /// For text that names nothing in an interface map.
    pub fn namesakes(&self, text: &str) -> Namesakes {
        self.book.windows.namesakes(text)
    }

    pub fn table(&self, name: &str) -> Result<Arc<Table>, Problem> {
        self.find("table", name, |sheet| &sheet.tables)
    }

    pub(crate) fn scenario(&self, name: &str) -> Result<RoutineId, Problem> {
        self.find("scenario", name, |sheet| &sheet.scenarios)
    }

    pub(crate) fn situation(&self, name: &str) -> Result<RoutineId, Problem> {
        self.find("situation", name, |sheet| &sheet.situations)
    }

    /// Looks in this sheet, then in the rest of its workbook, then in the workbooks that it uses.
    fn find<T: Clone>(
        &self,
        what: &str,
        name: &str,
        of: impl Fn(&Definitions) -> &HashMap<String, T>,
    ) -> Result<T, Problem> {
        let wanted = key(name);
        let rings = [std::slice::from_ref(&self.sheet), &self.book.own_sheets, &self.book.used_sheets];
        for ring in rings {
            let mut found = ring.iter().filter_map(|sheet| Some((&sheet.place, of(sheet).get(&wanted)?)));
            match (found.next(), found.next()) {
                (None, _) => {}
                (Some((_, only)), None) => return Ok(only.clone()),
                (Some((one, _)), Some((other, _))) => {
                    let message = format!("both {one} and {other} have a {what} `{name}`");
                    return Err(Problem::new(message, "rename one of them"));
                }
            }
        }
        let names = rings.into_iter().flatten().flat_map(|sheet| of(sheet).keys()).map(String::as_str);
        let hint = suggest(name, names, &format!("add one under the heading `{what}`"));
        Err(Problem::new(format!("there is no {what} `{name}`"), hint))
    }
}
