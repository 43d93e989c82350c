//! The flags of a command that prints a table, JSON or CSV.

#[derive(clap::Args)]
pub struct FormatFlags {
    #[arg(long, value_enum, ignore_case = true, default_value_t = OutputFormat::Table)]
    format: OutputFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum OutputFormat {
    Table,
    Json,
    Csv,
}

impl FormatFlags {
    pub fn chosen(&self) -> OutputFormat {
        if self.json { OutputFormat::Json } else { self.format }
    }
}
