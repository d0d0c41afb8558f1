//! An order's invoice, as a PDF whose text is compressed, as most programs write it.

use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};

use super::store::Order;

const TAX_PERCENT: u32 = 20;
const FONT: Name = Name(b"Text");

pub fn pdf(order: &Order, adds_tax: bool) -> Vec<u8> {
    let tax = order.net_cents * TAX_PERCENT / 100;
    let amounts = [
        (format!("{} x {}", order.quantity, order.item), order.net_cents),
        (format!("Tax {TAX_PERCENT}%"), tax),
        ("Total".into(), order.net_cents + if adds_tax { tax } else { 0 }),
    ];
    let mut content = Content::new();
    let mut write = |size, x, y, text: &str| {
        content.begin_text().set_font(FONT, size).next_line(x, y).show(Str(text.as_bytes())).end_text();
    };
    write(20.0, 72.0, 760.0, &format!("Invoice {}", order.number));
    for ((label, cents), y) in amounts.into_iter().zip([710.0, 690.0, 660.0]) {
        write(12.0, 72.0, y, &label);
        write(12.0, 300.0, y, &format!("{}.{:02}", cents / 100, cents % 100));
    }

    let [catalog, pages, page_id, font, drawing] = [1, 2, 3, 4, 5].map(Ref::new);
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page_id]).count(1);
    let mut page = pdf.page(page_id);
    page.parent(pages).media_box(Rect::new(0.0, 0.0, 595.0, 842.0)).contents(drawing);
    page.resources().fonts().pair(FONT, font);
    page.finish();
    pdf.type1_font(font).base_font(Name(b"Helvetica"));
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&content.finish(), 6);
    pdf.stream(drawing, &packed).filter(Filter::FlateDecode);
    pdf.finish()
}
