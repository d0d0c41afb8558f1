//! No modules import each other in a circle, in any crate.
//!
//! The modules of each folder are compared, each with all that is inside it. A module and its own parts may use each
//! other. A path counts for the module that defines what it names, through any `use` on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

use crate::project::{Project, repository};

/// The names from the crate's root down.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    /// What its `use` lines import, each under the name that it has here.
    imports: Vec<(String, Names)>,
    /// Every other path in its code.
    paths: Vec<Names>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).unwrap()
}

/// The paths of a tree such as `a::{b, c::{self, d as e}}`.
fn leaves(tree: &str, token: &Regex) -> Vec<(String, Names)> {
    let (mut leaves, mut path, mut starts, mut name) = (Vec::new(), Names::new(), vec![0], None);
    let mut tokens = token.find_iter(tree).map(|token| token.as_str()).chain([","]);
    while let Some(token) = tokens.next() {
        match token {
            "{" => starts.push(path.len()),
            "," | "}" => {
                leaves.extend(name.take().map(|name| (name, path.clone())));
                if token == "}" {
                    starts.pop();
                }
                path.truncate(starts[starts.len() - 1]);
            }
            "as" => name = tokens.next().map(Into::into),
            "self" if !path.is_empty() => name = path.last().cloned(),
            _ => {
                path.push(token.into());
                name = Some(token.into());
            }
        }
    }
    leaves
}

struct Crate(BTreeMap<Names, Module>);

impl Crate {
    fn read(source: &Path) -> Self {
        let no_code = pattern(
            r##"(?s)//[^\n]*|r#".*?"#|\br"[^"]*"|'\\?"'|"(?:[^"\\]|\\.)*"|#\[cfg\(test\)\]\s*mod \w+ \{.*"##,
        );
        let (import, path, token) =
            (pattern(r"\buse ([^;]+);"), pattern(r"\w+(?:::\w+)+"), pattern(r"\w+|[{},*]"));
        let mut modules = BTreeMap::new();
        for file in walkdir::WalkDir::new(source).into_iter().map(|entry| entry.unwrap().into_path()) {
            if file.extension().is_none_or(|extension| extension != "rs")
                || file.ends_with("tests.rs")
                || file.ends_with("main.rs")
            {
                continue;
            }
            let stem = file.strip_prefix(source).unwrap().with_extension("");
            let names = stem.iter().map(|name| name.to_string_lossy().into_owned());
            let text = fs::read_to_string(&file).unwrap();
            let code = no_code.replace_all(&text, "");
            let imports = import.captures_iter(&code).flat_map(|found| leaves(&found[1], &token)).collect();
            let rest = import.replace_all(&code, "");
            let paths =
                path.find_iter(&rest).map(|found| found.as_str().split("::").map(Into::into).collect());
            let module = Module { imports, paths: paths.collect() };
            modules.insert(names.filter(|name| name != "mod" && name != "lib").collect(), module);
        }
        Self(modules)
    }

    /// The module that defines what a path names. None if that is in another crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Names> {
        let mut at = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            let import =
                self.0[&at].imports.iter().find(|(known, from)| known == name && from.first() != Some(name));
            match (name.as_str(), import) {
                ("crate", _) => at.clear(),
                ("super", _) => drop(at.pop()),
                ("self", _) => {}
                _ if self.0.contains_key(&child) => at = child,
                (_, Some((_, source))) => return self.resolve(&at, &[source, &path[index + 1..]].concat()),
                _ => return (index > 0).then_some(at),
            }
        }
        Some(at)
    }

    /// What each module uses among its siblings.
    fn uses(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
        for (from, module) in &self.0 {
            let paths = module.imports.iter().map(|(_, path)| path).chain(&module.paths);
            for to in paths.filter_map(|path| self.resolve(from, path)) {
                if let Some(parting) = from.iter().zip(&to).position(|(one, other)| one != other) {
                    uses.entry(from[..=parting].join("/")).or_default().insert(to[..=parting].join("/"));
                }
            }
        }
        uses
    }
}

/// Each use that is part of a circle.
fn circles(source: &Path) -> Vec<String> {
    let uses = Crate::read(source).uses();
    let reaches = |from: &String, to: &String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(node) = next.pop() {
            next.extend(uses.get(node).into_iter().flatten().filter(|used| seen.insert(*used)));
        }
        seen.contains(to)
    };
    let pairs = uses.iter().flat_map(|(from, used)| used.iter().map(move |to| (from, to)));
    pairs.filter(|(from, to)| reaches(to, from)).map(|(from, to)| format!("{from} uses {to}")).collect()
}

#[test]
fn no_crate_has_one() {
    let crates = fs::read_dir(repository().join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for folder in crates.chain([repository().join("actions")]) {
        let name = folder.file_name().unwrap().display();
        found.extend(circles(&folder.join("src")).iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(found.is_empty(), "move what these share into a module of its own:\n{}", found.join("\n"));
}

#[test]
fn one_is_found_through_an_export_a_path_and_a_folder() {
    let project = Project::new();
    project.file("lib.rs", "mod a; mod b; mod c; pub use a::A;");
    project.file("a.rs", "use crate::{b::{self, inner::Inner as Other}}; pub struct A;");
    project.file("b/mod.rs", "pub mod inner;");
    project.file("b/inner.rs", "pub struct Inner; fn f() { super::super::c::g() }");
    project.file("c.rs", "// use crate::A;\npub fn g() { \"crate::A\"; }");
    assert_eq!(circles(&project.path("")), [""; 0]);
    project.file("c.rs", "use crate::A; pub fn g() {}");
    assert_eq!(circles(&project.path("")), ["a uses b", "b uses c", "c uses a"]);
}
