//! Small PDFs, written by hand.

/// One page that shows `words`.
pub fn pdf(words: &str) -> Vec<u8> {
    pdf_with(format!("BT /F1 12 Tf 72 700 Td ({words}) Tj ET").as_bytes(), "", "")
}

/// One page with this `content`, which can draw itself again as `/Again`. `stream` and `trailer`
/// are added to those two dictionaries.
pub fn pdf_with(content: &[u8], stream: &str, trailer: &str) -> Vec<u8> {
    let opening = format!("<< /Subtype /Form /Length {} {stream} >>\nstream\n", content.len());
    let filler = "ab".repeat(32);
    let objects: [Vec<u8>; 6] = [
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>".into(),
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R \
         /Resources << /Font << /F1 5 0 R >> /XObject << /Again 4 0 R >> >> >>"
            .into(),
        [opening.as_bytes(), content, b"\nendstream"].concat(),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>".into(),
        format!("<< /Filter /Standard /V 1 /R 2 /P -44 /O <{filler}> /U <{filler}> >>").into(),
    ];
    let (mut file, mut table) =
        (b"%PDF-1.4\n".to_vec(), String::from("xref\n0 7\n0000000000 65535 f \n"));
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    let ending = format!(
        "{table}trailer\n<< /Size 7 /Root 1 0 R /ID [<0123> <0123>] {trailer} >>\nstartxref\n{}\n%%EOF\n",
        file.len()
    );
    [file, ending.into()].concat()
}
