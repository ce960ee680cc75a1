use std::time::Duration;

use rmcp::handler::server::{tool::InputResponses, wrapper::Parameters};
use rmcp::model::*;
use rmcp::service::{RequestContext, ServiceError};
use rmcp::task_manager::TaskOptions;
use rmcp::{Json, RoleServer, schemars, tool, tool_router};
use serde::{Deserialize, Serialize};

use crate::server::{CHANGES, Notes, TASKS};
use crate::{INDEX, PNG_SIGNATURE, typed};

type Context = RequestContext<RoleServer>;
type Response = Result<CallToolResponse, ErrorData>;

#[derive(Deserialize, schemars::JsonSchema)]
struct Terms {
    a: i16,
    b: i16,
    #[schemars(extend("x-mcp-header" = "Unit"))]
    unit: String,
}

#[derive(Serialize, schemars::JsonSchema)]
struct Sum {
    sum: i32,
    unit: String,
}

fn text(value: impl Into<String>) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(value)])
}

fn refusal(reason: &str) -> Response {
    Ok(CallToolResult::error(vec![ContentBlock::text(reason)]).into())
}

fn internal(error: ServiceError) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

fn is_stateless(context: &Context) -> bool {
    context.protocol_version().is_some_and(|version| version.as_str() >= "2026-07-28")
}

fn name_form() -> InputRequest {
    let properties = serde_json::json!({ "name": { "type": "string" }, "age": { "type": "integer" } });
    let schema = serde_json::json!({ "type": "object", "properties": properties, "required": ["name"] });
    typed!({ "method": "elicitation/create", "params": { "message": "Who is there?", "requestedSchema": schema } })
}

/// This SDK leaves it to its user to check capabilities, and to choose between a request and an input round.
async fn ask(context: Context, answers: InputResponses, question: InputRequest) -> Response {
    let declared = context.client_capabilities().unwrap_or_default();
    let (is_declared, request) = match question.clone() {
        InputRequest::Elicitation(request) => {
            let has_forms =
                declared.elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none());
            (has_forms, ServerRequest::ElicitRequest(request))
        }
        InputRequest::CreateMessage(request) => {
            (declared.sampling.is_some(), ServerRequest::CreateMessageRequest(request))
        }
        InputRequest::ListRoots(request) => {
            (declared.roots.is_some(), ServerRequest::ListRootsRequest(request))
        }
        _ => unreachable!("the tools ask nothing else"),
    };
    if !is_declared {
        return refusal("The client cannot be asked this.");
    }
    if !is_stateless(&context) {
        let answer = context.peer.send_request(request).await.map_err(internal)?;
        return Ok(text(serde_json::json!(answer).to_string()).into());
    }
    let is_answer = |answer: &&serde_json::Value| match question {
        InputRequest::Elicitation(_) => ElicitResult::deserialize(*answer).is_ok(),
        InputRequest::CreateMessage(_) => CreateMessageResult::deserialize(*answer).is_ok(),
        _ => ListRootsResult::deserialize(*answer).is_ok(),
    };
    Ok(match answers.0.unwrap_or_default().get("question").filter(is_answer) {
        Some(answer) => text(answer.to_string()).into(),
        None => InputRequiredResult::from_input_requests([("question".into(), question)].into()).into(),
    })
}

#[tool_router(vis = "pub")]
impl Notes {
    /// Adds two integers.
    #[tool(annotations(read_only_hint = true))]
    fn add(&self, Parameters(Terms { a, b, unit }): Parameters<Terms>) -> Json<Sum> {
        Json(Sum { sum: i32::from(a) + i32::from(b), unit })
    }

    /// Returns an image and a resource.
    #[tool]
    fn picture(&self) -> CallToolResult {
        let note = typed!({ "type": "resource", "resource": { "uri": INDEX, "mimeType": "text/plain", "text": "A note." } });
        CallToolResult::success(vec![ContentBlock::image(PNG_SIGNATURE, "image/png"), note])
    }

    /// Always fails.
    #[tool]
    fn fail(&self) -> Response {
        refusal("This tool always fails.")
    }

    /// Reports progress and logs.
    #[tool]
    async fn count(&self, context: Context) -> Result<String, ErrorData> {
        let level =
            if is_stateless(&context) { context.meta.log_level() } else { *self.log_level.lock().unwrap() };
        for step in (1..=3).take_while(|_| !context.ct.is_cancelled()) {
            if let Some(token) = context.meta.get_progress_token() {
                let progress = ProgressNotificationParam::new(token, step.into()).with_total(3.0);
                context.peer.notify_progress(progress).await.map_err(internal)?;
            }
            if matches!(level, Some(LoggingLevel::Debug | LoggingLevel::Info)) {
                let entry = typed!({ "level": "info", "data": format!("Step {step}") });
                context.peer.notify_logging_message(entry).await.map_err(internal)?;
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        Ok("Counted.".into())
    }

    /// Announces a change.
    #[tool]
    async fn touch(&self, context: Context) -> Result<String, ErrorData> {
        CHANGES.notify_waiters();
        if self.watched.lock().unwrap().contains(INDEX) {
            context.peer.notify_resource_updated(typed!({ "uri": INDEX })).await.map_err(internal)?;
        }
        Ok("Touched.".into())
    }

    /// Asks the client.
    #[tool]
    async fn elicit(&self, context: Context, answers: InputResponses) -> Response {
        ask(context, answers, name_form()).await
    }

    /// Asks the client.
    #[tool]
    async fn sample(&self, context: Context, answers: InputResponses) -> Response {
        let messages =
            serde_json::json!([{ "role": "user", "content": { "type": "text", "text": "Name a colour." } }]);
        let question = typed!({ "method": "sampling/createMessage", "params": { "messages": messages, "maxTokens": 20 } });
        ask(context, answers, question).await
    }

    /// Asks the client.
    #[tool]
    async fn roots(&self, context: Context, answers: InputResponses) -> Response {
        ask(context, answers, typed!({ "method": "roots/list" })).await
    }

    /// Runs as a task where it can.
    #[tool]
    fn later(&self, context: Context) -> Response {
        if !is_stateless(&context)
            || !context.client_capabilities().is_some_and(|declared| declared.supports_tasks())
        {
            return Ok(text("Done.").into());
        }
        let task = TASKS.spawn(TaskOptions::new().with_poll_interval_ms(20), |_| {
            Box::pin(async {
                tokio::time::sleep(Duration::from_millis(50)).await;
                Ok(text("Done."))
            })
        });
        Ok(CallToolResponse::Task(CreateTaskResult::new(task)))
    }
}
