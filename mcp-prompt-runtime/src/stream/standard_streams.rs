//! Taking stdin and stdout away from the rest of the process, on each platform.

use std::{fs::File, io};

#[derive(Clone, Copy)]
pub(super) enum Direction {
    In,
    Out,
}

/// The real stdin and stdout, which children do not inherit. In their place the process gets the
/// null device and stderr.
#[cfg(unix)]
pub(super) fn take() -> io::Result<(File, File)> {
    use std::os::fd::AsFd;

    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input.into(), output.into()))
}

#[cfg(unix)]
pub(super) fn wait_until_ready(file: &File, direction: Direction) {
    use rustix::event::{PollFd, PollFlags, poll};

    let events = match direction {
        Direction::In => PollFlags::IN,
        Direction::Out => PollFlags::OUT,
    };
    // Whatever went wrong, the next read or write reports it.
    let _ = poll(&mut [PollFd::new(file, events)], None);
}

#[cfg(windows)]
pub(super) fn take() -> io::Result<(File, File)> {
    use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle};

    use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};

    let input = io::stdin().as_handle().try_clone_to_owned()?;
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    let null = File::open("NUL")?.into_raw_handle();
    for (stream, handle) in [
        (STD_INPUT_HANDLE, null),
        (STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()),
    ] {
        // SAFETY: the call only stores the handle, and both stay open for the life of the process.
        #[expect(unsafe_code, reason = "std cannot replace a standard handle")]
        if unsafe { SetStdHandle(stream, handle) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}

/// Windows cannot wait on a pipe that is in its no-wait mode.
#[cfg(windows)]
pub(super) fn wait_until_ready(_: &File, _: Direction) {
    std::thread::sleep(std::time::Duration::from_millis(1));
}

/// Whether a short write would not block.
#[cfg(unix)]
pub(super) fn has_room(file: &File) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    poll(
        &mut [PollFd::new(file, PollFlags::OUT)],
        Some(&Timespec::default()),
    ) == Ok(1)
}

/// Always false, since Windows cannot tell whether a write would block.
#[cfg(windows)]
pub(super) fn has_room(_: &File) -> bool {
    false
}

/// Enlarges a pipe to the most that Linux allows by default. It fails, harmlessly, on other files.
#[cfg(target_os = "linux")]
pub(super) fn widen(pipe: &File) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Does nothing: on other systems, only the process that makes a pipe can set its size.
#[cfg(not(target_os = "linux"))]
pub(super) fn widen(_: &File) {}
