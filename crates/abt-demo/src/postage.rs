//! What a parcel costs, by its weight and the day on which it is sent.

use chrono::NaiveDate;
use minijinja::context;

use crate::faults::{LONG_SURCHARGE, ROUNDED_WEIGHT, WEIGHT_LIMIT};
use crate::visit::{Reply, Visit};

const SURCHARGE: u32 = 2;

pub fn quote(visit: &Visit) -> Reply {
    let page = match price(visit) {
        Ok(price) => context! { quoted => true, price },
        Err(error) => context! { error },
    };
    Reply::Page("postage.html", page)
}

/// None where the parcel is too heavy.
fn price(visit: &Visit) -> Result<Option<u32>, &'static str> {
    let weight = visit.field("weight").parse().ok().filter(|weight: &f64| *weight > 0.0);
    let weight = weight.ok_or("Enter the weight in kilograms, such as 2.5.")?;
    let sent: NaiveDate = visit.field("sent").parse().or(Err("Enter the day as yyyy-mm-dd."))?;
    if weight > 20.0 || (weight == 20.0 && visit.has(WEIGHT_LIMIT)) {
        return Ok(None);
    }
    let weight = if visit.has(ROUNDED_WEIGHT) { weight.ceil() } else { weight };
    let december = |day| NaiveDate::from_ymd_opt(2030, 12, day).unwrap_or_default();
    let holidays = december(1)..december(27 + u32::from(visit.has(LONG_SURCHARGE)));
    Ok(Some(if weight < 2.5 { 4 } else { 9 } + if holidays.contains(&sent) { SURCHARGE } else { 0 }))
}
