//! Clicks that must land, and clicks that must not be made.

use abt_browser::ErrorKind::*;

use crate::cases::passes;
use crate::site::serve;
use crate::support::*;

/// Counts clicks on `.target`, and shows any other as a stray.
const COUNT: &str = "<title>0</title><script>let clicks = 0;
    onclick = e => document.title = e.target.matches('.target') && document.title != 'stray' ? ++clicks : 'stray'</script>";

async fn clicks_once(html: &str, times: usize) -> abt_browser::Result<()> {
    let page = open(&format!("{COUNT}{html}")).await?;
    for _ in 0..times {
        page.at("Go").click().await?;
    }
    page.now().check_title(&is(&times.to_string())).await
}

#[test]
fn waits_for_a_control_that_appears_and_is_enabled_late() {
    run(async {
        clicks_once(
        "<div id=box></div><script>setTimeout(() => box.innerHTML = '<button class=target disabled>Go</button>', 200);
        setTimeout(() => box.firstChild.disabled = false, 450)</script>", 1).await?;
        Ok(())
    });
}

#[test]
fn clicks_a_control_that_is_replaced_every_50_ms() {
    run(async {
        clicks_once("<div id=box></div><script>setInterval(() => box.innerHTML = '<button class=target>Go</button>', 50)</script>", 10).await?;
        Ok(())
    });
}

#[test]
fn operates_a_control_that_is_replaced_during_every_press() {
    run(async {
        let page = open(
        "<title></title><div id=box><button onclick='document.title += `c`' ondblclick='document.title += `D`'><b>Go</b></button>
        <label><input type=checkbox onchange='toggleAttribute(`checked`)'>Agree</label></div>
        <script>onmousedown = () => box.innerHTML += ''; onclick = e => { if (e.target == box) document.title = 'stray' }</script>",
    ).await?.now();
        page.at("Go").click().await?;
        page.check_title(&is("c")).await?;
        page.at("Agree").set(true).await?;
        assert_eq!(page.at("Agree").value().await?, "on");
        page.at("Go").double_click().await?;
        page.check_title(&is("ccD")).await?;
        Ok(())
    });
}

#[test]
fn selects_in_a_list_that_is_replaced_all_the_time() {
    run(async {
        let page = open(
            "<div id=box><select id=list onchange='document.title = value'><option>a<option>b</select></div>
        <script>addEventListener('focus', () => queueMicrotask(() => box.innerHTML += ''), true)</script>",
        )
        .await?
        .now();
        page.at("list").select("b").await?;
        page.check_title(&is("b")).await?;
        Ok(())
    });
}

#[test]
fn clicks_a_sliding_control() {
    run(async {
        clicks_once(
        "<style>@keyframes slide { to { left: 900px } }</style>
        <button class=target style='position:absolute;left:0;animation:slide 1.2s linear forwards'>Go</button>", 3).await?;
        Ok(())
    });
}

#[test]
fn clicks_a_control_that_jumps_when_the_mouse_arrives() {
    run(async {
        clicks_once("<button class=target style='position:absolute' onmouseover='this.style.left=`300px`'>Go</button>", 1).await?;
        Ok(())
    });
}

#[test]
fn scrolls_a_control_out_from_under_a_fixed_header() {
    run(async {
        clicks_once(
        "<style>html { scroll-behavior: smooth }</style><header style='position:fixed;top:0;height:60vh;width:100%;background:red'></header>
        <div style='height:2000px'></div><button class=target>Go</button><div style='height:2000px'></div>
        <script>scrollTo({ top: 1990, behavior: 'instant' })</script>", 1).await?;
        Ok(())
    });
}

#[test]
fn a_menu_that_scrolling_closes_is_opened_after_the_scrolling() {
    let page = "<div style='height:3000px'></div><button id=more>More</button><p id=menu hidden><button>Archive</button></p>
        <div style='height:3000px'></div><script>menu.onclick = () => document.title = 'Archived';
        more.onclick = () => { menu.hidden = false; addEventListener('scroll', () => menu.hidden = true) };
        // The frame that tells of the scrolling comes late.
        const draw = () => { for (const end = performance.now() + 5; performance.now() < end;); requestAnimationFrame(draw) }; draw()</script>";
    for _ in 0..5 {
        RUNTIME.block_on(passes(page, "click | More; wait | 100; click | Archive; title | Archived"));
    }
}

#[test]
fn the_page_has_heard_of_scrolling_before_any_kind_of_step_acts() {
    run(async {
        let framed = serve("<button onclick='parent.note()'>Far</button>");
        let controls = [
            "<select id=far onchange=note()><option>a<option>b</select>".into(),
            "<p id=far ondragover='return false' ondrop=note()>Far</p>".into(),
            "<button id=far onclick='note(); file.click()'>Far</button><input id=file type=file hidden>"
                .into(),
            format!("<iframe sandbox='allow-scripts allow-same-origin' src={framed}></iframe>"),
        ];
        for (kind, control) in controls.iter().enumerate() {
            let page = open(&format!(
                "<p draggable=true>Card</p><div style='height:3000px'></div>{control}
                <script>var heard = 0; onscroll = () => heard = scrollY; note = () => document.title = heard === scrollY && heard > 0;
                const draw = () => {{ for (const end = performance.now() + 5; performance.now() < end;); requestAnimationFrame(draw) }}; draw()</script>"
            )).await?;
            match kind {
                0 => page.at("id=far").select("b").await?,
                1 => page.at("Card").drag_to(&page.at("id=far")).await?,
                2 => page.at("id=far").upload(&["Cargo.toml"]).await?,
                _ => page.at("Far").click().await?,
            }
            assert_eq!(page.title().await?, "true", "{control}");
        }
        Ok(())
    });
}

#[test]
fn waits_out_a_passing_overlay() {
    run(async {
        clicks_once(
            "<button class=target>Go</button><div id=veil style='position:fixed;inset:0'></div>
        <script>setTimeout(() => veil.remove(), 400)</script>",
            1,
        )
        .await?;
        Ok(())
    });
}

#[test]
fn a_control_that_acts_on_the_press_is_pressed_once() {
    run(async {
        let page = open(
        "<title></title><button onmousedown='document.title += `a`; veil.hidden = false'>Menu</button>
        <div id=veil hidden style='position:fixed;inset:0'><p onmousedown='document.title += `b`; this.outerHTML = this.outerHTML'>Item</p></div>",
    ).await?;
        page.at("Menu").click().await?;
        page.at("Item").click().await?;
        page.now().check_title(&is("ab")).await?;
        Ok(())
    });
}

#[test]
fn names_what_is_in_the_way() {
    run(async {
        let page = open(
        "<title>untouched</title><script>onclick = oninput = () => document.title = 'touched'</script>
        <button disabled>Off</button><fieldset disabled><input placeholder=Inner></fieldset><div role=button aria-disabled=true>Aria</div>
        <input placeholder=Locked readonly><label><input type=checkbox checked disabled>Fixed</label>
        <div style='position:relative'><button>Under</button><input placeholder=Below><select id=list><option>a<option>b</select>
        <div id=banner style='position:absolute;inset:0'>We use cookies</div></div>",
    ).await?.now();
        fails(page.at("Off").click().await, Control, "is disabled");
        fails(page.at("Aria").click().await, Control, "is disabled");
        fails(page.at("Inner").enter("x").await, Control, "is disabled");
        fails(page.at("Fixed").set(true).await, Control, "is disabled");
        fails(page.at("Locked").enter("x").await, Control, "is read-only");
        fails(page.at("Under").click().await, Control, "is covered by <div> \"We use cookies\" (id=banner)");
        fails(page.at("Below").enter("x").await, Control, "is covered");
        fails(page.at("list").select("b").await, Control, "is covered");
        page.check_title(&is("untouched")).await?;
        Ok(())
    });
}

#[test]
fn a_disabled_control_is_not_clicked_through_its_wrapper_or_its_label() {
    run(async {
        let page = open(
        "<x-b id=host>Pay</x-b><script>host.attachShadow({ mode: 'open' }).innerHTML = '<button disabled><slot></slot></button>'</script>
        <span id=wrapper><button disabled style='pointer-events:none'>Save</button></span><input type=checkbox id=c disabled><label for=c>Agree</label>
        <a href=# disabled>Next</a><p id=line onclick='document.title = `Line`'><button disabled style='width:90%;pointer-events:none'>Off</button> Bob</p>
        <label><input type=checkbox disabled>Sell <u onclick='document.title = `Why`'>Why?</u></label><div role=combobox aria-label=Size aria-readonly=true>S</div>",
    ).await?.now();
        for name in ["id=host", "id=wrapper", "Type=Label;Text=Agree", "Next"] {
            fails(page.at(name).click().await, Control, "is disabled");
        }
        fails(page.at("Size").select("L").await, Control, "is read-only");
        page.at("id=line").click().await?;
        page.check_title(&is("Line")).await?;
        page.at("Why?").click().await?;
        page.check_title(&is("Why")).await?;
        Ok(())
    });
}

#[test]
fn a_partly_checked_box_is_neither_on_nor_off() {
    run(async {
        let page = open("<label><input type=checkbox id=c>All</label>").await?.now();
        for on in [false, true] {
            page.run_script("c.checked = false; c.indeterminate = true").await?;
            let error =
                fails(page.at("All").check_state(abt_browser::State::Checked, on).await, Mismatch, "state");
            assert_eq!(error.actual.as_deref(), Some("partly checked"));
            page.at("All").set(on).await?;
            page.at("All").check_state(abt_browser::State::Checked, on).await?;
        }
        Ok(())
    });
}

#[test]
fn sets_styled_checkboxes() {
    run(async {
        let page = open(
        "<div style='position:relative'><input type=checkbox id=a><label for=a style='position:absolute;inset:0;background:white'>Covered</label></div>
        <label><input type=checkbox id=b hidden>Hidden <a href=/gone>with a very long link in it</a></label>
        <p><input type=checkbox id=c style='opacity:0'><span>Clear</span></p>
        <p style='position:relative' onclick='e.checked = !e.checked'><input type=checkbox id=e><i style='position:absolute;left:0;width:30px;height:20px'></i></p>
        <div role=switch id=d aria-checked=false onclick='setTimeout(() => this.ariaChecked = true, 200)'>Slow</div>
        <label><input type=checkbox onclick='return false'>Stuck</label><label><input type=radio checked>Radio</label>",
    ).await?;
        for (name, id) in [("Covered", "a"), ("id=b", "b"), ("Clear", "c"), ("Slow", "d"), ("id=e", "e")] {
            page.at(name).set(true).await?;
            page.at(name).set(true).await?;
            assert_eq!(page.at(&format!("id={id}")).value().await?, "on");
        }
        page.at("Covered").set(false).await?;
        assert_eq!(page.at("id=a").value().await?, "off");
        fails(page.now().at("Stuck").set(true).await, Control, "stays off");
        fails(page.at("Radio").set(false).await, Control, "radio button");
        Ok(())
    });
}

#[test]
fn double_clicks_right_clicks_and_hovers() {
    run(async {
        let page = open(
        "<style>nav a { display: none } nav:hover a { display: inline }</style>
        <p ondblclick='document.title = `double`' oncontextmenu='document.title = `right`; return false'>File</p>
        <nav><span>Menu</span> <a href=# onclick='document.title = `item`'>Item</a></nav>",
    ).await?;
        page.at("File").double_click().await?;
        page.check_title(&is("double")).await?;
        page.at("File").right_click().await?;
        page.check_title(&is("right")).await?;
        page.at("Item").check_absent().await?;
        page.at("Menu").hover().await?;
        page.at("Item").click().await?;
        page.check_title(&is("item")).await?;
        Ok(())
    });
}

#[test]
fn keys_are_held_during_a_click_and_no_longer() {
    run(async {
        let page = open(
            "<body onkeydown='document.title += event.key' onkeyup='document.title += `-`'>
        <p onclick='document.title += [event.ctrlKey, event.shiftKey, event.altKey].map(Number).join(``)'>File</p>",
        )
        .await?;
        page.run_script("document.title = ''").await?;
        page.at("File").click_holding(abt_browser::HeldKeys::parse("ctrl + Shift")?).await?;
        page.at("File").click().await?;
        page.check_title(&is("ShiftControl110--000")).await?;
        Ok(())
    });
}

#[test]
fn drags_both_natively_and_by_the_mouse() {
    run(async {
        let page = open(
            "<p draggable=true ondragstart='event.dataTransfer.setData(`text`, `card`)'>Card</p>
        <div id=column><p ondragover='return false' ondrop='document.title = event.dataTransfer.getData(`text`)'>Done</p></div>
        <p onmousedown='moves = 0; return false'>Handle</p><p onmouseup='document.title = moves > 1 && noticed'
        onmouseenter='setTimeout(() => onmousemove = () => noticed = true, 50)'>End</p>
        <script>var moves, noticed = false; onmousemove = e => moves += e.buttons</script>",
        )
        .await?;
        page.at("Card").drag_to(&page.at("id=column")).await?;
        page.check_title(&is("card")).await?;
        fails(page.at("Card").drag_to(&page.now().at("End")).await, Control, "does not accept the drop");
        page.at("Handle").drag_to(&page.at("End")).await?;
        page.check_title(&is("true")).await?;
        Ok(())
    });
}

#[test]
fn frames_and_observers_run_as_they_do_for_a_person() {
    run(async {
        let page = open(
            "<button onclick='grow()'>Grow</button><p id=box style='width: 10px; transition: width .1s'>Box</p><script>
            var seen = []; const once = what => seen.includes(what) || seen.push(what);
            function grow() {
                new ResizeObserver(() => once('resize')).observe(box);
                new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && once('intersection')).observe(box);
                requestAnimationFrame(() => once('frame'));
                box.ontransitionend = () => once(`width ${box.offsetWidth}`);
                box.style.width = '50px';
            }</script>",
        )
        .await?;
        page.at("Grow").click().await?;
        let all = "`${seen.slice(0, 2)}` === 'frame,resize' && seen.includes('intersection') && seen.includes('width 50')";
        page.check_script(all, &[]).await
    });
}

#[test]
fn clicks_inside_a_frame_that_is_scaled() {
    run(async {
        let inner = serve(
            "<button style='margin: 150px 300px' onclick='this.after(`Paid`)'>Pay</button><label>Card <input></label>",
        );
        // Another site, and another origin of the same site.
        let same_site = format!("<iframe sandbox=allow-scripts src={inner} width=800 height=500");
        let other_site =
            format!("<iframe src={} width=800 height=500", inner.replace("127.0.0.1", "localhost"));
        for frame in [same_site, other_site] {
            let page =
                open(&format!("{frame} style='margin: 40px; transform: scale(0.5)'></iframe>")).await?;
            page.at("Pay").click().await?;
            page.check_contains("Paid").await?;
            page.at("Card").enter("4111").await?;
            page.close().await;
        }
        Ok(())
    });
}

#[test]
fn two_clicks_are_no_double_click() {
    run(async {
        let page = open(
            "<button onclick='document.title += event.detail' ondblclick='document.title += `double`'>Add</button>",
        )
        .await?;
        page.at("Add").click().await?;
        page.at("Add").click().await?;
        page.check_title(&is("11")).await?;
        page.at("Add").double_click().await?;
        page.check_title(&is("1112double")).await
    });
}
