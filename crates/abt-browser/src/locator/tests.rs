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
        ("Type=HTMLFrame;FRAMEID=f", "Css:iframe Attributeid:f"),
        (":FPSM::pasm:Type=HTML;id=x", "Css:* Attributeid:x"),
        ("RECOGNITION=InnerText = x", "Attributeinnertext:x"),
        ("RECOGNITION=//a[.='x in row 3']", "XPath://a[.='x in row 3']"),
        ("xpath=//p/text()[2]", "XPath:(//p/text()[2])/ancestor-or-self::*[1]"),
        ("xpath=//p[a/@href]", "XPath://p[a/@href]"),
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
        ("role=buton", "not a role"),
        ("xpath=//a/@href", "leads to an attribute"),
        ("RECOGNITION=/login?next=home", "`/login?next=home` does not describe"),
        ("RECOGNITION=Coords=10,20", "does not describe"),
        ("Delete in row ", "which row"),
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

#[test]
fn a_text_that_may_be_a_recognition_string_has_both_readings() {
    for (text, second, in_a_row) in [
        ("formcontrolname=email", Some(By::Attribute), "Attributeformcontrolname:email"),
        ("id = err", Some(By::Attribute), "Attributeid:err"),
        ("(//div[@id='err'])[1]", Some(By::XPath), "XPath:(//div[@id='err'])[1]"),
        ("Name = Bob", Some(By::Attribute), "Seen:Name = Bob"),
        ("x=5", Some(By::Attribute), "Seen:x=5"),
        ("Type = A", None, "Seen:Type = A"),
        ("//example.test/?a=1", None, "Seen://example.test/?a=1"),
    ] {
        let locator = Locator::parse(text).unwrap();
        assert_eq!(outline(&locator), format!("Seen:{text}"));
        assert_eq!(locator.whole.as_ref().map(|step| step.filters[0].by), second, "{text}");
        assert_eq!(outline(&locator.in_row("Al")), format!("Row:Al > {in_a_row}"));
    }
}

#[test]
fn the_value_for_a_parameter_stays_text() {
    let filled = |template, value: &str| {
        let locator = Locator::parse_entry(template, &BTreeMap::new(), &[("who".into(), value.into())]);
        locator.map_or_else(|error| error.to_string(), |locator| outline(&locator))
    };
    for (template, value, expected) in [
        ("xpath=//a[.='Edit {Who}']", "O'Hara", r#"XPath://a[.=concat('Edit O', "'", 'Hara')]"#),
        ("xpath=//tr[{who}]", "3", "XPath://tr[3]"),
        ("css=[title='{who}']", "a'b", r"Css:[title='a\000027b']"),
        ("css=a;Text={who}", "a b", "Css:a Text:a b"),
        ("css=a;Index={who}", "2", "Css:a Index:2"),
        ("text={who}", r"Bob;Index=1;\;id=x in row 2", r"Text:Bob;Index=1;\;id=x in row 2"),
        ("{who}", "css=a", "Seen:css=a"),
        ("Edit in row {who}", "a in row b", "Row:a in row b > Seen:Edit"),
        ("Caption={who}", "{a*}", "Caption:{a*}"),
        ("Caption={{who} *}", "a*", r"Caption:^a\* .*$"),
    ] {
        assert_eq!(filled(template, value), expected, "{template}");
    }
    assert!(filled("xpath=//tr[{who}]", "1] | //a[1").contains("would change the meaning"));
    assert!(filled("Edit in row {who}", "").contains("which row"));
}

#[test]
fn a_redefined_type_is_offered_once() {
    let types = BTreeMap::from([("pushbutton".to_owned(), ".btn".to_owned())]);
    let hint = Locator::parse_with("Type=Buton", &types).unwrap_err().hint.clone().unwrap();
    assert_eq!(hint.to_lowercase().matches("pushbutton").count(), 1, "{hint}");
}
