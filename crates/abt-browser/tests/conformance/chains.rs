//! Pages whose Save travels through a random chain of channels. The verdict depends only on how the chain ends.

use crate::cases::*;
use crate::support::*;

/// Each is awaited, and takes about `MS` milliseconds. `N` is its place in the chain.
const LINKS: &[&str] = &[
    "await sleep(MS)",
    "await new Promise(done => { let n = 0; const job = setInterval(() => ++n == 3 && (clearInterval(job), done()), MS / 3) })",
    "await get('/say/N?ms=MS')",
    "await new Promise(done => { const r = new XMLHttpRequest; r.open('POST', '/say/N?ms=MS'); r.onload = done; r.send() })",
    "await new Promise(done => { line.onmessage = e => e.data == 'atN' && done(); line.send('MS atN') })",
    "await new Promise(done => { worker.onmessage = done; worker.postMessage(MS) })",
    "await new Promise(done => { news.onmessage = done; post('/push/s$/N?ms=MS') })",
    "while (await get('/job/$N/done?ms=MS') == 'pending') await sleep(150)",
    "await new Promise(done => { const { port1, port2 } = new MessageChannel; port1.onmessage = done; port2.postMessage(1) })",
    "await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))",
    "await new Promise(done => indexedDB.open('$N').onsuccess = done)",
    "await crypto.subtle.digest('SHA-256', await new Blob(['N']).arrayBuffer())",
    "await save.animate({ opacity: [1, 0.8] }, MS).finished",
];
const SETUP: &str = "const line = socket(), news = new EventSource('/events/s$');
    const worker = new Worker(script('onmessage = e => setTimeout(() => postMessage(e.data), e.data)'))";
const NOISES: &[&str] = &[
    "",
    "setInterval(() => clock.textContent = Date.now(), 70)",
    "(function beat() { post('/say/beat').then(() => setTimeout(beat, 250)) })()",
];
/// How the chain ends when it is broken and when it is sound, and the check that tells them apart.
const ENDS: &[[&str; 3]] = &[
    ["show('Could not save')", "show('Saved')", "lacks | Could not save"],
    ["flash('Could not save', 700)", "flash('Saved', 700)", "absent | Could not save"],
    ["total.textContent = '2 items'", "total.textContent = '3 items'", "text | total | 3 items"],
];

/// `ABT_TEST_CHAINS` asks for more of them.
fn check_chains(first_seed: u64) {
    let count = std::env::var("ABT_TEST_CHAINS").map_or(4, |count| count.parse().unwrap());
    for seed in first_seed..first_seed + count {
        let mut random = fastrand::Rng::with_seed(seed);
        let link = |place: usize| {
            let link = random.choice(LINKS).unwrap();
            link.replace("MS", &random.u32(30..700).to_string()).replace('N', &place.to_string())
        };
        let chain: Vec<_> = (0..1 + seed as usize % 4).map(link).collect();
        let (noise, [broken, sound, check]) = (random.choice(NOISES).unwrap(), random.choice(ENDS).unwrap());
        let page = |end: &str| {
            let saving = saving(&format!("{SETUP}; {noise}"), &format!("{}; {end}", chain.join("; ")));
            format!("<!-- seed {seed} --><p id=clock>0</p><p id=total>3 items</p>{saving}")
        };
        let rows = format!("click | Save; {check}");
        RUNTIME.block_on(is_red(
            &page(broken),
            &rows,
            TIMEOUT,
            if check.starts_with("text") { "`total`" } else { "Could not save" },
        ));
        RUNTIME.block_on(passes(&page(sound), &rows));
    }
}

#[test]
fn random_chains_get_the_right_verdict() {
    check_chains(1000);
}

#[test]
fn more_random_chains_get_the_right_verdict() {
    check_chains(2000);
}
