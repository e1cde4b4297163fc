//! Lists that need no allocation.

use std::ops::Deref;

/// A short list that lives on the stack. What does not fit is left out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Few<T, const MOST: usize> {
    items: [T; MOST],
    count: usize,
}

impl<T: Copy + Default, const MOST: usize> Few<T, MOST> {
    #[inline]
    pub fn new() -> Self {
        Self {
            items: [T::default(); MOST],
            count: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.count < MOST {
            self.items[self.count] = item;
            self.count += 1;
        }
    }

    /// The last item takes its place.
    #[inline]
    pub fn remove(&mut self, place: usize) {
        self.count -= 1;
        self.items[place] = self.items[self.count];
    }
}

impl<T, const MOST: usize> Deref for Few<T, MOST> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.count]
    }
}

impl<T: Copy + Default, const MOST: usize> FromIterator<T> for Few<T, MOST> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut few = Self::new();
        items.into_iter().for_each(|item| few.push(item));
        few
    }
}

impl<T: Copy + Default, const MOST: usize> Default for Few<T, MOST> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}
