//! Refusing a template whose syntax tree would overflow the stack, and so end the process.
//!
//! The parser limits nested brackets and blocks. It does not limit a chain such as `a | b | c`, or
//! one of `elif`s, though each link is a level of the tree.

use minijinja::machinery::{Token, tokenize};

const MOST_LINKS: usize = 500;

/// The line on which a chain gets too long, and what to tell the author.
pub(super) fn check(text: &str) -> Result<(), (usize, String)> {
    if text.len() < 2 * MOST_LINKS {
        return Ok(());
    }
    let (mut elifs, mut in_tag) = (0, 0);
    for (token, span) in tokenize(text, false, Default::default()).map_while(Result::ok) {
        match token {
            Token::BlockStart | Token::VariableStart => in_tag = 0,
            Token::Ident("elif") => elifs += 1,
            // Lists and maps of data may have any length.
            Token::Str(_) | Token::String(_) | Token::Int(_) | Token::Float(_) => {}
            Token::Comma | Token::Colon | Token::BraceOpen | Token::BraceClose => {}
            _ => in_tag += 1,
        }
        if elifs + in_tag > MOST_LINKS {
            let text = format!(
                "the names and operators of this tag, with the `elif`s before it, are over the \
                 limit of {MOST_LINKS}; split it up, or look the value up in a map"
            );
            return Err((span.start_line.into(), text));
        }
    }
    Ok(())
}
