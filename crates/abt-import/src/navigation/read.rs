//! Reads a navigation model as docs/navigation-model.xsd describes it. Anything else in the file is a fault.

use abt_cluster::name::{listed, suggest};
use roxmltree::Node;

use crate::Fault;
use crate::cells::{fill_in, key_name, literal, slot, template, web_address};
use crate::data::Stereotype;
use crate::model::{Field, FieldKind, control};
use crate::xml::{self, Xml, attribute};

pub struct Site {
    pub line: u32,
    pub base: String,
    /// The first is the home.
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
}

pub struct State {
    pub id: String,
    pub line: u32,
    /// Each with the destination that it is limited to.
    pub fields: Vec<(Field, Option<String>)>,
    pub oracles: Vec<Oracle>,
}

pub struct Oracle {
    pub line: u32,
    pub reference: Option<String>,
    pub word: &'static str,
    /// What to call its column, after the locator.
    pub noun: &'static str,
    pub locator: Option<String>,
    pub values: Vec<String>,
}

pub struct Transition {
    pub from: String,
    pub line: u32,
    /// Each action's line and row.
    pub actions: Vec<(u32, Vec<String>)>,
    pub destinations: Vec<Destination>,
}

pub struct Destination {
    pub line: u32,
    pub state: String,
    pub id: Option<String>,
    pub weight: Option<u32>,
}

const FIELD_KINDS: [(&str, FieldKind); 11] = [
    ("text", FieldKind::Text),
    ("password", FieldKind::Password),
    ("checkbox", FieldKind::Checkbox),
    ("radio", FieldKind::Radio),
    ("select", FieldKind::Select),
    ("file", FieldKind::File),
    ("hidden", FieldKind::Hidden),
    ("submit", FieldKind::Button),
    ("reset", FieldKind::Button),
    ("image", FieldKind::Button),
    ("button", FieldKind::Button),
];

/// The word after `check`, and the noun for its column.
const ORACLES: [(&str, (&str, &str)); 6] = [
    ("text", ("text", "text")),
    ("notText", ("text differs", "not text")),
    ("textPresent", ("page contains", "shows")),
    ("textNotPresent", ("page lacks", "lacks")),
    ("value", ("value", "value")),
    ("notValue", ("value differs", "not value")),
];

const EVENTS: [(&str, &str); 11] = [
    ("click", "click"),
    ("dbclick", "double click"),
    ("dblclick", "double click"),
    ("mouseover", "hover"),
    ("mousemove", "hover"),
    ("mousedown", "send event"),
    ("mouseup", "send event"),
    ("mouseout", "send event"),
    ("keydown", "send event"),
    ("keyup", "send event"),
    ("keypress", "press in"),
];

