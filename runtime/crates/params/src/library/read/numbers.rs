//! Reads numbers, and the vectors, spans and colours that are made of them.

use super::Reader;
use crate::document::syntax::{Bracket, Node, Syntax};
use crate::number_literal::{parse_f32, parse_whole};
use crate::{Document, Field};

impl Reader<'_> {
    /// Reads a finite number. One outside the field's range is reported but still returned, so that the editor shows
    /// what the file says.
    pub(super) fn read_number(&mut self, document: &Document, field: &Field, node: &Node) -> Option<f32> {
        self.read_number_from(document, field, node, document.text_of(node))
    }

    /// Reads `literal`, which is all of the text of `node` or a part of it.
    fn read_number_from(&mut self, document: &Document, field: &Field, node: &Node, literal: &str) -> Option<f32> {
        let Some(number) = parse_f32(literal).filter(|number| number.is_finite()) else {
            self.report_mismatch(document, node, "a finite number, such as `0.5`");
            return None;
        };

        if self.checks_ranges
            && let Some(message) = field.range_error(number)
        {
            self.report(document, node.span.start, message);
        }
        Some(number)
    }

    /// Reads a whole number, which may be written as `3`, `3.0` or `3e2`.
    pub(super) fn read_integer(&mut self, document: &Document, field: &Field, node: &Node) -> Option<u32> {
        let Some(whole) = parse_whole(document.text_of(node)) else {
            self.report_mismatch(document, node, "a whole number");
            return None;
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
        // These are the names that `glam` and other libraries write.
        let type_names: &[&str] = match count {
            2 => &["Vec2"],
            3 => &["Vec3", "Vec3A"],
            4 => &["Vec4", "Quat"],
            _ => &[],
        };
        self.read_tuple(document, field, node, count, type_names, &expected)
    }

    pub(super) fn read_span(&mut self, document: &Document, field: &Field, node: &Node) -> Option<Vec<f32>> {
        let bounds = self.read_bounds(document, field, node)?;

        // As with a number that is out of range, the bounds are reported but kept.
        if bounds[0] > bounds[1] {
            self.report_mismatch(document, node, "the lower number first");
        }
        Some(bounds)
    }

    /// Reads a span's two numbers, which are written as a pair or as one of Rust's ranges.
    fn read_bounds(&mut self, document: &Document, field: &Field, node: &Node) -> Option<Vec<f32>> {
        // A range is `1.0..2.0` or `1.0..=2.0` in its compact form.
        if matches!(node.syntax, Syntax::Number)
            && let Some((start, end)) = document.text_of(node).split_once("..")
        {
            let start = self.read_number_from(document, field, node, start)?;
            let end = self.read_number_from(document, field, node, end.strip_prefix('=').unwrap_or(end))?;
            return Some(vec![start, end]);
        }

        // In full, it is a struct: `(start: 1.0, end: 2.0)`.
        if matches!(node.name(), None | Some("Range" | "RangeInclusive"))
            && node.items().len() == 2
            && let (Some(start), Some(end)) = (node.child("start"), node.child("end"))
        {
            let start = self.read_number(document, field, start)?;
            let end = self.read_number(document, field, end)?;
            return Some(vec![start, end]);
        }

        let expected = "a lowest and a highest number, like `(1.0, 2.0)`";
        self.read_tuple(document, field, node, 2, &["Span"], expected)
    }

    pub(super) fn read_color(&mut self, document: &Document, field: &Field, node: &Node) -> Option<Vec<f32>> {
        let expected = "red, green, blue and alpha from 0 to 1, like `(1.0, 0.5, 0.0, 1.0)`";
        self.read_tuple(document, field, node.without_newtype("Color"), 4, &["Color"], expected)
    }

    /// Reads exactly `count` numbers in round brackets, which may follow one of `type_names`. `expected` describes
    /// them for an error message.
    fn read_tuple(
        &mut self,
        document: &Document,
        field: &Field,
        node: &Node,
        count: usize,
        type_names: &[&str],
        expected: &str,
    ) -> Option<Vec<f32>> {
        let group = self.expect_group(document, node, Bracket::Round, expected)?;
        let items = &group.items;
        let is_misnamed = node.name().is_some_and(|name| !type_names.contains(&name));
        if items.len() != count || is_misnamed || group.has_keys() {
            // In `(1,5, 2, 3)`, a decimal comma has split one number into two.
            let has_split_number = items.len() > count && items.windows(2).any(|pair| pair[0].touches(&pair[1]));
            let hint = if has_split_number {
                " (with decimal points, not decimal commas or thousands separators)"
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
