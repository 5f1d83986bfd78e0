//! An answer for whoever looks for `Message::system`.

use super::probe::refusal;
use crate::model::content::Message;

impl Message {
    #[doc(hidden)]
    pub fn system(_: impl SystemRole) -> Self {
        Self::user("")
    }
}

refusal! {
    #[diagnostic::on_unimplemented(
        message = "MCP has no system role, since the host owns the system prompt",
        label = "put instructions in `Message::user`"
    )]
    trait SystemRole;
}
