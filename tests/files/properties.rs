//! Random files, made of the pieces that the reader looks for.

#[path = "any_file.rs"]
mod any_file;

use crate::Folder;

const KEYS: &str = "name: |description: |argument-hint: |arguments: |scopes: |examples: |  - |  |\
                    template: jinja|type: list|default: |aliases: ";
const PIECES: &str = "a|b|é| |: |[|]|{|}|{{|}}|$|$a|$ARGUMENTS|${input:|{{args}}|'|\"|#|&a |*a|\
                      !`|`|@a.b|, |\n|\r\n|\t|\u{feff}|>|- |1";

#[tokio::test]
async fn any_file_is_served_whole_or_reported() {
    let mut random = fastrand::Rng::with_seed(17);
    let mut some = |from: &str, most| -> String {
        let pieces: Vec<_> = from.split('|').collect();
        let count = random.usize(1..=most);
        (0..count)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect()
    };
    let folder = Folder::with(&[]);
    let mut served = 0;
    for round in 0..600 {
        let mut file = String::new();
        if round % 3 > 0 {
            let lines = (0..round % 4).map(|_| some(KEYS, 1) + &some(PIECES, 4) + "\n");
            file = format!("---\n{}---\n", lines.collect::<String>());
        }
        file += &some(PIECES, 20);
        served += usize::from(any_file::check(folder.path(), file.as_bytes()).await);
    }
    assert!((200..590).contains(&served), "{served} were served");
}
