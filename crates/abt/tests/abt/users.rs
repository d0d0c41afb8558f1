//! Several users in one case.

use abt_journal::Status::{Failed, Passed};

use crate::project::Project;
use crate::site::Site;

const PAGE: &str = r#"<title>Desk</title><p id=who></p><input aria-label=Draft>
    <button onclick="document.cookie = 'who=' + (localStorage.who = document.querySelector('input').value)">Sign in</button>
    <button onclick="setTimeout(() => who.textContent = 'Could not save', 1500)">Save</button>
    <script>who.textContent = `[${document.cookie}/${localStorage.who ?? ''}]`</script>"#;

#[test]
fn each_user_has_a_state_that_stays_open_and_that_fresh_cases_start_from() {
    let site = Site::serve(|_| Some(PAGE.into()));
    let sign_in = |name| format!("as user | {name}\nnavigate | /\nenter | Draft | {name}\nclick | Sign in\n");
    let project = Project::with(&format!(
        "setting | cases | independent\ninitial\n{}{}after each\nreport | end
        test case | Apart\nnavigate | /\ncheck text | id=who | [/]
        as user | Ann\nnavigate | /\ncheck text | id=who | [who=Ann/Ann]\nenter | Draft | half done\nget title | >>title
        as user | Bob\nnavigate | /\ncheck text | id=who | [who=Bob/Bob]\ncheck title | #title\ndelete all cookies
        as user | ANN\ncheck value | Draft | half done
        test case | Late failure\nas user | Bob\nnavigate | /\ncheck text | id=who | [who=Bob/Bob]
        click | Save\ncheck page lacks | Could not save
        as user | Ann\nnavigate | /\ncheck page lacks | Could not save
        test case | Alone\nreport | x",
        sign_in("Ann"),
        sign_in("Bob"),
    ));
    for browser in ["chrome", "firefox"] {
        let ran = project.run(&["book.csv", "--base-url", &site.url, "--workers", "1", "--browser", browser]);
        assert_eq!(
            ran.verdicts(),
            [("Apart", Passed), ("Late failure", Failed), ("Alone", Passed)],
            "{}",
            ran.text
        );
        let mut users: Vec<_> =
            ran.case("Apart").steps.iter().map(|step| step.user.as_deref().unwrap()).collect();
        users.dedup();
        assert_eq!(users, ["default", "Ann", "Bob", "Ann", "default"]);
        let failed: Vec<_> =
            ran.case("Late failure").steps.iter().filter(|step| step.problem.is_some()).collect();
        assert_eq!(failed.iter().map(|step| step.user.as_deref()).collect::<Vec<_>>(), [Some("Bob")]);
        assert!(ran.case("Alone").steps.iter().all(|step| step.user.is_none()));
        ran.says("user:       Bob");
        assert!(project.read("out/report.html").contains("as <b>Ann</b>"));
    }
}
