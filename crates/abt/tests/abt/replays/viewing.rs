//! The replay in the report, opened from a file after the application is gone.

use serde_json::json;

use super::reader::{is, read};
use super::{PASSWORD, ROWS, replay_of, shop};
use crate::project::Project;

const LOOKS: &str = "(() => {
    const style = (element) => getComputedStyle(typeof element === 'string' ? document.querySelector(element) : element);
    const shadowed = document.querySelector('x-card').shadowRoot.querySelector('b');
    return {
        colours: [style('h1'), style('td'), style('#status'), style(shadowed)].map(({ color }) => color),
        fields: [document.getElementById('name').value, password.value, size.value, gift.checked],
        pictures: [logo.naturalWidth, style('h1').backgroundImage.includes('teal'), document.querySelector('use').getBBox().width],
        canvases: [chart, label].map((canvas) => style(canvas).backgroundImage.includes('data:image')),
        fonts: [...document.fonts].map(({ status }) => status),
        isScrolled: box.scrollTop > 200,
    };
})()";

const NAMES: [&str; 7] = ["Edit in row Bob", "Name", "Size", "Gift", "Away", "City in row Ann", "Street"];

fn a_failed_case_is_replayed(browser: &str) {
    let (project, shop) = (Project::with(ROWS), shop());
    let password = format!("pw={PASSWORD}");
    let ran = project
        .run(&["book.csv", "--base-url", &shop.site.url, "--browser", browser, "--var", &password])
        .exits(1);
    let replay = replay_of(&project, ran.case("Order"));
    assert_eq!(replay["rows"][13]["cells"], json!(["click", "Acept"]), "{}", ran.text);
    for file in
        walkdir::WalkDir::new(project.path("out")).into_iter().flatten().filter(|file| file.path().is_file())
    {
        let content = String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned();
        assert!(!content.contains(PASSWORD) && !content.contains("-5512"), "{}", file.path().display());
    }
    let asked = (shop.site.asked(), shop.other.asked());

    read(browser, async |reader| {
        reader.open_replay(&project.path("out/report.html")).await?;
        assert!(reader.facts().await?.contains("city = Bergen"));
        assert!(reader.facts().await?.contains("because the timeout was over"));
        assert_eq!(reader.marked("control").await?, ["Try again"]);
        let expected = json!({
            "colours": ["rgb(0, 0, 1)", "rgb(0, 0, 2)", "rgb(0, 0, 3)", "rgb(0, 0, 4)"],
            "fields": ["Ann", "•••••", "Large", true],
            "pictures": [33, true, 14],
            "canvases": [true, false],
            "fonts": ["loaded"],
            "isScrolled": true,
        });
        assert_eq!(reader.ask(1, LOOKS).await?, expected);
        assert_eq!(reader.ask(1, "echo.textContent + echo.title").await?, "••••••••••");
        assert_eq!(reader.ask(1, "made.naturalWidth").await?, 0);
        reader.0.check_contains("Read this").await?;
        reader.at("Street").check_value(&is("Mill Lane")).await?;

        reader.press("ArrowUp").await?;
        reader.press("ArrowUp").await?;
        assert_eq!(reader.marked("control").await?, ["Save"]);
        assert_eq!(reader.marked("changed").await?, ["Bergen", "Try again", "•••••"]);
        let facts = reader.facts().await?;
        for fact in
            ["500 POST", "/api/orders/17?token=•••••", "The disk is full.", "Could not save for •••••"]
        {
            assert!(facts.contains(fact), "{fact} is not in {facts}");
        }
        reader.press("ArrowLeft").await?;
        assert_eq!(reader.marked("changed").await?, ["Settings", "Oslo", "Ready"]);

        reader.at("Full size").set(true).await?;
        for name in NAMES {
            reader.at(name).click().await?;
            reader.at("id=replay-name").check_text(&is(name)).await?;
        }
        reader.0.check_contains("Orders").await?;

        reader.choose("click | Acept").await?;
        reader.at("After").set(true).await?;
        reader.await_page().await?;
        assert_eq!(reader.marked("candidate").await?, ["Accept"]);
        assert_eq!(reader.ask(1, "document.compatMode").await?, "BackCompat");
        reader.at("css=#replay-after .replay-tabs button;Text=Shop").click().await?;
        reader.0.check_contains("In the shadow").await?;
        reader.at("Close").click().await?;
        reader.at("css=.corrected table").check_text(&is("click Accept")).await.map(drop)
    });
    assert_eq!((shop.site.asked(), shop.other.asked()), asked);
}

#[test]
fn a_failed_case_is_replayed_in_chromium() {
    a_failed_case_is_replayed("chrome");
}

#[test]
fn a_failed_case_is_replayed_in_firefox() {
    a_failed_case_is_replayed("firefox");
}
