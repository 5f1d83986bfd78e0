//! Output that is exact in a pipe, and coloured and harmless at a terminal.

use std::{
    fmt::Write as _,
    io::{self, IsTerminal, Write},
};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub(super) use crate::review::text::one_line;
use crate::review::text::push_harmless;

pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const ADDED: Style = AnsiColor::Green.on_default();
pub(super) const REMOVED: Style = AnsiColor::Red.on_default();

/// Text on its way to stdout or stderr.
pub(super) struct Screen {
    text: String,
    is_stderr: bool,
    has_colour: bool,
    /// Whether a person reads it rather than a program. Control characters are then escaped.
    is_for_person: bool,
}

impl Screen {
    pub(super) fn stdout() -> Self {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self {
            text: String::new(),
            is_stderr: false,
            has_colour,
            is_for_person: has_colour || io::stdout().is_terminal(),
        }
    }

    pub(super) fn stderr() -> Self {
        Self {
            text: String::new(),
            is_stderr: true,
            has_colour: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            is_for_person: true,
        }
    }

    pub(super) fn is_for_person(&self) -> bool {
        self.is_for_person
    }

    pub(super) fn text(&mut self, text: impl AsRef<str>) -> &mut Self {
        match self.is_for_person {
            true => push_harmless(&mut self.text, text.as_ref()),
            false => self.text.push_str(text.as_ref()),
        }
        self
    }

    pub(super) fn line(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.text(text).text("\n")
    }

    pub(super) fn styled(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let style = if self.has_colour { style } else { PLAIN };
        let _ = write!(self.text, "{style}");
        self.text(text);
        let _ = write!(self.text, "{style:#}");
        self
    }

    /// Ends the last line, unless it is ended.
    pub(super) fn end_line(&mut self) -> &mut Self {
        match self.text.is_empty() || self.text.ends_with('\n') {
            true => self,
            false => self.text("\n"),
        }
    }

    /// Aligned columns, in one style each. A column that is empty throughout is left out.
    pub(super) fn table<const N: usize>(&mut self, styles: [Style; N], rows: &[[String; N]]) {
        let rows: Vec<_> = rows
            .iter()
            .map(|row| row.each_ref().map(|cell| one_line(cell)))
            .collect();
        let widths: [_; N] = std::array::from_fn(|column| {
            let widths = rows.iter().map(|row| row[column].width());
            widths.max().unwrap_or_default()
        });
        for row in &rows {
            let mut gap = 0;
            for column in (0..N).filter(|&column| widths[column] > 0) {
                let cell = &row[column];
                if !cell.is_empty() {
                    self.text(" ".repeat(std::mem::take(&mut gap)));
                    self.styled(styles[column], cell);
                }
                gap += widths[column] - cell.width() + 2;
            }
            self.text("\n");
        }
    }

    /// Writes and forgets the text so far. A reader that has gone away is no error.
    pub(super) fn print(&mut self) -> io::Result<()> {
        // Without colour nothing needs translating, and `Never` would strip a prompt's own escapes.
        let choice = match self.has_colour {
            true => ColorChoice::Always,
            false => ColorChoice::AlwaysAnsi,
        };
        let mut stream: Box<dyn Write> = match self.is_stderr {
            true => Box::new(AutoStream::new(io::stderr(), choice)),
            false => Box::new(AutoStream::new(io::stdout(), choice)),
        };
        let written = stream.write_all(std::mem::take(&mut self.text).as_bytes());
        match written.and_then(|()| stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }
}

/// Tells the person running the command. It goes on even if nobody reads stderr.
pub(super) fn remark(style: Style, message: impl AsRef<str>) {
    let _ = Screen::stderr().styled(style, message).line("").print();
}

/// The text on one line of at most `width` columns, ending in `...` if it was cut.
pub(super) fn shortened(text: &str, width: usize) -> String {
    let line = one_line(text);
    if line.width() <= width {
        return line;
    }
    let mut used = "...".len();
    let fits = |c: &char| {
        used += c.width().unwrap_or_default();
        used <= width
    };
    line.chars().take_while(fits).chain("...".chars()).collect()
}
