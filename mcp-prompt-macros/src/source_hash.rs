//! A hash of a prompt's source that formatting does not change.
//!
//! Tokens already lack whitespace and plain comments. This also takes out the punctuation that
//! rustfmt adds and removes as lines wrap.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use sha2::{Digest, Sha256};
use syn::Lit;

use crate::tokens::is_mark;

/// Keywords after which parentheses are a tuple, not a call.
const BEFORE_EXPRESSION: [&str; 10] = [
    "return", "break", "in", "let", "match", "if", "while", "for", "mut", "as",
];

/// The SHA-256, in hex, of the source and of the files that it renders.
pub fn hash<'a>(source: TokenStream, files: impl IntoIterator<Item = &'a str>) -> String {
    let mut words = Words::default();
    words.add_all(&flat(source));
    let mut hash = Sha256::new();
    let mut add = |text: &str| {
        hash.update((text.len() as u64).to_le_bytes());
        hash.update(text);
    };
    words.0.iter().for_each(|word| add(word));
    files.into_iter().for_each(add);
    hash.finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Without the invisible groups around `macro_rules!` fragments.
fn flat(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |tree| match tree {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => flat(group.stream()),
        other => vec![other],
    };
    tokens.into_iter().flat_map(open).collect()
}

#[derive(Default)]
struct Words(Vec<String>);

impl Words {
    fn ends_with(&self, words: &[&str]) -> bool {
        self.0.len() >= words.len() && self.0[self.0.len() - words.len()..] == *words
    }

    fn push(&mut self, word: &str) {
        self.0.push(word.to_owned());
    }

    fn drop_comma(&mut self) {
        self.0.pop_if(|last| last == ",");
    }

    /// After a block, a match arm's comma is optional.
    fn comma(&mut self) {
        if !self.ends_with(&["}"]) && !self.ends_with(&[","]) {
            self.push(",");
        }
    }

    fn follows_operand(&self) -> bool {
        self.0.last().is_some_and(|last| match last.as_str() {
            ")" | "]" | "!" | "?" => true,
            ">" => !self.ends_with(&["=", ">"]) && !self.ends_with(&["-", ">"]),
            word => {
                word.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '"'))
                    && !BEFORE_EXPRESSION.contains(&word)
            }
        })
    }

    fn add_all(&mut self, trees: &[TokenTree]) {
        for (at, tree) in trees.iter().enumerate() {
            let next = trees.get(at + 1);
            match tree {
                TokenTree::Group(group) => self.add_group(group, next),
                TokenTree::Ident(ident) => self.0.push(ident.to_string()),
                // `pair.0.1` is lexed as a float, and `pair.0 .1` is not.
                TokenTree::Literal(literal) if self.ends_with(&["."]) => {
                    for (index, field) in literal.to_string().split('.').enumerate() {
                        self.0.extend((index > 0).then(|| ".".to_owned()));
                        self.push(field);
                    }
                }
                TokenTree::Literal(literal) => self.0.push(match Lit::new(literal.clone()) {
                    Lit::Str(text) if self.ends_with(&["doc", "="]) => {
                        format!("\"{}", text.value().trim_end())
                    }
                    // By value, since the indentation after a `\` is not part of it.
                    Lit::Str(text) => format!("\"{}", text.value()),
                    _ => literal.to_string(),
                }),
                TokenTree::Punct(punct) => match punct.as_char() {
                    ',' => self.comma(),

                    '|' if punct.spacing() == Spacing::Alone && is_leading_vert(trees, at) => {}
                    // `a && b` is not `a & &b`.
                    '&' if punct.spacing() == Spacing::Joint
                        && next.is_some_and(|next| is_mark(next, '&'))
                        && self.follows_operand() =>
                    {
                        self.push("&&");
                    }
                    mark => {
                        if mark == '>' {
                            self.drop_comma();
                        }
                        self.0.push(mark.to_string());
                    }
                },
            }
        }
    }

    fn add_group(&mut self, group: &Group, next: Option<&TokenTree>) {
        let mut inner = flat(group.stream());
        let (open, close) = match group.delimiter() {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Parenthesis if !self.ends_with(&["vec", "!"]) => ("(", ")"),
            _ => ("[", "]"),
        };
        if open == "{" {
            drop_semicolon_after_jump(&mut inner);
            let is_arm = self.ends_with(&["=", ">"]);
            let is_closure = self.ends_with(&["|"])
                && next.is_none_or(|next| is_mark(next, ',') || is_mark(next, ';'));
            if (is_arm || is_closure)
                && !inner.is_empty()
                && !inner.iter().any(|tree| is_mark(tree, ';'))
            {
                self.add_all(&inner);
                if is_arm {
                    self.comma();
                }
                return;
            }
        }
        let is_tuple_of_one = open == "("
            && !self.follows_operand()
            && inner
                .iter()
                .position(|tree| is_mark(tree, ','))
                .is_some_and(|at| at + 1 == inner.len());
        self.push(open);
        self.add_all(&inner);
        self.drop_comma();
        self.push(if is_tuple_of_one { ",)" } else { close });
    }
}

