//! Which use case an activity diagram belongs to, and what they say beyond the diagram.

use std::collections::HashMap;

use abt_cluster::name::key;
use roxmltree::NodeId;

use super::elements::{Node, Uml, kind, meta};
use crate::book::Sheet;
use crate::xml::children;

pub struct UseCases<'a> {
    pub all: Vec<Node<'a>>,
    /// By the activity that it names, depends on, or shares its name with.
    tied: HashMap<NodeId, Node<'a>>,
}

impl<'a> UseCases<'a> {
    pub fn new(uml: &Uml<'a>) -> Self {
        let of_kind = |wanted| uml.elements.iter().copied().filter(move |node| kind(*node) == wanted);
        let all: Vec<Node<'a>> = of_kind("UseCase").filter(|node| meta(*node, "id").is_some()).collect();
        let by_name: HashMap<String, Node<'a>> =
            all.iter().rev().map(|own| (key(&uml.name(*own)), *own)).collect();
        let named =
            all.iter().flat_map(|own| uml.linked(*own, "classifierBehavior").map(|other| (other, *own)));
        let ends =
            |link: &Node<'a>| uml.linked(*link, "client").next().zip(uml.linked(*link, "supplier").next());
        let dependent = uml.elements.iter().filter_map(ends).flat_map(|(a, b)| [(a, b), (b, a)]);
        let alike = of_kind("Activity").filter_map(|own| Some((own, *by_name.get(&key(&uml.name(own)))?)));
        let mut tied = HashMap::new();
        for (activity, use_case) in named.chain(dependent).chain(alike) {
            if kind(activity) == "Activity" && kind(use_case) == "UseCase" {
                tied.entry(activity.id()).or_insert(use_case);
            }
        }
        Self { all, tied }
    }

    /// For a node with these owners.
    pub fn of(&self, owners: &[Node<'a>]) -> Option<Node<'a>> {
        let holder = owners.iter().copied().find(|owner| kind(*owner) == "UseCase");
        holder.or_else(|| owners.iter().find_map(|owner| self.tied.get(&owner.id()).copied()))
    }
}

/// Marks what a use case or an activity asks for as a whole. Only the tester knows where in the game it belongs.
pub fn mark_open<'a>(uml: &Uml<'a>, whole: Node<'a>, sheet: &mut Sheet) {
    let name = uml.name(whole);
    sheet.at(uml.line(whole));
    for included in children(whole, "include").flat_map(|link| uml.linked(link, "addition")) {
        sheet.mark(&format!("`{name}` includes `{}`: write its steps where they belong", uml.name(included)));
    }
    for text in uml.postconditions(whole) {
        sheet.mark(&format!(
            "`{name}` has the postcondition `{text}`: write a check for it where the game ends"
        ));
    }
}
