//! The built-in action words of abt, a file for each family. They use only what any engineer has.

mod checks;
mod dialogs;
mod input;
mod navigation;
mod values;
