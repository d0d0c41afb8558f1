use crate::support::{faults, rows};

/// An activity with these nodes, as `id:Kind`, and edges, as `from>to>guard`.
fn activity(nodes: &str, edges: &str) -> String {
    let node = |node: &str| {
        let (id, kind) = node.split_once(':').unwrap_or((node, "OpaqueAction"));
        format!(r#"<node xmi:type="uml:{kind}" xmi:id="{id}" name="{}"/>"#, if node == id { id } else { "" })
    };
    let edge = |edge: &str| {
        let parts: Vec<&str> = edge.split('>').chain([""]).collect();
        let guard = format!(r#"<guard xmi:type="uml:OpaqueExpression"><body>{}</body></guard>"#, parts[2]);
        format!(
            r#"<edge xmi:type="uml:ControlFlow" source="{}" target="{}">{guard}</edge>"#,
            parts[0], parts[1]
        )
    };
    let parts: String = nodes.split(' ').map(node).chain(edges.split(' ').map(edge)).collect();
    format!(r#"<packagedElement xmi:type="uml:Activity" xmi:id="act" name="Flow">{parts}</packagedElement>"#)
}

fn model(content: &str) -> String {
    format!(r#"<xmi:XMI xmlns:xmi="x" xmlns:uml="u"><uml:Model name="M">{content}</uml:Model></xmi:XMI>"#)
}

fn only(starts: &[&str], content: &str) -> Vec<String> {
    rows("m.xmi", model(content))
        .into_iter()
        .filter(|row| starts.iter().any(|start| row.starts_with(start)))
        .collect()
}

#[test]
fn decisions_and_merges_only_add_their_guards() {
    let flow = activity(
        "i:InitialNode A d:DecisionNode m:MergeNode B f:ActivityFinalNode",
        "i>A A>d>Next d>m>[Yes] d>f>Quit m>B m>d B>f",
    );
    assert_eq!(
        only(&["situation", "move"], &flow),
        [
            "situation | A",
            "move | Next, Yes | B",
            "move | Next, Quit | end",
            "situation | B",
            "situation | end"
        ]
    );
}

#[test]
fn the_branches_of_a_fork_follow_each_other() {
    let flow = activity("i:InitialNode A k:ForkNode B C j:JoinNode D", "i>A A>k k>B>b k>C>c B>j C>j j>D>d");
    assert_eq!(only(&["move"], &flow), ["move | b | B", "move | c | C", "move | d | D"]);
}

#[test]
fn what_uml_leaves_open_is_marked() {
    let flow = activity("i:InitialNode A B Lost", "i>A A>B A>A>else");
    let use_cases = r#"<packagedElement xmi:type="uml:UseCase" xmi:id="u" name="Buy" classifierBehavior="act"/>
        <packagedElement xmi:type="uml:UseCase" xmi:id="v" name="Sell"/>"#;
    let found = only(&["cluster", "to do"], &(flow + use_cases));
    let expected = [
        "Buy",
        "`Lost`",
        "Sell",
        "no activity diagram",
        "only at `A`",
        "no guard names",
        "`else`",
        "only at `B`",
    ];
    assert!(
        found.len() == 8 && found.iter().zip(expected).all(|(row, part)| row.contains(part)),
        "{found:#?}"
    );
}

#[test]
fn other_tools_spell_it_differently() {
    let star = r##"<xmi:Documentation exporter="StarUML"/><packagedElement xmi:type="uml:Activity" name="Sign%20up">
        <nodes xmi:type="uml:InitialNode" xmi:id="i" outgoing="e"/>
        <nodes xmi:type="uml:OpaqueAction" xmi:id="a" name="The%20form"><incoming xmi:idref="e"/></nodes>
        <edges xmi:type="uml:ControlFlow" xmi:id="e"/><edges xmi:type="uml:ControlFlow" source="a" target="a" guard="Send%20it"/>
        </packagedElement>
        <packagedElement xmi:type="uml:Dependency"><client xmi:idref="c"/><supplier xmi:idref="a"/></packagedElement>
        <packagedElement xmi:type="uml:Enumeration" xmi:id="size"><ownedLiteral name="S"/></packagedElement>
        <packagedElement xmi:type="uml:Class" xmi:id="c" name="View"><ownedAttribute name="size" type="size"/>
        <ownedAttribute name="agree"><type href="types.uml#Boolean"/></ownedAttribute></packagedElement>"##;
    assert_eq!(
        only(&["cluster", "move", "select", "set |", "click"], star),
        [
            "cluster | Sign up",
            "move | Send it | The form",
            "select | any=size | #size",
            "set | any=agree | #agree",
            "click | any=Send it"
        ]
    );
}

#[test]
fn a_bad_file_gets_its_cause() {
    assert_eq!(
        faults("m.xmi", model(&activity("A", "A>B"))),
        ["1: this edge's target is no node of the file"]
    );
    assert_eq!(faults("m.xmi", model("")), ["0: this file has no use case and no activity diagram"]);
    assert_eq!(
        faults("m.xml", "<XMI xmi.version='1.1'/>"),
        ["1: this is XMI 1, and abt reads 2.0 and later"]
    );
    let nodes: String = (0..=40).map(|at| format!(" d{at}:DecisionNode")).collect();
    let edges: String = (0..40).map(|at| format!(" d{at}>d{0}>a d{at}>d{0}>b", at + 1)).collect();
    let found = faults("m.xmi", model(&activity(&format!("i:InitialNode{nodes}"), &format!("i>d0{edges}"))));
    assert_eq!(found, ["1: the diagram has too many ways through its decisions and forks"]);
}

#[test]
fn enterprise_architect_has_activities_for_steps_and_one_bar_for_fork_and_join() {
    let step = |name| format!(r#"<packagedElement xmi:type="uml:Activity" xmi:id="{name}" name="{name}"/>"#);
    let steps: String = ["A", "B", "C"].map(step).concat();
    let flow = activity(
        "i:InitialNode k:ForkNode j:ForkNode loose:MergeNode",
        "i>A>http://h/in A>k k>B>b k>C>c B>j C>j j>loose>d",
    );
    assert_eq!(
        only(&["setting | base", "navigate", "move"], &(steps + &flow)),
        ["setting | base url | http://h", "navigate | /in", "move | b | B", "move | c | C", "move | d | end"]
    );
}

#[test]
fn what_a_use_case_asks_for_as_a_whole_is_marked() {
    let use_cases = r##"<packagedElement xmi:type="uml:UseCase" xmi:id="u" name="Flow"><include addition="v"/></packagedElement>
        <packagedElement xmi:type="uml:Class" xmi:id="v" name="Sign in"/><group><edge href="#e"/></group>
        <xmi:Extension><element xmi:idref="u"><constraints><constraint name="Paid" type="Post-condition"/></constraints></element></xmi:Extension>"##;
    let found = only(&["to do"], &(activity("i:InitialNode f:ActivityFinalNode", "i>f") + use_cases));
    let expected = ["includes `Sign in`", "postcondition `Paid`", "no action follows"];
    assert!(
        found.len() == 3 && found.iter().zip(expected).all(|(row, part)| row.contains(part)),
        "{found:#?}"
    );
}

#[test]
fn a_class_has_the_fields_that_it_inherits_and_those_that_tools_spell_their_own_way() {
    let classes = r#"<packagedElement xmi:type="uml:Class" xmi:id="base" name="Base"><generalization general="own"/>
          <ownedAttribute name="pin"><xmi:Extension extender="StarUML"><stereotype value="password"/></xmi:Extension></ownedAttribute>
          <ownedAttribute name="passwordAgain"/><ownedAttribute name="total" isDerived="true"/></packagedElement>
        <packagedElement xmi:type="uml:Class" xmi:id="own" name="A"><generalization general="base"/>
          <ownedAttribute name="news"><type href="types#Boolean"/><defaultValue xmi:type="uml:LiteralBoolean"/></ownedAttribute>
        </packagedElement><edge xmi:type="uml:ControlFlow" name="ControlFlow2" source="A" target="A"/>"#;
    assert_eq!(
        only(
            &["set variable | news", "enter", "set |", "click"],
            &(activity("i:InitialNode A", "i>A") + classes)
        ),
        [
            "set variable | news | false",
            "enter | any=pin | #pin password",
            "enter | any=passwordAgain | #passwordAgain password",
            "set | any=news | #news"
        ]
    );
}
