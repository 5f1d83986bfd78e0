use std::{
    fs::File,
    io::{Read, Write},
    process::{Child, Command},
    sync::mpsc,
    time::Duration,
};

use rustix::{
    pty::{self, OpenptFlags},
    termios::{Winsize, tcsetwinsize},
};

use crate::{assert_has, fixture, review};

/// A program on a pseudo-terminal.
struct Terminal {
    child: Child,
    keyboard: File,
    output: mpsc::Receiver<u8>,
}

impl Terminal {
    fn start(mut command: Command) -> Self {
        let keyboard = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&keyboard, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&keyboard).unwrap();
        pty::unlockpt(&keyboard).unwrap();
        let size = Winsize {
            ws_row: 24,
            ws_col: 60,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        let name = pty::ptsname(&keyboard, []).unwrap().into_string().unwrap();
        let device = || File::options().read(true).write(true).open(&name).unwrap();
        let open = device();
        tcsetwinsize(&open, size).unwrap();
        let child = command
            .stdin(open)
            .stdout(device())
            .stderr(device())
            .spawn()
            .unwrap();
        let keyboard = File::from(keyboard);
        let screen = std::io::BufReader::new(keyboard.try_clone().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            screen
                .bytes()
                .map_while(Result::ok)
                .try_for_each(|byte| sender.send(byte))
        });
        Self {
            child,
            keyboard,
            output,
        }
    }

    /// What is shown up to and including `text`.
    #[track_caller]
    fn until(&mut self, text: &str) -> String {
        let mut shown = Vec::new();
        while !shown.ends_with(text.as_bytes()) {
            match self.output.recv_timeout(Duration::from_secs(60)) {
                Ok(byte) => shown.push(byte),
                Err(_) => panic!("no {text:?} in {:?}", String::from_utf8_lossy(&shown)),
            }
        }
        String::from_utf8(shown).unwrap()
    }

    #[track_caller]
    fn answer(&mut self, field: &str, keys: &str) -> String {
        let shown = self.until(&format!("{field}: "));
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        shown
    }

    fn status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn without_colour(catalog: &str, arguments: &[&str]) -> Terminal {
    let mut command = fixture(catalog, arguments);
    command.env("NO_COLOR", "1");
    Terminal::start(command)
}

#[test]
fn text_cannot_drive_the_terminal() {
    let text = "text=\u{1b}]0;title\u{7}\u{9b}2J\rover\u{202e}end";
    let spelt = "\\u001b]0;title\\u0007\\u009b2J\\u000dover\\u202eend\r\n";
    assert_eq!(
        without_colour("plain", &["get", "echo", text]).until("\n"),
        spelt
    );

    let json = without_colour("plain", &["get", "echo", text, "--json"]).until("\r\n");
    assert!(
        json.trim_end()
            .chars()
            .all(|c| c.is_ascii() && !c.is_control()),
        "{json:?}"
    );
    let result: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        result["messages"][0]["content"]["text"],
        text["text=".len()..]
    );

    let shown = without_colour("plain", &["show", "日本語"]).until("letters.");
    assert_eq!(shown, "日本語\r\nWide \\u001b[2J letters.");
}

#[test]
fn a_terminal_gets_colour() {
    let shown = Terminal::start(fixture("plain", &["list"])).until("Count to two.");
    assert_has(&shown, &["\u{1b}[1mcount\u{1b}[0m"]);
}

#[test]
fn questions_are_asked_until_the_answers_fit() {
    let mut terminal = without_colour("asking", &["get", "logs"]);
    assert_has(
        &terminal.answer("hours", "99\n"),
        &["Which time window?", "How far back to look."],
    );
    assert_has(
        &terminal.answer("hours", "6\n"),
        &["must be a whole number from 1 to 48"],
    );
    terminal.answer("levels", "warn\n");
    terminal.answer("note", "\n");
    terminal.answer("brief", "n\n");
    terminal.until("6 [Warn] None false\r\n");
    assert_eq!(terminal.status(), Some(0));

    let mut terminal = without_colour("asking", &["get", "address"]);
    terminal.answer("ip", "nowhere\n");
    assert_has(&terminal.answer("ip", "127.0.0.1\n"), &["did not accept"]);
    assert_eq!(terminal.status(), Some(0));
}

#[test]
fn a_question_can_be_declined_or_cancelled() {
    for (keys, outcome) in [("/decline\n", "was declined"), ("\u{4}", "was cancelled")] {
        let mut terminal = without_colour("asking", &["get", "greet"]);
        terminal.answer("name", keys);
        terminal.until(outcome);
        assert_eq!(terminal.status(), Some(1));
    }
}

#[test]
fn a_list_fits_the_terminal() {
    let mut list = review(&["list"]);
    list.env("NO_COLOR", "1");
    assert_has(
        &Terminal::start(list).until("...\r\n"),
        &["bugs and style.\r\n", "  Write a commit message for a ..."],
    );
}
