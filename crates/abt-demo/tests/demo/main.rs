//! The demo over HTTP. The examples run against it in a browser in the tests of the `abt` crate.

use abt_demo::{EXAMPLES, FAULTS, Server, serve};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

struct Visitor {
    address: String,
    cookie: String,
}

impl Visitor {
    fn of(server: &Server) -> Self {
        Self { address: server.url().replace("http://", ""), cookie: String::new() }
    }

    async fn send(&mut self, request: &str, form: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).await.unwrap();
        let head = format!("Cookie: other=1; {}\r\nContent-Length: {}", self.cookie, form.len());
        stream.write_all(format!("{request} HTTP/1.0\r\n{head}\r\n\r\n{form}").as_bytes()).await.unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).await.unwrap();
        if let Some(cookie) = response.lines().find_map(|line| line.strip_prefix("set-cookie: ")) {
            self.cookie = cookie.split(';').next().unwrap().into();
        }
        response
    }

    async fn sign_in(&mut self) {
        self.send("POST /sign-in", "user=tester&password=open-sesame").await;
    }
}

#[tokio::test]
async fn every_page_renders() {
    let server = serve(0, &[]).await.unwrap();
    let mut visitor = Visitor::of(&server);
    visitor.sign_in().await;
    for path in [
        "/",
        "/sign-in",
        "/customers",
        "/customers/edit",
        "/customers/edit?id=1",
        "/insurance",
        "/orders",
        "/postage",
        "/quiz",
        "/shop",
    ] {
        let page = visitor.send(&format!("GET {path}"), "").await;
        assert!(page.starts_with("HTTP/1.0 200") && page.contains("<h1>"), "{path}: {page}");
    }
    assert!(visitor.send("GET /nowhere", "").await.starts_with("HTTP/1.0 404"));
}

#[tokio::test]
async fn copies_of_one_browser_do_not_share_customers() {
    let server = serve(0, &[]).await.unwrap();
    let mut first = Visitor::of(&server);
    first.sign_in().await;
    let mut second = Visitor { cookie: first.cookie.clone(), ..Visitor::of(&server) };
    first.send("POST /customers/edit", "name=%3Cb%3ENew&city=Oslo&credit=5").await;
    assert!(first.send("GET /customers", "").await.contains("<td>&lt;b&gt;New</td>"));
    assert!(second.send("GET /customers", "").await.contains(r#"<b id="count">3</b>"#));
}

#[tokio::test]
async fn a_customer_too_large_for_the_cookie_is_refused() {
    let server = serve(0, &[]).await.unwrap();
    let mut visitor = Visitor::of(&server);
    visitor.sign_in().await;
    let page = visitor.send("POST /customers/edit", &format!("name={}&credit=5", "x".repeat(5000))).await;
    assert!(page.contains("no room") && visitor.cookie.len() < 4000);
}

#[tokio::test]
async fn insurance_follows_its_rules() {
    let server = serve(0, &[]).await.unwrap();
    let applicants = [(1, "male", true), (2, "male", false), (2, "female", true), (3, "female", false)];
    for (accidents, gender, accepted) in applicants {
        let form = format!("name=Chris&accidents={accidents}&gender={gender}&value=20000");
        let page = Visitor::of(&server).send("POST /insurance", &form).await;
        assert_eq!(page.contains(r#"id="premium">1000<"#), accepted, "{form}");
        assert_eq!(page.contains("not eligible"), !accepted, "{form}");
    }
}

#[tokio::test]
async fn two_wrong_answers_end_the_quiz() {
    let server = serve(0, &[]).await.unwrap();
    let mut player = Visitor::of(&server);
    player.send("GET /quiz", "").await;
    assert!(player.send("POST /quiz", "answer=wrong").await.contains("Here is a hint"));
    assert!(player.send("POST /quiz", "answer=wrong").await.contains("the quiz is over"));
}

#[tokio::test]
async fn postage_changes_at_its_limits() {
    let server = serve(0, &[]).await.unwrap();
    let parcels = [
        ("2.4", "2030-11-30", "$4"),
        ("2.5", "2030-12-01", "$11"),
        ("20.0", "2030-12-27", "$9"),
        ("20.1", "2030-12-26", "Too heavy"),
    ];
    for (weight, day, answer) in parcels {
        let page = Visitor::of(&server).send("POST /postage", &format!("weight={weight}&sent={day}")).await;
        assert!(page.contains(&format!(r#"class="large">{answer}<"#)), "{weight} on {day}: {page}");
    }
}

#[tokio::test]
async fn a_full_basket_ships_for_free() {
    let server = serve(0, &[]).await.unwrap();
    let mut buyer = Visitor::of(&server);
    for total in [17, 29, 36, 36] {
        buyer.send("POST /shop", "do=add").await;
        assert!(buyer.send("POST /shop", "do=check+out").await.contains(&format!(r#"id="total">{total}<"#)));
    }
    assert!(buyer.send("POST /shop", "do=pay").await.contains(r#"id="count">0<"#));
}

#[tokio::test]
async fn an_order_needs_a_second_user_and_no_mail_server() {
    let server = serve(0, &[]).await.unwrap();
    let (mut buyer, mut manager) = (Visitor::of(&server), Visitor::of(&server));
    buyer.sign_in().await;
    assert!(buyer.send("POST /orders", "item=Desk+lamp&quantity=0").await.contains("from 1 to 99"));
    assert!(buyer.send("POST /orders", "item=Desk+lamp&quantity=2").await.contains("No mail server"));
    for request in
        ["POST /orders/review?number=1", "GET /orders/invoice?number=1", "GET /orders/review?number=2"]
    {
        assert!(buyer.send(request, "").await.starts_with("HTTP/1.0 404"), "{request}");
    }
    manager.send("POST /sign-in", "user=manager&password=open-sesame").await;
    manager.send("POST /orders/review?number=1", "").await;
    assert!(buyer.send("GET /orders/review?number=1", "").await.contains(">Approved<"));
}

#[tokio::test]
async fn an_unknown_fault_is_refused_with_the_known_ones() {
    let error = serve(0, &["typo".into()]).await.unwrap_err().to_string();
    assert!(error.contains("`typo`") && error.contains("missing-hint"), "{error}");
}

#[tokio::test]
async fn dropping_the_server_stops_it() {
    let visitor = Visitor::of(&serve(0, &[]).await.unwrap());
    for _ in 0..500 {
        if TcpStream::connect(&visitor.address).await.is_err() {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    panic!("the port is still open");
}

#[test]
fn every_fault_names_an_example() {
    for fault in FAULTS {
        assert!(EXAMPLES.iter().any(|example| example.name == fault.example), "{fault:?}");
    }
}
