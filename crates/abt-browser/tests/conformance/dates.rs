//! Dates in fields that the page draws itself.

use crate::cases::*;
use crate::support::*;

/// Its days begin with the last of the month before, and it offers no 13th.
const CALENDAR: &str = "<meta charset=utf-8><label>Birthday <input id=field readonly onclick='draw()'></label>
    <div id=panel hidden style='position:absolute;background:#fff;width:320px'><button onclick='turn(-12)'>«</button><button onclick='turn(-1)'>‹</button>
    <b id=heading></b><button onclick='turn(1)'>›</button><button onclick='turn(12)'>»</button><div id=days style='display:grid;grid-template-columns:repeat(7,1fr)'></div></div>
    <script>const shown = new Date(2030, 0, 1), turn = by => { shown.setMonth(shown.getMonth() + by); draw() };
    const draw = () => { panel.hidden = false; heading.textContent = shown.toLocaleString('de', { month: 'long', year: 'numeric' });
        days.replaceChildren(...Array.from({ length: 35 }, (_, at) => { const date = new Date(shown.getFullYear(), shown.getMonth(), at - 1), day = document.createElement('button');
            day.append(date.getDate()); day.disabled = date.getDate() == 13;
            day.onclick = () => { document.title = field.value = date.toLocaleDateString('en-US'); panel.hidden = true }; return day })) }</script>";

#[test]
fn a_calendar_that_takes_no_typing_is_turned_to_the_month() {
    RUNTIME.block_on(async {
        let rows = "enter | Birthday | 2027-03-04; title | 3/4/2027; value | Birthday | 2027-03-04; enter | Birthday | 30 Aug 2027; title | 8/30/2027";
        passes(CALENDAR, rows).await;
        is_red_at_once(CALENDAR, "enter | Birthday | 2030-03-04; value | Birthday | 2030-04-03", "value").await;
        is_red_at_once(CALENDAR, "enter | Birthday | 2030-01-13", "disabled in its calendar").await;
        is_red_at_once("<label>Birthday <input readonly></label>", "enter | Birthday | 2030-01-13", "is read-only").await;
    });
}

#[test]
fn a_typed_date_is_picked_in_a_calendar_that_takes_some_frames_to_open() {
    let opens_late = CALENDAR
        .replace("readonly onclick='draw()'", "oninput='value.length == 10 && after(7)'")
        + "<script>const after = frames => frames ? requestAnimationFrame(() => after(frames - 1)) : draw()</script>";
    let never_opens = "<label>Birthday <input oninput='document.title = value; (function spin() { requestAnimationFrame(spin) })()'></label>";
    RUNTIME.block_on(async {
        passes(&opens_late, "enter | Birthday | 2030-01-14; title | 1/14/2030").await;
        passes(never_opens, "enter | Birthday | 2030-01-14; title | 2030-01-14").await;
    });
}

#[test]
fn each_segment_gets_its_part_of_the_date() {
    let segment = |name, pattern| {
        format!(
            "<span role=spinbutton tabindex=0 aria-label={name} data-length={}>{pattern}</span>",
            str::len(pattern)
        )
    };
    let html = format!(
        "<p id=name>Birthday</p><div role=group aria-labelledby=name id=group>{}.{}.{}</div>
        <script>group.onkeydown = ({{ key, target }}) => {{ target.ariaValueNow = target.textContent = (target.textContent + key).slice(-target.dataset.length); document.title = group.textContent }}</script>",
        segment("Day", "DD"), segment("Month", "MM"), segment("Year", "YYYY")
    );
    RUNTIME.block_on(async {
        passes(&html, "value | Birthday | ; enter | Birthday | 1990-03-04; title | 04.03.1990; value | Birthday | 1990-03-04").await;
        is_red_at_once(&html, "enter | Birthday | 1990-03-04; value | Birthday | 1990-04-03", "value").await;
    });
}
