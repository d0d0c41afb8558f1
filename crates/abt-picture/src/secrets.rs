//! What a picture must not show.

use std::ops::Range;

pub trait Secrets: Send + Sync {
    /// Where a text holds one.
    fn spans(&self, text: &str) -> Vec<Range<usize>>;
    fn count(&self) -> usize;
    fn add(&self, secret: &str);
}

#[cfg(test)]
pub(crate) mod samples {
    use std::sync::Mutex;

    use super::*;

    #[derive(Default)]
    pub struct Known(Mutex<Vec<String>>);

    impl Known {
        pub fn of(secret: &str) -> Self {
            Self(vec![secret.into()].into())
        }
    }

    impl Secrets for Known {
        fn spans(&self, text: &str) -> Vec<Range<usize>> {
            let (text, secrets) = (text.replace('\n', " "), self.0.lock().unwrap());
            let found = secrets.iter().flat_map(|secret| text.match_indices(secret));
            found.map(|(at, secret)| at..at + secret.len()).collect()
        }

        fn count(&self) -> usize {
            self.0.lock().unwrap().len()
        }

        fn add(&self, secret: &str) {
            self.0.lock().unwrap().push(secret.into());
        }
    }
}
