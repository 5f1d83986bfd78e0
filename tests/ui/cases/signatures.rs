use mcp_prompt::prompt;

struct Reviews;

impl Reviews {
    #[prompt]
    fn method(&self) -> String { todo!() }
}

#[prompt]
fn generic<T: ToString>(_a: T) -> String { todo!() }

#[prompt]
fn hidden_generic(_a: impl ToString) -> String { todo!() }

#[prompt]
unsafe fn not_safe() -> String { todo!() }

#[prompt]
fn lives_forever(_a: &'static str) -> String { todo!() }

#[prompt]
struct NotAFunction;

#[prompt]
fn no_name(_: u32) -> String { todo!() }

#[prompt]
fn returns_a_number() -> u32 { todo!() }

#[prompt]
async fn returns_nothing() {}

#[prompt]
fn returns_a_result_of_a_number() -> Result<u32, std::io::Error> { todo!() }

fn main() {
    let _: String = Reviews.method();
}
