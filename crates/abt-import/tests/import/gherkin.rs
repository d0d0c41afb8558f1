use crate::support::{faults, rows};

#[test]
fn outlines_backgrounds_and_arguments_become_rows() {
    let feature = "\u{feff}# language: fr
@boutique
Fonctionnalité: Panier
  Contexte:
    Soit la boutique
  Règle: Prix
    @lent
    Plan du scénario: acheter <n>
      Quand j'achète <n> <quoi>
        | titre  | note |
        | #<quoi> |      |
      Alors je vois
        \"\"\"
          <n>
        \"\"\"
      Exemples:
        | n      | quoi | password |
        | <quoi> | a\\|b | hush     |
";
    assert_eq!(
        rows("a.feature", feature),
        [
            "cluster | Panier",
            "setting | cases | independent",
            "test case | acheter <quoi> (quoi=a|b) | Rule: Prix. | boutique | lent",
            "Given | la boutique",
            "When | j'achète <quoi> a|b | table of line 9",
            "Then | je vois | #\"  <quoi>\"",
            "table | table of line 9",
            " | titre | note",
            " | \\#a|b | <empty>",
            "end table",
        ]
    );
}

#[test]
fn a_scenario_that_would_test_nothing_is_skipped_aloud() {
    let feature = "Feature: f\nScenario: a\nScenario: A\nGiven <x>\nExamples:\n| x |\n";
    assert_eq!(
        rows("a.feature", feature)[2..],
        ["test case | a", "skip | it has no steps", "test case | A 2", "skip | its examples have no rows"]
    );
}

#[test]
fn a_mistyped_keyword_is_not_taken_for_a_description() {
    for (body, line) in [
        ("Scenario: a\ngiven x\nThen y", 3),
        ("Scenario: a\nGvien x\nThen y", 3),
        ("Scenario: a\nWhen: x\nThen y", 3),
        ("Scenario a\nGiven x\nThen y", 2),
        ("Scenaro: a\nGiven x\nThen y", 2),
        ("Given x\nThen y", 2),
        ("Scenario Outline: a\nGiven <x>\nExample:\n| x |\n| 1 |", 5),
    ] {
        let found = faults("a.feature", format!("Feature: f\n{body}"));
        assert!(found.len() == 1 && found[0].starts_with(&format!("{line}: ")), "{body}: {found:?}");
        assert!(found[0].ends_with("would never run"), "{found:?}");
    }
    assert_eq!(rows("a.feature", "Feature: f\nScenario: a\nThe usual way.\nGiven x")[3], "Given | x");
}

#[test]
fn text_in_another_encoding_is_refused_at_its_line() {
    assert_eq!(faults("a.feature", b"Feature: f\nScenario: caf\xe9\n"), ["2: this line is not UTF-8 text"]);
}

#[test]
fn a_mistyped_column_is_not_left_in_its_step() {
    let feature = "Feature: f\nScenario: a\nThen I do not see <b><nmae></b>\nExamples:\n| name |\n| Ann |";
    assert_eq!(faults("a.feature", feature), ["3: the examples in line 5 have no column `nmae`"]);
    assert_eq!(rows("a.feature", feature.replace("nmae", "name"))[3], "Then | I do not see <b>Ann</b>");
    let huge = feature.replace("<nmae>", &"<name>".repeat(20_000)).replace("Ann", &"x".repeat(20_000));
    assert!(faults("a.feature", huge)[0].contains("more than a million rows"));
}

#[test]
fn a_name_holds_no_password_and_a_remark_is_no_file() {
    let feature =
        "# Use: only on staging\nFeature: f\nScenario: <user> with <password>\nGiven x\n| # |\n| 1 |
        Examples:\n| user | password | password again |\n| ann | hush | hush |";
    let found = rows("a.feature", feature);
    assert_eq!([&found[2], &found[5]], ["test case | ann with <password>", " | number"]);
}
