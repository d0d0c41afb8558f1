//! A feature as it is written.

#[derive(Debug, Default)]
pub struct Feature {
    pub(super) heading: Heading,
    /// The paths in `# use:` comments, each with its line.
    pub(super) uses: Vec<(u32, String)>,
    /// The first holds what stands above any `Rule`, and has no heading.
    pub(super) rules: Vec<Rule>,
}

#[derive(Debug, Default)]
pub struct Heading {
    pub line: u32,
    pub name: String,
    pub tags: Vec<String>,
    pub description: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Rule {
    pub heading: Heading,
    pub background: Option<Scenario>,
    pub scenarios: Vec<Scenario>,
}

#[derive(Debug, Default)]
pub struct Scenario {
    pub heading: Heading,
    pub steps: Vec<Step>,
    pub examples: Vec<Examples>,
}

#[derive(Debug)]
pub struct Examples {
    pub heading: Heading,
    pub table: Table,
}

/// Each row's line and cells.
pub type Table = Vec<(u32, Vec<String>)>;

#[derive(Clone, Debug)]
pub struct Step {
    pub line: u32,
    /// In English, whatever the feature's language.
    pub keyword: &'static str,
    pub text: String,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Table(Table),
    Text(String),
}
