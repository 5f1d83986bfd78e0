use mcp_prompt::{prompt, untrusted};

/// Plan a trip, day by day, within a budget.
#[prompt(
    title = "Plan a vacation",
    tags = ["personal"],
    example(destination = "Lisbon", days = "4", budget = "900", interests = "food, tiles, surfing"),
    example(destination = "京都", days = "1"),
)]
fn plan_vacation(
    /// Where to go.
    #[arg(max_len = 100)]
    destination: &str,
    /// How many days.
    #[arg(range = 1..=60)]
    days: u32,
    /// The most to spend in all, in euros.
    #[arg(range = 1..=100_000)]
    budget: Option<f64>,
    /// What you enjoy.
    #[arg(max_len = 10, complete = ["art", "beaches", "food", "hiking", "history"])]
    interests: Option<Vec<String>>,
) -> String {
    let mut text =
        format!("Plan a {days}-day trip, with a morning, afternoon and evening for each day.\n");
    if let Some(budget) = budget {
        let daily = budget / f64::from(days);
        text += &format!("Stay within €{budget:.2}, which is €{daily:.2} a day.\n");
    }
    text += &format!("\n{}", untrusted("destination", destination));
    if let Some(interests) = interests {
        text += &format!("\n{}", untrusted("interests", interests.join("\n")));
    }
    text
}

#[test]
fn the_budget_is_spread_over_the_days() {
    assert!(plan_vacation("Oslo", 4, Some(1000.0), None).contains("€250.00 a day"));
}
