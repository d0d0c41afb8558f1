//! Makes a body from cells that give a name and a value in turn.

use abt::{Context, Error, Result, Value};
use url::form_urlencoded::Serializer;

use super::exchange::{Body, Piece, Upload};
use super::path;
use super::tree::Tree;

const LARGEST_UPLOAD: u64 = 50 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Number,
    Boolean,
    Json,
    File,
}

/// The name says what kind a value is. If the value did, a postcode would turn into a number by chance.
pub struct Field<'a> {
    name: &'a str,
    kind: Kind,
    /// None where only the run will tell.
    value: Option<&'a Value>,
}

impl<'a> Field<'a> {
    pub fn new(name: &'a Value, value: Option<&'a Value>) -> Result<Self> {
        let written = name.as_str().trim();
        let Some(at) = written.to_ascii_lowercase().rfind(" as ") else {
            return Ok(Self { name: written, kind: Kind::Text, value });
        };
        let kinds = [
            ("text", Kind::Text),
            ("number", Kind::Number),
            ("boolean", Kind::Boolean),
            ("json", Kind::Json),
            ("file", Kind::File),
        ];
        let kind = crate::cells::choice(&written[at + " as ".len()..].into(), &kinds)?;
        Ok(Self { name: written[..at].trim(), kind, value })
    }

    /// Gives those of a running row, and masks the secrets among them.
    pub fn all(cx: &Context, cells: &'a [Value]) -> Result<Vec<Self>> {
        let field = |pair: &'a [Value]| {
            let value = pair.get(1).ok_or_else(|| Error::new(format!("`{}` has no value", pair[0])))?;
            let field = Self::new(&pair[0], Some(value))?;
            cx.mask().add_if_named(field.name, value.as_str());
            Ok(field)
        };
        cells.chunks(2).map(field).collect()
    }

    /// The value as its kind writes it, with no quotes around a text.
    fn spelled(&self) -> Result<String> {
        let Some(value) = self.value else { return Ok(String::new()) };
        let spelled = match self.kind {
            Kind::Text | Kind::File => Ok(value.to_string()),
            Kind::Number => value.number().map(|number| number.to_string()).map_err(Error::from),
            Kind::Boolean => value.truth().map(|truth| truth.to_string()).map_err(Error::from),
            Kind::Json => {
                path::parse(value.as_str()).map(|_| value.as_str().trim_start_matches('\u{feff}').into())
            }
        };
        spelled.map_err(|cause| Error::new(format!("the value of `{}` is wrong: {cause}", self.name)))
    }
}

pub fn json(fields: &[Field<'_>]) -> Result<String> {
    let mut tree = Tree::default();
    for field in fields {
        let json = match field.kind {
            Kind::File => return Err(Error::new("JSON cannot hold a file").with_hint("use `send form`")),
            Kind::Text => serde_json::Value::from(field.spelled()?).to_string(),
            _ => field.spelled()?,
        };
        tree.set(field.name, json)?;
    }
    Ok(tree.text())
}

pub fn encoded(fields: &[Field<'_>]) -> Result<String> {
    let pairs: Result<Vec<_>> = fields.iter().map(|field| Ok((field.name, field.spelled()?))).collect();
    Ok(Serializer::new(String::new()).extend_pairs(pairs?).finish())
}

pub async fn form(cx: &Context, fields: &[Field<'_>]) -> Result<Body> {
    if fields.iter().all(|field| field.kind != Kind::File) {
        return encoded(fields).map(Body::Form);
    }
    let mut parts = Vec::new();
    for field in fields {
        let text = field.spelled()?;
        let piece =
            if field.kind == Kind::File { Piece::File(upload(cx, &text).await?) } else { Piece::Text(text) };
        parts.push((field.name.into(), piece));
    }
    Ok(Body::Parts(parts))
}

pub async fn upload(cx: &Context, file: &str) -> Result<Upload> {
    let path = cx.path(file);
    let found = tokio::fs::metadata(&path).await.ok().filter(|found| found.is_file()).ok_or_else(|| {
        Error::new(format!("there is no file {}", path.display()))
            .with_hint("a path is relative to the workbook")
    })?;
    if found.len() > LARGEST_UPLOAD {
        let error = Error::new(format!("{file} is larger than {} MB", LARGEST_UPLOAD >> 20));
        return Err(error.with_hint("use a smaller file"));
    }
    let bytes = tokio::fs::read(&path)
        .await
        .map_err(|cause| Error::new(format!("{file} cannot be read: {cause}")))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Upload { name, kind: mime_guess::from_path(&path).first_or_octet_stream().to_string(), bytes })
}
