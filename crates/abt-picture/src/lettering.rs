//! Which text a picture shows where.

use crate::{Area, Joint, Secrets, Texts};

/// What a window shows at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    texts: Texts,
    /// For each piece of text.
    areas: Vec<Option<Area>>,
    compared: Vec<Option<Area>>,
    /// Their text could not be read, so they may show any secret.
    pub unread: Vec<Area>,
}

/// For one screenshot, which may be a part of a larger picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Lettering {
    before: Reading,
    /// None if it is the same.
    after: Option<Reading>,
    /// What changed in between.
    passing: Texts,
    /// The part of the screenshot that the picture has, and by how much that was moved.
    part: Area,
    shift: (i32, i32),
}

impl Reading {
    /// `area` is what to cover for a secret in it, and none for a text that does not show. `compared` is where the
    /// text itself is, if a look compares it.
    pub fn push(&mut self, text: &str, joint: Joint, area: Option<Area>, compared: Option<Area>) {
        self.texts.push(text, joint);
        self.areas.push(area);
        self.compared.push(compared);
    }

    fn areas_of_secret_texts(&self, secrets: &dyn Secrets) -> impl Iterator<Item = Area> {
        self.texts.secret_stretches(secrets).into_iter().filter_map(|each| self.areas[each.piece])
    }

    fn secret_areas(&self, secrets: &dyn Secrets) -> Vec<Area> {
        let found = self.areas_of_secret_texts(secrets);
        found.chain(self.unread.iter().copied().filter(|_| secrets.count() > 0)).collect()
    }
}

impl Lettering {
    /// From the readings just before and just after the screenshot.
    pub fn new(before: Reading, after: Reading, passing: &[String]) -> Self {
        let mut texts = Texts::default();
        passing.iter().for_each(|text| texts.push(text, Joint::Block));
        let after = (after != before).then_some(after);
        Self { before, after, passing: texts, part: Area::EVERYWHERE, shift: (0, 0) }
    }

    /// For a picture that has only this part of the screenshot, with its corner at this point.
    pub fn of_part(self, part: Area, x: i32, y: i32) -> Self {
        Self { part, shift: (x - part.left, y - part.top), ..self }
    }

    pub fn has_unread_part(&self) -> bool {
        self.before.unread.iter().any(|area| area.common(self.part).is_some())
    }

    /// None if a secret came, went or moved meanwhile, so that it can be anywhere in the screenshot.
    pub(crate) fn secret_areas(&self, secrets: &dyn Secrets) -> Option<Vec<Area>> {
        let areas = self.before.secret_areas(secrets);
        let has_moved = self.after.as_ref().is_some_and(|after| after.secret_areas(secrets) != areas);
        let passing = self.passing.secrets(secrets);
        let steady =
            if passing.is_empty() || areas.is_empty() { vec![] } else { self.before.texts.secrets(secrets) };
        let is_known = !has_moved && passing.iter().all(|secret| steady.contains(secret));
        is_known.then_some(areas)
    }

    /// The other text that is covered along with the secrets. None if no text in the picture holds a secret.
    pub(crate) fn covered_text(&self, secrets: &dyn Secrets) -> Option<String> {
        let covers: Vec<_> =
            self.before.areas_of_secret_texts(secrets).filter_map(|area| area.common(self.part)).collect();
        if covers.is_empty() {
            return None;
        }
        // A cover's margin touches the lines above and below it, so only the middle of a line counts.
        let is_covered = |area: Area| {
            let middle = area.top + area.height() / 2;
            covers
                .iter()
                .any(|cover| cover.common(Area { top: middle, bottom: middle + 1, ..area }).is_some())
        };
        let pieces = self.before.texts.without_secrets(secrets).into_iter().zip(&self.before.compared);
        Some(pieces.filter(|(_, area)| area.is_some_and(is_covered)).map(|(text, _)| text).collect())
    }

    /// What to cover in the picture.
    pub(crate) fn covers(&self, secrets: &dyn Secrets) -> impl Iterator<Item = Area> {
        let areas = self.secret_areas(secrets).unwrap_or_else(|| vec![self.part]).into_iter();
        areas.filter_map(|area| Some(area.common(self.part)?.moved(self.shift.0, self.shift.1)))
    }
}
