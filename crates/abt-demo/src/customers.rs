//! Signing in, and a list of customers to add to, edit and delete from.

use minijinja::context;
use minijinja::value::Serde;

use crate::faults::{ANY_PASSWORD, CANCEL_DELETES, EDIT_KEEPS_CITY};
use crate::memory::{Customer, List};
use crate::visit::{Reply, Visit};

const USERS: [&str; 2] = ["tester", "manager"];
const PASSWORD: &str = "open-sesame";

pub fn sign_in(visit: &mut Visit) -> Reply {
    if USERS.contains(&visit.field("user"))
        && (visit.field("password") == PASSWORD || visit.has(ANY_PASSWORD))
    {
        visit.memory.user = Some(visit.field("user").into());
        return Reply::Go("/customers");
    }
    Reply::Page("sign-in.html", context! { error => "The user or the password is wrong." })
}

pub fn sign_out(visit: &mut Visit) -> Reply {
    visit.memory.user = None;
    visit.go_with_notice("/sign-in", "You are signed out.")
}

pub fn list(visit: &Visit) -> Reply {
    let List(customers) = &visit.memory.customers;
    let credit: u64 = customers.iter().map(|customer| u64::from(customer.credit)).sum();
    let ignore_answer = visit.has(CANCEL_DELETES);
    Reply::Page("customers.html", context! { customers => Serde(customers), credit, ignore_answer })
}

/// The customer that the request is about. None for a new one.
fn chosen(visit: &Visit) -> Option<usize> {
    visit.field("id").parse().ok().filter(|index| *index < visit.memory.customers.0.len())
}

pub fn edit(visit: &Visit) -> Reply {
    let id = chosen(visit);
    form(id, &id.map(|index| visit.memory.customers.0[index].clone()).unwrap_or_default(), None)
}

fn form(id: Option<usize>, customer: &Customer, error: Option<&str>) -> Reply {
    Reply::Page("customer.html", context! { id, customer => Serde(customer), error })
}

pub fn save(visit: &mut Visit) -> Reply {
    let id = chosen(visit);
    let credit = visit.field("credit").parse();
    let mut customer = Customer {
        name: visit.field("name").into(),
        city: visit.field("city").into(),
        credit: credit.clone().unwrap_or_default(),
        newsletter: visit.fields.contains_key("newsletter"),
    };
    if customer.name.is_empty() {
        return form(id, &customer, Some("A customer needs a name."));
    }
    if credit.is_err() {
        return form(id, &customer, Some("The credit limit must be a whole number."));
    }
    let before = visit.memory.customers.clone();
    match id {
        Some(index) => {
            if visit.has(EDIT_KEEPS_CITY) {
                customer.city.clone_from(&before.0[index].city);
            }
            visit.memory.customers.0[index] = customer.clone();
        }
        None => visit.memory.customers.0.push(customer.clone()),
    }
    if visit.memory.is_full() {
        visit.memory.customers = before;
        return form(id, &customer, Some("The demo has no room for more. Delete a customer first."));
    }
    visit.go_with_notice("/customers", "The customer was saved.")
}

pub fn delete(visit: &mut Visit) -> Reply {
    let Some(index) = chosen(visit) else { return Reply::NotFound };
    visit.memory.customers.0.remove(index);
    visit.go_with_notice("/customers", "The customer was deleted.")
}
