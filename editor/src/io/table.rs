//! Tables, and the CSV that they are exported as.

#[derive(Clone, Debug)]
pub enum Cell {
    Text(String),
    Number(f64),
}

#[derive(Clone, Debug)]
pub struct Table {
    /// What its file is called unless the designer says otherwise.
    pub name: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Cell {
    fn written(&self) -> String {
        match self {
            // A spreadsheet would run it as a formula.
            Self::Text(text)
                if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) =>
            {
                format!("'{text}")
            }
            Self::Text(text) => text.clone(),
            // What was measured in single precision is written without the noise of widening it.
            Self::Number(number) if f64::from(*number as f32) == *number => (*number as f32).to_string(),
            Self::Number(number) => number.to_string(),
        }
    }
}

impl Table {
    /// UTF-8 with a byte order mark, without which Excel misreads it.
    pub fn csv(&self) -> Result<Vec<u8>, csv::Error> {
        let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        let headings: Vec<_> = self.headings.iter().cloned().map(Cell::Text).collect();
        std::iter::once(&headings)
            .chain(&self.rows)
            .try_for_each(|row| writer.write_record(row.iter().map(Cell::written)))?;
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_numbers_stay_numbers() {
        let rows = ["=1+1", "a, \"b\"\nc", " -x"]
            .map(|name| vec![Cell::Text(name.to_owned()), Cell::Number((-0.1_f32).into())]);
        let table = Table {
            name: String::new(),
            headings: vec!["@name".into(), "m/s²".into()],
            rows: rows.into(),
        };
        let expected = "\u{feff}'@name,m/s²\n'=1+1,-0.1\n\"a, \"\"b\"\"\nc\",-0.1\n' -x,-0.1\n";
        assert_eq!(String::from_utf8(table.csv().unwrap()).unwrap(), expected);
    }
}
