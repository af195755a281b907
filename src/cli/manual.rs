//! `evotutor completions` and `evotutor manual`

use super::{Arguments, Outcome, write_out};
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use std::io::{self, Write};

pub fn completions(shell: Shell) -> Outcome {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = vec![];
    clap_complete::generate(shell, &mut Arguments::command(), "evotutor", &mut script);
    write_out(|out| out.write_all(&script))
}

/// One page, with a section for each command.
pub fn page() -> Outcome {
    let (program, man) = (Arguments::command(), Man::new(Arguments::command()));
    write_out(|out| {
        man.render_title(out)?;
        man.render_name_section(out)?;
        man.render_synopsis_section(out)?;
        man.render_description_section(out)?;
        man.render_options_section(out)?;
        commands(&program, "evotutor", out)
    })
}

fn commands(parent: &Command, parents_name: &str, out: &mut dyn Write) -> io::Result<()> {
    for command in parent.get_subcommands() {
        let name = format!("{parents_name} {}", command.get_name());
        let (man, mut roff) = (Man::new(command.clone().bin_name(&name).disable_help_flag(true)), vec![]);
        man.render_synopsis_section(&mut roff)?;
        man.render_description_section(&mut roff)?;
        man.render_options_section(&mut roff)?;
        writeln!(out, ".SH {}", name.to_uppercase())?;
        for line in String::from_utf8_lossy(&roff).lines() {
            writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
        commands(command, &name, out)?;
    }
    Ok(())
}
