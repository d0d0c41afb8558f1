//! The reference: its examples, its search, and its page.

mod examples;
mod page;
mod search;

use abt::__private::RustWord;
use abt_reference::Word;

/// Those of abt itself. A registry would have the words that other tests define, and lack those that they replace.
fn words() -> Vec<Word> {
    let mut built_in: Vec<_> =
        inventory::iter::<RustWord>.into_iter().filter(|word| word.package == "abt-actions").collect();
    built_in.sort_by_key(|word| (word.file, word.line));
    built_in
        .iter()
        .map(|word| Word::new((word.describe)(), word.help, ""))
        .chain(Word::of_grammar())
        .collect()
}
