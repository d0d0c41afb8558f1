use super::*;

/// Steps as `by name:value`, with `>` between levels.
fn outline(locator: &Locator) -> String {
    let filter = |filter: &Filter| {
        let value =
            if filter.by == By::Css { filter.value.split(',').next().unwrap() } else { &filter.value };
        let mode = if filter.mode == Mode::Contains { "~" } else { "" };
        format!("{:?}{}:{mode}{value}", filter.by, filter.name)
    };
    let step = |step: &Step| {
        let parts = step
            .document
            .map(|which| format!("{which:?}"))
            .into_iter()
            .chain(step.filters.iter().map(filter));
        parts.collect::<Vec<_>>().join(" ")
    };
    locator.steps.iter().map(step).collect::<Vec<_>>().join(" > ")
}

#[test]
fn reads_each_way_of_naming_a_control() {
    for (text, expected) in [
        ("Sign\u{a0} in", "Seen:Sign in"),
        ("a=b", "Seen:a=b"),
        ("ID=user", "Attributeid:user"),
        ("text=One; two", "Text:One; two"),
        ("link=Edit;Index=1", "Css:a[href] Text:Edit Index:1"),
        ("role=Button[name=\"Save\"]", "Role:button Label:Save"),
        ("xpath=//a[@x='1;b=2 in row 3'];Index=2", "XPath://a[@x='1;b=2 in row 3'] Index:2"),
        ("Edit IN ROW Bob O'Neil", "Row:Bob O'Neil > Seen:Edit"),
        ("css=.delete in row Bob", "Row:Bob > Css:.delete"),
        (
            r"type=htmlframe;NAME=menu;\;Type=HTMLLink;Index=2;",
            "Css:iframe Attributename:menu > Css:a[href] Index:2",
        ),
        ("Type=Window;Caption={Log*n (1)}", r"Top Caption:^Log.*n \(1\)$"),
        ("Type=Window;Caption=Log*", "Top Caption:Log*"),
        (r".\;Type=HTML;HTMLIDContains=x;Property=tagName:DIV", "Css:* Attributeid:~x PropertytagName:DIV"),
        (r"FRAMEID=f;\;Type=Label;data-x=1", "Css:iframe Attributeid:f > Css:label Attributedata-x:1"),
        ("Type=HTML;type=email", "Css:* Attributetype:email"),
    ] {
        assert_eq!(outline(&Locator::parse(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn names_the_mistake() {
    for (text, expected) in [
        (" ", "is empty"),
        ("id=", "nothing after"),
        ("Type=JavaButton", "not a type"),
        ("Type=HTMLLink;Index=0", "from 1 up"),
        ("Type=HTML;Property=x", "name:value"),
        (r"Type=HTML;\;oops", "Key=value"),
        (r";\;", "names no control"),
        ("role=button Save", "not a role"),
    ] {
        let message = Locator::parse(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn a_window_comes_before_the_row_and_is_not_repeated() {
    let types = BTreeMap::from([("Card".to_owned(), ".card".to_owned())]);
    let locator = Locator::parse_with("Edit", &types).unwrap().in_window("Type=card").unwrap().in_row("Bob");
    assert_eq!(outline(&locator), "Css:.card > Row:Bob > Seen:Edit");
    let full =
        Locator::parse(r"Type=Window;Caption=A;\;id=x").unwrap().in_window("Type=Window;Caption=A").unwrap();
    assert_eq!(outline(&full), "Top Caption:A > Attributeid:x");
}
