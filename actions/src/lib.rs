//! The built-in action words of abt, a file for each family. They use only what any engineer has.

mod amounts;
mod cells;
mod checks;
mod cookies;
mod dialogs;
mod files;
mod findings;
mod gestures;
mod history;
mod input;
mod keyboard_audits;
mod navigation;
mod numbers;
mod page_audits;
mod patterns;
mod programs;
mod recorded;
mod redirects;
mod requests;
mod screens;
mod scripts;
mod states;
mod tables;
mod tabs;
mod users;
mod values;
