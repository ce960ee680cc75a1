use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex};

use rmcp::model::*;
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::task_manager::TaskManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{RoleServer, ServerHandler, ServiceExt, tool_handler};
use tokio::sync::Notify;

use crate::{INDEX, LOGO, Outcome, PNG_SIGNATURE, typed};

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Answer<T> = Result<T, ErrorData>;

// Stateless HTTP makes a handler for each request, so these two outlive the handlers.
pub static TASKS: LazyLock<TaskManager> = LazyLock::new(TaskManager::new);
pub static CHANGES: Notify = Notify::const_new();

#[derive(Default)]
pub struct Notes {
    pub log_level: Mutex<Option<LoggingLevel>>,
    pub watched: Mutex<HashSet<String>>,
}

pub async fn serve(transport: &str) -> Outcome {
    if transport == "stdio" {
        Notes::default().serve(rmcp::transport::stdio()).await?.waiting().await?;
        return Ok(());
    }
    // The SDK checks Origin only when it is given a list.
    let config = StreamableHttpServerConfig::default().with_allowed_origins(["http://127.0.0.1:*"]);
    let service =
        StreamableHttpService::new(|| Ok(Notes::default()), Arc::new(LocalSessionManager::default()), config);
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    eprintln!("Listening on http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, axum::Router::new().nest_service("/mcp", service)).await?)
}

#[tool_handler]
impl ServerHandler for Notes {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_completions()
            .enable_logging()
            .enable_prompts()
            .enable_resources()
            .enable_resources_subscribe()
            .enable_tasks()
            .enable_tools();
        ServerConfig::new(capabilities.build()).with_server_info(Implementation::new("interop-rust", "1.0.0"))
    }

    async fn list_resources(&self, _: Page, _: Context) -> Answer<ListResourcesResult> {
        Ok(ListResourcesResult::with_all_items(
            typed!([{ "name": "index", "uri": INDEX }, { "name": "logo", "uri": LOGO }]),
        ))
    }

    async fn list_resource_templates(&self, _: Page, _: Context) -> Answer<ListResourceTemplatesResult> {
        Ok(ListResourceTemplatesResult::with_all_items(
            typed!([{ "name": "day", "uriTemplate": "note://days/{day}" }]),
        ))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Answer<ReadResourceResponse> {
        let uri = request.uri;
        let contents = if uri == LOGO {
            typed!([{ "uri": uri, "mimeType": "image/png", "blob": PNG_SIGNATURE }])
        } else if uri == INDEX || uri.starts_with("note://days/") {
            typed!([{ "uri": uri, "mimeType": "text/plain", "text": "A note." }])
        } else {
            return Err(ErrorData::resource_not_found("There is no such note.", None));
        };
        Ok(ReadResourceResult::new(contents).into())
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Answer<ListPromptsResult> {
        Ok(ListPromptsResult::with_all_items(
            typed!([{ "name": "plan", "arguments": [{ "name": "day", "required": true }] }]),
        ))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, _: Context) -> Answer<GetPromptResponse> {
        let arguments = request.arguments.unwrap_or_default();
        let ("plan", Some(day)) = (request.name.as_str(), arguments.get("day").and_then(|day| day.as_str()))
        else {
            return Err(ErrorData::invalid_params("The only prompt is plan, and it needs a day.", None));
        };
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, format!("Plan {day}."))]).into())
    }

    async fn complete(&self, request: CompleteRequestParams, _: Context) -> Answer<CompleteResult> {
        let days = ["monday", "tuesday", "thursday"].into_iter();
        let values: Vec<_> = days.filter(|day| day.starts_with(&request.argument.value)).collect();
        Ok(CompleteResult::new(typed!({ "values": values })))
    }

    async fn set_level(&self, request: SetLevelRequestParams, _: Context) -> Answer<()> {
        *self.log_level.lock().unwrap() = Some(request.level);
        Ok(())
    }

    async fn subscribe(&self, request: SubscribeRequestParams, _: Context) -> Answer<()> {
        self.watched.lock().unwrap().insert(request.uri);
        Ok(())
    }

    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Context) -> Answer<()> {
        self.watched.lock().unwrap().remove(&request.uri);
        Ok(())
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Answer<()> {
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                // The sink refuses what the listener did not ask for.
                () = CHANGES.notified() => drop(context.sink().notify_resource_updated(INDEX).await),
            }
        }
    }

    async fn get_task(&self, request: GetTaskParams, _: Context) -> Answer<GetTaskResult> {
        TASKS.get_task(&request.task_id).map(GetTaskResult::new)
    }

    async fn update_task(&self, request: UpdateTaskParams, _: Context) -> Answer<()> {
        TASKS.update_task(&request.task_id, request.input_responses)
    }

    async fn cancel_task(&self, request: CancelTaskParams, _: Context) -> Answer<()> {
        TASKS.cancel_task(&request.task_id)
    }
}
