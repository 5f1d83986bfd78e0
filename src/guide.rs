//! The manual. Start with [`writing_prompts`].
//!
//! Every page is here whichever features are on, and says which one it needs.

/// A module for each page of `docs/`, under a sentence that says what it is about.
macro_rules! pages {
    ($($(#[$about:meta])* $module:ident = $file:literal;)*) => {$(
        $(#[$about])*
        #[doc = mcp_prompt_macros::manual_page!($file)]
        pub mod $module {}
    )*};
}

pages! {
    /// Results, errors, state, and prompts made at run time.
    writing_prompts = "writing-prompts";
    /// The types of argument, and the text that each accepts.
    arguments = "arguments";
    /// Every key of `#[prompt]` and `#[arg]`.
    attributes = "attributes";
    /// Enums as arguments.
    choices = "choices";
    /// Structs of arguments that several prompts take.
    shared_arguments = "shared-arguments";
    /// Prompts as methods of a service.
    methods = "methods";
    /// Suggesting values while the user types.
    completion = "completion";
    /// Prompt text in templates that the compiler checks.
    templates = "templates";
    /// Serving a folder of Markdown prompts.
    files = "files";
    /// Serving skills.
    skills = "skills";
    /// Questions to the user, and progress.
    asking_for_input = "asking-for-input";
    /// What each host does with a prompt, and how results are fitted to it.
    hosts = "hosts";
    /// HTTP, callers, visibility, a live catalog, traces, audit and tools.
    #[cfg(not(doctest))] // `examples/service` has the dependencies to test it.
    services = "services";
    /// Serving behind a load balancer.
    replicas = "replicas";
    /// The commands of `run_cli()`.
    command_line = "command-line";
    /// Tests, `check` and `lock`.
    testing = "testing";
    /// The format of `prompts.lock`.
    lock_format = "lock-format";
    /// What is enforced, what is left to you and the host, and the limits.
    security = "security";
    /// Revisions, errors and conformance.
    protocol = "protocol";
    /// Figures, and their method.
    performance = "performance";
    /// The adapter for rmcp, and moving prompts over.
    #[cfg(not(doctest))] // The adapter's crate tests it.
    from_rmcp = "from-rmcp";
}
