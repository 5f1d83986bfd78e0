//! However a stream is cut into reads, each line gets what it would get alone, and a line over the
//! limit gets one refusal.
#![no_main]

use std::{
    io,
    pin::Pin,
    sync::LazyLock,
    task::{Context, Poll},
};

use mcp_prompt::Server;
use mcp_prompt_fuzz::run;
use mcp_prompt_wire::{messages::assert_error, named, stream::transcript};
use tokio::io::{AsyncRead, ReadBuf};

const LIMIT: usize = 48;

static SERVER: LazyLock<Server> = LazyLock::new(|| {
    let builder = Server::builder("lines", "1").without_registered();
    let builder = builder.limits(|limits| limits.message_bytes = LIMIT);
    builder.prompt(named("only")).build().unwrap()
});

struct Pieces<'a> {
    rest: &'a [u8],
    sizes: [u8; 2],
}

impl AsyncRead for Pieces<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.sizes.reverse();
        let size = usize::from(self.sizes[0]).pow(2) + 1;
        let size = size.min(self.rest.len()).min(buffer.remaining());
        buffer.put_slice(self.rest.split_off(..size).unwrap());
        Poll::Ready(Ok(()))
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&sizes, data)) = data.split_first_chunk() else {
        return;
    };
    // The byte 0xFF stands for a long run, so that short inputs cross the read buffer's end.
    let mut parts = data.splitn(3, |&byte| byte == 0xFF);
    let mut input = parts.next().unwrap().to_vec();
    for part in parts {
        input.resize(
            input.len() + usize::from(sizes[0].min(sizes[1])) * 300,
            b'x',
        );
        input.extend(part);
    }

    let pieces = Pieces {
        rest: &input,
        sizes,
    };
    let mut replies = run(transcript(&SERVER, pieces)).into_iter();
    for line in input.split(|&byte| byte == b'\n') {
        if line.strip_suffix(b"\r").unwrap_or(line).len() > LIMIT {
            assert_error(&replies.next().unwrap(), -32600, "limit of 48 bytes");
        } else {
            for alone in run(transcript(&SERVER, line)) {
                assert_eq!(replies.next(), Some(alone));
            }
        }
    }
    assert_eq!(replies.next(), None);
});
