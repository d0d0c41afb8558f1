//! What a back end needs in order to change the network, the clock and the region that its pages see.

use async_trait::async_trait;

use super::Reply;
use crate::Region;
use crate::traffic::{Body, SentRequest, SharedTraffic};

/// Everything holds for all tabs and frames of one browser state, later ones too, and for no other state.
#[async_trait]
pub trait Conditions: Send + Sync {
    /// The back end notes there what is sent, and follows its rules.
    fn traffic(&self) -> SharedTraffic;
    /// Tells the browser of a change to the traffic's rules, or to whether it is offline.
    async fn apply_traffic(&self) -> Reply<()>;
    /// Whether a service worker can still answer a page that is offline.
    fn has_service_workers_offline(&self) -> bool;
    /// For a request whose body is unread.
    async fn body_of(&self, request: &SentRequest) -> Body;
    /// Comes before the first page.
    async fn set_region(&self, region: &Region) -> Reply<()>;
    /// Has a script run before those of each later document. Earlier such scripts may run too.
    async fn set_clock_script(&self, source: &str) -> Reply<()>;
    /// Evaluates a call of the agent in every document, shown or not.
    async fn tell_agents(&self, call: &str) -> Reply<()>;
}
