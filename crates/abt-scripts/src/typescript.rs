//! Writes the messages as TypeScript, so that `tsc` checks the scripts against the types that Rust uses.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

pub struct Declarations {
    config: Config,
    types: BTreeMap<String, String>,
    functions: Vec<String>,
}

impl Declarations {
    pub fn function<Request: TS + 'static, Reply: TS + 'static>(&mut self, name: &str) {
        self.visit::<Request>();
        self.visit::<Reply>();
        let (request, reply) = (Request::name(&self.config), Reply::name(&self.config));
        self.functions.push(format!("  {name}(request: {request}): Reply<{reply}>;\n"));
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_named = T::output_path().is_some();
        if is_named && self.types.insert(T::ident(&self.config), T::decl(&self.config)).is_some() {
            return;
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

fn is_current(script: &str, declare: fn(&mut Declarations)) {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, types: BTreeMap::new(), functions: vec![] };
    declare(&mut all);
    let types: String = all.types.values().map(|declaration| format!("export {declaration}\n")).collect();
    let wanted = format!(
        "// Made from the Rust types by `UPDATE=1 cargo test -p abt-scripts`.\n{types}\
         type Reply<T> = (T extends null ? null | void : T) | Promise<T extends null ? null | void : T>;\n\
         export interface Api {{\n{}}}\n",
        all.functions.concat()
    );
    holds(&format!("{script}/messages.d.ts"), &wanted);
}

/// With `UPDATE=1` it writes the file first.
fn holds(file: &str, wanted: &str) {
    let path = format!("{}/js/{file}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, wanted).unwrap();
    }
    let found = std::fs::read_to_string(&path).unwrap_or_default().replace('\r', "");
    assert!(found == wanted, "{path} is out of date: run `UPDATE=1 cargo test -p abt-scripts`");
}

#[test]
fn the_agent_has_the_table_of_bounds() {
    let line = |(name, ms, why): &(&str, u64, &str)| format!("/**{why} */\nexport const {name} = {ms};\n");
    let lines: String = crate::bounds::ALL.iter().map(line).collect();
    let heading = "// In milliseconds. Made from src/bounds.rs by `UPDATE=1 cargo test -p abt-scripts`.";
    holds("agent/bounds.js", &format!("{heading}\n\n{lines}"));
}

#[test]
fn the_scripts_have_the_types_of_the_messages() {
    is_current("agent", crate::agent::declare);
    is_current("audit", crate::audit::declare);
    is_current("record", |all| {
        crate::record::declare(all);
        all.visit::<crate::record::Report>();
    });
    is_current("scan", crate::scan::declare);
    is_current("storage", crate::storage::declare);
}
