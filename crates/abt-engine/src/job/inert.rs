//! Names an attachment so that no browser runs it. A page that is opened from the report's folder could pose as
//! the report, and send away what is typed into it.

use std::path::Path;

use roxmltree::{Document, Node};

/// A browser shows or saves these. Any other kind may be a page to some browser.
const INERT: &str = "txt log csv tsv json jsonl md yaml yml toml har ics vcf png jpg jpeg gif webp avif bmp tif tiff \
    ico pdf rtf doc docx xls xlsx ppt pptx odt ods odp zip gz tgz tar bz2 xz 7z mp3 mp4 wav ogg webm";
const SVG: &str = "http://www.w3.org/2000/svg";
const SHAPES: &str = "svg g defs title desc rect circle ellipse line polyline polygon path text tspan image marker \
    clipPath linearGradient radialGradient stop";

/// The extension of `name` if that is safe, and else one under which the content is only shown or saved.
pub fn extension(name: &str, content: &[u8]) -> &'static str {
    let own = Path::new(name).extension().and_then(|own| own.to_str()).unwrap_or_default();
    let inert = INERT.split_whitespace().find(|inert| inert.eq_ignore_ascii_case(own));
    inert.unwrap_or_else(|| {
        let is_drawing =
            own.eq_ignore_ascii_case("svg") && str::from_utf8(content).is_ok_and(is_only_a_drawing);
        if is_drawing { "svg" } else { "txt" }
    })
}

fn is_only_a_drawing(svg: &str) -> bool {
    let is_passive = |node: Node<'_, '_>| {
        let name = node.tag_name();
        let is_shape =
            name.namespace() == Some(SVG) && SHAPES.split_whitespace().any(|own| own == name.name());
        let has_no_code = node.attributes().all(|attribute| match attribute.name() {
            "href" => attribute.value().starts_with("data:image/png;"),
            name => !name.to_ascii_lowercase().starts_with("on"),
        });
        node.is_root() || node.is_text() || (is_shape && has_no_code)
    };
    !svg.contains("<!") && Document::parse(svg).is_ok_and(|document| document.descendants().all(is_passive))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_kind_that_cannot_run_keeps_its_extension() {
        for name in
            ["a.html", "a.HTM", "a.xhtml", "a.xml", "a.xsl", "a.mht", "a.svgz", "a.shtml", "a.hta", "a", "a."]
        {
            assert_eq!(extension(name, b"<script>1</script>"), "txt", "{name}");
        }
        assert_eq!(["a.CSV", "a.html.pdf"].map(|name| extension(name, b"")), ["csv", "pdf"]);
    }

    #[test]
    fn an_svg_file_stays_one_only_if_it_just_draws() {
        let of = |inner: &str| extension("a.svg", format!("<svg xmlns='{SVG}'>{inner}</svg>").as_bytes());
        assert_eq!(of("<image href='data:image/png;base64,AA'/><text x='1'>a &lt; b</text>"), "svg");
        for active in [
            "<script>1</script>",
            "<rect onload='1'/>",
            "<a href='javascript:1'/>",
            "<image xmlns:x='http://www.w3.org/1999/xlink' x:href='other.svg'/>",
            "<foreignObject/>",
            "<title xmlns='http://www.w3.org/1999/xhtml'/>",
            "<?xml-stylesheet href='a.xsl'?>",
            "<g>",
        ] {
            assert_eq!(of(active), "txt", "{active}");
        }
    }
}
