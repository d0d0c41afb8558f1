//! Points, rectangles and transformations of a page.

pub type Point = (f64, f64);

/// The six numbers of a PDF's matrix.
#[derive(Clone, Copy)]
pub struct Matrix(pub [f64; 6]);

impl Default for Matrix {
    fn default() -> Self {
        Self::shift(0.0, 0.0)
    }
}

impl Matrix {
    pub fn shift(x: f64, y: f64) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y])
    }

    pub fn apply(self, (x, y): Point) -> Point {
        let [a, b, c, d, e, f] = self.0;
        (a * x + c * y + e, b * x + d * y + f)
    }

    pub fn then(self, next: Self) -> Self {
        let ([a, b, c, d, e, f], [p, q, r, s, ..]) = (self.0, next.0);
        let (x, y) = next.apply((e, f));
        Self([a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, x, y])
    }

    /// Whether a rectangle is still level afterwards.
    pub fn is_level(self) -> bool {
        self.0[1] == 0.0 && self.0[2] == 0.0
    }
}

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub bottom: f64,
    pub right: f64,
    pub top: f64,
}

impl Area {
    /// With no points, it contains nothing.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let nothing = Self { left: f64::MAX, bottom: f64::MAX, right: f64::MIN, top: f64::MIN };
        points.into_iter().fold(nothing, |area, (x, y)| Self {
            left: area.left.min(x),
            bottom: area.bottom.min(y),
            right: area.right.max(x),
            top: area.top.max(y),
        })
    }

    /// Around a rectangle that is given by two corners, once it is transformed.
    pub fn of([x, y, to_x, to_y]: [f64; 4], matrix: Matrix) -> Self {
        Self::around([(x, y), (to_x, y), (x, to_y), (to_x, to_y)].map(|corner| matrix.apply(corner)))
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.min(other.right),
            top: self.top.min(other.top),
        }
    }

    pub fn contains(self, (x, y): Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.bottom..=self.top).contains(&y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains((other.left, other.bottom)) && self.contains((other.right, other.top))
    }

    pub fn size(self) -> f64 {
        (self.right - self.left).max(0.0) * (self.top - self.bottom).max(0.0)
    }

    /// What moves and scales this onto the other.
    pub fn onto(self, other: Self) -> Matrix {
        let x = (other.right - other.left) / (self.right - self.left);
        let y = (other.top - other.bottom) / (self.top - self.bottom);
        Matrix([x, 0.0, 0.0, y, other.left - x * self.left, other.bottom - y * self.bottom])
    }
}
