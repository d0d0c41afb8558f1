//! The windows that a script has open, and the window and frame that it is in.

pub struct Windows {
    /// The names and handles of each open window, oldest first.
    pub open: Vec<Vec<String>>,
    /// `None` for one that was chosen by its title.
    pub current: Option<usize>,
    /// The recognition of each frame around the commands' controls, outermost first.
    pub frames: Vec<String>,
}

impl Default for Windows {
    fn default() -> Self {
        let first = ["", "null", "win_ser_local"].map(String::from).into();
        Self { open: vec![first], current: Some(0), frames: Vec::new() }
    }
}

impl Windows {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.open.iter().rposition(|names| names.iter().any(|own| own == name))
    }

    pub fn opened(&mut self, name: &str) -> usize {
        self.open.push(vec![name.into()]);
        self.open.len() - 1
    }
}
