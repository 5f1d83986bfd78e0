//! Responses to requests that are turned away before the protocol sees them.

use http::{HeaderName, HeaderValue, Response, StatusCode};

use super::{ResponseBody, body::json_response};
use crate::{buffer::Buffer, rpc::RpcError};

pub(super) struct Refused(pub(super) Box<Response<ResponseBody>>);

impl Refused {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self::with_error(status, &RpcError::invalid_request(message), None)
    }

    pub(super) fn with_error(status: StatusCode, error: &RpcError, id: Option<&str>) -> Self {
        let mut json = Buffer::small();
        error.write(id, &mut json);
        Self(Box::new(json_response(status, json, None)))
    }

    pub(super) fn header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.0.headers_mut().insert(name, value);
        self
    }
}
