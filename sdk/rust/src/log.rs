//! The mod's log. This target's `println!` goes nowhere, so lines leave through WASI.

use crate::{batch, host};
use std::fmt::Arguments;

const STANDARD_OUTPUT: u32 = 1;
const STANDARD_ERROR: u32 = 2;

/// Writes a line to the mod's log. It takes what `format!` takes.
#[macro_export]
macro_rules! log {
    ($($format:tt)+) => {
        $crate::__private::log_line(::std::format_args!($($format)+))
    };
}

/// What [`log!`] expands to.
pub fn log_line(line: Arguments) {
    write_line(STANDARD_OUTPUT, line);
}

pub(crate) fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        let place = panic.location().map(ToString::to_string);
        let place = place.unwrap_or_default();
        let within = match batch::RUNNING.get() {
            function if function.is_empty() || function.ends_with("{{closure}}") => String::new(),
            function => format!(" (in {function})"),
        };
        write_line(
            STANDARD_ERROR,
            format_args!("panicked at {place}: {message}{within}"),
        );
    }));
}

fn write_line(descriptor: u32, line: Arguments) {
    let text = format!("{line}\n");
    let piece = [text.as_ptr().expose_provenance(), text.len()];
    // SAFETY: the host reads the one piece, and writes only the count.
    unsafe { host::fd_write(descriptor, &piece, 1, &mut 0) };
}
