//! A rectangle of pixels.

/// Without its right and bottom edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

/// Far beyond any picture, and far from an overflow.
const FAR: i32 = 1 << 28;

impl Area {
    pub const EVERYWHERE: Self = Self { left: -FAR, top: -FAR, right: FAR, bottom: FAR };

    pub fn sized(width: i32, height: i32) -> Self {
        Self { left: 0, top: 0, right: width, bottom: height }
    }

    /// All pixels that these edges touch: left, top, right and bottom.
    pub fn around([left, top, right, bottom]: [f64; 4]) -> Self {
        Self::nearest([left.floor(), top.floor(), right.ceil(), bottom.ceil()])
    }

    /// The pixels that a browser paints for a box with these edges.
    pub fn nearest(edges: [f64; 4]) -> Self {
        let [left, top, right, bottom] = edges.map(|edge| ((edge + 0.5).floor() as i32).clamp(-FAR, FAR));
        Self { left, top, right, bottom }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }

    pub fn common(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        Some(Self { left, top, right, bottom }).filter(|area| !area.is_empty())
    }

    pub fn hull(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    pub fn moved(self, x: i32, y: i32) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub(crate) fn pixel(x: i32, y: i32) -> Self {
        Self::sized(1, 1).moved(x, y)
    }

    /// Row by row.
    pub(crate) fn points(self) -> impl Iterator<Item = (i32, i32)> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| (x, y)))
    }
}
