use pdf_extract::{Document, EncryptionState, EncryptionVersion, Permissions};

use super::{assert_reads, assert_refuses};

const RESOURCES: &str = "/Resources << /XObject << /Form 5 0 R /Picture 6 0 R >> /ExtGState << /Clear << /ca 0 >> >>
    /Properties << /Off 7 0 R >> /Font << /F << /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>
    /Named << /Subtype /Type1 /BaseFont /Times-Roman /Encoding << /Differences [1 /fi /udieresis] >> >>
    /Mute << /Subtype /Type0 /Encoding /Identity-H >> >> >>";

/// One page with this drawing, and with a form that has its own.
fn pdf(drawing: &str, form: &str, annotations: &str) -> Vec<u8> {
    let stream = |entries: &str, content: &str| {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(content.as_bytes(), 1);
        let head = format!("<< {entries} /Filter /FlateDecode /Length {} >>\nstream\n", packed.len());
        [head.as_bytes(), &packed, b"\nendstream"].concat()
    };
    let objects: [Vec<u8>; 7] = [
        "<< /Type /Catalog /Pages 2 0 R /OCProperties << /D << /OFF [7 0 R] >> >> >>".into(),
        format!("<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 600 800] {RESOURCES} >>").into(),
        format!("<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Annots [{annotations}] >>").into(),
        stream("", drawing),
        stream(&format!("/Subtype /Form /BBox [0 0 100 20] {RESOURCES}"), form),
        stream("/Subtype /Image", "BT /F 10 Tf (Pixels) Tj ET"),
        "<< /Type /OCG >>".into(),
    ];
    let (mut file, mut index) = (b"%PDF-1.7\n".to_vec(), "xref\n0 8\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        index.push_str(&format!("{:010} 00000 n \n", file.len()));
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    let end =
        format!("{index}trailer\n<< /Size 8 /Root 1 0 R /ID [(a) (a)] >>\nstartxref\n{}\n%%EOF", file.len());
    [file, end.into()].concat()
}

fn text(y: u32, operators: &str) -> String {
    format!("q BT /F 10 Tf 12 TL 50 {y} Td {operators} ET Q\n")
}

pub fn showing(operators: &str) -> Vec<u8> {
    pdf(&text(700, operators), "", "")
}

#[test]
fn words_are_put_together_from_their_pieces() {
    let pieces = r#"[(T) 80 (ot) -20 (al) -400 (42.00)] TJ (next) ' 0 3 (spaced) "
        0 Tc /Named 10 Tf (of\001ce M\002ller) ' /F 10 Tf (\200 5) '"#;
    let shown = "Total 42.00 next spaced office Müller € 5";
    assert_reads("a.pdf", &showing(pieces), shown, "Helvetica|Total42|T otal|42.00next");
    let marked = "/Span << /ActualText (ffl) >> BDC (X) Tj EMC (uent) Tj (Bold) ' 0.3 0 Td (Bold) Tj";
    assert_reads("a.pdf", &showing(marked), "ffluent Bold", "X|BoldBold|Bold Bold");
}

#[test]
fn text_is_read_along_its_line_and_down_its_column() {
    let columns =
        [text(700, "(Net) Tj (Total) '"), text(700, "200 0 Td (35.00) Tj (42.00) '")].join("% amounts\n  ");
    assert_reads("a.pdf", &pdf(&columns, "", ""), "Total 42.00|Net Total|35.00 42.00", "Net 42.00");
    let turned = format!("0 1 -1 0 800 0 cm {columns}");
    assert_reads("a.pdf", &pdf(&turned, "", ""), "Total 42.00", "Net 42.00");
}

#[test]
fn forms_and_fields_are_read_where_they_stand() {
    let drawing = text(700, "(Total) Tj") + text(600, "(Name) Tj").as_str() + "1 0 0 1 100 695 cm /Form Do";
    let fields = "<< /Rect [100 597 200 617] /V (Ann) >> << /Rect [0 0 99 20] /V (Unseen) /F 2 >>
        << /Rect [200 595 300 615] /AP << /N 5 0 R >> >>";
    let file = pdf(&drawing, "BT /F 10 Tf 0 5 Td (42.00) Tj 0 30 Td (Outside) Tj ET", fields);
    assert_reads("a.pdf", &file, "Total 42.00|Name Ann 42.00", "Unseen|Outside");
}

#[test]
fn text_that_nobody_sees_is_not_read() {
    let drawing = [
        text(700, "3 Tr (Invisible) Tj"),
        text(680, "1 g (White) Tj"),
        text(660, "/Clear gs (Clear) Tj"),
        text(900, "(Beyond) Tj"),
        text(640, "/OC /Off BDC (Layer) Tj EMC"),
        format!("q 0 0 9 9 re W n {} Q ", text(620, "(Clipped) Tj")),
        text(600, "(Covered) Tj") + "40 595 99 20 re f ",
        "40 555 99 20 re f ".to_owned() + text(560, "1 g (Inverse) Tj").as_str(),
        text(540, "(Struck) Tj") + "40 542.5 99 1 re f 9 0 0 9 0 0 cm /Picture Do",
    ];
    let unseen = "Invisible|White|Clear|Beyond|Layer|Clipped|Covered|Pixels";
    assert_reads("a.pdf", &pdf(&drawing.concat(), "", ""), "Inverse Struck", unseen);
}

#[test]
fn what_cannot_be_read_is_refused() {
    let scan = "q 600 0 0 800 0 0 cm /Picture Do Q ".to_owned();
    let sound = showing("(Total) Tj");
    let files = [
        (pdf(&(scan.clone() + text(700, "3 Tr (Total) Tj").as_str()), "", ""), "as in a scan"),
        (pdf(&(scan + text(10, "(Page 1) Tj").as_str()), "", ""), "as in a scan"),
        (pdf("0 0 9 9 re f", "", ""), "no text"),
        (showing("(Total) Tj /Mute 10 Tf <0001> Tj"), "which letters"),
        (showing("(Total) Tj ) (42) Tj"), "page 1 is damaged"),
        (pdf("/Form Do", "/Form Do", ""), "draws itself"),
        (pdf(&" ".repeat(10_000_001), "", ""), "more than 10 MB"),
        (sound[..sound.len() / 2].into(), "damaged"),
    ];
    files.iter().for_each(|(file, reason)| assert_refuses("a.pdf", file, reason));
}

#[test]
fn only_a_password_for_opening_keeps_it_from_being_read() {
    let encrypted = |user_password| {
        let mut document = Document::load_mem(&showing("(Total) Tj")).unwrap();
        let permissions = Permissions::empty();
        let version = EncryptionVersion::V2 {
            document: &document,
            owner_password: "own",
            user_password,
            key_length: 128,
            permissions,
        };
        document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
        let mut file = Vec::new();
        document.save_to(&mut file).unwrap();
        file
    };
    assert_reads("a.pdf", &encrypted(""), "Total", "Helvetica");
    assert_refuses("a.pdf", &encrypted("secret"), "password");
}
