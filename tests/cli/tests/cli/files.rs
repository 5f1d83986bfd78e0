use crate::{Ended, Run, assert_has, fixture};

const LIMIT: usize = 1 << 20;

fn echo_file(bytes: &[u8]) -> Ended {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a=b.txt"), bytes).unwrap();
    let mut echo = fixture("plain", &["get", "echo", "--file", "text=a=b.txt"]);
    echo.current_dir(&folder).run()
}

#[test]
fn a_file_loses_only_its_byte_order_mark() {
    assert_eq!(echo_file("\u{feff} é\r\n\n".as_bytes()).ok(), " é\r\n\n");
    let mut piped = fixture("plain", &["get", "echo", "--file", "text=-"]);
    assert_eq!(piped.run_with("\u{feff}é\n".as_bytes()).ok(), "é\n");
}

#[test]
fn other_encodings_are_named() {
    let cases: [(&[u8], &str); 3] = [
        (b"one\ncaf\xe9", "line 2 is not UTF-8"),
        (b"\xff\xfeh\0i\0", "UTF-16"),
        (b"h\0i\0", "UTF-16"),
    ];
    for (bytes, cause) in cases {
        assert_has(
            &echo_file(bytes).failed(1),
            &["`text`", "a=b.txt", cause, "UTF-8"],
        );
    }
}

#[test]
fn the_limit_is_exact() {
    let full = format!("\u{feff}{}", "a".repeat(LIMIT));
    assert_eq!(echo_file(full.as_bytes()).ok().len(), LIMIT);
    let refusal = echo_file(format!("{full}é").as_bytes()).failed(1);
    assert_has(&refusal, &["over the limit of 1048576 bytes"]);
}

#[test]
fn endless_input_is_refused() {
    let mut child = fixture("plain", &["get", "echo", "--file", "text=-"])
        .spawn()
        .unwrap();
    let mut endless = std::io::Read::take(std::io::repeat(b'a'), 64 * LIMIT as u64);
    let copied = std::io::copy(&mut endless, &mut child.stdin.take().unwrap());
    assert!(copied.is_err(), "it read everything");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_missing_file_and_stdin_twice_are_refused() {
    let get = |files: &[&str]| {
        fixture("plain", &["get", "echo"])
            .args(files)
            .run()
            .failed(1)
    };
    assert_has(&get(&["--file", "text=absent.txt"]), &["absent.txt"]);
    assert_has(&get(&["--file", "a=-", "--file", "b=-"]), &["only one"]);
}
