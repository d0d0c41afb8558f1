//! Car insurance: who is accepted, and at what premium.

use minijinja::context;

use crate::faults::{GENDER_MATTERS, ONE_ACCIDENT, THREE_ACCIDENTS, WRONG_PREMIUM};
use crate::visit::{Reply, Visit};

pub fn quote(visit: &Visit) -> Reply {
    let page = match premium(visit) {
        Ok(premium) => context! { quoted => true, premium },
        Err(error) => context! { error },
    };
    Reply::Page("insurance.html", page)
}

/// None where the applicant is refused.
fn premium(visit: &Visit) -> Result<Option<u64>, &'static str> {
    if visit.field("name").is_empty() {
        return Err("Enter the applicant's name.");
    }
    let accidents: u64 =
        visit.field("accidents").parse().or(Err("Enter the accidents as a whole number."))?;
    let most_accidents = match visit.field("gender") {
        "female" => 2 + u64::from(visit.has(THREE_ACCIDENTS)),
        "male" => 1 - u64::from(visit.has(ONE_ACCIDENT)),
        _ => return Err("Choose a gender."),
    };
    let value: u32 = visit.field("value").parse().or(Err("Enter the car value as a whole number."))?;
    let per_thousand = match (accidents, visit.field("gender")) {
        (2, _) if visit.has(WRONG_PREMIUM) => 55,
        (0, "female") if visit.has(GENDER_MATTERS) => 45,
        _ => 50,
    };
    Ok((accidents <= most_accidents).then(|| (u64::from(value) * per_thousand + 500) / 1000))
}
