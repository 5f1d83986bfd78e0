//! The prompts. Their tenant comes from the token, so no argument can name another.

use mcp_prompt::{
    Context, Inject, Message, Principal, PromptError, Ranked, ResourceLink, prompt, prompts,
    untrusted,
};

use crate::{api::Links, database::Database};

struct Tenant(String);

impl Inject for Tenant {
    fn inject(context: &Context) -> Result<Self, PromptError> {
        let tenant = context.principal().and_then(Principal::tenant);
        let tenant = tenant.ok_or_else(|| PromptError::invalid("Your token names no tenant."))?;
        Ok(Self(tenant.to_owned()))
    }
}

pub struct Incidents {
    pub database: Database,
    pub links: Links,
}

#[prompts]
impl Incidents {
    /// Explain an incident from its log.
    #[prompt(title = "Explain an incident", scopes = ["incidents:read"])]
    async fn incident(
        &self,
        Tenant(tenant): Tenant,
        /// The incident's number. Type part of its title to find it.
        #[arg(complete = Ranked(self.database.search(&tenant, typed).await?))]
        id: u32,
    ) -> Result<[Message; 2], PromptError> {
        let incident = self.database.incident(&tenant, id).await?;
        let incident =
            incident.ok_or_else(|| PromptError::invalid("There is no such incident."))?;
        // A link grants nothing: whoever follows it is checked again.
        let log = ResourceLink::new(self.links.to_log(&tenant, id), format!("incident-{id}.log"))
            .with_mime_type("text/plain")
            .with_size(incident.log.len() as u64);
        let request = format!(
            "Read the linked log. Say what failed first, what followed from it, and what to check next.\n\n{}",
            untrusted("incident title", incident.title)
        );
        Ok([Message::user(request), Message::user(log)])
    }
}