/// Whether this is the optional `|` before the first pattern of a match arm.
fn is_leading_vert(trees: &[TokenTree], at: usize) -> bool {
    let pattern = trees[at..]
        .split(|tree| is_mark(tree, ','))
        .next()
        .unwrap_or_default();
    let has_arrow = |trees: &[TokenTree]| {
        trees
            .windows(2)
            .any(|pair| is_mark(&pair[0], '=') && is_mark(&pair[1], '>'))
    };
    // In `A { .. } | B => ..` the braces end a pattern, not an arm.
    let before = trees[..at]
        .rsplit(|tree| is_mark(tree, ','))
        .next()
        .unwrap_or_default();
    let follows_block = matches!(before, [.., equals, arrow, TokenTree::Group(_)] if is_mark(equals, '=') && is_mark(arrow, '>'));
    (before.is_empty() || follows_block) && has_arrow(pattern)
}

/// `{ return x; }` and `{ return x }` are the same.
fn drop_semicolon_after_jump(block: &mut Vec<TokenTree>) {
    let Some((last, before)) = block.split_last() else {
        return;
    };
    let is_jump = |tree: &TokenTree| matches!(tree, TokenTree::Ident(word) if word == "return" || word == "break" || word == "continue");
    let statement = before
        .rsplit(|tree| is_mark(tree, ';'))
        .next()
        .unwrap_or_default();
    if is_mark(last, ';') && statement.iter().any(is_jump) {
        block.pop();
    }
}

#[cfg(test)]
mod tests {
    fn hash(source: &str) -> String {
        super::hash(source.parse().unwrap(), [])
    }

    #[test]
    fn formatting_changes_nothing() {
        let pairs = [
            ("f(a, b)", "f(\r\n a, // first\r\n b,\r\n)"),
            ("fn f(a: Map<A, B>) {}", "fn f(a: Map<A, B,>,) {}"),
            ("(a, b)", "(a, b,)"),
            ("S { a }", "S { a, }"),
            ("x.map(|a| a + 1)", "x.map(|a| { a + 1 },)"),
            ("let f = || g();", "let f = || { g() };"),
            (
                "match x { A => a(), B => b }",
                "match x { A => { a() } B => b, }",
            ),
            (
                "match x { A => S { a }, B => b }",
                "match x { A => { S { a } } B => b }",
            ),
            (
                "match x { A => return a, }",
                "match x { A => { return a; } }",
            ),
            ("match x { | A => a }", "match x { A => a }"),
            ("let A = x else { return };", "let A = x else { return; };"),
            ("vec!(1)", "vec![1]"),
            ("a.0.1", "a.0\n.1"),
            ("\"a \\\n b\"", "\"a \\\n        b\""),
            ("Vec<Vec<A> >", "Vec<Vec<A>>"),
            ("/// a \nfn f() {}", "/// a\nfn f() {}"),
        ];
        for (one, other) in pairs {
            assert_eq!(hash(one), hash(other), "{one}");
        }
    }

    #[test]
    fn a_real_change_shows() {
        let pairs = [
            ("\"a b\"", "\"a  b\""),
            ("\"a\"", "a"),
            ("a b", "ab"),
            ("f(a, b)", "f(b, a)"),
            ("let x = (a,);", "let x = (a);"),
            ("match x { A => (a,) }", "match x { A => (a) }"),
            ("{ a }", "{ a; }"),
            ("a && b", "a & &b"),
            ("(a + b) * c", "a + b * c"),
            ("[a, b]", "[a; b]"),
            ("if a { b } c", "if a { b c }"),
            ("/// a\nfn f() {}", "/// b\nfn f() {}"),
        ];
        for (one, other) in pairs {
            assert_ne!(hash(one), hash(other), "{one}");
        }
        let with_files = |files: [&str; 2]| super::hash(Default::default(), files);
        assert_ne!(with_files(["ab", ""]), with_files(["a", "b"]));
    }
}
