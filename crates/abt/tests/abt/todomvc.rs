//! One workbook drives applications that others wrote, in three frameworks, with no wait rows.

use crate::project::{Project, repository};
use crate::site::Site;

const TODOS: &str = r#"setting | cases | independent
    setting | data | frameworks
    table | frameworks
    | framework
    | react
    | vue
    | backbone
    end table
    define action | add | text
    enter | What needs to be done? | #text
    press | Enter
    test case | Add, finish, edit, filter and delete
    navigate | #"/" & framework & "/index.html"
    add | Buy milk
    add | Walk the dog
    add | Pay rent
    check items | todo-list | Buy milk | Walk the dog | Pay rent
    set | Type=CheckBox in row Buy milk | on
    check text | todo-count | 2 items left
    double click | Walk the dog
    enter | css=.editing .edit | Walk the cat
    press | Enter
    check page lacks | Walk the dog
    click | Active
    check absent | Buy milk
    hover | Pay rent
    click | css=.destroy in row Pay rent
    check text | todo-count | 1 item left
    click | All
    refresh
    check count | css=#todo-list li | 2
    check state | Type=CheckBox in row Buy milk | checked
    check exists | Walk the cat"#;

#[test]
#[ignore = "needs npm ci"]
fn one_workbook_drives_three_implementations() {
    let examples = repository().join("node_modules/todomvc/examples");
    assert!(examples.is_dir(), "`npm ci` installs TodoMVC");
    let site = Site::serve(move |path| {
        // base.js is the project site's own frame, with its analytics.
        let file = Some(examples.join(&path[1..])).filter(|_| !path.ends_with("todomvc-common/base.js"));
        Some(file.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default())
    });
    let ran = Project::with(TODOS).run(&["book.csv", "--base-url", &site.url]).exits(0);
    assert_eq!(ran.cases.len(), 3);
}
