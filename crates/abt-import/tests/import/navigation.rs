use crate::support::{faults, rows};

pub const MODEL: &str = r#"<website base="http://h/app">
<home id="login">
  <data locator="user" stereotype="email" required="true"/>
  <data locator="pw" type="password"><value>a1</value><value>b2</value></data>
  <data locator="pw" type="password" ref="wrong" value="nope"/>
  <data locator="born" stereotype="date"/>
  <assert type="textPresent" ref="wrong" value="Again"/>
</home>
<state id="inside"><assert locator="id=hello"><value>Hi ${user}</value><value>#2</value></assert></state>
<transition from="login"><action target="Go"/><to state="inside"/><to state="login" id="wrong" weight="9"/></transition>
</website>"#;

#[test]
fn a_path_has_a_sheet_of_data_a_gap_and_oracles() {
    let found = rows("m.xml", MODEL);
    let from = |start: &str| {
        found.iter().skip_while(|row| !row.starts_with(start)).map(String::as_str).collect::<Vec<_>>()
    };
    assert_eq!(
        from("scenario")[..6],
        [
            "scenario | login > login > inside",
            "navigate | /app",
            "go from login to login (wrong)",
            "go from login to inside",
            "assert at inside",
            "run action table | path 1 | login > login > inside"
        ]
    );
    let table = from("table");
    assert_eq!(
        table[2],
        " | user | pw password | wrong pw password | born |  | wrong login shows | hello text"
    );
    assert!(
        table[3].ends_with("@example.com | a1 | nope | <empty> |  | Again | #\"Hi \" & user"),
        "{table:?}"
    );
    assert!(table[4].ends_with("| b2 | nope | <empty> |  | Again | \\#2"), "{table:?}");
    assert_eq!(
        from("define action | go from login to login")[1..],
        [
            "enter | any=user | #user",
            "enter | any=pw | #wrong pw password",
            "if | #born <> \"\"",
            "enter | any=born | #born",
            "end if",
            "click | any=Go",
            "assert page contains | #wrong login shows"
        ]
    );
}

#[test]
fn what_the_model_leaves_open_is_marked() {
    let model = r#"<website base="/"><home id="a"/><state id="b"/><state id="lost"/>
        <transition from="a"><action target="x"/><to state="a"/><to state="b"/></transition>
        <transition from="b"><to state="a"/></transition></website>"#;
    let marks: Vec<String> =
        rows("m.xml", model).into_iter().filter(|row| row.starts_with("to do")).collect();
    let causes = ["nothing leads to `lost`", "also lead elsewhere", "no action that leads from `b`"];
    assert!(
        marks.len() == 3 && marks.iter().zip(causes).all(|(mark, cause)| mark.contains(cause)),
        "{marks:?}"
    );
}

#[test]
fn a_bad_model_gets_its_line_and_cause() {
    for (right, wrong, fault) in [
        ("to state=\"inside\"", "to state=\"insde\"", "10: there is no state `insde`"),
        ("stereotype=\"date\"", "stereotype=\"day\"", "6: `day` is no stereotype of `data`"),
        ("required=", "requierd=", "3: `data` has no attribute `requierd`"),
        (
            "ref=\"wrong\" value=\"nope\"",
            "ref=\"x\"",
            "5: no transition out of `login` has a `to` with the id `x`",
        ),
        ("weight=\"9\"", "weight=\"0\"", "10: `0` is not a weight"),
        ("id=\"inside\"", "id=\"login\"", "9: there is already a state `login`"),
        ("</home>", "</hom>", "8: this is not well-formed XML"),
        ("\n</website>", "", "10: this is not well-formed XML"),
        ("<website", "<!DOCTYPE w [<!ENTITY a SYSTEM \"m.xml\">]><website", "1: the file declares an entity"),
        ("<state ", &"<a>".repeat(100_000), "9: elements are nested more than 200 deep"),
    ] {
        let found = faults("m.xml", MODEL.replace(right, wrong));
        assert!(found[0].starts_with(fault), "{found:?}");
    }
}

#[test]
fn a_field_that_is_named_like_a_word_is_only_a_field() {
    let model = r#"<website base="/"><home id="a"><data locator="to do" value="x"/></home>
        <transition from="a"><action target="x"/><to state="a"/></transition></website>"#;
    assert_eq!(crate::support::read("m.xml", model).unwrap().marked(), 0);
}

#[test]
fn an_oracle_means_the_field_on_the_page_before_and_no_field_is_lost() {
    let model = r#"<website base="/"><home id="a"><data locator="name" value="x"/></home>
        <state id="b"><data locator="name" value="y"/></state>
        <state id="c"><assert locator="hello" value="${name}"/><data locator="late"/></state>
        <transition from="a"><action target="Sale; price=5"/><to state="b"/></transition>
        <transition from="b"><action target="x"/><to state="c"/></transition></website>"#;
    let found = rows("m.xml", model);
    for start in [
        "set variable | hello text | #name 2",
        "to do | no transition leaves `c`",
        "click | xpath=//*[@id=\"Sale; price=5\" or ",
    ] {
        assert!(found.iter().any(|row| row.starts_with(start)), "{start}: {found:#?}");
    }
}

#[test]
fn a_form_on_too_many_moves_is_refused() {
    let (locator, moves) = ("x".repeat(500_000), "<to state='a'/>".repeat(500));
    let model = format!(
        "<website base='/'><home id='a'><data locator='{locator}'/></home><transition from='a'>{moves}</transition></website>"
    );
    assert!(faults("m.xml", model)[0].contains("more than a million rows"));
}
