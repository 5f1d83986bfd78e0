//! Parameters that are not arguments.

use mcp_prompt::{
    Caller, Context, Extension, Inject, Needs, Principal, PromptError, Server, ServerBuilder,
    State, prompt,
};

use crate::{complete, find, get};

struct Greeting(&'static str);
struct Regions(&'static str);
struct Absent;

#[derive(Clone)]
struct RequestId(u32);

struct Tenant(String);

impl Inject for Tenant {
    fn inject(context: &Context) -> Result<Self, PromptError> {
        let tenant = context.principal().and_then(Principal::tenant);
        let tenant = tenant.ok_or_else(|| PromptError::invalid("Pick a tenant first."))?;
        let regions = State::<Regions>::inject(context)?;
        Ok(Self(format!("{tenant}@{}", regions.0.0)))
    }

    fn needs(needs: &mut Needs<'_>) {
        needs.state::<Regions>();
    }
}

/// Being parseable must not make an injected type an argument.
impl std::str::FromStr for Tenant {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(text.to_owned()))
    }
}

type Shared = State<Greeting>;

#[prompt]
async fn greet(
    State(greeting): Shared,
    name: &str,
    context: Context,
    caller: Option<Principal>,
    absent: Option<State<Absent>>,
) -> String {
    assert_eq!(context.principal(), caller.as_ref());
    let caller = caller.as_ref().map(Principal::subject);
    format!("{} {name} {caller:?} {}", greeting.0, absent.is_some())
}

#[prompt]
fn mine(caller: Principal, #[arg(complete = [caller.subject()])] count: u8) -> String {
    format!("{} {count}", caller.subject())
}

#[prompt]
fn tenant(tenant: Tenant) -> String {
    tenant.0
}

#[prompt]
fn maybe_tenant(tenant: Option<Tenant>) -> String {
    format!("{:?}", tenant.map(|tenant| tenant.0))
}

#[prompt]
fn request(Extension(RequestId(id)): Extension<RequestId>, other: Option<Extension<u8>>) -> String {
    format!("{id} {other:?}")
}

fn builder() -> ServerBuilder {
    Server::builder("test", "1").module(module_path!())
}

fn server() -> Server {
    builder()
        .state(Greeting("Hello"))
        .state(Regions("eu"))
        .build()
        .unwrap()
}

#[tokio::test]
async fn injected_parameters_are_not_listed_and_cannot_be_sent() {
    let server = server();
    assert!(
        find(&server, "greet")
            .arguments()
            .iter()
            .map(|argument| argument.name())
            .eq(["name"])
    );
    assert_eq!(
        get(&server, "greet", &[("name", "Bo")]).await.unwrap(),
        "Hello Bo None false"
    );
    let server = server.with_caller(Principal::new("ann").with_tenant("acme"));
    assert_eq!(
        get(&server, "greet", &[("name", "Bo")]).await.unwrap(),
        "Hello Bo Some(\"ann\") false"
    );
    assert_eq!(get(&server, "tenant", &[]).await.unwrap(), "acme@eu");
    let forged = get(&server, "tenant", &[("tenant", "other")]).await;
    assert!(forged.unwrap_err().contains("is not an argument"));
}

#[tokio::test]
async fn an_anonymous_caller_is_refused_before_arguments_are_discussed() {
    let server = server();
    assert_eq!(
        get(&server, "mine", &[("count", "x")]).await.unwrap_err(),
        "This prompt needs an authenticated caller."
    );
    assert!(
        server
            .complete("mine", "count", "", [("caller", "ann")])
            .await
            .is_err()
    );
    assert_eq!(
        get(&server, "tenant", &[]).await.unwrap_err(),
        "Pick a tenant first."
    );
    assert_eq!(get(&server, "maybe_tenant", &[]).await.unwrap(), "None");

    let server = server.with_caller(Principal::new("ann"));
    assert_eq!(
        complete(&server, "mine", "count", "", &[("caller", "bo")]).await,
        ["ann"]
    );
}

#[tokio::test]
async fn extensions_come_from_the_request() {
    assert!(get(&server(), "request", &[]).await.is_err());
    let server = server().with_caller(Caller::default().with_extension(RequestId(7)));
    assert_eq!(get(&server, "request", &[]).await.unwrap(), "7 None");
}

#[test]
fn missing_state_is_found_through_aliases_and_an_authors_own_types() {
    let error = builder().build().unwrap_err().to_string();
    assert!(
        error.contains("Greeting") && error.contains("Regions") && !error.contains("Absent"),
        "{error}"
    );
}
