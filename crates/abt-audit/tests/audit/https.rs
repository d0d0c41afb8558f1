//! The rules for HTTPS, against a TLS server on loopback with a certificate of its own.

use std::process::Command;
use std::sync::Arc;

use abt_audit::Origins;
use axum::Router;
use axum::response::Html;
use axum::routing::get;
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::{Bench, HEAD, names};

/// The port of a TLS server that passes everything on to a plain one.
async fn in_front_of(plain: String) -> u16 {
    let request =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=shop.test -keyout -";
    let pem = Command::new("openssl").args(request.split(' ')).output().unwrap().stdout;
    let (certificate, key) =
        (CertificateDer::from_pem_slice(&pem).unwrap(), PrivateKeyDer::from_pem_slice(&pem).unwrap());
    // Starting a browser has chosen the provider.
    let config = ServerConfig::builder_with_provider(CryptoProvider::get_default().unwrap().clone())
        .with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth().with_single_cert(vec![certificate], key).unwrap();
    let (acceptor, listener) =
        (TlsAcceptor::from(Arc::new(config)), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (handshake, server) = (acceptor.accept(client), TcpStream::connect(plain.clone()));
            tokio::spawn(async {
                tokio::io::copy_bidirectional(&mut handshake.await?, &mut server.await?).await
            });
        }
    });
    port
}

#[tokio::test]
#[ignore = "needs OpenSSL"]
async fn an_https_page_has_more_to_keep_to() {
    let page = |policy: &'static str, hsts: &'static str, cookie: &'static str| {
        let headers = [
            ("content-security-policy", policy),
            ("x-content-type-options", "nosniff"),
            ("strict-transport-security", hsts),
            ("set-cookie", cookie),
        ];
        let body = r#"<form method="post"><input type="password" name="pin"></form><a href="/clean">Works</a> <a href="/gone">Gone</a>
            <script>if (location.search === '?plain') {
              const plain = `http://shop.test:${location.port}`;
              document.forms[0].action = `${plain}/in`;
              document.write(`<img alt="" srcset="${plain}/a.png?v=1 2x">`);
            }</script>"#;
        get(async move || (headers, Html(format!("{HEAD}{body}"))))
    };
    let safe = "id=1; HttpOnly; SameSite=Lax; Secure";
    let routes = Router::new()
        .route("/faulty", page("img-src *; frame-ancestors *", "max-age=0", "id=1; HttpOnly; SameSite=Lax"))
        .route("/clean", page("script-src 'unsafe-inline'; frame-ancestors 'none'", "max-age=600", safe))
        .route(
            "/upgraded",
            page(
                "script-src 'unsafe-inline'; frame-ancestors 'none'; upgrade-insecure-requests",
                "max-age=600",
                safe,
            ),
        );
    // Browsers and abt take loopback for secure, so it gets another name.
    let capabilities = json!({
        "acceptInsecureCerts": true,
        "goog:chromeOptions": { "args": ["--host-resolver-rules=MAP * 127.0.0.1", "--no-proxy-server"] },
        "moz:firefoxOptions": { "prefs": { "network.dns.localDomains": "shop.test", "network.proxy.type": 0 } },
    });
    let mut bench = Bench::launch(routes, capabilities).await;
    let plain = bench.server.url.replace("http://", "");
    let port = in_front_of(plain.clone()).await;
    let findings = async |address: String| {
        bench.page.navigate(&address).await.unwrap();
        names(&bench.auditor.security(None).await.unwrap())
    };
    let in_the_clear = r#"password in the clear: field "pin""#;
    assert_eq!(
        findings(format!("http://{}/clean", plain.replace("127.0.0.1", "shop.test"))).await,
        [in_the_clear]
    );
    assert_eq!(
        findings(format!("https://shop.test:{port}/faulty?plain")).await,
        [
            "missing header: Content-Security-Policy",
            "missing header: X-Frame-Options",
            "missing header: Strict-Transport-Security",
            "unsafe cookie: id",
            in_the_clear,
            &format!("mixed content: http://shop.test:{port}/a.png"),
            &format!("mixed content: http://shop.test:{port}/in"),
        ]
    );
    assert_eq!(findings(format!("https://shop.test:{port}/clean")).await, [""; 0]);
    assert_eq!(findings(format!("https://shop.test:{port}/upgraded?plain")).await, [""; 0]);

    // abt's own requests accept the certificate as the browser does.
    let origin = format!("https://127.0.0.1:{port}");
    bench.auditor.origins = Origins::new([origin.as_str()]).unwrap();
    bench.page.navigate(&format!("{origin}/clean?links")).await.unwrap();
    let audit = bench.auditor.usability(&"navigation".parse().unwrap(), 0).await.unwrap();
    assert_eq!(names(&audit), [r#"broken link: link "Gone""#]);
    bench.end().await;
}
