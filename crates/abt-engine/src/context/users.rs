//! Several users in one case, each with a browser of their own.

use std::sync::Arc;

use abt_browser::SavedState;
use abt_cluster::name::{fold, key};

use super::browser::Browser;
use super::{Context, FIRST_USER};
use crate::error::{Error, Result};

/// Each may have a browser process.
const MOST_USERS: usize = 20;

impl Context {
    /// Who is acting.
    pub fn user(&self) -> &str {
        &self.user
    }

    /// Goes on as another user, once the page of this one has had its answers.
    pub async fn switch_user(&mut self, name: &str) -> Result {
        let (name, known) = (fold(name), self.browsers());
        let known_as = known.iter().map(|(user, _)| user).find(|user| key(user) == key(&name));
        if known_as.is_none() && known.len() > MOST_USERS {
            let error = Error::new(format!("more than {MOST_USERS} users are there at once"));
            return Err(
                error.with_hint("let one of them sign out and in again, or make the cases independent")
            );
        }
        self.settle().await?;
        self.collect_from_page();
        let name = known_as.unwrap_or(&name);
        let browser = Browser::of(name, &self.job, &self.scopes).await;
        let clock = self.browser.clock();
        self.become_user(name, browser);
        self.log.user = Some(name.clone());
        self.log.current().user = Some(name.clone());
        self.browser.follow_clock(clock).await
    }

    /// What the user's browser will start from, if it is not open yet.
    pub fn saved_state(&self) -> SavedState {
        self.browser.saved().clone()
    }

    pub fn change_saved_state<T>(&self, change: impl FnOnce(&mut SavedState) -> T) -> T {
        change(&mut self.browser.saved())
    }

    pub(crate) fn browsers(&self) -> Vec<(String, Arc<Browser>)> {
        self.scopes.users.all()
    }

    pub(crate) fn become_user(&mut self, name: &str, browser: Arc<Browser>) {
        (self.user, self.browser) = (name.into(), browser);
        self.log.user.iter_mut().for_each(|user| name.clone_into(user));
    }

    pub(crate) fn become_first_user(&mut self) {
        if let Some((user, browser)) = self.browsers().into_iter().find(|(user, _)| user == FIRST_USER) {
            self.become_user(&user, browser);
        }
    }

    /// Returns whether any was broken. Its next step then gets a new page.
    pub(crate) async fn replace_broken_browsers(&self) -> bool {
        let mut any = false;
        for (_, browser) in self.browsers() {
            if browser.if_open().is_some_and(|page| page.is_broken()) {
                browser.close_page().await;
                any = true;
            }
        }
        any
    }
}
