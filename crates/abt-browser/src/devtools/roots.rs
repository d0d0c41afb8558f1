//! Shows the agent the closed shadow roots that a document's markup declares.

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::context::{Context, World};
use crate::backend::{HANG_LIMIT, Reply};
use crate::json::items;
use crate::scripts;

impl Context {
    pub(super) async fn add_closed_roots(&self, frame: &str) -> Reply<bool> {
        let ask = async |method, params| self.ask(frame, method, params, HANG_LIMIT).await;
        let hosts = self
            .run(frame, World::Agent, &scripts::method("takePossibleHosts", ""), false, HANG_LIMIT)
            .await?;
        let hosts =
            ask("Runtime.getProperties", json!({ "objectId": hosts["objectId"], "ownProperties": true }))
                .await?;
        let hosts = items(&hosts["result"])
            .iter()
            .map(|host| &host["value"])
            .filter(|host| host["subtype"] == "node");
        let describe =
            |host: &Value| ask("DOM.describeNode", json!({ "objectId": host["objectId"], "depth": 0 }));
        let nodes = try_join_all(hosts.map(describe)).await?;
        let roots = nodes.iter().flat_map(|node| items(&node["node"]["shadowRoots"]));
        let world = self.state().frames.get(frame).and_then(|frame| frame.agent_context);
        let mut has_added = false;
        for root in roots.filter(|root| root["shadowRootType"] == "closed") {
            let root = ask(
                "DOM.resolveNode",
                json!({ "backendNodeId": root["backendNodeId"], "executionContextId": world }),
            )
            .await?;
            let function = format!("function () {{ {} }}", scripts::method("addRoot", "this"));
            ask(
                "Runtime.callFunctionOn",
                json!({ "objectId": root["object"]["objectId"], "functionDeclaration": function }),
            )
            .await?;
            has_added = true;
        }
        Ok(has_added)
    }
}
