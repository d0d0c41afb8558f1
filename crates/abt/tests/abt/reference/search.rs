//! A word is found by what a tester wants to do.

use abt_cluster::Signature;
use abt_reference::{Index, Word};

use super::words;
use crate::project::Project;

/// What a tester may type, each with the word that does it.
pub fn needs() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("needs.txt").lines().map(|line| line.rsplit_once(": ").unwrap())
}

#[test]
fn the_right_word_comes_first() {
    let words = words();
    let index = Index::new(&words);
    let names = |need: &str| {
        index.find(need).into_iter().map(|at| words[at].signature.name.as_str()).take(3).collect::<Vec<_>>()
    };
    let own = words.iter().map(|word| (word.signature.name.as_str(), word.signature.name.as_str()));
    let missed = needs()
        .map(|(need, word)| -> (&str, &str) { (need, word) })
        .chain(own)
        .filter(|(need, word)| names(need).first() != Some(word));
    let missed: Vec<String> =
        missed.map(|(need, word)| format!("{need}: {word}, but {:?}", names(need))).collect();
    assert!(missed.is_empty(), "{missed:#?}");
    assert!(names("xylophone").is_empty() && names("the").is_empty());
    assert_eq!(index.find(" ?").len(), words.len());
}

#[test]
fn the_command_gives_examples_and_the_projects_own_actions() {
    let project = Project::new();
    project.sheet("clusters/common.csv", "define action | refund an invoice | number\nclick | #number");
    let found = project
        .abt(&["actions", "pick", "from a list"])
        .exits(0)
        .says("Example:\n        select | Country | Norway");
    assert!(
        found.text.starts_with("select | control | option\n") && !found.text.contains("Keywords"),
        "{}",
        found.text
    );
    assert!(project.abt(&["actions", "refunding"]).exits(0).text.starts_with("refund an invoice | number\n"));
    project
        .abt(&["actions", "come to rest"])
        .exits(0)
        .says("check cookie absent")
        .says("check value differs");
    project.abt(&["actions", "xylophone"]).exits(2).says("no action word fits `xylophone`");
}

#[test]
fn a_word_of_the_project_or_of_a_library_gets_its_example_group_and_keywords_from_its_help() {
    let help = "Empties it.\n\n```abt\nempty basket\ncheck text | id=count | 0\n```\n\nGroup: Shopping\nKeywords: clear cart";
    for help in [help.to_owned(), help.replace("``", "`")] {
        let own = Word::new(Signature::new("empty basket"), &help, "This project");
        assert_eq!(own.example, [&["empty basket"][..], &["check text", "id=count", "0"]]);
        assert_eq!((own.help.as_str(), own.family.as_str()), ("Empties it.", "Shopping"));
        let words = [words(), vec![own]].concat();
        assert_eq!(Index::new(&words).find("clearing the cart")[0], words.len() - 1);
    }
}
