//! Reads numbers, and the vectors, spans and colours that are made of them.

use super::Reader;
use crate::document::syntax::{Bracket, Node};
use crate::{Document, Field};

impl Reader<'_> {
    /// Reads a finite number. One outside the field's range is reported but still returned, so that the editor shows
    /// what the file says.
    pub(super) fn read_number(&mut self, document: &Document, field: &Field, node: &Node) -> Option<f32> {
        // RON allows underscores between digits, and a type as a suffix.
        let literal = document.text_of(node).replace('_', "");
        let digits = literal.trim_end_matches("f32").trim_end_matches("f64");
        let number = match digits.parse::<f32>() {
            Ok(number) if number.is_finite() => number,
            Ok(_) | Err(_) => {
                self.report_mismatch(document, node, "a finite number, such as `0.5`");
                return None;
            }
        };

        if let Some(message) = field.range_error(number) {
            self.report(document, node.span.start, message);
        }
        Some(number)
    }

    /// Reads a whole number, which may be written as `3`, `3.0` or `3e2`.
    pub(super) fn read_integer(&mut self, document: &Document, field: &Field, node: &Node) -> Option<u32> {
        // An `f64` holds every `u32` exactly, which an `f32` does not.
        let digits = document.text_of(node).replace('_', "");
        let whole = match digits.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 => number,
            Ok(_) | Err(_) => {
                self.report_mismatch(document, node, "a whole number");
                return None;
            }
        };

        // The range is checked as it is for any other number.
        self.read_number(document, field, node)?;
        Some(whole as u32)
    }

    pub(super) fn read_vector(
        &mut self,
        document: &Document,
        field: &Field,
        count: usize,
        node: &Node,
    ) -> Option<Vec<f32>> {
        let expected = format!("{count} numbers in round brackets");
        self.read_tuple(document, field, node, count, &expected)
    }

    pub(super) fn read_span(&mut self, document: &Document, field: &Field, node: &Node) -> Option<Vec<f32>> {
        let expected = "a lowest and a highest number, like `(1.0, 2.0)`";
        let bounds = self.read_tuple(document, field, node, 2, expected)?;

        // As with a number that is out of range, the bounds are reported but kept.
        if bounds[0] > bounds[1] {
            self.report_mismatch(document, node, "the lower number first");
        }
        Some(bounds)
    }

    pub(super) fn read_color(&mut self, document: &Document, field: &Field, node: &Node) -> Option<Vec<f32>> {
        let expected = "red, green, blue and alpha from 0 to 1, like `(1.0, 0.5, 0.0, 1.0)`";
        self.read_tuple(document, field, node, 4, expected)
    }

    /// Reads exactly `count` numbers in round brackets. `expected` describes them for an error message.
    fn read_tuple(
        &mut self,
        document: &Document,
        field: &Field,
        node: &Node,
        count: usize,
        expected: &str,
    ) -> Option<Vec<f32>> {
        let group = self.expect_group(document, node, Bracket::Round, expected)?;
        let items = &group.items;
        if items.len() != count || group.name.is_some() || group.has_keys() {
            // In `(1,5, 2, 3)`, a decimal comma has split one number into two.
            let has_split_number = items.len() > count && items.windows(2).any(|pair| pair[0].touches(&pair[1]));
            let hint = if has_split_number {
                " (with decimal points, not decimal commas)"
            } else {
                ""
            };
            self.report_mismatch(document, node, &format!("{expected}{hint}"));
            return None;
        }

        // Carry on past a bad number, so that each one is reported.
        let mut numbers = Vec::with_capacity(count);
        for item in items {
            if let Some(number) = self.read_number(document, field, &item.value) {
                numbers.push(number);
            }
        }
        if numbers.len() == count { Some(numbers) } else { None }
    }
}
