//! Tests of the built program. Those that open a browser need a real one, and fail without it.

mod api;
mod audits;
mod authoring;
mod cases;
mod changes;
mod circles;
mod clean;
#[cfg(target_os = "linux")]
mod company;
mod conditions;
mod databases;
mod demo;
mod docs;
#[cfg(target_os = "linux")]
mod doctor;
mod downloads;
#[cfg(target_os = "linux")]
mod drivers;
mod faults;
mod fixtures;
mod folders;
mod gherkin;
mod gitea;
mod handlers;
#[cfg(target_os = "linux")]
mod imap;
mod interactive;
mod letters;
mod libraries;
mod limits;
mod looks;
mod mail;
mod maps;
mod models;
mod nightly;
mod order;
mod other_files;
mod outcomes;
mod ports;
#[cfg(unix)]
mod programs;
mod project;
#[cfg(target_os = "linux")]
mod proxies;
#[cfg(unix)]
mod recording;
mod recordings;
mod reference;
mod regions;
mod replays;
mod report;
mod requests;
mod rerun;
mod resources;
mod scan;
mod secrets;
mod signing_in;
mod site;
mod sites;
mod slips;
#[cfg(unix)]
mod studio;
mod todomvc;
#[cfg(target_os = "linux")]
mod trouble;
mod users;
mod vocabulary;
mod workbooks;
