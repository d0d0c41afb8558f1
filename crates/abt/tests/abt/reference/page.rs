//! The page of the reference, opened from a file and tested by abt itself.

use abt_reference::Index;
use url::Url;

use super::search::needs;
use super::words;
use crate::project::Project;

/// Types each need, and gives the names that are found.
const FIND_ALL: &str = "const field = document.querySelector('input');
    return args.map((need) => {
        field.value = need;
        field.dispatchEvent(new Event('input'));
        return [...document.querySelectorAll('#search-results h3')].map((name) => name.textContent).join();
    }).join(';')";

fn opening(project: &Project) -> String {
    format!("before each\nnavigate | {}", Url::from_file_path(project.path("actions.html")).unwrap())
}

#[test]
fn it_finds_what_the_command_finds_and_works_by_keyboard() {
    let (project, words) = (Project::new(), words());
    project.file("actions.html", abt_reference::page::html(&words).unwrap());
    let index = Index::new(&words);
    let odd = ["constructor", "__proto__", "CHECK  Text", "é 密 42", "the", "c", "list list"];
    let needs: Vec<&str> = needs().map(|(need, _)| need).chain(odd).collect();
    let names = |need: &&str| {
        index.find(need).iter().map(|at| words[*at].signature.name.as_str()).collect::<Vec<_>>().join(",")
    };
    let rows = format!(
        "{}
        test case | The same ranking
        run script | {} | {} | >>found
        check equal | #found | {}
        test case | By keyboard
        check page contains | You may leave a cell in brackets blank.
        press | /
        type | pick from a list
        check text | css=#search-results article:first-child h3 | select
        check page lacks | You may leave a cell
        enter | What do you want to do? | xylophone
        check page contains | No word fits.
        press | Escape
        check page contains | You may leave a cell
        type | hover
        press | Tab Tab Enter Tab Enter
        check url contains | \\#
        check value | What do you want to do? | <empty>
        check exists | css=article:target",
        opening(&project),
        FIND_ALL.replace('\n', " "),
        needs.join(" | "),
        needs.iter().map(names).collect::<Vec<_>>().join(";"),
    );
    project.sheet("book.csv", &rows);
    project.run(&["book.csv"]).exits(0);
}

#[test]
#[ignore = "needs npm"]
fn it_passes_the_audits() {
    let project = Project::new();
    project.sheet("clusters/common.csv", "define action | open shop | name=Main\nclick | #name");
    project.abt(&["setup"]).exits(0);
    project.abt(&["actions", "--html", "actions.html"]).exits(0);
    // The layout of the whole list takes a hundred screenfuls. These words have the widest examples.
    let rows = "test case | The list
        check accessibility
        check usability
        check keyboard
        run script | document.querySelectorAll('article:not(#send-json, #check-performance, #open-shop), #all-words > h2 ~ h2').forEach((part) => part.remove())
        check layout | 1280x800, 360x740
        check no console errors
        test case | A search
        enter | What do you want to do? | tick
        check accessibility
        check layout | 360x740";
    project.sheet("book.csv", &format!("{}\n{rows}", opening(&project)));
    project.run(&["book.csv"]).exits(0);
}
