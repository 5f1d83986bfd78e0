//! A folder of skills through rmcp's `skills-fs`, served with `--skills FOLDER`.

use rmcp::{
    ErrorData, RoleServer, ServerHandler, handler::server::skill_catalog::SkillCatalog, model::*,
    service::RequestContext,
};

pub struct Skills(pub SkillCatalog);

impl ServerHandler for Skills {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_resources();
        ServerConfig::new(capabilities.enable_skills_with_directory_read().build())
    }

    async fn list_skills(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListSkillsResult, ErrorData> {
        Ok(self.0.list_skills())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let found = self.0.read_resource(&request.uri).map(Into::into);
        found.ok_or_else(|| ErrorData::resource_not_found(request.uri, None))
    }
}
