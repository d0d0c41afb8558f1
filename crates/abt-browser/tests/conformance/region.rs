//! The time zone, the language and the location, and that no condition reaches the next fresh state.

use abt_browser::ErrorKind::Action;
use abt_browser::*;

use crate::site::{on_other_site, serve};
use crate::support::*;

const TELLING: &str = "<p id=out></p><script>navigator.geolocation.getCurrentPosition(async ({ coords }) => out.textContent = [
    location.hash, new Date(0).getHours(), navigator.language, navigator.languages[0], (1234.5).toLocaleString(),
    (await (await fetch('/language')).text()).slice(0, 5), coords.latitude, coords.longitude].join(' '), error => out.textContent = error.message)</script>";

#[test]
fn a_region_holds_for_frames_and_tabs_and_no_condition_outlasts_its_state() {
    run(async {
        let region = Region {
            time_zone: Some("Japan".into()),
            language: Some("de-DE".into()),
            location: Some((52.52, -13.4)),
        };
        let (browsers, options) = (Browsers::new(options()), PageOptions { region, ..Default::default() });
        if is_plain_chromium() {
            fails(browsers.open(&options, None).await.map(drop), Action, "cannot be given a time zone");
            return Ok(());
        }
        let usual = async || {
            let page = browsers.open(&PageOptions::default(), None).await?;
            page.navigate(&serve("Shop")).await?;
            let told = "[new Date(0).getHours(), new Date().getFullYear(), navigator.language, navigator.onLine, (1234.5).toLocaleString(),
                (await navigator.permissions.query({ name: 'geolocation' })).state, await (await fetch('/language')).text()]";
            let told = page.run_script(told).await;
            page.close().await;
            told
        };
        let before = usual().await?;

        let (telling, page) = (serve(TELLING), browsers.open(&options, None).await?);
        let other = on_other_site(&telling);
        page.set_clock("2041-03-04T08:00:00".parse().unwrap(), None).await?;
        let home = serve(&format!(
            "{TELLING}<iframe allow=geolocation src='{other}#frame'></iframe><a target=_blank href='{other}#tab'>Open</a>"
        ));
        page.navigate(&format!("{home}#top")).await?;
        let check = async |name| {
            page.check_contains(&format!("#{name} 9 de-DE de-DE 1.234,5 de-DE 52.52 -13.4")).await
        };
        check("top").await?;
        check("frame").await?;
        assert_eq!(page.run_script("new Date().toISOString().slice(0, 13)").await?, "2041-03-03T23");
        page.at("Open").click().await?;
        page.switch_tab(None).await?;
        check("tab").await?;
        if crate::support::options().kind != BrowserKind::Firefox {
            page.set_screen(Screen { phone: true, ..Screen::default() }).await?;
            page.refresh().await?;
            check("tab").await?;
            assert_eq!(page.run_script("navigator.userAgent.includes('Android')").await?, true);
        }
        page.fake_reply(address("/language"), "fake", 200).await?;
        page.set_offline(true).await?;
        page.close().await;
        for _ in 0..2 {
            assert_eq!(usual().await?, before);
        }
        browsers.shutdown().await;
        Ok(())
    });
}
