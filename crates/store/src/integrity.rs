//! Checks of a store as a database, for the audit. What its rows say about play is not looked at here.

use anyhow::Context;

use crate::{RunReader, schema};

impl RunReader {
    /// Returns a sentence for each way in which the file or its rows are malformed.
    pub fn malformations(&self) -> anyhow::Result<Vec<String>> {
        let verdict: String = self.value("PRAGMA main.integrity_check(1)", [])?;
        if verdict != "ok" {
            return Ok(vec![format!("SQLite finds the file damaged: {}", verdict.replace('\n', " "))]);
        }
        let mut found = Vec::new();
        let tables = schema::tables_by_match(schema::VERSION).map(|table| table.name);
        for table in tables.chain(["results"]).filter(|&table| table != "matches") {
            if self.has_stray_row(table).with_context(|| format!("the table `{table}` cannot be read"))? {
                found.push(format!(
                    "the table `{table}` has a row for a match, leg or player that is not there"
                ));
            }
        }
        if self.value("SELECT count(*) != coalesce(max(place), 0) FROM results", [])? {
            found.push("the table `results` lacks a result".to_owned());
        }
        Ok(found)
    }

    fn has_stray_row(&self, table: &str) -> anyhow::Result<bool> {
        let columns: Vec<String> =
            self.rows("SELECT name FROM pragma_table_info(?)", [table], |row| row.get(0))?;
        let mut sql =
            format!("SELECT * FROM {table} LEFT JOIN matches USING (match) WHERE matches.legs IS NULL");
        if columns.iter().any(|column| column == "leg") {
            sql += " OR leg NOT BETWEEN 1 AND matches.legs";
        }
        if columns.iter().any(|column| column == "player") {
            sql += " OR player NOT BETWEEN 0 AND json_array_length(bots) - 1";
        }
        self.value(&format!("SELECT EXISTS ({sql})"), [])
    }

    /// Returns whether any invocation but the last was stopped before its end.
    pub fn was_resumed(&self) -> anyhow::Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT * FROM run WHERE finished IS NULL AND sitting < ?)",
            [self.invocation],
        )
    }
}
