//! Comparing how a page looks with an approved picture.

use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, Instant};

use abt::browser::{Element, Look, Page};
use abt::picture::{Area, Change, Cover, Difference, Image, compare};
use abt::{Context, Control, Error, FromCell, LookPictures, Result, Value, action};

/// Between two pictures of a page that is not yet as approved.
const PAUSE: Duration = Duration::from_millis(100);
/// A page is called restless only after so many pictures. On a slow machine the timeout may allow just two, and the
/// first can lack what its own scrolling brought.
const FEWEST_RESTLESS: usize = 4;
const UNCOMPARED: &str = "What is covered as a secret in the approved picture was not compared, nor was other text under that cover. If a run learns of the secret only after this row, give it with --secret and approve the look again.";

struct Name(String);

impl FromCell for Name {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        if value.as_str().trim().is_empty() {
            return Err(
                Error::new("a look needs a name").with_hint("its approved picture is kept under that name")
            );
        }
        Ok(Self(value.to_string()))
    }
}

/// Checks that the page or a control looks as in its approved picture.
///
/// Leave the control blank for the whole page. Further cells name controls to ignore, such as a clock. With no
/// approved picture the check fails, and `abt approve` makes the picture of that run the approved one. It lies in the
/// folder `looks` beside the workbook.
///
/// ```abt
/// check look | customer list | Customers
/// check look | whole shop | | id=year
/// ```
///
/// Group: Check what the page shows
/// Keywords: visual regression, compare screenshots, compare pictures, appearance, looks the same, baseline, pixels
#[action]
async fn check_look(
    cx: &mut Context,
    #[look] name: Name,
    control: Option<Control>,
    control_to_ignore: Vec<Control>,
) -> Result {
    let (Name(name), camera) = (name, Camera::new(cx, control.as_ref(), &control_to_ignore).await?);
    let mut look = camera.take().await?;
    let file = cx.approved_look(&name, &look.variant).map_err(|error| error.about("name"))?;
    let approved = read(&file);
    let (began, mut is_steady, mut taken) = (Instant::now(), None, 1);
    let difference = loop {
        let difference = approved.as_ref().ok().map(|approved| differs(approved, &look));
        let may_be_settling = is_steady == Some(false) && taken < FEWEST_RESTLESS;
        let is_late = began.elapsed() >= cx.timeout() && !may_be_settling;
        match difference {
            Some(None) => break None,
            Some(difference) if is_late => break difference,
            None if is_steady == Some(true) || (is_late && is_steady.is_some()) => break None,
            _ => tokio::time::sleep(PAUSE).await,
        }
        let earlier = std::mem::replace(&mut look, camera.take().await?);
        is_steady = Some(differs(&earlier.image, &look).is_none());
        taken += 1;
    };
    for index in &look.absent {
        cx.note(format!("The control to ignore `{}` was not on the page.", camera.ignored[*index].locator()));
    }
    if approved.as_ref().is_ok_and(Image::hides_unknown_text) {
        cx.note(UNCOMPARED);
    }
    let kept_changing = is_steady == Some(false);
    let (mut message, cause, pictures) = match (approved, difference) {
        (Ok(_), None) => return cx.report_look(&name, &look.variant, None),
        (Ok(approved), Some(difference)) => (
            format!("The look `{name}` is not the approved one.\n{}", extent(&approved, &look, &difference)),
            format!("a look has changed: {}", difference.change),
            pictures(approved, &look, &difference, kept_changing),
        ),
        (Err(why), _) => (
            format!("The look `{name}` has no approved picture: {} {why}.", file.display()),
            "a look has no approved picture".into(),
            LookPictures {
                actual: look.file_of(&look.image),
                approved: None,
                difference: None,
                kept_changing,
            },
        ),
    };
    cx.report_look(&name, &look.variant, Some(pictures))?;
    let hint = if kept_changing {
        message += "\nIt kept changing, so no picture will fit it for long.";
        "Name what changes as a control to ignore.".into()
    } else {
        format!("If the picture in the report is right, approve it: {}", cx.approve_command())
    };
    Err(Error::failed(message).about("name").with_cause(cause).with_hint(hint))
}

struct Camera {
    page: Page,
    control: Option<Element>,
    ignored: Vec<Element>,
}

impl Camera {
    async fn new(cx: &Context, control: Option<&Control>, ignored: &[Control]) -> Result<Self> {
        let mut camera = Self { page: cx.page().await?, control: None, ignored: Vec::new() };
        if let Some(control) = control {
            camera.control = Some(control.on_page().await?);
        }
        for control in ignored {
            camera.ignored.push(control.on_page().await?);
        }
        Ok(camera)
    }

    async fn take(&self) -> Result<Look> {
        Ok(self.page.look(self.control.as_ref(), &self.ignored).await?)
    }
}

/// The error follows the file's name in a sentence.
fn read(file: &Path) -> Result<Image, String> {
    match std::fs::read(file) {
        Ok(png) if png.starts_with(b"version https://git-lfs") => {
            Err("is a pointer of Git LFS; run `git lfs pull`".into())
        }
        Ok(png) => Image::decode(&png).map_err(|cause| format!("is there, but {cause}")),
        Err(error) if error.kind() == ErrorKind::NotFound => Err("does not exist".into()),
        Err(error) => Err(format!("cannot be read ({error})")),
    }
}

fn differs(approved: &Image, look: &Look) -> Option<Difference> {
    compare(approved, &look.image, !look.absent.is_empty())
}

fn extent(approved: &Image, look: &Look, difference: &Difference) -> String {
    let size = |area: Area| format!("{}x{}", area.width(), area.height());
    let (old, new, bounds) = (approved.area(), look.image.area(), difference.bounds);
    if matches!(difference.change, Change::CoveredText) {
        "The text that is covered along with a secret has changed.".into()
    } else if old == new {
        format!(
            "It differs in an area of {} pixels, {} from the left and {} from the top.",
            size(bounds),
            bounds.left,
            bounds.top
        )
    } else {
        format!("It has {} pixels, and the approved picture has {}.", size(new), size(old))
    }
}

fn pictures(mut approved: Image, look: &Look, difference: &Difference, kept_changing: bool) -> LookPictures {
    let mut marked = difference.picture(&look.image);
    // It may have been approved before anyone said that this is a secret.
    for area in look.masked.iter().filter(|area| difference.touches(**area)) {
        let line = Area { top: area.top, bottom: area.bottom, ..Area::EVERYWHERE }.grown(2);
        approved.cover(line, Cover::Secret);
        marked.cover(line, Cover::Secret);
    }
    let [approved, difference] = [approved, marked].map(|image| Some(look.file_of(&image)));
    LookPictures { actual: look.file_of(&look.image), approved, difference, kept_changing }
}
