use abt_report::workbook::marks::Originals;

use super::project::{Project, assert_has, check, shown, unpacked, vocabulary};

#[test]
fn mistakes_stand_beside_their_rows_and_passwords_stay_out() {
    let project = Project::new(
        "test case | Pay
         clik | OK
         enter | Password | one-hush | too much
         enter | Token | given-hush | too much
         table | users
          | name | password
          | Bob | table-hush
         end table
         test case | More
         enter | id=pw | typed-hush",
    );
    let marked = project.folder.path().join("marked.xlsx");
    let mask = |text: &str| text.replace("given-hush", "***");
    abt_report::workbook::marks::write(
        &marked,
        &check(&project.book).mistakes,
        &mut Originals::new(&vocabulary(), &mask),
    )
    .unwrap();
    assert_has(
        &shown(&marked),
        &[
            "shop.xlsx:Shop!A2 | there is no action `clik` | did you mean `click`?",
            "\n2 clik | OK | | | mistake | there is no action `clik` | did you mean `click`?\n",
            "\n3 enter | Password | … | too much | mistake | `enter` has no use for this cell",
            "\n4 enter | Token | *** | too much | mistake",
            "\n7 | … | …\n",
            "\n10 enter | id=pw | …\n",
        ],
    );
    assert!(!unpacked(&marked).contains("-hush"));
}
