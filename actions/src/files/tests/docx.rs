use super::{assert_reads, assert_refuses, zip};

fn docx(body: &str) -> Vec<u8> {
    let text = |text: &str| format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>");
    let relations = r#"<R><R Id="a" Target="a.xml"/><R Id="b" Target="/word/b.xml"/><R Type="x/footnotes" Target="notes.xml"/></R>"#;
    let styles = r#"<w:styles><w:style w:styleId="Base"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Aside"><w:basedOn w:val="Base"/></w:style></w:styles>"#;
    let note = |id, words| format!("<w:footnote w:id='{id}'>{}</w:footnote>", text(words));
    zip(&[
        ("_rels/.rels", r#"<R><R Target="word/document.xml"/></R>"#.to_owned()),
        ("word/document.xml", format!("<w:document><w:body>{body}</w:body></w:document>")),
        ("word/_rels/document.xml.rels", relations.into()),
        ("word/styles.xml", styles.into()),
        ("word/a.xml", format!("<w:hdr>{}</w:hdr>", text("Letterhead"))),
        ("word/b.xml", format!("<w:hdr>{}</w:hdr>", text("Cover"))),
        ("word/notes.xml", format!("<w:footnotes>{}{}</w:footnotes>", note(1, "Net"), note(2, "Orphan"))),
    ])
}

#[test]
fn only_what_is_shown_is_read() {
    let body = r#"<w:p><w:r><w:t>To</w:t></w:r><w:r><w:t>tal</w:t><w:tab/></w:r>
        <w:del><w:r><w:delText>41</w:delText></w:r></w:del><w:ins><w:r><w:t>42</w:t></w:r></w:ins>
        <w:moveFrom><w:r><w:t>Moved</w:t></w:r></w:moveFrom><w:r><w:instrText>MERGEFIELD</w:instrText></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>Unseen</w:t></w:r><w:r><w:t>.00</w:t><w:footnoteReference w:id="1"/></w:r></w:p>
        <w:p><w:pPr><w:pStyle w:val="Aside"/></w:pPr><w:r><w:t>Styled</w:t></w:r>
        <w:r><w:rPr><w:vanish w:val="0"/><w:caps/></w:rPr><w:t>r&amp;d</w:t></w:r></w:p>
        <w:sectPr><w:headerReference w:type="default" r:id="a"/><w:headerReference w:type="first" r:id="b"/></w:sectPr>"#;
    let shown = "Total 42.00 R&D|r&d|Letterhead|Net";
    assert_reads("a.docx", &docx(body), shown, "41|Moved|MERGEFIELD|Unseen|Styled|Cover|Orphan|w:t|To tal");
}

#[test]
fn what_cannot_be_read_is_refused() {
    assert_refuses(
        "a.docx",
        &docx("<w:p><w:r><w:drawing><a:blip/></w:drawing></w:r></w:p>"),
        "pictures and no text",
    );
    assert_refuses("a.docx", &docx("<w:altChunk/>"), "another format");
    assert_refuses("a.docx", &docx("<w:p>"), "damaged");
    assert_refuses("a.docx", &docx(&"<w:p>".repeat(100_000)), "nested");
}
