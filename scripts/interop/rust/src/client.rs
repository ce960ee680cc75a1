use rmcp::model::*;
use rmcp::service::{ClientLifecycleMode, RequestContext, RunningService, serve_client_with_lifecycle};
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{ClientHandler, RoleClient};
use serde_json::json;

use crate::{INDEX, LOGO, Outcome, typed};

type Context = RequestContext<RoleClient>;
type Client = RunningService<RoleClient, Visitor>;

struct Visitor(ProtocolVersion);

impl ClientHandler for Visitor {
    fn get_info(&self) -> ClientConfig {
        let capabilities =
            ClientCapabilities::builder().enable_elicitation().enable_roots().enable_sampling();
        ClientConfig::new(capabilities.build(), Implementation::new("interop-rust", "1.0.0"))
            .with_protocol_version(self.0.clone())
    }

    async fn create_elicitation(
        &self,
        _: ElicitRequestParams,
        _: Context,
    ) -> Result<ElicitResult, ErrorData> {
        Ok(typed!({ "action": "accept", "content": { "name": "Ada", "age": 36 } }))
    }

    async fn create_message(
        &self,
        _: CreateMessageRequestParams,
        _: Context,
    ) -> Result<CreateMessageResult, ErrorData> {
        Ok(typed!({ "role": "assistant", "model": "stock", "content": { "type": "text", "text": "Teal." } }))
    }

    async fn list_roots(&self, _: Context) -> Result<ListRootsResult, ErrorData> {
        Ok(typed!({ "roots": [{ "uri": "file:///project", "name": "project" }] }))
    }
}

pub async fn visit(revision: &str, kind: &str, target: &[String]) -> Outcome {
    let is_stateless = revision >= "2026-07-28";
    let visitor = Visitor(typed!(revision));
    let lifecycle = match is_stateless {
        true => ClientLifecycleMode::Discover { preferred_versions: vec![visitor.0.clone()] },
        false => ClientLifecycleMode::Initialize,
    };
    let client = if kind == "stdio" {
        let mut command = tokio::process::Command::new(&target[0]);
        command.args(&target[1..]);
        serve_client_with_lifecycle(visitor, TokioChildProcess::new(command)?, lifecycle).await?
    } else {
        serve_client_with_lifecycle(
            visitor,
            StreamableHttpClientTransport::from_uri(target[0].as_str()),
            lifecycle,
        )
        .await?
    };
    if is_stateless {
        let mut subscription = client.listen(typed!({ "resourceSubscriptions": [INDEX] })).await?;
        tour(&client, revision).await?;
        subscription.cancel().await?;
    } else {
        handshake_tour(&client, revision).await?;
    }
    client.cancel().await?;
    Ok(())
}

async fn handshake_tour(client: &Client, revision: &str) -> Outcome {
    let declared = client.peer_info().ok_or("The server did not introduce itself.")?.capabilities.clone();
    let can_subscribe = declared.resources.is_some_and(|resources| resources.subscribe == Some(true));
    if declared.logging.is_some() {
        client.set_level(typed!({ "level": "debug" })).await?;
    }
    if can_subscribe {
        client.subscribe(typed!({ "uri": INDEX })).await?;
    }
    tour(client, revision).await?;
    if can_subscribe {
        client.unsubscribe(typed!({ "uri": INDEX })).await?;
    }
    Ok(())
}

async fn tour(client: &Client, revision: &str) -> Outcome {
    client.list_all_tools().await?;
    client.list_all_resources().await?;
    client.list_all_resource_templates().await?;
    client.list_all_prompts().await?;
    for uri in [INDEX, LOGO, "note://days/monday"] {
        client.read_resource(typed!({ "uri": uri })).await?;
    }
    assert!(client.read_resource(typed!({ "uri": "note://missing" })).await.is_err());
    client.get_prompt(typed!({ "name": "plan", "arguments": { "day": "monday" } })).await?;
    assert_eq!(client.complete_prompt_simple("plan", "day", "t").await?, ["tuesday", "thursday"]);

    let mut calls = vec![
        ("add", json!({ "a": 40, "b": 2, "unit": "µm" }), "42"),
        ("count", json!({}), "Counted"),
        ("picture", json!({}), "image/png"),
        ("fail", json!({}), r#""isError":true"#),
        ("sample", json!({}), "Teal"),
        ("roots", json!({}), "project"),
        ("touch", json!({}), "Touched"),
    ];
    if revision >= "2025-06-18" {
        calls.push(("elicit", json!({}), "Ada"));
    }
    for (name, arguments, wanted) in calls {
        let said =
            json!(client.call_tool(typed!({ "name": name, "arguments": arguments })).await?).to_string();
        assert!(said.contains(wanted), "{wanted} is not in {said}");
    }
    Ok(())
}