#[derive(Clone, Copy)]
struct Element<'a> {
    xml: &'a Xml,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    fn line(self) -> u32 {
        self.xml.line(self.node)
    }

    fn fault(self, message: String, hint: &str) -> Fault {
        Fault::new(self.line(), message, hint)
    }

    /// Refuses other attributes and elements than these, and gives the elements.
    fn holds(self, attributes: &[&str], elements: &[&str]) -> Result<Vec<Self>, Fault> {
        let unknown = |at: Self, what: &str, name: &str, known: &[&str]| {
            let others = if known.is_empty() {
                "remove it".into()
            } else {
                format!("it takes {}", listed(known.iter().copied()))
            };
            at.fault(
                format!("`{}` has no {what} `{name}`", self.name()),
                &suggest(name, known.iter().copied(), &others),
            )
        };
        let mut own = self.node.attributes().filter(|own| own.namespace().is_none());
        if let Some(odd) = own.find(|own| !attributes.contains(&own.name())) {
            return Err(unknown(self, "attribute", odd.name(), attributes));
        }
        if self.name() != "value" && !xml::text(self.node).is_empty() {
            return Err(
                self.fault(format!("`{}` holds loose text", self.name()), "put a value in a `value` element")
            );
        }
        let children: Vec<Self> =
            self.node.children().filter(Node::is_element).map(|node| Self { node, ..self }).collect();
        match children.iter().find(|child| !elements.contains(&child.name())) {
            Some(odd) => Err(unknown(*odd, "element", odd.name(), elements)),
            None => Ok(children),
        }
    }

    fn optional(self, name: &str) -> Option<String> {
        attribute(self.node, name).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn required(self, name: &str) -> Result<String, Fault> {
        self.optional(name).ok_or_else(|| {
            self.fault(format!("this `{}` needs the attribute `{name}`", self.name()), "add it")
        })
    }

    fn choice<T: Copy>(
        self,
        name: &str,
        choices: &[(&'static str, T)],
    ) -> Result<Option<(&'static str, T)>, Fault> {
        let Some(text) = self.optional(name) else { return Ok(None) };
        choices.iter().find(|(own, _)| own.eq_ignore_ascii_case(&text)).map(|found| Some(*found)).ok_or_else(
            || {
                let hint = format!("write one of {}", listed(choices.iter().map(|(own, _)| *own)));
                self.fault(format!("`{text}` is no {name} of `{}`", self.name()), &hint)
            },
        )
    }

    /// Its `value` attribute and its `value` elements.
    fn values(self, attributes: &[&str]) -> Result<Vec<String>, Fault> {
        let text = |value: Self| value.holds(&[], &[]).map(|_| xml::text(value.node));
        let listed = self.holds(attributes, &["value"])?.into_iter().map(text);
        attribute(self.node, "value").map(|value| Ok(value.into())).into_iter().chain(listed).collect()
    }
}

pub fn site<'a>(xml: &'a Xml, node: Node<'a, 'a>) -> Result<Site, Fault> {
    let root = Element { xml, node };
    let parts = root.holds(&["base"], &["home", "state", "transition"])?;
    let named = |name: &'static str| parts.iter().copied().filter(move |part| part.name() == name);
    if named("home").count() != 1 {
        let place = named("home").nth(1).unwrap_or(root);
        return Err(
            place.fault("a model has exactly one `home`".into(), "it is the state that the base URL opens")
        );
    }
    let base = root.required("base")?;
    if web_address(&base).is_none() && !base.starts_with('/') && !base.starts_with("file:") {
        let hint = "start it with http:// or https://, or with / to take the host from --base-url";
        return Err(root.fault(format!("`{base}` is not a web address"), hint));
    }
    Ok(Site {
        line: root.line(),
        base,
        states: named("home").chain(named("state")).map(state).collect::<Result<_, _>>()?,
        transitions: named("transition").map(transition).collect::<Result<_, _>>()?,
    })
}

fn state(element: Element<'_>) -> Result<State, Fault> {
    let (fields, oracles): (Vec<_>, Vec<_>) =
        element.holds(&["id"], &["data", "assert"])?.into_iter().partition(|part| part.name() == "data");
    Ok(State {
        id: element.required("id")?,
        line: element.line(),
        fields: fields.into_iter().map(field).collect::<Result<_, _>>()?,
        oracles: oracles.into_iter().map(oracle).collect::<Result<_, _>>()?,
    })
}

fn field(element: Element<'_>) -> Result<(Field, Option<String>), Fault> {
    let values = element.values(&["locator", "ref", "type", "required", "stereotype", "value"])?;
    let truths = [("true", true), ("false", false), ("1", true), ("0", false)];
    let field = Field {
        locator: element.required("locator")?,
        line: element.line(),
        kind: element.choice("type", &FIELD_KINDS)?.map_or(FieldKind::Text, |(_, kind)| kind),
        is_required: element.choice("required", &truths)?.is_some_and(|(_, truth)| truth),
        stereotype: element.choice("stereotype", &Stereotype::ALL)?.map(|(_, stereotype)| stereotype),
        values: values.iter().map(|value| template(&fill_in(value, slot))).collect(),
    };
    Ok((field, element.optional("ref")))
}

fn oracle(element: Element<'_>) -> Result<Oracle, Fault> {
    let values = element.values(&["locator", "ref", "type", "value"])?;
    let (word, noun) = element.choice("type", &ORACLES)?.unwrap_or(ORACLES[0]).1;
    let is_of_page = word.starts_with("page");
    if values.is_empty() || (is_of_page && values.iter().any(|value| value.trim().is_empty())) {
        return Err(element.fault("this `assert` needs a value".into(), "give the text that it is about"));
    }
    let locator = if is_of_page { None } else { Some(element.required("locator")?) };
    Ok(Oracle { line: element.line(), reference: element.optional("ref"), word, noun, locator, values })
}

fn transition(element: Element<'_>) -> Result<Transition, Fault> {
    let (actions, destinations): (Vec<_>, Vec<_>) =
        element.holds(&["from"], &["action", "to"])?.into_iter().partition(|part| part.name() == "action");
    if destinations.is_empty() {
        return Err(element.fault("this `transition` leads nowhere".into(), "add a `to` element"));
    }
    Ok(Transition {
        from: element.required("from")?,
        line: element.line(),
        actions: actions.into_iter().map(action).collect::<Result<_, _>>()?,
        destinations: destinations.into_iter().map(destination).collect::<Result<_, _>>()?,
    })
}

fn action(element: Element<'_>) -> Result<(u32, Vec<String>), Fault> {
    element.holds(&["target", "event", "key"], &[])?;
    let (event, word) = element.choice("event", &EVENTS)?.unwrap_or(EVENTS[0]);
    let mut row = vec![word.into(), literal(&control(&element.required("target")?))];
    row.extend((word == "send event").then(|| event.into()));
    if event.starts_with("key") {
        let key = element.required("key")?;
        let unknown = || element.fault(format!("`{key}` is not a key"), "write its name, such as Enter");
        row.push(literal(&key_name(&key).ok_or_else(unknown)?));
    } else if element.optional("key").is_some() {
        return Err(element.fault(format!("`{event}` takes no key"), "choose keypress, keydown or keyup"));
    }
    Ok((element.line(), row))
}

fn destination(element: Element<'_>) -> Result<Destination, Fault> {
    element.holds(&["state", "id", "weight"], &[])?;
    let weight = element.optional("weight").map(|text| {
        let weight = text.parse().ok().filter(|weight| (1..=10_000).contains(weight));
        weight.ok_or_else(|| {
            element.fault(format!("`{text}` is not a weight"), "write a whole number from 1 to 10000")
        })
    });
    let (state, id) = (element.required("state")?, element.optional("id"));
    Ok(Destination { line: element.line(), state, id, weight: weight.transpose()? })
}
