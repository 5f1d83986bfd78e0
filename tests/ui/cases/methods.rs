use mcp_prompt::{prompt, prompts};

struct Counter(u32);

#[prompts]
impl Counter {
    #[prompt]
    fn changes(&mut self, #[arg(default = 1)] step: u32) -> String { self.0 += step; todo!() }

    #[prompt]
    fn consumes(self) -> String { todo!() }

    #[prompt(titel = "A")]
    fn misspelt(&self, #[arg(complete = self.nothing())] _a: &str) -> String { todo!() }

    #[prompt]
    const NOT_A_METHOD: u8 = 1;

    #[prompt(title = Self::ABSENT)]
    fn absent(&self) -> String { todo!() }
}

struct Generic<T>(T);

#[prompts]
impl<T> Generic<T> {
    #[prompt]
    fn one(&self, /** Text. */ _a: &str) -> String { todo!() }

    #[prompt]
    fn two(&self) -> String { todo!() }
}

trait Review {
    fn review(&self, code: &str) -> String;
}

#[prompts]
impl Review for Counter {
    #[prompt]
    fn review(&self, #[arg(max_len = 9)] code: &str) -> String { code.into() }
}

#[prompts]
fn not_an_impl() -> String { todo!() }

// The methods are still there for their callers.
fn main() {
    let _: String = Counter(0).changes(Counter::NOT_A_METHOD.into());
    let _: String = Generic(0).one("a");
    let _: String = Counter(0).review(&not_an_impl());
}
