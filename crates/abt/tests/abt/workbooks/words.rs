use abt_reference::Word;

use super::project::{Project, assert_has, check, shown, unpacked, vocabulary};

fn words() -> Vec<Word> {
    let project = Project::new("define action | sign in | user | password=a-hush\nclick | #user");
    let describe = |signature: &abt_cluster::Signature| {
        let help = "Does <b>it</b>\nwith `care`.\n\n```abt\nclick | </table> | a|b\n```\nKeywords: </script>";
        Word::new(signature.clone(), help, "Core")
    };
    let own = vocabulary().words().iter().map(describe).collect();
    [own, Word::defined_in(&check(&project.book).plan), Word::of_grammar()].concat()
}

#[test]
fn every_word_of_the_language_has_help() {
    for word in Word::of_grammar() {
        assert!(word.help.ends_with('.'), "add `{}` to templates/grammar.md", word.signature.name);
    }
}

#[test]
fn a_new_workbook_passes_the_check_and_lists_every_word() {
    let folder = tempfile::tempdir().unwrap();
    let (path, words) = (folder.path().join("click.xlsx"), words());
    let rows = [["test case", "First"], ["click", "007"]].map(|cells| cells.map(String::from).to_vec());
    abt_author::template::write(&path, "click", &rows, &words).unwrap();
    let checked = check(&path);
    assert!(checked.mistakes.is_empty() && checked.plan.clusters.len() == 1, "{:?}", checked.mistakes);
    assert_has(
        &shown(&path),
        &[
            r"enter | control \| value | Does <b>it</b> with care. | click \| </table> \| a\|b",
            r"sign in | user \| [password] | Defined at",
        ],
    );
    assert_has(&unpacked(&path), &[&format!("!$A$2:$A${}<", words.len() + 1), "<cfRule"]);
    assert!(abt_author::template::write(&path, "click", &[], &words).is_err());
}

#[test]
fn the_reference_keeps_help_as_text() {
    let page = abt_reference::page::html(&words()).unwrap();
    assert_has(
        &page,
        &[
            r##"<a href="#check-text">"##,
            r#"<article id="check-text" "#,
            "Does &lt;b&gt;it",
            "<code>care</code>",
            "<td>a|b</td>",
            "<td>&lt;",
        ],
    );
    assert!(!page.contains("a-hush"));
}
