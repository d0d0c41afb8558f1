//! Takes the example, the group and the keywords out of a word's help.

#[derive(Default)]
pub struct Help {
    /// All the rest.
    pub text: String,
    pub example: Vec<Vec<String>>,
    pub group: Option<String>,
    pub keywords: Vec<String>,
}

impl Help {
    /// The example is what stands between ```` ```abt ```` and ```` ``` ````. The others are lines that start with
    /// `Group:` and `Keywords:`.
    pub fn parse(whole: &str) -> Self {
        let (mut help, mut is_in_example) = (Self::default(), false);
        for line in whole.lines() {
            let trimmed = line.trim();
            // The help of a library has lost one of its backticks, as that of Robot Framework doubles them.
            let fence = trimmed.strip_prefix("``").map(|rest| rest.trim_start_matches('`'));
            if fence == Some(if is_in_example { "" } else { "abt" }) {
                is_in_example = !is_in_example;
            } else if is_in_example {
                help.example.extend((!trimmed.is_empty()).then(|| cells(trimmed)));
            } else if let Some(group) = trimmed.strip_prefix("Group:") {
                help.group = Some(abt_cluster::name::fold(group)).filter(|group| !group.is_empty());
            } else if let Some(keywords) = trimmed.strip_prefix("Keywords:") {
                help.keywords.extend(keywords.split(',').map(|keyword| keyword.trim().to_owned()));
            } else if !trimmed.is_empty() || !help.text.ends_with("\n\n") {
                help.text += &format!("{line}\n");
            }
        }
        help.text = help.text.trim().into();
        help
    }
}

/// A `|` parts cells only where it stands alone, so a pattern can have one.
fn cells(row: &str) -> Vec<String> {
    let is_gap = |beside: Option<char>| beside.is_none_or(char::is_whitespace);
    let parts = |at: &usize| is_gap(row[..*at].chars().next_back()) && is_gap(row[at + 1..].chars().next());
    let (mut cells, mut start) = (Vec::new(), 0);
    for end in row.match_indices('|').map(|(at, _)| at).filter(parts).chain([row.len()]) {
        cells.push(row[start..end].trim().to_owned());
        start = end + 1;
    }
    cells
}
