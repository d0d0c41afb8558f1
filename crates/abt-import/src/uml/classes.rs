//! Presentation classes: the data fields of a page.

use std::collections::HashMap;

use abt_cluster::name::key;
use roxmltree::NodeId;

use super::elements::{Node, Uml, ids, kind};
use super::graph::{Graph, Role};
use crate::cells::literal;
use crate::data::Stereotype;
use crate::model::{Field, FieldKind};
use crate::xml::{attribute, children};

/// For each page that has any, its classes: those of its name, and those that a dependency or an object flow ties to it.
pub fn of_pages<'a>(uml: &Uml<'a>, graph: &Graph<'a>) -> HashMap<NodeId, Vec<Node<'a>>> {
    let mut by_name: HashMap<String, Vec<Node<'a>>> = HashMap::new();
    all(uml).for_each(|class| by_name.entry(plain_name(&uml.name(class))).or_default().push(class));
    let mut ties = Vec::new();
    for vertex in &graph.vertices {
        let named = by_name.get(&plain_name(&uml.name(vertex.node))).filter(|_| vertex.role == Role::Page);
        ties.extend(named.into_iter().flatten().map(|class| (vertex.node, *class)));
        ties.extend(vertex.out.iter().map(|edge| (vertex.node, graph.vertices[edge.to].node)));
    }
    for link in &uml.elements {
        ties.extend(uml.linked(*link, "client").next().zip(uml.linked(*link, "supplier").next()));
    }
    let class_of = |node: Node<'a>| {
        let types = ["type", "classifier"].into_iter().flat_map(|property| uml.linked(node, property));
        [node].into_iter().chain(types).find(|own| kind(*own) == "Class")
    };
    let mut found: HashMap<NodeId, Vec<Node<'a>>> = HashMap::new();
    for (page, other) in ties.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        let own = class_of(other).map(|class| (class, found.entry(page.id()).or_default()));
        if let Some((class, classes)) = own.filter(|(class, classes)| !classes.contains(class)) {
            classes.push(class);
        }
    }
    found
}

/// Those that have attributes.
pub fn all<'a>(uml: &Uml<'a>) -> impl Iterator<Item = Node<'a>> {
    let has_any =
        |class: &Node<'a>| lineage(uml, *class).into_iter().any(|own| attributes(own).next().is_some());
    uml.elements.iter().copied().filter(|node| kind(*node) == "Class").filter(has_any)
}

/// The class and those that it inherits from, the most general first.
pub fn lineage<'a>(uml: &Uml<'a>, class: Node<'a>) -> Vec<Node<'a>> {
    const MOST: usize = 50;
    let (mut found, mut next) = (vec![class], 0);
    while let Some(&own) = found.get(next).filter(|_| next < MOST) {
        for general in children(own, "generalization").flat_map(|link| uml.linked(link, "general")).take(MOST)
        {
            found.extend((!found.contains(&general)).then_some(general));
        }
        next += 1;
    }
    found.reverse();
    found
}

/// Without a code in front, as in `PV-01. Sign in`.
fn plain_name(name: &str) -> String {
    let is_code =
        |(code, _): &(&str, &str)| code.contains('-') && code.ends_with(|c: char| c.is_ascii_digit());
    key(name.split_once('.').filter(is_code).map_or(name, |(_, rest)| rest))
}

fn attributes<'a>(class: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let is_field =
        |own: &Node<'a>| attribute(*own, "name").is_some() && ids(*own, "association").next().is_none();
    children(class, "ownedAttribute").filter(is_field)
}

pub fn fields<'a>(uml: &Uml<'a>, class: Node<'a>) -> Vec<Field> {
    lineage(uml, class).into_iter().flat_map(attributes).map(|own| field(uml, own)).collect()
}

fn field<'a>(uml: &Uml<'a>, own: Node<'a>) -> Field {
    let (name, declared) = (uml.name(own), uml.linked(own, "type").next());
    let told = uml.extra(own, "properties").find_map(|extra| attribute(extra, "type"));
    let built_in =
        ids(own, "type").next().map(|id| id.trim_end_matches("_id").rsplit('_').next().unwrap_or(id));
    let type_name =
        declared.map(|node| uml.name(node)).or(told.or(built_in).map(str::to_owned)).unwrap_or_default();
    let words = [uml.stereotype(own).unwrap_or_default(), &type_name, &name].map(key);
    let options: Vec<String> = declared
        .into_iter()
        .flat_map(|node| children(node, "ownedLiteral"))
        .map(|one| uml.name(one))
        .collect();
    let kind_of = |word: &String| match word.as_str() {
        "password" => Some(FieldKind::Password),
        "bool" | "boolean" | "checkbox" => Some(FieldKind::Checkbox),
        "radio" => Some(FieldKind::Radio),
        "select" => Some(FieldKind::Select),
        "file" => Some(FieldKind::File),
        "hidden" => Some(FieldKind::Hidden),
        "button" | "submit" => Some(FieldKind::Button),
        _ => None,
    };
    let is_shown_only = ["isReadOnly", "isDerived"].iter().any(|flag| attribute(own, flag) == Some("true"));
    let usual = if options.is_empty() { FieldKind::Text } else { FieldKind::Select };
    let stereotype_of = |word: &String| match word.as_str() {
        "int" | "long" | "short" | "number" | "unlimitednatural" => Some(Stereotype::Integer),
        word => Stereotype::named(word).filter(|found| *found != Stereotype::String),
    };
    let initial = uml.extra(own, "initial").find_map(|extra| attribute(extra, "body")).map(str::to_owned);
    let default = uml
        .value(own, "defaultValue")
        .or(uml.value(own, "default"))
        .or(initial.filter(|text| !text.is_empty()));
    let values = default.map_or(options, |text| vec![text.trim_matches('"').into()]);
    // With no lower bound an attribute has exactly one value, and a bound with no value is 0.
    let lower = children(own, "lowerValue").next().map(|bound| attribute(bound, "value").unwrap_or("0"));
    Field {
        line: uml.line(own),
        kind: match words[..2].iter().find_map(kind_of).unwrap_or(usual) {
            kind if is_shown_only && kind != FieldKind::Hidden => FieldKind::Button,
            kind => kind,
        },
        is_required: !matches!(lower, Some("0" | "*")),
        stereotype: words.iter().find_map(stereotype_of),
        values: values.iter().map(|value| literal(value)).collect(),
        locator: name,
    }
}
