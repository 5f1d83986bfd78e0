use mcp_prompt::{PromptError, Rendered, template};

/// How the team writes. It is no prompt itself: the prompts call it, and the lock records it.
pub fn house_style(readers: &str) -> Result<Rendered, PromptError> {
    template!("examples/team/prompts/house-style.md", readers)
}

#[test]
fn it_names_the_readers() {
    assert!(
        house_style("analysts")
            .unwrap()
            .text()
            .contains("for analysts.")
    );
}

#[tokio::test]
async fn the_lock_notices_an_edit_to_it() {
    let entry = "\"examples/team/prompts/house-style.md\" = \"";
    let stale = include_str!("prompts.lock").replace(entry, &format!("{entry}0"));
    let path = std::env::temp_dir().join(format!("team-{}.lock", std::process::id()));
    std::fs::write(&path, stale).unwrap();
    let checked = crate::server().unwrap().check_lock(&path).await;
    std::fs::remove_file(path).unwrap();
    let report = checked.unwrap_err().to_string();
    assert!(
        report.contains("house-style.md\n  compatible: the template"),
        "{report}"
    );
}
