//! Tables, and the CSV that they are exported as.

/// Without this at its start, Excel does not read a CSV file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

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

impl Table {
    /// The table as a CSV file, in UTF-8.
    pub fn csv(&self) -> Result<Vec<u8>, csv::Error> {
        let mut writer = csv::Writer::from_writer(BYTE_ORDER_MARK.as_bytes().to_vec());
        writer.write_record(self.headings.iter().map(|heading| escape_formula(heading)))?;
        for row in &self.rows {
            writer.write_record(row.iter().map(Cell::to_field))?;
        }
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

impl Cell {
    fn to_field(&self) -> String {
        match self {
            Self::Text(text) => escape_formula(text),
            // What was measured in single precision is written without the noise of widening it.
            Self::Number(number) if f64::from(*number as f32) == *number => (*number as f32).to_string(),
            Self::Number(number) => number.to_string(),
        }
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
fn escape_formula(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_numbers_stay_numbers() {
        let row = |name: &str| vec![Cell::Text(name.to_owned()), Cell::Number((-0.1_f32).into())];
        let table = Table {
            name: String::new(),
            headings: vec!["@name".into(), "m/s²".into()],
            rows: vec![row("=1+1"), row("a, \"b\"\nc"), row(" -x")],
        };

        let csv = String::from_utf8(table.csv().unwrap()).unwrap();

        assert_eq!(
            csv,
            "\u{feff}'@name,m/s²\n'=1+1,-0.1\n\"a, \"\"b\"\"\nc\",-0.1\n' -x,-0.1\n"
        );
    }
}
