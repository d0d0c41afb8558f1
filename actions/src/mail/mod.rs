//! Mail that the application sends, taken by abt's own SMTP server or read from a real mailbox.

mod address;
mod connection;
mod html;
mod imap;
mod inbox;
mod links;
mod message;
mod office;
mod smtp;
mod store;
mod words;
