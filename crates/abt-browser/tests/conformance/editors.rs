//! Editors, sliders and drop zones that the page builds itself, and `type`.

use abt_browser::ErrorKind::*;

use crate::cases::*;
use crate::support::*;

#[test]
fn an_editor_is_named_by_the_label_of_its_hidden_original() {
    let closes_brackets = "<script>onkeydown = ({ key }) => { if (key == '(') document.execCommand('insertText', false, ')') }</script>";
    RUNTIME.block_on(async {
        for editor in [
            format!("<div contenteditable style='height:80px;border:1px solid'>Old</div>{closes_brackets}"),
            "<iframe srcdoc='<body contenteditable>Old'></iframe>".into(),
        ] {
            let html = format!(
                "<label for=body>Body</label><textarea id=body hidden></textarea><div><div role=toolbar><button aria-pressed=false>Bold</button></div>{editor}</div>"
            );
            passes(&html, "value | Body | Old; enter | Body | a (b; type | , c; value | Body | a (b, c").await;
            is_red_at_once(&html, "value | Body | ", "value").await;
        }
    });
}

#[test]
fn a_code_editor_takes_text_through_a_field_with_no_size() {
    let html = "<label>Script</label><div style='position:relative;height:100px;border:1px solid'>
        <textarea id=t oninput='document.title = view.textContent = value' style='position:absolute;width:0;height:0;padding:0;border:0;overflow:hidden'></textarea>
        <pre id=view></pre></div><label>Trap <textarea style='position:absolute;left:-9999px'></textarea></label>";
    RUNTIME.block_on(async {
        passes(html, "value | Script | ; enter | Script | old; enter | Script | f([1]); title | f([1]); value | Script | f([1])").await;
        is_red_at_once(html, "enter | Script | x; value | Script | ", "value").await;
        is_red_at_once(html, "enter | Trap | x", "Trap").await;
    });
}

#[test]
fn type_needs_the_focus_in_a_field_and_keeps_a_password_secret() {
    run(async {
        let page = open("<button>Go</button><input type=password aria-label=Key>").await?.now();
        page.at("Go").click().await?;
        fails(page.type_text("x").await, Action, "nothing that takes text");
        page.at("Key").click().await?;
        page.type_text("open-sesame").await?;
        assert_eq!(page.take_passwords(), ["open-sesame"]);
        page.at("Key").check_value(&is("open-sesame")).await.map(drop)
    });
}

#[test]
fn a_drawn_slider_is_moved_to_its_value() {
    let html = "<p>Volume</p><div style='width:300px;height:10px;background:#ccc'><div role=slider tabindex=0 aria-valuenow=50 style='width:20px;height:20px;background:red'
        onkeydown='document.title = ariaValueNow = Number(ariaValueNow) + ({ ArrowLeft: -5, ArrowRight: 5 }[event.key] ?? 0)'></div></div>";
    RUNTIME.block_on(async {
        passes(html, "enter | Volume | 30; title | 30; value | Volume | 30").await;
        is_red_at_once(html, "enter | Volume | 130", "from 0 to 100").await;
    });
}

#[test]
fn a_zone_that_takes_only_drops_gets_the_file() {
    run(async {
        let page = open(
            "<div ondragover='event.preventDefault()' ondrop='event.preventDefault(); document.title = event.dataTransfer.files[0].name'>Drop here</div>
            <p>Elsewhere</p><script>document.ondrop = event => event.preventDefault()</script>",
        ).await?.now();
        fails(page.at("Elsewhere").upload(&["Cargo.toml"]).await, Control, "takes no dropped file");
        page.at("Drop here").upload(&["Cargo.toml"]).await?;
        page.check_title(&is("Cargo.toml")).await
    });
}

#[test]
fn the_lines_that_a_code_editor_has_not_drawn_are_not_absent() {
    let by_bar = "<div style='position:absolute;right:0;width:20px;height:100px;overflow-y:scroll' onscroll='draw(scrollTop)'><div style='height:800px'></div></div>";
    let by_wheel = "<script>document.body.onwheel = ({ deltaY }) => draw(Math.min(Math.max(offset + deltaY / 2, 0), 700))</script>";
    RUNTIME.block_on(async {
        for mover in [by_bar, by_wheel] {
            let html = format!(
                "<div style='position:relative;height:100px;width:300px;overflow:hidden'>
                <textarea style='position:absolute;width:0;height:0;padding:0;border:0'></textarea>
                <pre id=view style='position:absolute;margin:0;line-height:20px'></pre>{mover}</div>
                <script>let offset; const draw = to => view.innerHTML = [0, 1, 2, 3, 4, 5].map(at => at + Math.floor((offset = to) / 20))
                    .map(n => `<div>line ${{n}}.${{' '.repeat(80)}}<span>end ${{n}}.</span></div>`).join(''); draw(0)</script>"
            );
            passes(&html, "lacks | line 50.; exists | text=line 0.; contains | line 33.").await;
            for text in ["line 22.", "end 1.", "end 38."] {
                is_red_at_once(&html, &format!("lacks | {text}"), "shows").await;
            }
        }
    });
}
