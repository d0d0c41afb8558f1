//! How rows that differ are shown, and what is kept out of sight.

use super::{assert_kept_secret, project, results_workbook, run};

#[test]
fn each_report_shows_the_rows_with_their_differences() {
    let project = project(
        "table | orders\n| id | name | total\n| 1 | Ann | 12.50\n| 2 | Bob | 9.50\n| 3 | Cy | 1\n| 4 | Di | 2\nend table
        test case | Orders
        run sql | shop | create table orders (id, name, total); insert into orders values \
            (0, '<b>=Eve', null), (1, 'Ann', 12.5), (2, 'Bob', 9), (4, 'Di', 2)
        check database rows | shop | select * from orders order by id | orders",
    );
    let ran = run(&project, &["book.csv", "--timeout", "0.05"]).exits(1);
    let ran = ran.says("the table `orders`: 1 differs, 1 is missing, 1 is extra");
    for line in [
        "          | id | name    | total",
        "extra     | 0  | <b>=Eve | NULL",
        "1         | 1  | Ann     | 12.5",
        "2 differs | 2  | Bob     | [9, expected 9.50]",
        "3 missing | 3  | Cy      | 1",
        "4         | 4  | Di      | 2",
    ] {
        assert!(ran.text.contains(line), "{}", ran.text);
        assert!(project.read("out/junit.xml").contains(&line.replace("<b>", "&lt;b&gt;")));
    }
    let html = project.read("out/report.html");
    assert!(html.contains("<mark>9</mark><small>expected <b>9.50</b>") && html.contains("&lt;b&gt;=Eve"));
    let sheet = results_workbook(&project).pop().unwrap();
    assert_eq!(
        sheet[2..6],
        ["Row|id|name|total", "extra|0|<b>=Eve|NULL", "1|1|Ann|12.5", "2 differs|2|Bob|9\nexpected: 9.50"]
    );
}

#[test]
fn passwords_in_columns_are_masked() {
    let project = project(
        "table | users\n| name | password hash | note\n| ann | x | y\nend table
        test case | Users
        run sql | shop | create table users (name, password, password_hash, api_token, note)
        run sql | shop | insert into users (name, password) values (?, ?) | Annabel | bound-Pw1
        run sql | shop | update users set password = upper('kept') , password_hash = hex('h1'), note = ? | #DB_PASSWORD
        check database rows | shop | select * from users | users
        check database | shop | select password from users | guessed-Pw2
        run sql | shop | update users set api_token = hex('token')
        get from database | shop | select name, api_token from users | >>user",
    );
    let ran = run(&project, &["book.csv", "--timeout", "0.05", "--secret", "DB_PASSWORD"]).exits(1);
    let ran = ran.says("extra     | Annabel | •••••         | •••••");
    assert_kept_secret(
        &project,
        &ran,
        &["bound-Pw1", "KEPT", "| 6831", "\"6831\"", "guessed-Pw2", "746F6B656E", "Zq7"],
    );
}
