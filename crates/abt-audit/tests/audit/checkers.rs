//! The audits that rest on others' checkers, which `abt setup` fetches.

use std::sync::Once;

use abt_audit::{Standard, Targets, Tools};

use crate::{Bench, lines, names};

async fn bench() -> Bench {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| drop(Tools::install().unwrap()));
    Bench::new().await
}

#[tokio::test]
#[ignore = "needs npm"]
async fn accessibility() {
    let bench = bench().await;
    let pages: &[(&str, &[&str])] = &[
        ("/audits/accessibility", &[]),
        (
            "/audits/accessibility/faulty",
            &[
                r#"color-contrast: paragraph "We write once a month""#,
                r#"image-alt: image "picture.svg""#,
                "label: field #email",
            ],
        ),
        (
            &format!(
                r#"<meta http-equiv="content-security-policy" content="script-src 'none'">{}
                   <iframe title="Part" sandbox tabindex="-1" srcdoc="<a href=/>Home</a>"></iframe> <iframe title="Same" srcdoc="<button id=c></button>"></iframe>"#,
                bench.frame("", "<button id=b></button>")
            ),
            &[
                r#"button-name: button #b in frame "Card""#,
                r#"frame-focusable-content: page in frame "Part""#,
                r#"button-name: button #c in frame "Same""#,
            ],
        ),
    ];
    bench.expect(pages, async |auditor| auditor.accessibility(Standard::Aa).await).await;
}

#[tokio::test]
#[ignore = "needs npm"]
async fn the_level_decides_and_the_page_keeps_its_own_names() {
    let bench = bench().await;
    let auditor = bench.show(r#"<p style="color: #999">Grey</p><p style="color: #666">Darker</p><script>axe = 'mine'</script>"#).await;
    for (level, findings) in [("A", 0), ("WCAG 2.2 AA", 1), ("aaa", 2), ("Section 508", 1)] {
        assert_eq!(
            auditor.accessibility(level.parse().unwrap()).await.unwrap().findings.len(),
            findings,
            "{level}"
        );
    }
    assert_eq!(bench.script("axe").await, "mine");
    bench.end().await;
}

#[tokio::test]
#[ignore = "needs npm and Java"]
async fn compatibility() {
    let bench = bench().await;
    let targets: Targets = "chrome 110, firefox 115, safari 16".parse().unwrap();
    // The example workbook's test has the clean page.
    assert_eq!(
        lines(&bench.demo("/audits/compatibility/faulty").await.compatibility(&targets).await.unwrap()),
        [
            "invalid CSS: “colour”: Property “colour” doesn't exist — In the page's source, line 9.",
            "invalid HTML: Stray end tag “b” — In the page's source, line 32.",
            "unsupported: :has — It is missing from firefox 115 (it comes with 121). In the page's source, line 10.",
        ]
    );
    let modern = r#"<style>
        @container (width > 9px) { p { color: blue } } i { color: blu }
        p { height: 100vh; height: 100dvh; -webkit-user-select: none; user-select: none; display: -webkit-box }
        b { width: 100dvw; color: light-dark(red, blue); user-select: none; & i { margin: 0 } }
        </style><link rel="stylesheet" href="/gone.css"><search>Ünïcode</search>
        <script>document.head.appendChild(document.createElement('style')).append('u { text-wrap' + ': balance }')</script>"#;
    let audit = bench.show(modern).await.compatibility(&"safari 15".parse().unwrap()).await.unwrap();
    assert_eq!(
        names(&audit)[2..],
        [
            "<search>",
            "@container",
            "nested rules",
            "the unit dvw",
            "light-dark()",
            "user-select",
            "text-wrap"
        ]
        .map(|name| format!("unsupported: {name}")),
        "{:#?}",
        lines(&audit)
    );
    assert!(
        names(&audit)[0] == "missing style sheet: gone.css"
            && lines(&audit)[1].contains("“blu”")
            && lines(&audit)[1].ends_with("line 2."),
        "{:#?}",
        lines(&audit)
    );
    bench.end().await;
}

#[tokio::test]
async fn a_missing_checker_is_an_error() {
    let mut bench = Bench::new().await;
    bench.auditor.tools = Tools {
        axe: Some("nowhere.js".into()),
        html_checker: Some("nowhere.jar".into()),
        ..Tools::default()
    };
    let auditor = bench.show("Text").await;
    assert!(
        auditor.accessibility(Standard::A).await.unwrap_err().message.contains("`axe-path` names nowhere.js")
    );
    assert!(auditor.compatibility(&Targets::default()).await.unwrap_err().message.contains("nowhere.jar"));
    bench.end().await;
}
