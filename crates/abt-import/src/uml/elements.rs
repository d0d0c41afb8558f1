//! Finds the parts of an XMI file, in the spellings of Enterprise Architect, MagicDraw, StarUML and Eclipse.

use std::collections::{HashMap, HashSet};

use abt_cluster::name::fold;

use crate::xml::{self, Xml, attribute, children};

pub type Node<'a> = roxmltree::Node<'a, 'a>;

pub struct Uml<'a> {
    xml: &'a Xml,
    /// Those of the model, in the order of the file, without what an `xmi:Extension` repeats.
    pub elements: Vec<Node<'a>>,
    by_id: HashMap<&'a str, Node<'a>>,
    /// What Enterprise Architect's extension adds about each element.
    extras: HashMap<&'a str, Node<'a>>,
    /// Those that a profile applies, by the element's id.
    stereotypes: HashMap<&'a str, &'a str>,
    /// StarUML writes names as in a URL.
    is_encoded: bool,
}

/// An attribute with a prefix, such as `xmi:id`.
pub fn meta<'a>(node: Node<'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|own| own.name() == name && own.namespace().is_some()).map(|own| own.value())
}

/// Such as `Activity`.
pub fn kind<'a>(node: Node<'a>) -> &'a str {
    meta(node, "type").map_or(node.tag_name().name(), |own| own.rsplit(':').next().unwrap_or(own))
}

/// The ids that a property names, as an attribute or as elements.
pub fn ids<'a>(node: Node<'a>, property: &str) -> impl Iterator<Item = &'a str> {
    let listed =
        children(node, property).filter_map(|child| meta(child, "idref").or(attribute(child, "href")));
    let all = attribute(node, property).unwrap_or_default().split_whitespace().chain(listed);
    all.map(|id| id.rsplit('#').next().unwrap_or(id))
}

impl<'a> Uml<'a> {
    pub fn new(xml: &'a Xml, root: Node<'a>) -> Self {
        let (by_id, extras, stereotypes) = Default::default();
        let mut uml = Self { xml, elements: Vec::new(), by_id, extras, stereotypes, is_encoded: false };
        uml.gather(root);
        uml
    }

    fn gather(&mut self, node: Node<'a>) {
        if node.tag_name().name() == "Extension" {
            let repeated =
                node.descendants().filter(|part| matches!(part.tag_name().name(), "element" | "attribute"));
            return self.extras.extend(repeated.filter_map(|part| Some((meta(part, "idref")?, part))));
        }
        self.is_encoded |= attribute(node, "exporter").is_some_and(|tool| tool.starts_with("StarUML"));
        let extended = node.attributes().filter(|own| own.name().starts_with("base_"));
        self.stereotypes.extend(extended.map(|own| (own.value(), node.tag_name().name())));
        self.by_id.extend(meta(node, "id").map(|id| (id, node)));
        self.elements.push(node);
        node.children().filter(Node::is_element).for_each(|child| self.gather(child));
    }

    pub fn line(&self, node: Node<'_>) -> u32 {
        self.xml.line(node)
    }

    pub fn element(&self, id: &str) -> Option<Node<'a>> {
        self.by_id.get(id).copied()
    }

    pub fn linked(&self, node: Node<'a>, property: &str) -> impl Iterator<Item = Node<'a>> {
        ids(node, property).filter_map(|id| self.element(id))
    }

    fn decoded(&self, text: &str) -> String {
        if self.is_encoded {
            fold(&percent_encoding::percent_decode_str(text).decode_utf8_lossy())
        } else {
            fold(text)
        }
    }

    pub fn name(&self, node: Node<'_>) -> String {
        self.decoded(attribute(node, "name").unwrap_or_default())
    }

    /// The text of a guard, a default or a constraint's specification.
    pub fn value(&self, node: Node<'a>, property: &str) -> Option<String> {
        let Some(part) = children(node, property).next().or_else(|| self.linked(node, property).next())
        else {
            return attribute(node, property).map(|text| self.decoded(text)).filter(|text| !text.is_empty());
        };
        let named = self.linked(part, "instance").next().map(|literal| self.name(literal));
        let own = ["body", "value", "specification", "symbol"].into_iter().find_map(|name| {
            attribute(part, name).map(str::to_owned).or_else(|| children(part, name).next().map(xml::text))
        });
        // Eclipse and MagicDraw leave these values out.
        let implied = match kind(part) {
            "LiteralBoolean" => Some("false".into()),
            "LiteralInteger" => Some("0".into()),
            _ => None,
        };
        own.map(|text| self.decoded(&text)).or(named).or(implied).filter(|text| !text.is_empty())
    }

    /// The parts with this name that the extension has for an element.
    pub fn extra(&self, node: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
        meta(node, "id")
            .and_then(|id| self.extras.get(id))
            .into_iter()
            .flat_map(move |extra| children(*extra, name))
    }

    pub fn stereotype(&self, node: Node<'a>) -> Option<&'a str> {
        let mut extras = self.extra(node, "stereotype").chain(self.extra(node, "properties"));
        let applied = meta(node, "id").and_then(|id| self.stereotypes.get(id)).copied();
        let told = applied.or_else(|| extras.find_map(|extra| attribute(extra, "stereotype")));
        // StarUML keeps it inside the element, as a name or as the id of a profile's stereotype.
        let mut inside = children(node, "Extension").flat_map(|extension| children(extension, "stereotype"));
        let inside = inside.find_map(|own| attribute(own, "value"));
        told.or(inside.map(|own| self.element(own).and_then(|found| attribute(found, "name")).unwrap_or(own)))
    }

    /// What holds the element, innermost first. Enterprise Architect tells the true owner only in its extension.
    pub fn owners(&self, node: Node<'a>) -> Vec<Node<'a>> {
        const MOST: usize = 50;
        let owner = |node: &Node<'a>| {
            let told = self.extra(*node, "model").find_map(|model| self.element(attribute(model, "owner")?));
            told.or(node.parent_element())
        };
        std::iter::successors(owner(&node), owner).take(MOST).collect()
    }

    /// The texts that must show once the action, the activity or the use case is done.
    pub fn postconditions(&self, node: Node<'a>) -> Vec<String> {
        let own = ["localPostcondition", "postcondition"]
            .into_iter()
            .flat_map(|property| children(node, property).chain(self.linked(node, property)));
        let own = own.map(|rule| self.value(rule, "specification").unwrap_or_else(|| self.name(rule)));
        let extra = self.extra(node, "constraints").flat_map(|all| children(all, "constraint"));
        let extra = extra.filter(|rule| {
            attribute(*rule, "type").is_some_and(|own| own.to_lowercase().starts_with("post"))
        });
        let mut seen = HashSet::new();
        let texts = own.chain(extra.map(|rule| self.name(rule)));
        texts.filter(|text| !text.is_empty() && seen.insert(text.clone())).collect()
    }
}
